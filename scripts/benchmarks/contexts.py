"""How well and how fast the context classifier routes documents, judged on each one's best context.

Usage: python -m scripts.benchmarks.contexts CONTEXT_TEXTS KEYWORD_SETS COLLECTIONS HOME

The folders are those of scripts/models/contexts.py, whose training is repeated without each source of economics.
"""

import statistics
import time
from pathlib import Path

from es_ake.context import Classifier, load_classifier
from es_ake.context.classifier import NO_CONTEXT
from es_ake.pipeline.reading import Reader
from es_ake.settings import ExtractorSettings
from es_ake.training.contexts.learning import count_right
from scripts.benchmarks.report import print_table
from scripts.keyword_sets import read_set
from scripts.models.contexts import CONTEXT_OF_SET, Sources, parse_folders, read_sources, train_on

AVERAGED = ("kdd", "www", "krapivin2009", "semeval2010", "pubmed", "schutz2008", "fao780", "duc2001")
EXPECTED = CONTEXT_OF_SET | {
    "fao30": "agriculture",
    "wiki20": "computer_science",
    "elsevier-cs-lis": "computer_science",
}
LEFT_OUT = ("tib-sid:oek", "arxiv:econ", "arxiv:q-fin")


def route(classifier: Classifier, keyword_sets: Path, name: str) -> tuple[float, float, float]:
    """The percentages routed right and given several contexts, and the microseconds a document."""
    texts = [document["input"] for document in read_set(keyword_sets, "dev", name)]
    reader, found, seconds = Reader("auto", ExtractorSettings().max_chars), [], 0.0
    for reading in reader.read(texts):
        start = time.thread_time()
        found += classifier.classify(reading.batch)
        seconds += time.thread_time() - start
    right = sum((*contexts, NO_CONTEXT)[0] == EXPECTED[name] for contexts in found)
    several = sum(len(contexts) > 1 for contexts in found)
    return 100 * right / len(texts), 100 * several / len(texts), 1e6 * seconds / len(texts)


def percent_right_unseen(sources: Sources, left_out: str) -> float:
    classifier = train_on({name: examples for name, examples in sources.items() if name != left_out})
    return 100 * count_right(classifier, sources[left_out]) / len(sources[left_out])


def main() -> None:
    folders = parse_folders(__doc__)
    start = time.thread_time()
    shipped = load_classifier(None, folders.home)
    print(f"Loading takes {1000 * (time.thread_time() - start):.1f} ms.\n")
    route(shipped, folders.keyword_sets, "kdd")  # Loads the kernels.
    figures = {name: route(shipped, folders.keyword_sets, name) for name in EXPECTED}
    mean = statistics.mean(figures[name][0] for name in AVERAGED)
    print_table(
        ("dev set", "context", "right, %", "several contexts, %", "µs a document"),
        [
            *((name, EXPECTED[name], *figures[name]) for name in EXPECTED),
            (f"mean of {', '.join(AVERAGED)}", "", mean, "", ""),
        ],
    )

    sources = read_sources(**vars(folders))
    print_table(
        ("source left out of training", "texts", "to economics, %"),
        ((name, len(sources[name]), percent_right_unseen(sources, name)) for name in LEFT_OUT),
    )


if __name__ == "__main__":
    main()
