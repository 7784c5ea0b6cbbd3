"""Precision, recall and F1 against labelled keywords, as the literature counts them.

A keyword is right when it equals a label after lower-casing and Porter stemming. A label is matched once, and
a cut-off of k counts k slots whether or not they were filled. All figures are percentages.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import Self

import numpy as np
from msgspec import Struct

CUTOFFS = (5, 10, 15, 20)
_REMEMBERED = 1 << 18


@cache
def _word_stemmer() -> Callable[[str], str]:
    """NLTK's, since its additions to Porter's rules are in the published figures. It is slow to import."""
    from nltk.stem.porter import PorterStemmer

    return lru_cache(_REMEMBERED)(PorterStemmer().stem)


def stemmed(phrase: str) -> str:
    """The form in which keywords and labels are compared."""
    return " ".join(map(_word_stemmer(), phrase.lower().split()))


def facet_name(phrase: str) -> str:
    """The form in which facet values and tags are compared. Tags often have hyphens or underscores for spaces."""
    return stemmed(phrase.replace("-", " ").replace("_", " "))


class Measures(Struct, frozen=True):
    """One cut-off's figures."""

    precision: float
    recall: float
    f1: float


class Scores(Struct, frozen=True):
    """Figures by cut-off. Micro pools the documents' counts; macro averages the documents' figures."""

    documents: int
    micro: dict[int, Measures]
    macro: dict[int, Measures]

    @classmethod
    def mean(cls, collections: Sequence[Self]) -> Self:
        """The mean over collections, each with the same weight."""
        cutoffs = list(collections[0].micro)
        micro, macro = (
            np.mean([[(m.precision, m.recall, m.f1) for m in table.values()] for table in tables], axis=0)
            for tables in ([scores.micro for scores in collections], [scores.macro for scores in collections])
        )
        documents = sum(scores.documents for scores in collections)
        return cls(documents, _by_cutoff(cutoffs, micro.tolist()), _by_cutoff(cutoffs, macro.tolist()))


class F1Accumulator:
    """Scores documents one at a time, in constant memory."""

    def __init__(self, cutoffs: Sequence[int] = CUTOFFS) -> None:
        self.cutoffs = tuple(cutoffs)
        self.documents = 0
        self._labels = 0
        self._hits = np.zeros(len(cutoffs))
        self._document_measures = np.zeros((len(cutoffs), 3))

    def add(self, labels: Iterable[str], keywords: Sequence[str]) -> list[int]:
        """Count one document, whose keywords come best first. Returns how many are right at each cut-off."""
        wanted = set(map(stemmed, labels))
        found = [stemmed(keyword) for keyword in keywords[: max(self.cutoffs)]]
        hits = [len(wanted.intersection(found[:cutoff])) for cutoff in self.cutoffs]
        self.documents += 1
        self._labels += len(wanted)
        self._hits += hits
        self._document_measures += self._measures(hits, 1, len(wanted))
        return hits

    def scores(self) -> Scores:
        """The figures so far."""
        documents = max(self.documents, 1)
        micro = self._measures(self._hits.tolist(), documents, self._labels)
        macro = (self._document_measures / documents).tolist()
        return Scores(self.documents, _by_cutoff(self.cutoffs, micro), _by_cutoff(self.cutoffs, macro))

    def _measures(self, hits: Sequence[float], documents: int, labels: int) -> list[list[float]]:
        return [
            [100 * right / (k * documents), 100 * right / max(labels, 1), 200 * right / (k * documents + labels)]
            for right, k in zip(hits, self.cutoffs, strict=True)
        ]


def score(
    labels: Iterable[Iterable[str]], keywords: Iterable[Sequence[str]], cutoffs: Sequence[int] = CUTOFFS
) -> Scores:
    """Score parallel lists that have one entry a document."""
    accumulator = F1Accumulator(cutoffs)
    for wanted, found in zip(labels, keywords, strict=True):
        accumulator.add(wanted, found)
    return accumulator.scores()


def f1_at(labels: Iterable[Iterable[str]], keywords: Iterable[Sequence[str]], cutoff: int = 10) -> float:
    """Micro-averaged F1 at one cut-off."""
    return score(labels, keywords, [cutoff]).micro[cutoff].f1


def _by_cutoff(cutoffs: Sequence[int], rows: Sequence[Sequence[float]]) -> dict[int, Measures]:
    return {cutoff: Measures(*row) for cutoff, row in zip(cutoffs, rows, strict=True)}
