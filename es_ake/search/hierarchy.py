"""Which topics or concepts are above and below one another.

An index holds only their labels, so this comes from the thesauri that are installed here.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from es_ake.search.counts import Search, ValueCounts, commonest
from es_ake.settings import home_folder

_MOST_NARROWER = 10_000
# Enough to see which thesauri an index uses, and to list it where none is installed.
_SURVEYED = 200
# With fewer documents, a share says little.
_FEWEST_IN_A_CATCH_ALL = 20


class Hierarchy:
    """The values of one thesaurus, as an index spells them."""

    def __init__(self, path: Path, prefix: str) -> None:
        from es_ake.vocabulary import Vocabulary

        thesaurus = Vocabulary(path)
        values = [prefix + thesaurus.concept(number).label for number in range(thesaurus.concept_count)]
        parents, bounds = (each.tolist() for each in thesaurus.hierarchy())
        self.parents: dict[str, list[str]] = {value: [] for value in values}
        self.children: defaultdict[str, list[str]] = defaultdict(list)
        for value, (start, end) in zip(values, pairwise(bounds), strict=False):
            for parent in dict.fromkeys(values[number] for number in parents[start:end] if values[number] != value):
                self.parents[value].append(parent)
                self.children[parent].append(value)
        self.roots = [value for value, above in self.parents.items() if not above]

    def broader(self, value: str) -> list[str]:
        """One way down to a value from the top, and then the other values that are just above it."""
        way = [value]
        while parent := next((each for each in self.parents.get(way[0], ()) if each not in way), None):
            way.insert(0, parent)
        return list(dict.fromkeys([*way[:-1], *self.parents.get(value, ())]))


@lru_cache(16)
def _opened(path: Path, _version: int, prefix: str) -> Hierarchy:
    return Hierarchy(path, prefix)


def hierarchy_of(value: str, by: str, topic_list: str | None) -> Hierarchy | None:
    """The hierarchy that a topic or concept is in, if its thesaurus is installed."""
    from es_ake.vocabulary.catalog import vocabulary_paths

    name, prefix = (topic_list, "") if by == "topics" else (value.partition(":")[0], value.partition(":")[0] + ":")
    path = vocabulary_paths(home_folder()).get(name or "")
    return _opened(path, path.stat().st_mtime_ns, prefix) if path else None


def top_values(search: Search, field: str, size: int, by: str, topic_list: str | None) -> ValueCounts:
    """Where browsing starts: the values with none above them, and any whose thesaurus is not installed."""
    counts = commonest(search, field, size + _SURVEYED)
    groups: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for value, count in counts.by_value.items():
        groups[value.partition(":")[0] if by == "concepts" else ""][value] = count
    tops: set[str] = set()
    for surveyed in groups.values():
        hierarchy = hierarchy_of(next(iter(surveyed)), by, topic_list)
        tops.update(_tops(hierarchy, surveyed, by == "concepts") if hierarchy else surveyed)
    found = {value: count for value, count in counts.by_value.items() if value in tops}
    if len(found) < size and len(counts.by_value) == size + _SURVEYED:  # Rarer ones lie beyond the survey.
        return commonest(search, field, size, include=[*found, *sorted(tops - {*found})][:_MOST_NARROWER])
    return ValueCounts(dict(list(found.items())[:size]), counts.total, counts.exact)


def _tops(hierarchy: Hierarchy, counts: dict[str, int], skips_catch_alls: bool) -> Iterator[str]:
    """A thesaurus files nearly everything under a few headings such as "entities", which tell a reader nothing."""
    many = max(max(counts.values()) / 2, _FEWEST_IN_A_CATCH_ALL)
    for root in [*hierarchy.roots, *(value for value in counts if value not in hierarchy.parents)]:
        below = hierarchy.children.get(root, [])
        is_catch_all = skips_catch_alls and counts.get(root, 0) >= many and not counts.keys().isdisjoint(below)
        yield from below if is_catch_all else [root]


def around(
    search: Search, field: str, size: int, value: str, hierarchy: Hierarchy
) -> tuple[dict[str, int], ValueCounts]:
    """The counts of a value's broader ones and of itself, and those of the values just below it."""
    way, below = [*hierarchy.broader(value), value], hierarchy.children.get(value, [])[:_MOST_NARROWER]
    counts = commonest(search, field, len(way) + size, include=[*way, *below])
    narrower = [(each, count) for each, count in counts.by_value.items() if each not in way][:size]
    total = counts.by_value.get(value, 0)
    return {each: counts.by_value.get(each, 0) for each in way}, ValueCounts(dict(narrower), total, counts.exact)
