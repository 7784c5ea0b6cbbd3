"""Keywords as facets, on whole collections that no model was trained on, beside the peers.

Usage: python -m scripts.benchmarks.unseen COLLECTIONS [--system NAME]... [--stages]

Each collection's profile is learned from its text alone. The peers get the text as es-ake cleaned it, and are told
its language. `--stages` prints the share of tags that each stage of the default method keeps. Vocabularies come from
ES_AKE_HOME.
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np
from msgspec.structs import astuple

from es_ake import Extractor, learn
from es_ake.candidates.table import Candidates
from es_ake.evaluation import facet_name
from es_ake.facet_evaluation import FacetAccumulator, FacetScores
from es_ake.methods.default.model import GENERATION, model_for, shipped_models
from es_ake.methods.default.screening import score_candidates
from es_ake.text.clean import clean
from scripts.benchmarks import peers
from scripts.benchmarks.report import print_table
from scripts.keyword_sets import read_set

GROUPS = {
    "English": (
        "blog-18f", "docs-business-central", "magazine-free-software", "news-politics", "press-releases",
        "qa-small-sites", "recipes", "talks-ted",
    ),
    "abstracts": ("abstracts-social",),
    "other languages": ("ar-akec", "de-blog-koehntopp", "es-blog-datanalytics", "ko-blog-madplay"),
}  # fmt: skip
STAGES = ("in the text", "a candidate", "screened", "shortlisted", "in the top ten")
WORDS = re.compile(r"\w+(?:[.+#]+\w+)*[+#]*")

Keywords = list[list[tuple[str, str]]]
"""For each text, the value and the wording of each keyword."""


def ours(texts: list[str], language: str, has_profile: bool = True, method: str = "default") -> Keywords:
    extractor = Extractor(profile=learn(texts).profile if has_profile else None, method=method)
    return [[(each.value, each.text) for each in result.keywords] for result in extractor.extract_many(texts)]


def theirs(peer: Callable[[list[str], str], list[list[str]]], texts: list[str], language: str) -> Keywords:
    found = peer([clean(text).text for text in texts], language)
    return [[(phrase.lower(), phrase) for phrase in phrases] for phrases in found]


def yake_rust(words: int, texts: list[str], language: str) -> list[list[str]]:
    """It has no stop words for Korean, which it is told is English."""
    return list(map(peers.yake_rust("en" if language == "ko" else language, words), texts))


SYSTEMS = {
    "es-ake": ours,
    "no profile": partial(ours, has_profile=False),
    "TF-IDF": partial(theirs, peers.tf_idf),
    "yake-rust": partial(theirs, partial(yake_rust, 3)),
    "yake-rust, one word": partial(theirs, partial(yake_rust, 1)),
    "rakun2": partial(theirs, lambda texts, _: list(map(peers.rakun2(), texts))),
    "PatternRank": partial(ours, has_profile=False, method="patternrank"),
}


def score(system: str, documents: list[dict]) -> FacetScores:
    accumulator = FacetAccumulator()
    found = SYSTEMS[system]([document["input"] for document in documents], documents[0]["language"])
    for document, keywords in zip(documents, found, strict=True):
        accumulator.add(document["keywords"], keywords)
    return accumulator.scores()


def names_by_text(candidates: Candidates) -> Iterator[set[str]]:
    wordings = candidates.wordings(np.arange(len(candidates.members)))[0]
    for start, end in zip(candidates.bounds, candidates.bounds[1:], strict=False):
        yield set(map(facet_name, wordings[start:end] + candidates.keys[start:end]))


def stages(documents: list[dict]) -> list[float]:
    """The percentage of tags that reach each of the STAGES."""
    texts, tags = [each["input"] for each in documents], [set(map(facet_name, each["keywords"])) for each in documents]
    extractor, kept = Extractor(profile=learn(texts).profile), Counter()
    for places, cleaned, batch, _, match in extractor.analyser.analyse(texts):
        model = model_for(batch.language.code, shipped_models(GENERATION))
        phrases, members, bounds, *_ = score_candidates(batch, model).described
        every = Candidates(batch, phrases, np.arange(len(phrases.records), dtype=np.int32), phrases.bounds)
        tables = (
            every,
            Candidates(batch, phrases, members, bounds),
            extractor.method.rank(batch, match, False).shortlist,
        )
        for place, source, *names in zip(places, cleaned, *map(names_by_text, tables), strict=True):
            words = f" {facet_name(' '.join(WORDS.findall(source.text)))} "
            kept[0] += sum(f" {tag} " in words or tag in names[0] for tag in tags[place])
            kept.update({stage: len(tags[place] & own) for stage, own in enumerate(names, 1)})
    for wanted, result in zip(tags, extractor.extract_many(texts), strict=True):
        kept[4] += len(wanted & {facet_name(name) for each in result.keywords for name in (each.value, each.text)})
    return [100 * kept[stage] / sum(map(len, tags)) for stage in range(len(STAGES))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("collections", type=Path)
    parser.add_argument("--system", action="append", choices=SYSTEMS)
    parser.add_argument("--stages", action="store_true")
    arguments = parser.parse_args()
    for group, names in GROUPS.items():
        sets = {name: read_set(arguments.collections, "unseen", name) for name in names}
        if arguments.stages:
            shares = {name: stages(documents) for name, documents in sets.items()}
            shares["**mean**"] = list(map(fmean, zip(*shares.values(), strict=True)))
            print_table([f"% of tags, {group}", *STAGES], ([name, *row] for name, row in shares.items()))
            continue
        # PatternRank's patterns and encoder are for English.
        systems = [name for name in arguments.system or SYSTEMS if name != "PatternRank" or group != "other languages"]
        scores = {system: [score(system, documents) for documents in sets.values()] for system in systems}
        rows = [[name, *(scores[system][number].f1 for system in systems)] for number, name in enumerate(names)]
        rows.append(["**mean**", *(fmean(each.f1 for each in own) for own in scores.values())])
        print_table([f"F1@10, {group}", *systems], rows)
        means = ([system, *astuple(FacetScores.mean(own))[1:]] for system, own in scores.items())
        print_table([f"mean, {group}", "click", "top 50", "singles"], means)


if __name__ == "__main__":
    main()
