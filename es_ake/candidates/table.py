"""The table of candidates that every method scores, and from which selection picks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from es_ake.candidates.phrases import Phrases
from es_ake.numeric.hashing import HASH_BASE
from es_ake.numeric.jit import Array, kernel
from es_ake.numeric.ragged import texts_of
from es_ake.text.batch import Batch, Tokens
from es_ake.text.words import key_lines


class Source(IntEnum):
    """What proposed a candidate."""

    METHOD = 0
    CURATION = 1
    TAG = 2
    THESAURUS = 3


class Label(NamedTuple):
    """An entry of a list, such as a known tag or a concept's preferred label. A text need not mention it."""

    source: Source
    hash: int
    """It stands in for the stems of a row that has no mention."""
    key: str
    spelling: str


class Matches(NamedTuple):
    """What the vocabularies say of each row."""

    in_wikipedia: Array  # bool
    thesaurus: Array  # int64: the number of the first of the text's thesauri that has it, or -1
    concept: Array  # int64: its concept's number in that thesaurus
    is_preferred: Array  # bool: whether it is that concept's preferred label


@dataclass
class Candidates:
    """The phrases and labels of a batch that can still become keywords, a row each."""

    batch: Batch
    phrases: Phrases
    members: Array
    """int32: each row's phrase, which has a count of 0 if the text only implies the row."""
    bounds: Array
    """int64: text n has the rows from bounds[n] up to bounds[n + 1]."""
    source: Source = Source.METHOD
    """That of the rows without a label."""
    labels: Mapping[int, Label] = field(default_factory=dict)
    """By row, for those that a list added."""
    matches: Matches = field(init=False)
    """Each row's concept. A method sets it from its LookUp, once it knows which rows are worth looking up."""

    @property
    def sources(self) -> Array:
        """Each row's Source."""
        sources = np.full(len(self.members), self.source, np.uint8)
        sources[list(self.labels)] = [label.source for label in self.labels.values()]
        return sources

    @cached_property
    def records(self) -> Array:
        """Each row's PHRASE."""
        return self.phrases.records.take(self.members)

    @cached_property
    def texts(self) -> Array:
        """The number of each row's text."""
        return texts_of(self.bounds)

    @cached_property
    def key_lines(self) -> Array:
        """Each row's key in UTF-8, a line each. A defined acronym has the key of its long form."""
        return key_lines(self.keys) if self.labels else self._mentioned_lines

    @cached_property
    def keys(self) -> list[str]:
        """Each row's key."""
        keys = self._mentioned_lines.tobytes().decode().split("\n")[:-1]
        for row, label in self.labels.items():
            keys[row] = label.key
        return keys

    @cached_property
    def stems(self) -> Array:
        """For each row, a hash that "text clustering" and "text clusters" share."""
        stems = stems_of(self.batch.tokens, *self._value_spans)
        for row, label in self._implied.items():
            stems[row] = label.hash
        return stems

    @cached_property
    def _implied(self) -> dict[int, Label]:
        lengths = self._value_spans[1]
        return {row: label for row, label in self.labels.items() if not lengths[row]}

    @cached_property
    def _mentioned_lines(self) -> Array:
        return self.batch.key_lines(*self._value_spans)

    @cached_property
    def _value_spans(self) -> tuple[Array, Array]:
        return _value_spans(self.phrases.records, self.members.astype(np.int32, copy=False))

    def wordings(self, rows: Array) -> tuple[list[str], Sequence[int | None], Sequence[int | None]]:
        """These rows as their texts spell them, and where. An implied row has its label's spelling, and no place."""
        batch = self.batch
        places = _places(self.phrases.records, self.members[rows], batch.starts, batch.ends, batch.text_starts)
        numbers, starts, ends = places.tolist()
        texts = batch.texts
        spans = [texts[number][start:end] for number, start, end in zip(numbers, starts, ends, strict=True)]
        if not (joined := "".join(spans)).isprintable() or "  " in joined:
            spans = [" ".join(span.split()) for span in spans]
        for place, row in enumerate(rows.tolist() if self.labels else ()):
            if row in self._implied:
                spans[place], starts[place], ends[place] = self._implied[row].spelling, None, None
        return spans, starts, ends


LookUp = Callable[[Candidates], Matches]
"""Looks rows up in Wikipedia and in each text's thesauri."""


@kernel
def _value_spans(records: Array, members: Array) -> tuple[Array, Array]:
    starts, lengths = np.empty(len(members), np.int32), np.empty(len(members), np.int32)
    for row, member in enumerate(members):
        starts[row], lengths[row] = records[member].value_start, records[member].value_length
    return starts, lengths


@kernel
def _places(records: Array, members: Array, token_starts: Array, token_ends: Array, text_starts: Array) -> Array:
    """int64 (3, members): the number of each phrase's text, and where its usual spelling starts and ends there."""
    places, text = np.empty((3, len(members)), np.int64), 0
    for row, member in enumerate(members):
        start = token_starts[records[member].start]
        end = token_ends[records[member].start + records[member].length - 1]
        text = text if text_starts[text] <= start else 0
        while text + 1 < len(text_starts) and text_starts[text + 1] <= start:
            text += 1
        places[0, row], places[1, row], places[2, row] = text, start - text_starts[text], end - text_starts[text]
    return places


@kernel
def stems_of(tokens: Tokens, starts: Array, lengths: Array) -> Array:
    """uint64: a hash of the stems of each run of tokens, given their int32 `starts` and `lengths`."""
    words, word_ids = tokens.words, tokens.word_ids
    stems = np.zeros(len(starts), np.uint64)
    for row in range(len(starts)):
        for token in range(starts[row], starts[row] + lengths[row]):
            stems[row] = stems[row] * HASH_BASE + words[word_ids[token]].stem_hash
    return stems
