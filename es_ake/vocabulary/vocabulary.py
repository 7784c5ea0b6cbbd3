"""An installed vocabulary, mapped into memory and shared by every process that opens it."""

import logging
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from es_ake.errors import RefusedError
from es_ake.results import Concept
from es_ake.text.keys import KEY_VERSION, term_key
from es_ake.vocabulary.catalog import vocabulary_paths
from es_ake.vocabulary.container import open_container

log = logging.getLogger(__name__)


def installed(home: Path, names: Sequence[str] | None = None) -> dict[str, "Vocabulary"]:
    """The vocabularies under `home` by name: those that are named, or all."""
    paths = vocabulary_paths(home)
    if missing := [name for name in names or () if name not in paths]:
        raise RefusedError(f"The vocabulary '{missing[0]}' is not installed. Installed: {', '.join(paths) or 'none'}.")
    return {name: Vocabulary(path) for name, path in paths.items() if names is None or name in names}


class Vocabulary:
    """A trie of term keys. A thesaurus also has concepts, numbered in the order of their ids."""

    def __init__(self, path: Path) -> None:
        manifest, self.trie, arrays = open_container(path)
        self.name = path.stem
        self.files = [path]
        self.kind = manifest.kind
        self.language = manifest.language
        self.contexts = manifest.contexts
        """The contexts whose documents it serves; empty for every document."""
        self.checksum = manifest.checksum
        if manifest.key_version != KEY_VERSION:
            log.warning("%s was built by another release of es-ake, so some terms may not match. Rebuild it.", path)

        arrays = defaultdict(lambda: np.empty(0, np.int32), arrays)
        self.bloom: NDArray[np.uint64] = arrays["sieve"].view(np.uint64)
        """The Bloom filter of the keys."""
        self.concept_numbers: NDArray[np.int32] = arrays["concept_numbers"]
        """Each key's concept, by key id."""
        self.is_preferred: NDArray[np.bool_] = arrays["is_preferred"].view(np.bool_)
        """Whether a key is its concept's preferred label, by key id."""
        # Each concept has two texts, its id and its label.
        self._texts, self._text_starts = arrays["texts"].data, arrays["text_starts"].data
        self._broader, self._broader_starts = arrays["broader"].data, arrays["broader_starts"].data
        self._schemes_json = arrays["schemes"].data
        self.concept_count = len(self._text_starts) // 2
        self._concepts: dict[int, Concept] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process maps the file, where pickling the trie would copy it."""
        return Vocabulary, (self.files[0],)

    def concept(self, number: int) -> Concept:
        """The concept with this number."""
        concept = self._concepts.get(number)
        if concept is None:
            concept = self._concepts[number] = Concept(self.name, self._text(2 * number), self._text(2 * number + 1))
        return concept

    def number_of(self, concept_id: str) -> int | None:
        """The number of the concept with this id."""
        number = bisect_left(range(self.concept_count), concept_id, key=lambda number: self._text(2 * number))
        return number if number < self.concept_count and self._text(2 * number) == concept_id else None

    def ancestors(self, number: int) -> list[int]:
        """Every broader concept, nearest first."""
        return reachable([int(number)], self._parents)[1:]

    @cached_property
    def with_synonyms(self) -> frozenset[int]:
        """The concepts that have a label besides the preferred one."""
        return frozenset(self.concept_numbers[~self.is_preferred].tolist())

    def hierarchy(self) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """Every concept's nearest broader ones, and each concept's bounds among those."""
        return np.array(self._broader, np.int32), np.array(self._broader_starts, np.int64)

    def branch(self, name: str) -> set[int]:
        """A concept, given by id or label, and all below it; or a whole scheme. Empty if the name is not here."""
        if (number := self.number_of(name)) is not None:
            tops = [number]
        else:
            label = name.casefold()
            tops = [number for number in range(self.concept_count) if self._text(2 * number + 1).casefold() == label]
            if not tops and label in self._schemes:
                return set(self._schemes[label])
            if not tops and self.concept_count and (key := term_key(name, self.language)) in self.trie:
                tops = [int(self.concept_numbers[self.trie[key]])]
        return set(reachable(tops, lambda number: self._children.get(number, ())))

    def _text(self, at: int) -> str:
        return str(self._texts[self._text_starts[at] : self._text_starts[at + 1]], "utf-8")

    def _parents(self, number: int) -> Iterable[int]:
        return self._broader[self._broader_starts[number] : self._broader_starts[number + 1]]

    @cached_property
    def _children(self) -> dict[int, list[int]]:
        children = defaultdict(list)
        for number in range(self.concept_count):
            for parent in self._parents(number):
                children[parent].append(number)
        return children

    @cached_property
    def _schemes(self) -> dict[str, list[int]]:
        return msgspec.json.decode(self._schemes_json or b"{}", type=dict[str, list[int]])


def reachable(starts: Iterable[Any], neighbours: Callable[[Any], Iterable[Any]]) -> list[Any]:
    """The starts and all that links lead to from them, nearest first. Each comes once, even in a cycle."""
    found = list(starts)
    seen = set(found)
    for node in found:
        for neighbour in neighbours(node):
            if neighbour not in seen:
                seen.add(neighbour)
                found.append(neighbour)
    return found
