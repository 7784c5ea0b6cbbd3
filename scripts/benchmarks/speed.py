"""Extraction speed on one core, beside the peers in the same run.

Usage: python -m scripts.benchmarks.speed KEYWORD_SETS [--rounds N] [--peer NAME]...

Each measurement runs in a new process that has seen one short text, so every document and nearly every word is new
to it. The figure is the median of the rounds. Vocabularies come from ES_AKE_HOME.
"""

import argparse
import multiprocessing
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from es_ake import Extractor
from scripts.benchmarks.peers import PEERS
from scripts.benchmarks.report import print_table
from scripts.keyword_sets import read_set

KINDS = {
    "abstracts": ("inspec", "kdd", "www", "elsevier-cs-lis"),
    "news": ("duc2001", "kpcrowd"),
    "full papers": ("nguyen2007", "schutz2008"),
}
WARM_UP = (
    "Solar panels turn sunlight into electricity. An inverter feeds the electricity from solar panels to the grid."
)


def seconds(name: str, texts: list[str], one_by_one: bool) -> float:
    extractor = Extractor() if name == "es-ake" else None
    extract = extractor.extract if extractor else PEERS[name]()
    extract(WARM_UP)
    start = time.process_time()
    for _ in extractor.extract_many(texts) if extractor and not one_by_one else map(extract, texts):
        pass
    return time.process_time() - start


def median_seconds(names: list[str], texts: list[str], rounds: int, one_by_one: bool = False) -> list[float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
        runs = [[fresh.submit(seconds, name, texts, one_by_one).result() for name in names] for _ in range(rounds)]
    return [statistics.median(times) for times in zip(*runs, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer", action="append", choices=PEERS)
    arguments = parser.parse_args()
    names = ["es-ake", *(arguments.peer or PEERS)]
    texts = {
        kind: [document["input"] for name in sets for document in read_set(arguments.sets, "dev", name)]
        for kind, sets in KINDS.items()
    }

    def row(kind: str) -> list[object]:
        words = sum(len(text.split()) for text in texts[kind])
        ours, *theirs = median_seconds(names, texts[kind], arguments.rounds)
        return [kind, *(int(round(words / taken, -3)) for taken in (ours, *theirs)), f"{min(theirs) / ours:.1f}×"]

    print_table(["words a second", *names, "against the fastest"], map(row, KINDS))
    abstracts = texts["abstracts"]
    calls = median_seconds(names, abstracts, arguments.rounds, one_by_one=True)
    print_table(
        ["microseconds", *names], [["one call, one abstract", *(round(1e6 * s / len(abstracts)) for s in calls)]]
    )


if __name__ == "__main__":
    main()
