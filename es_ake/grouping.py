"""Cutting a stream into lists of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def bounded_groups(items: Iterable[T], size_of: Callable[[T], int], most_items: int, full: int) -> Iterator[list[T]]:
    """Lists that each end at `most_items`, or with the item that brings their size to `full`."""
    group: list[T] = []
    size = 0
    for item in items:
        group.append(item)
        size += size_of(item)
        if size >= full or len(group) == most_items:
            yield group
            group, size = [], 0
    if group:
        yield group
