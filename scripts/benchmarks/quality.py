"""F1@10 of the default ranker on the English dev sets.

Usage: python -m scripts.benchmarks.quality KEYWORD_SETS [--peer NAME]...

Vocabularies come from ES_AKE_HOME. A set of fewer than 50 documents gets no profile.
"""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from es_ake import Extractor
from es_ake.evaluation import f1_at
from es_ake.training.profiles.untagged import learn_profile
from scripts.benchmarks.peers import PEERS, Peer
from scripts.benchmarks.report import print_table
from scripts.keyword_sets import ENGLISH_SETS, read_set

Keywords = Callable[[list[str]], list[list[str]]]


def ours(extractor: Extractor, texts: list[str]) -> list[list[str]]:
    return [[keyword.text for keyword in result.keywords] for result in extractor.extract_many(texts)]


def with_profile(texts: list[str]) -> list[list[str]]:
    return ours(Extractor(profile=learn_profile(texts, Extractor())), texts)


def theirs(peer: Peer, texts: list[str]) -> list[list[str]]:
    return list(map(peer, texts))


def f1(keywords: Keywords, documents: list[dict], labels: str = "keywords") -> float:
    return f1_at([found[labels] for found in documents], keywords([found["input"] for found in documents]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--peer", action="append", choices=PEERS, default=[])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as empty:
        systems = {
            "es-ake": partial(ours, Extractor()),
            "with a profile": with_profile,
            "no vocabularies": partial(ours, Extractor(home=empty)),
        }
    systems |= {name: partial(theirs, PEERS[name]()) for name in arguments.peer}

    sets = {name: read_set(arguments.sets, "dev", name) for name in ENGLISH_SETS}
    scores = {name: [f1(system, documents) for system in systems.values()] for name, documents in sets.items()}
    scores["**mean**"] = list(map(statistics.mean, zip(*scores.values(), strict=True)))
    scores["inspec, uncontrolled keys"] = [f1(system, sets["inspec"], "uncontrolled") for system in systems.values()]
    print_table(["F1@10", *systems], ([name, *row] for name, row in scores.items()))


if __name__ == "__main__":
    main()
