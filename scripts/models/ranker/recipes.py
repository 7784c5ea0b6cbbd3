"""What each shipped ranker is trained on, and how."""

import random
import re
import string
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from es_ake.methods.default.features.schema import COLUMN, FEATURES, FEATURES_WITHOUT_VECTORS
from es_ake.methods.default.model import Factors, Selection
from es_ake.text.languages import language_for
from es_ake.text.languages import word_classes as wc
from es_ake.text.languages.base import Language
from es_ake.text.languages.generic import GenericLanguage
from es_ake.training.examples import Labelled
from es_ake.training.optimise import TrainConfig
from scripts.keyword_sets import TRAINING_SETS, read_set

DOCUMENTS_PER_SHARE = 3000
COPIES_PER_SET = 250
COPIES_SHARE = 0.25
COMMON_ZIPF = 4.5
# How a set is read, the most documents that are taken from it, and its share of the training.
MULTILINGUAL_MIX = [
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
SELECTION = Selection(
    min_shortlist=26,
    max_shortlist=200,
    tokens_per_place=16,
    min_score=0.005,
    drops_fragments=True,
    nesting_cost=0.11,
    factors=Factors(plain_word=0.72, modifier=0.6, enclosed=0.4),
    stock_phrases=(
        "experimental result", "numerical example", "numerical result", "simulation result", "future work",
        "future research", "related work", "previous work", "wide range", "large number", "state of the art",
        "recent year", "last year", "last week", "best regard", "kind regard", "total number", "significant difference",
    ),
)  # fmt: skip


class Collection(NamedTuple):
    """Labelled documents that are read in one way, and each one's share of the training."""

    name: str
    language: Language
    documents: list[Labelled]
    weights: list[float]


class Recipe(NamedTuple):
    """One model's data, sizes and settings."""

    collections: Callable[[Path, random.Random], Iterator[Collection]]
    languages: tuple[str, ...]
    rank_features: list[str]
    rank_units: tuple[int, ...]
    rank: TrainConfig
    thesaurus_bonus: float = 0
    """In log-odds. A match says more in a new collection than in those whose words the network has seen."""
    screen_units: tuple[int, ...] = (32,)
    screen: TrainConfig = TrainConfig(steps=800, learning_rate=1e-2, weight_decay=0.02, dropout=0)
    selection: Selection = SELECTION


class PlainFrench(GenericLanguage):
    """French as if only its commonest words were known, which is how most languages are read."""

    def look_up(self, word: str, key: str) -> tuple[int, float]:
        word_class, zipf = super().look_up(word, word)
        return word_class if word_class == wc.FUNCTION else wc.UNKNOWN, zipf if zipf > COMMON_ZIPF else 0


def as_people_type(text: str, generator: random.Random) -> str:
    """A text made more like a post, a ticket or a product page: short, and often careless of capitals."""
    sentences = re.split(r"(?<=[.!?] )|(?<=\n\n)", text[:3000])
    first = generator.choice([0, 0, 1])
    short = "".join(sentences[first : first + generator.choice([1, 1, 2, 3, 5, 8, 20])])
    return generator.choices([str, str.lower, string.capwords, str.upper], [4, 4, 1, 0.3])[0](short)


def labelled_set(folder: Path, name: str) -> list[Labelled]:
    return [Labelled(found["input"], found["keywords"]) for found in read_set(folder, "train", name)]


def keyword_weight(documents: list[Labelled]) -> float:
    """Each keyword matters less to F1@10 in a set that has many a document."""
    return 1 / (10 + np.mean([len(labelled.keywords) for labelled in documents]))


def english(folder: Path, generator: random.Random) -> Iterator[Collection]:
    """Sets count about the same, and a little more if large."""
    for name in TRAINING_SETS:
        whole = labelled_set(folder, name)
        weight = (1 + len(whole) / DOCUMENTS_PER_SHARE) * keyword_weight(whole)
        copied = generator.choices(whole, k=COPIES_PER_SET)
        copies = [Labelled(as_people_type(text, generator), keywords) for text, keywords in copied]
        weights = [weight / len(whole)] * len(whole) + [COPIES_SHARE * weight / len(copies)] * len(copies)
        yield Collection(name, language_for("en"), whole + copies, weights)


def multilingual(folder: Path, generator: random.Random) -> Iterator[Collection]:
    """The English sets are there because their vocabulary matches teach what a match is worth."""
    for way, name, most, share in MULTILINGUAL_MIX:
        found = labelled_set(folder, name)
        whole = generator.sample(found, min(most, len(found)))
        copied = generator.sample(whole, round(COPIES_SHARE * len(whole)))
        taken = whole + [Labelled(as_people_type(text.replace("。", "。 "), generator), tags) for text, tags in copied]
        language = PlainFrench("fr") if way == "plain" else language_for(way)
        yield Collection(f"{name}.{way}", language, taken, [share * keyword_weight(whole) / len(taken)] * len(taken))


RECIPES = {
    # Longer fitting scores better on the training collections, and worse on any other.
    "english": Recipe(
        english,
        languages=("en",),
        rank_features=FEATURES,
        rank_units=(80, 32),
        rank=TrainConfig(
            4800, weight_decay=0.5, dropout=0.15, noise=0.3, noisy_columns=slice(COLUMN["phrase 0"], None)
        ),
        thesaurus_bonus=0.3,
    ),
    "multilingual": Recipe(
        multilingual,
        languages=(),
        rank_features=FEATURES_WITHOUT_VECTORS,
        rank_units=(96, 48),
        rank=TrainConfig(4000, weight_decay=0.2, dropout=0.1),
    ),
}
