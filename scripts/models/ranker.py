"""Train the default ranker on the `train` split of the English keyword sets.

Usage: python -m scripts.models.ranker KEYWORD_SETS [--seed N]

The five built-in vocabularies must be installed in ES_AKE_HOME.
"""

import argparse
import random
import re
import string
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from es_ake import Extractor
from es_ake.methods.default.ranker import MODEL_FILE, RankerModel
from es_ake.training.examples import Labelled
from es_ake.training.ranker import Hyperparameters, train
from scripts.keyword_sets import ENGLISH_SETS, TAUGHT_FROM, read_set

EXTRA_SET = "elsevier-cs-lis"
TRAINING_SETS = [*(name for name in ENGLISH_SETS if name not in TAUGHT_FROM), EXTRA_SET]
DOCUMENTS_PER_SHARE = 3000
COPIES_PER_SET = 250
COPIES_SHARE = 0.25


def as_people_type(text: str, generator: random.Random) -> str:
    """A text made more like a post, a ticket or a product page: short, and often careless of capitals."""
    sentences = re.split(r"(?<=[.!?] )|(?<=\n\n)", text[:3000])
    first = generator.choice([0, 0, 1])
    short = "".join(sentences[first : first + generator.choice([1, 1, 2, 3, 5, 8, 20])])
    return generator.choices([str, str.lower, string.capwords, str.upper], [4, 4, 1, 0.3])[0](short)


def weighted_documents(folder: Path, names: Collection[str], seed: int) -> Iterator[tuple[Labelled, float]]:
    """Sets count about the same: a little more if large, and less where a document has many keywords, as in F1."""
    generator = random.Random(seed)
    for name in names:
        documents = [Labelled(found["input"], found["keywords"]) for found in read_set(folder, "train", name)]
        weight = (1 + len(documents) / DOCUMENTS_PER_SHARE) / (
            10 + np.mean([len(found.keywords) for found in documents])
        )
        for labelled in documents:
            yield labelled, weight / len(documents)
        for text, keywords in generator.choices(documents, k=COPIES_PER_SET):
            yield Labelled(as_people_type(text, generator), keywords), COPIES_SHARE * weight / COPIES_PER_SET


def train_on(folder: Path, names: Collection[str], seed: int) -> RankerModel:
    # The method is not run here; any that needs no model will do.
    extractor = Extractor(method="yake", language="en")
    if len(extractor.vocabularies) != 5:
        raise SystemExit("Install the five built-in vocabularies, and no others, in ES_AKE_HOME.")
    documents, weights = zip(*weighted_documents(folder, names, seed), strict=True)
    return train(documents, np.array(weights), extractor, Hyperparameters(), seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    np.savez(MODEL_FILE, **train_on(arguments.sets, TRAINING_SETS, arguments.seed).arrays())


if __name__ == "__main__":
    main()
