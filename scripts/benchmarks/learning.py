"""What learning from tags gains on each set, how long it takes, and what a profile costs in speed.

Usage: python -m scripts.benchmarks.learning KEYWORD_SETS [--set NAME]...

Each set is taught from its `train` split and scored on `dev`. Vocabularies come from ES_AKE_HOME.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from es_ake import Extractor, Profile, Result, learn
from es_ake.evaluation import f1_at
from scripts.benchmarks.report import print_table
from scripts.benchmarks.timing import seconds_to_exhaust
from scripts.keyword_sets import ENGLISH_SETS, TAUGHT_FROM, read_set

OTHER_SETS = ["elsevier-cs-lis", "csl", "cnki-lis", "taln-archives-fr", "termith-eval"]
WITH_HABITS = ["citeulike180", "fao780", "kpcrowd", "pubmed", "www"]
ROUNDS = 5


@cache
def taught(folder: Path, name: str) -> tuple[Profile, int, float]:
    """A set's profile, how many documents it has, and the seconds that learning took."""
    documents = read_set(folder, "train", name)
    start = time.process_time()
    learned = learn([document["input"] for document in documents], [document["keywords"] for document in documents])
    return learned.profile, len(documents), time.process_time() - start


def speed_kept(default: Callable[[], Iterable[Result]], taught: Callable[[], Iterable[Result]]) -> str:
    """Both have met every word by now, which makes the default as fast as it gets and the share as low."""
    shares = (seconds_to_exhaust(default()) / seconds_to_exhaust(taught()) for _ in range(ROUNDS))
    return f"{statistics.median(shares):.0%}"


def measure(folder: Path, name: str) -> list:
    profile, count, learning = taught(folder, TAUGHT_FROM.get(name, name))
    documents = read_set(folder, "dev", name)
    texts, labels = [document["input"] for document in documents], [document["keywords"] for document in documents]
    default, tuned = Extractor(), Extractor(profile=profile)
    before, after = (
        f1_at(labels, [[keyword.text for keyword in result.keywords] for result in extractor.extract_many(texts)])
        for extractor in (default, tuned)
    )
    in_batches = speed_kept(lambda: default.extract_many(texts), lambda: tuned.extract_many(texts))
    one_by_one = speed_kept(lambda: map(default.extract, texts), lambda: map(tuned.extract, texts))
    kind = "default" if not profile.tag_model else "tuned, implies" if profile.tag_model.implies else "tuned"
    return [name, before, after, gain(before, after), kind, count, learning, in_batches, one_by_one]


def gain(before: float, after: float) -> str:
    return f"{after / before - 1:+.0%}"


def rows(folder: Path, names: list[str]) -> Iterator[list]:
    measured = {}
    for name in names:
        measured[name] = measure(folder, name)
        yield measured[name]
    for title, members in (("the 16 English sets", ENGLISH_SETS), (", ".join(WITH_HABITS), WITH_HABITS)):
        if measured.keys() >= set(members):
            before, after = (statistics.mean(measured[name][column] for name in members) for column in (1, 2))
            yield [f"**mean of {title}**", before, after, gain(before, after), *[""] * 5]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--set", action="append", choices=[*ENGLISH_SETS, *OTHER_SETS])
    arguments = parser.parse_args()
    header = ["set", "F1@10, default", "with a profile", "gain", "ranker", "documents", "seconds to learn"]
    header += ["speed kept in batches", "in single calls"]
    print_table(header, rows(arguments.sets, arguments.set or [*ENGLISH_SETS, *OTHER_SETS]))


if __name__ == "__main__":
    main()
