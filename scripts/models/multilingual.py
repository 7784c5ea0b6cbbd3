"""Train the ranker for languages other than English, on the `train` split of the Chinese, French and English sets.

Usage: python -m scripts.models.multilingual KEYWORD_SETS [--seed N]

The five built-in vocabularies must be installed in ES_AKE_HOME. Their matches in English teach what a match is worth.
"""

import argparse
import random
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import numpy as np

from es_ake import Extractor
from es_ake.methods.default.features.embeddings import COLUMN
from es_ake.methods.default.ranker import MULTILINGUAL_MODEL_FILE, RankerModel
from es_ake.pipeline.reading import Reading, in_groups
from es_ake.text.batch import Batch
from es_ake.text.clean import clean
from es_ake.text.languages import language_for
from es_ake.text.languages import word_classes as wc
from es_ake.text.languages.base import Language
from es_ake.text.languages.english.language import English
from es_ake.text.languages.generic import GenericLanguage
from es_ake.text.words import WordTable
from es_ake.training.examples import Labelled
from es_ake.training.optimise import TrainConfig
from es_ake.training.ranker import Hyperparameters, train
from scripts.keyword_sets import read_set
from scripts.models.ranker import as_people_type

# How a set is read, the most documents that are taken from it, and its share of the training.
MIX = [
    ("zh", "csl", 1000, 3.0),
    ("zh", "cnki-lis", 4000, 3.0),
    ("fr", "taln-archives-fr", 1000, 4.0),
    ("fr", "termith-eval", 1000, 0.8),
    ("plain", "taln-archives-fr", 600, 1.0),
    ("plain", "termith-eval", 1000, 0.3),
    ("en", "elsevier-cs-lis", 500, 0.7),
    ("en", "inspec", 800, 1.5),
    ("en", "duc2001", 200, 1.0),
    ("en", "kpcrowd", 250, 0.2),
    ("en", "nguyen2007", 50, 0.5),
    ("en", "schutz2008", 80, 0.5),
    ("en", "fao780", 50, 0.3),
]
COPIES_SHARE = 0.25
COMMON_ZIPF = 4.5
HYPERPARAMETERS = Hyperparameters(
    rank_units=(96, 48),
    rank=TrainConfig(steps=4000, weight_decay=0.2, dropout=0.1),
    rank_inputs=COLUMN["phrase 0"],
    thesaurus_bonus=0,
)


class EnglishWithoutVectors(English):
    def __init__(self) -> None:
        super().__init__("en")
        self.vectors = GenericLanguage.vectors


class PlainFrench(GenericLanguage):
    """French as if only its commonest words were known, which is how most languages are read."""

    def look_up(self, word: str, key: str) -> tuple[int, float]:
        kind, zipf = super().look_up(word, word)
        return kind if kind == wc.FUNCTION else wc.UNKNOWN, zipf if zipf > COMMON_ZIPF else 0


class MixedExtractor(Extractor):
    """Reads each document in the way that is given for it."""

    def __init__(self, languages: list[Language]) -> None:
        # The method is not run here; any that needs no model will do.
        super().__init__(method="yake")
        self._languages = languages

    def readings(self, documents: Iterable[str]) -> Iterator[Reading]:
        done = 0
        for language, pairs in groupby(zip(self._languages, documents, strict=True), lambda pair: pair[0]):
            table = WordTable(language)
            for group in in_groups(document for _, document in pairs):
                cleaned = list(map(clean, group))
                batch = Batch([source.text for source in cleaned], language, table)
                yield Reading(range(done, done + len(group)), cleaned, batch)
                done += len(group)


def train_on(folder: Path, seed: int) -> RankerModel:
    generator = random.Random(seed)
    ways = {"zh": language_for("zh"), "fr": language_for("fr"), "plain": PlainFrench("fr")}
    ways["en"] = EnglishWithoutVectors()
    documents, weights, languages = [], [], []
    for way, name, most, share in MIX:
        found = read_set(folder, "train", name)
        whole = [Labelled(one["input"], one["keywords"]) for one in generator.sample(found, min(most, len(found)))]
        copied = generator.sample(whole, round(COPIES_SHARE * len(whole)))
        taken = whole + [
            Labelled(as_people_type(text.replace("。", "。 "), generator), keywords) for text, keywords in copied
        ]
        # Each keyword matters less to F1 in a set that has many a document.
        weight = share / len(taken) / (10 + np.mean([len(labelled.keywords) for labelled in whole]))
        documents += taken
        weights += [weight] * len(taken)
        languages += [ways[way]] * len(taken)
    extractor = MixedExtractor(languages)
    if len(extractor.vocabularies) != 5:
        raise SystemExit("Install the five built-in vocabularies, and no others, in ES_AKE_HOME.")
    return train(documents, np.array(weights), extractor, HYPERPARAMETERS, seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    np.savez(MULTILINGUAL_MODEL_FILE, **train_on(arguments.sets, arguments.seed).arrays())


if __name__ == "__main__":
    main()
