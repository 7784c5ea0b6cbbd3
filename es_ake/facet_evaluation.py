"""How well a whole collection's keywords serve as facets, against the tags that its own people gave.

Names match after lower-casing and Porter stemming, with hyphens and underscores as spaces. A keyword has two names:
its value's and its wording's. All figures are percentages.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Self

from msgspec import Struct, structs

from es_ake.evaluation import facet_name

SLOTS = 10
_LARGEST = 50
_MIN_CLICKED = 5
_MIN_USES = 3


class FacetScores(Struct, frozen=True):
    """The figures of the first ten keywords of every document."""

    f1: float
    """Micro-averaged, where either name of a keyword may be the tag."""
    click: float
    """For the 50 commonest tags, the mean F1 between the documents that have the tag and those under its facet."""
    top_50: float
    """The share of the 50 largest facet values that people used as a tag three times or more."""
    singles: float
    """The share of keywords whose value no other document has."""

    @classmethod
    def mean(cls, collections: Sequence[Self]) -> Self:
        """The mean over collections, each with the same weight."""
        return cls(*map(fmean, zip(*map(structs.astuple, collections), strict=True)))


class FacetAccumulator:
    """Scores a collection a document at a time. It keeps a number for each tag and keyword."""

    def __init__(self) -> None:
        self._documents = self._hits = self._tags = 0
        self._tagged: defaultdict[str, list[int]] = defaultdict(list)
        self._faceted: defaultdict[str, list[int]] = defaultdict(list)
        self._wordings: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, tags: Iterable[str], keywords: Sequence[tuple[str, str]]) -> None:
        """Count one document, whose keywords come best first, each as its value and its wording."""
        wanted, self._documents = set(map(facet_name, tags)), self._documents + 1
        self._tags += len(wanted)
        for tag in wanted:
            self._tagged[tag].append(self._documents)
        for value, wording in keywords[:SLOTS]:
            if self._documents not in self._faceted[value][-1:]:
                self._faceted[value].append(self._documents)
            self._wordings[value][name := facet_name(wording)] += 1
            if matched := wanted & {facet_name(value), name}:
                self._hits += 1
                wanted.remove(min(matched))

    def scores(self) -> FacetScores:
        """The figures so far."""
        tagged, faceted = self._tagged, self._faceted
        values = _largest_first(faceted)
        names = {value: (facet_name(value), self._wordings[value].most_common(1)[0][0]) for value in values}
        # A click on a name gives the largest facet that has it.
        clicked = {name: faceted[value] for value in reversed(values) for name in names[value]}
        common = [tag for tag in _largest_first(tagged)[:_LARGEST] if len(tagged[tag]) >= _MIN_CLICKED]
        clicks = [(tagged[tag], clicked.get(tag, [])) for tag in common]
        used = sum(any(len(tagged.get(name, ())) >= _MIN_USES for name in names[value]) for value in values[:_LARGEST])
        sizes = list(map(len, faceted.values()))
        return FacetScores(
            200 * self._hits / max(1, SLOTS * self._documents + self._tags),
            fmean([200 * len({*want} & {*got}) / (len(want) + len(got)) for want, got in clicks] or [0]),
            100 * used / _LARGEST,
            100 * sizes.count(1) / max(1, sum(sizes)),
        )


def _largest_first(documents: dict[str, list[int]]) -> list[str]:
    return sorted(documents, key=lambda name: (-len(documents[name]), name))
