"""The text engine's speed, and how time and memory grow.

Usage: python -m scripts.benchmarks.engine KEYWORD_SETS

Vocabularies come from ES_AKE_HOME.
"""

import random
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import psutil

from es_ake import Extractor
from es_ake.pipeline.reading import in_groups
from es_ake.text.batch import read_batch
from scripts.benchmarks.report import print_table
from scripts.benchmarks.timing import in_new_process, seconds_to_exhaust
from scripts.keyword_sets import ENGLISH_SETS, read_set


def tagging(texts: list[str]) -> Iterator[list[object]]:
    words = sum(len(text.split()) for text in texts)
    for state in ("new to the process", "seen before"):
        seconds = seconds_to_exhaust(read_batch(group, "en") for group in in_groups(texts))
        yield [state, int(round(words / seconds, -4))]


def growth(extractor: Extractor, text: str) -> Iterator[list[object]]:
    start = 0
    for size in (20_000, 200_000, 2_000_000, extractor.settings.max_chars + 1):
        seconds = seconds_to_exhaust(map(extractor.extract, [text[start : start + size]]))
        start += size
        yield [size, 1000 * seconds, round(1e9 * seconds / size)]


def memory(folder: Path) -> list[list[object]]:
    """Each document is 40 real words from a random place, and three words that no other has."""
    words = " ".join(document["input"] for document in read_set(folder, "dev", "pubmed")).split()
    extractor, generator, done, rows = Extractor(), random.Random(0), 0, []
    starts = iter(lambda: generator.randrange(len(words)), None)
    documents = (f"{' '.join(words[at : at + 40])} zq{n}x Vr{n}k and w{n}-band" for n, at in enumerate(starts))
    for total in (100_000, 300_000, 1_000_000):
        peak = 0
        for number, _ in enumerate(extractor.extract_many(islice(documents, total - done))):
            peak = max(peak, psutil.Process().memory_info().rss) if number % 2000 == 0 else peak
        done = total
        rows.append([total, peak >> 20])
    return rows


def main(folder: Path) -> None:
    texts = [document["input"] for name in ENGLISH_SETS for document in read_set(folder, "dev", name)]
    papers = "\n\n".join(document["input"] for document in read_set(folder, "train", "krapivin2009"))
    extractor = Extractor()
    extractor.warm_up()
    print_table(["tokenising and tagging texts that are", "words a second"], tagging(texts))
    print_table(["characters in one document", "milliseconds", "nanoseconds a character"], growth(extractor, papers))
    print_table(["different documents", "peak memory, MB"], in_new_process(memory, folder))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
