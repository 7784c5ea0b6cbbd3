"""The table of candidates that every method scores, and from which selection picks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from es_ake.candidates.phrases import Phrases
from es_ake.numeric.hashing import HASH_BASE
from es_ake.numeric.jit import Array, kernel
from es_ake.numeric.ragged import texts_of
from es_ake.text.batch import Batch, Tokens


@dataclass
class Candidates:
    """The phrases of a batch that can still become keywords, a row each."""

    batch: Batch
    phrases: Phrases
    members: Array
    """Each row's phrase."""
    bounds: Array
    """Text n has the rows from bounds[n] up to bounds[n + 1]."""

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
        return self.batch.key_lines(*self._value_spans)

    @cached_property
    def keys(self) -> list[str]:
        """Each row's key."""
        return self.key_lines.tobytes().decode().split("\n")[:-1]

    @cached_property
    def stems(self) -> Array:
        """For each row, a hash that "text clustering" and "text clusters" share."""
        return stems_of(self.batch.tokens, *self._value_spans)

    @cached_property
    def _value_spans(self) -> tuple[Array, Array]:
        return _value_spans(self.phrases.records, self.members)

    def wordings(self, rows: Array) -> tuple[list[str], Sequence[int | None], Sequence[int | None]]:
        """These rows as their texts spell them, and where each starts and ends there."""
        batch = self.batch
        places = _places(self.phrases.records, self.members[rows], batch.starts, batch.ends, batch.text_starts)
        numbers, starts, ends = places.tolist()
        texts = batch.texts
        spans = [texts[number][start:end] for number, start, end in zip(numbers, starts, ends, strict=True)]
        if not (joined := "".join(spans)).isprintable() or "  " in joined:
            spans = [" ".join(span.split()) for span in spans]
        return spans, starts, ends


@kernel
def _value_spans(records: Array, members: Array) -> tuple[Array, Array]:
    starts, lengths = np.empty(len(members), np.int32), np.empty(len(members), np.int32)
    for row, member in enumerate(members):
        starts[row], lengths[row] = records[member].value_start, records[member].value_length
    return starts, lengths


@kernel
def _places(records: Array, members: Array, token_starts: Array, token_ends: Array, text_starts: Array) -> Array:
    """Three rows: the number of each phrase's text, and where its usual spelling starts and ends there."""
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
    """A hash of the stems of each phrase that starts at one of these tokens."""
    words, word_ids = tokens.words, tokens.word_ids
    stems = np.zeros(len(starts), np.uint64)
    for row in range(len(starts)):
        for token in range(starts[row], starts[row] + lengths[row]):
            stems[row] = stems[row] * HASH_BASE + words[word_ids[token]].stem_hash
    return stems


class Matches(NamedTuple):
    """What the vocabularies say of each row of a shortlist."""

    in_wikipedia: Array
    thesaurus: Array
    """The number of the first of the text's thesauri that has it, or -1."""
    concept: Array
    """Its concept's number in that thesaurus."""
    is_preferred: Array
    """Whether it is that concept's preferred label."""


class LookUp(Protocol):
    """Looks a shortlist up in Wikipedia and in each text's thesauri."""

    def __call__(self, shortlist: Candidates) -> Matches: ...
