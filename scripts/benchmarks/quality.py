"""F1@10 of the default ranker on the English dev sets.

Usage: python -m scripts.benchmarks.quality KEYWORD_SETS [--left-out] [--peer NAME]...

Vocabularies come from ES_AKE_HOME. `--left-out` retrains the ranker once for each family of sets, without that family.
"""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from es_ake import Extractor
from es_ake.evaluation import f1_at
from es_ake.methods.default.ranker import DefaultRanker
from scripts.benchmarks.peers import PEERS, Peer
from scripts.benchmarks.report import print_table
from scripts.keyword_sets import ENGLISH_SETS, EXTRA_SET, FAMILIES, read_set
from scripts.models.ranker.recipes import RECIPES
from scripts.models.ranker.train import check_vocabularies, train

Keywords = Callable[[list[str]], list[list[str]]]


def ours(extractor: Extractor, texts: list[str]) -> list[list[str]]:
    return [[keyword.text for keyword in result.keywords] for result in extractor.extract_many(texts)]


def theirs(peer: Peer, texts: list[str]) -> list[list[str]]:
    return list(map(peer, texts))


def f1(keywords: Keywords, documents: list[dict], labels: str = "keywords") -> float:
    return f1_at([found[labels] for found in documents], keywords([found["input"] for found in documents]))


def left_out(folder: Path) -> dict[str, Keywords]:
    """For each set, an extractor whose ranker never saw the set's family."""
    check_vocabularies()
    extractors = {}
    with tempfile.TemporaryDirectory() as work:
        for family, names in FAMILIES.items():
            unseen = (*names, EXTRA_SET) if family == "the rest" else names
            model = train(RECIPES["english"], folder, Path(work), "fit-screen" if extractors else "dump-screen", unseen)
            extractor = Extractor()
            extractor.method = DefaultRanker(extractor.settings, None, [model])
            extractors |= dict.fromkeys(names, partial(ours, extractor))
    return extractors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--left-out", action="store_true")
    parser.add_argument("--peer", action="append", choices=PEERS, default=[])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as empty:
        systems = {"es-ake": partial(ours, Extractor()), "no vocabularies": partial(ours, Extractor(home=empty))}
    systems |= {name: partial(theirs, PEERS[name]()) for name in arguments.peer}
    columns = {title: dict.fromkeys(ENGLISH_SETS, system) for title, system in systems.items()}
    if arguments.left_out:
        columns["family left out"] = left_out(arguments.sets)

    sets = {name: read_set(arguments.sets, "dev", name) for name in ENGLISH_SETS}
    scores = {name: [f1(column[name], sets[name]) for column in columns.values()] for name in sets}
    scores["**mean**"] = list(map(statistics.mean, zip(*scores.values(), strict=True)))
    scores["inspec, uncontrolled keys"] = [f1(c["inspec"], sets["inspec"], "uncontrolled") for c in columns.values()]
    print_table(["F1@10", *columns], ([name, *row] for name, row in scores.items()))


if __name__ == "__main__":
    main()
