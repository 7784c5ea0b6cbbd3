"""What each shipped ranker is trained on, and how."""

import random
import re
import string
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from es_ake.methods.default.features.schema import COLUMN, FEATURES, FEATURES_WITHOUT_VECTORS
from es_ake.methods.default.model import Selection
from es_ake.text.languages import language_for
from es_ake.text.languages import word_classes as wc
from es_ake.text.languages.base import Language
from es_ake.text.languages.generic import GenericLanguage
from es_ake.training.examples import Labelled
from es_ake.training.optimise import TrainConfig
from scripts.keyword_sets import read_training_set

COPIES_SHARE = 0.15
MOST_COPIES = 200
MOST_CHARACTERS = 10_000_000
SMALL_PROFILES = (50, 200)
"""A large set gives up this many documents to collections of their own, so that small samples are trained on too."""
EVERYDAY_KINDS = ("blog", "catalogue", "legal", "news", "qa", "talks", "web")
COMMON_ZIPF = 4.5


class Part(NamedTuple):
    """One labelled set in a recipe."""

    name: str
    share: float
    """Of the training, against the other parts."""
    most: int = 1500
    way: str = "en"
    """The language that it is read as, or "plain" for French with no lexicon."""


ENGLISH_MIX = [
    Part("citeulike180", 1),
    Part("duc2001", 1.5),
    Part("elsevier-cs-lis", 1.5),
    Part("fao780", 2),
    Part("inspec", 2.5),
    Part("kdd", 1),
    Part("kpcrowd", 1),
    Part("krapivin2009", 1),
    Part("nguyen2007", 1),
    Part("pubmed", 1.3),
    Part("schutz2008", 1),
    Part("semeval2010", 1.3),
    Part("semeval2017", 1),
    Part("theses100", 1),
    Part("www", 1),
    Part("abstracts-business", 1.5, 2000),
    Part("abstracts-engineering", 0.5, 1000),
    Part("abstracts-life", 0.7, 1000),
    Part("abstracts-medicine", 0.5, 1000),
    Part("abstracts-other", 0.7),
    Part("abstracts-scopus", 0.7),
    Part("blog-camden", 1.5),
    Part("blog-digitalgov", 2),
    Part("blog-links", 2, 2000),
    Part("blog-personal", 1.5),
    Part("catalogue-earthengine", 1),
    Part("legal-australia", 1),
    Part("news-celebrity", 2),
    Part("news-general", 1.5),
    Part("news-reuters", 1.5),
    Part("qa-cooking", 2, 2000),
    Part("qa-crypto", 2),
    Part("talks-bitcoin", 1.5),
    Part("web-pages", 1.5),
    # These two mark every term or link, and not only the subjects.
    Part("jobs-skillspan", 0.3),
    Part("wikipedia-links", 0.5, 400),
]
# The English sets are there for their kinds of text, and because their vocabulary matches teach what a match is worth.
MULTILINGUAL_MIX = [
    Part("csl", 3, 1000, "zh"),
    Part("cnki-lis", 3, 3000, "zh"),
    Part("taln-archives-fr", 5, 1000, "fr"),
    Part("termith-eval", 1, 1000, "fr"),
    Part("taln-archives-fr", 1, 600, "plain"),
    Part("termith-eval", 0.3, 1000, "plain"),
    Part("ar-wikipedia", 1.5, way="ar"),
    Part("de-papers-dhd", 2, way="de"),
    Part("ja-blog-efcl", 3, way="ja"),
    Part("pt-news-mst", 2, way="pt"),
    Part("ru-news-rt", 1.5, way="ru"),
    Part("elsevier-cs-lis", 0.5, 500),
    Part("inspec", 1, 800),
    Part("duc2001", 1),
    Part("kpcrowd", 0.3),
    Part("nguyen2007", 0.5, 50),
    Part("schutz2008", 0.5, 80),
    Part("fao780", 0.3, 50),
    Part("blog-camden", 0.7, 400),
    Part("blog-digitalgov", 0.7, 500),
    Part("blog-links", 1, 1000),
    Part("blog-personal", 0.7, 600),
    Part("news-celebrity", 0.7, 600),
    Part("news-general", 0.7),
    Part("qa-cooking", 0.7, 1000),
    Part("qa-crypto", 0.7, 800),
    Part("web-pages", 0.5),
]
SELECTION = Selection(
    min_shortlist=24,
    max_shortlist=100,
    tokens_per_place=24,
    min_score=0.005,
    drops_fragments=True,
    nesting_cost=0,
    subject_bonus=4,
)


class Collection(NamedTuple):
    """Labelled documents that are read in one way, and each one's share of the training."""

    name: str
    language: Language
    documents: list[Labelled]
    weights: list[float]
    has_profile: bool = True
    is_everyday: bool = False
    """Whether it is of posts, news and the like, and not a keyword set or one of abstracts."""

    def thinned(self, most: int) -> "Collection":
        """Its first documents, with the weight of them all."""
        factor = sum(self.weights) / sum(self.weights[:most])
        return self._replace(documents=self.documents[:most], weights=[factor * each for each in self.weights[:most]])


class Recipe(NamedTuple):
    """One model's data, sizes and settings."""

    collections: Callable[[Path, random.Random], Iterator[Collection]]
    languages: tuple[str, ...]
    rank_features: list[str]
    rank_units: tuple[int, ...]
    rank: TrainConfig
    papers: TrainConfig | None = None
    """How to fit a second ranking network for papers, if there is to be one."""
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


def labelled_set(folder: Path, part: Part, generator: random.Random) -> list[Labelled]:
    """A set's documents in random order, up to the part's limit and MOST_CHARACTERS."""
    found = [Labelled(each["input"], each["keywords"]) for each in read_training_set(folder, part.name)]
    generator.shuffle(found)
    characters = np.cumsum([len(labelled.document) for labelled in found])
    return found[: min(part.most, int(characters.searchsorted(MOST_CHARACTERS)) + 1)]


def mixed(parts: list[Part], folder: Path, generator: random.Random) -> Iterator[Collection]:
    """Each set as collections of several sizes, and as short copies that have no profile."""
    for part in parts:
        whole = labelled_set(folder, part, generator)
        name, language = f"{part.name}.{part.way}", PlainFrench("fr") if part.way == "plain" else language_for(part.way)
        # Each keyword matters less to F1@10 in a set that has many a document.
        weight = part.share / (10 + np.mean([len(labelled.keywords) for labelled in whole]))
        collection = partial(Collection, is_everyday=not set(EVERYDAY_KINDS).isdisjoint(part.name.split("-")))
        copied = generator.choices(whole, k=min(MOST_COPIES, len(whole)))
        copies = [Labelled(as_people_type(text.replace("。", "。 "), generator), tags) for text, tags in copied]
        yield collection(f"{name}.copies", language, copies, [COPIES_SHARE * weight / len(copies)] * len(copies), False)
        each = weight / len(whole)
        for size in SMALL_PROFILES:
            if len(whole) >= 4 * size:
                yield collection(f"{name}.{size}", language, whole[:size], [each] * size)
                whole = whole[size:]
        yield collection(name, language, whole, [each] * len(whole))


COLLECTION_COLUMNS = slice(COLUMN["sample size"], COLUMN["cohesion"] + 1)
FITTING = TrainConfig(4000, weight_decay=0.3, dropout=0.1, blank_share=0.25, blank_columns=COLLECTION_COLUMNS)
WITH_VECTORS = FITTING._replace(noise=0.3, noisy_columns=slice(len(FEATURES_WITHOUT_VECTORS), None))
RECIPES = {
    "english": Recipe(
        partial(mixed, ENGLISH_MIX),
        languages=("en",),
        rank_features=FEATURES[: COLUMN["last word 32"]],
        rank_units=(80, 32),
        rank=WITH_VECTORS._replace(weight_decay=0.5, dropout=0.15),
        papers=WITH_VECTORS._replace(steps=5000),
        thesaurus_bonus=0.3,
    ),
    "multilingual": Recipe(
        partial(mixed, MULTILINGUAL_MIX),
        languages=(),
        rank_features=FEATURES_WITHOUT_VECTORS,
        rank_units=(96, 48),
        rank=FITTING._replace(steps=5000),
    ),
}
