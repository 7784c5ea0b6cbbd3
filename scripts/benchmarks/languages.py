"""Quality and speed beyond English, with no option set, beside the peers in the same run.

Usage: python -m scripts.benchmarks.languages KEYWORD_SETS [--rounds N]

Each measurement runs in a new process that has seen one document, so nearly every word is new to it. Speed is that
of the fastest round. The peers are told the language, and es-ake detects it.
"""

import argparse
import logging
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from es_ake import Extractor
from es_ake.evaluation import f1_at
from scripts.benchmarks.peers import PEERS, Peer
from scripts.benchmarks.report import print_table
from scripts.benchmarks.timing import in_new_process, seconds_to_exhaust
from scripts.keyword_sets import read_set

CHINESE_SETS = {"csl": "zh", "cnki-lis": "zh"}
EUROPEAN_SETS = {"taln-archives-fr": "fr", "termith-eval": "fr", "wicc": "es", "110-pt-bn-kp": "pt"}


def jieba_tf_idf(language: str) -> Peer:
    import jieba.analyse

    jieba.setLogLevel(logging.WARNING)
    return lambda text: jieba.analyse.extract_tags(text, 10)


def keywords_by(name: str, language: str) -> Callable[[list[str]], Iterable[list[str]]]:
    if name != "es-ake":
        return partial(map, (PEERS | {"jieba": jieba_tf_idf})[name](language))
    extractor = Extractor()
    return lambda texts: ([keyword.text for keyword in result.keywords] for result in extractor.extract_many(texts))


def run(name: str, language: str, texts: list[str]) -> tuple[float, float, list[list[str]]]:
    """The seconds that an extractor takes, those that it takes once it has met the words, and its keywords."""
    keywords_of = keywords_by(name, language)
    list(keywords_of(texts[:1]))
    found: list[list[str]] = []
    first = seconds_to_exhaust(map(found.append, keywords_of(texts)))
    return first, seconds_to_exhaust(keywords_of(texts)) if name == "es-ake" else first, found


def compare(folder: Path, sets: dict[str, str], names: list[str], rounds: int) -> None:
    quality, speed = [], []
    for set_name, language in sets.items():
        documents = read_set(folder, "dev", set_name)
        texts, labels = ([document[field] for document in documents] for field in ("input", "keywords"))
        runs = [[in_new_process(run, name, language, texts) for _ in range(rounds)] for name in names]
        quality.append([set_name, *(f1_at(labels, its_runs[0][2]) for its_runs in runs)])
        speed.append([set_name, *(round(len(texts) / min(its_runs)[0]) for its_runs in runs)])
        speed[-1].append(round(len(texts) / min(again for _, again, _ in runs[0])))
    means = [sum(row[column] for row in quality) / len(quality) for column in range(1, len(names) + 1)]
    print_table(["F1@10", *names], [*quality, ["mean", *means]])
    print_table(["documents a second", *names, "es-ake, words seen before"], speed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    compare(arguments.sets, CHINESE_SETS, ["es-ake", "jieba"], arguments.rounds)
    compare(arguments.sets, EUROPEAN_SETS, ["es-ake", "yake", "yake-rust"], arguments.rounds)


if __name__ == "__main__":
    main()
