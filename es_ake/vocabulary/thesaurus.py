"""A thesaurus as its readers collect it, and its compilation into a trie and arrays."""

import logging
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import accumulate, chain
from typing import Any

import marisa_trie
import msgspec
import numpy as np
from numpy.typing import NDArray

from es_ake.errors import RefusedError
from es_ake.text.keys import term_key
from es_ake.vocabulary.labels import label_fault, phrasings, tidy
from es_ake.vocabulary.vocabulary import reachable

log = logging.getLogger(__name__)

MAX_LABELS = 3_000_000


@dataclass
class Thesaurus:
    """Concepts by id. Readers add to it in any order."""

    language: str
    labels: defaultdict[str, list[tuple[str, bool]]] = field(default_factory=lambda: defaultdict(list))
    """Each concept's labels, and whether each is preferred."""
    headings: dict[str, str] = field(default_factory=dict)
    """The labels of concepts that only group others, and match no text."""
    broader: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    schemes: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The concepts of each scheme, under its id and under its label."""
    _label_count: int = 0

    def add_label(self, concept: str, label: str, preferred: bool) -> None:
        """Give a concept a label. One that cannot be a term is named and left out."""
        self._label_count += 1
        if self._label_count > MAX_LABELS:
            raise RefusedError(
                f"A thesaurus may have {MAX_LABELS:,} labels. To build a longer plain list as titles, "
                "without concepts, make its first line `page_title`."
            )
        if fault := label_fault(label):
            log.warning("Leaving out a label of %s: %s.", concept, fault)
        elif label := tidy(label):
            self.labels[concept].append((label, preferred))


@dataclass
class CompiledThesaurus:
    """What a vocabulary file holds of a thesaurus."""

    trie: marisa_trie.Trie
    arrays: dict[str, NDArray[Any]]
    content: bytes
    """All of it in a form that does not depend on the trie's ids or on the input's order."""


def compile_thesaurus(thesaurus: Thesaurus) -> CompiledThesaurus:
    """Number the concepts and give each key to one of them."""
    ids = sorted(thesaurus.labels.keys() | thesaurus.headings.keys())
    numbers = {concept: number for number, concept in enumerate(ids)}
    claims = _claims(thesaurus, numbers)
    texts = [text.encode() for concept in ids for text in (concept, _main_label(thesaurus, concept))]
    parents = [_parents(thesaurus, concept, numbers) for concept in ids]
    schemes = {
        scheme.casefold(): sorted(numbers[concept] for concept in members if concept in numbers)
        for scheme, members in sorted(thesaurus.schemes.items())
    }

    trie = marisa_trie.Trie(claims)
    by_id = [claims[key] for key in sorted(claims, key=trie.key_id)]
    arrays: dict[str, NDArray[Any]] = {
        "concept_numbers": np.array([number for *_, number in by_id], "<i4"),
        "is_preferred": np.array([not alternative for alternative, *_ in by_id], np.bool_),
        "texts": np.frombuffer(b"".join(texts), np.uint8),
        "text_starts": np.array([0, *accumulate(map(len, texts))], "<u4"),
        "broader": np.array(list(chain.from_iterable(parents)), "<i4"),
        "broader_starts": np.array([0, *accumulate(map(len, parents))], "<u4"),
        "schemes": np.frombuffer(msgspec.json.encode(schemes), np.uint8),
    }
    owners = sorted((key, alternative, number) for key, (alternative, _, number) in claims.items())
    return CompiledThesaurus(trie, arrays, msgspec.json.encode([owners, texts, parents, schemes]))


def _claims(thesaurus: Thesaurus, numbers: dict[str, int]) -> dict[str, tuple[bool, bool, int]]:
    """The best claim to each key: a preferred label, then one that needed no rephrasing, then the first id."""
    claims: dict[str, tuple[bool, bool, int]] = {}
    wordless = []
    for concept, labels in thesaurus.labels.items():
        # A concept whose file marks no label as preferred still has a main one.
        main = _main_label(thesaurus, concept)
        for label, preferred in labels:
            keys = [term_key(phrase, thesaurus.language) for phrase in phrasings(label)]
            if not keys[0]:
                wordless.append(label)
            for key in filter(None, keys):
                claim = (not preferred and label != main, key != keys[0], numbers[concept])
                claims[key] = min(claim, claims.get(key, claim))
    if wordless:
        log.warning("Terms that hold no word are left out: %d, such as %r.", len(wordless), wordless[0])
    return claims


def _main_label(thesaurus: Thesaurus, concept: str) -> str:
    if concept not in thesaurus.labels:
        return thesaurus.headings[concept]
    return min((not preferred, label) for label, preferred in thesaurus.labels[concept])[1]


def _parents(thesaurus: Thesaurus, concept: str, numbers: dict[str, int]) -> list[int]:
    """The nearest broader concepts, passing through those that have no label in this language."""
    above = reachable(
        [concept], lambda node: thesaurus.broader.get(node, ()) if node == concept or node not in numbers else ()
    )
    return sorted(numbers[node] for node in above[1:] if node in numbers)
