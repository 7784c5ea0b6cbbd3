"""The word table: whatever depends only on a word, worked out once for each spelling."""

import struct
from collections.abc import Sequence
from itertools import starmap
from typing import NamedTuple, Protocol

import numpy as np

from es_ake.numeric.hashing import HASH_BASE, empty_slots, find_slot
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.text.characters import code_points, text_of

DESCRIPTION = np.dtype(
    [
        ("flags", np.int32),
        ("pos", np.int32),  # one of es_ake.text.pos where the word alone decides it
        ("first_row", np.int32),  # the lexicon rows of its first and last piece
        ("last_row", np.int32),
        ("stem", np.int32),  # shared by words of one stem; 0 if only the key tells
        ("word_class", np.int32),  # what the word alone tells its language's `parse`, in that language's numbers
        ("tagger_ids", np.int32, (4,)),  # its language's tagger's numbers for it, if there is one
    ]
)
WORD = np.dtype(
    [
        *DESCRIPTION.descr,
        ("key_start", np.int32),  # in the table's `key_bytes`
        ("key_end", np.int32),
        ("key_hash", np.uint64),  # blind to spaces, so that "data set", "data-set" and "dataset" meet
        ("key_shift", np.uint64),  # a phrase's hash is multiplied by this before the word's is added
        ("stem_hash", np.uint64),  # the hash of its stem
    ]
)
NOISE_WORD = "\ufffc"
"""Stands for every address and blob, so that they do not fill the table."""

_CAPACITY = 2**18
_PACKED_DESCRIPTION = struct.Struct("i" * (DESCRIPTION.itemsize // 4))
_NEWLINE, _SPACE = map(ord, "\n ")
_NOISE_POINT = ord(NOISE_WORD)


class Described(NamedTuple):
    """Words and their descriptions."""

    spellings: list[str]
    keys: Array
    """As `key_lines` gives them."""
    descriptions: Array
    """A row of DESCRIPTION's numbers for each."""


class Describer(Protocol):
    """The part of a language that knows single words."""

    def describe(self, word: str) -> tuple[str, tuple[int, ...]]:
        """A word's key, and the numbers of its DESCRIPTION."""

    def common_words(self) -> Described | None:
        """What `describe` gives for the commonest spellings, if that was worked out in advance."""


def describe_all(describer: Describer, spellings: list[str]) -> Described:
    """Describe several words."""
    keys, descriptions = zip(*map(describer.describe, spellings), strict=True)
    numbers = np.frombuffer(b"".join(starmap(_PACKED_DESCRIPTION.pack, descriptions)), np.int32)
    return Described(spellings, key_lines(keys), numbers.reshape(len(spellings), -1))


class WordTable:
    """A WORD for each spelling met so far. When full it starts afresh in new arrays, and leaves the old ones alone."""

    def __init__(self, describer: Describer, preload: bool = False) -> None:
        """`preload` starts with the common words, since describing a word costs as much as extracting from five."""
        self._describer, self._common = describer, describer.common_words() if preload else None
        self._reset(_CAPACITY)

    def _reset(self, capacity: int) -> None:
        self.size = 0
        self.words = np.zeros(capacity, WORD)
        self.key_bytes = np.zeros(16 * capacity, np.uint8)
        self._key_end = 0
        self._slots = empty_slots(capacity)
        self._slot_ids = np.zeros(len(self._slots), np.int32)
        if self._common:
            chars = code_points("\n".join([*self._common.spellings, ""]))
            ends = (chars == _NEWLINE).nonzero()[0].astype(np.int32)
            starts = np.concatenate([[0], ends[:-1] + 1], dtype=np.int32)
            _intern(chars, starts, ends, np.zeros(len(ends), np.bool_), self._slots, self._slot_ids, 0)
            self._add(self._common)
        self._is_whole = True

    def intern(self, chars: Array, starts: Array, ends: Array, noise: Array) -> Array:
        """The id of each token's word."""
        if self.size + len(starts) > len(self.words) or not self._is_whole:
            self._reset(_CAPACITY + len(starts))
        # An interruption from here on would leave ids that have no description.
        self._is_whole = False
        ids, new_chars = _intern(chars, starts, ends, noise, self._slots, self._slot_ids, self.size)
        if len(new_chars):
            self._add(describe_all(self._describer, text_of(new_chars[:-1]).split("\n")))
        self._is_whole = True
        return ids

    def _add(self, new: Described) -> None:
        spellings, added, described = new
        start, self._key_end = self._key_end, self._key_end + len(added)
        if self._key_end > len(self.key_bytes):
            self.key_bytes = np.resize(self.key_bytes, 2 * self._key_end)
        self.key_bytes[start : self._key_end] = added
        new_words = self.words[self.size :][: len(spellings)]
        new_words.view(np.int32).reshape(len(spellings), -1)[:, : described.shape[1]] = described
        hash_keys(new_words, self.key_bytes, start)
        self.size += len(spellings)


def key_lines(keys: Sequence[str]) -> Array:
    """Keys in UTF-8, a line each."""
    return np.frombuffer(bytearray("\n".join([*keys, ""]), "utf-8"), np.uint8)


def words_with_keys(keys: Sequence[str]) -> Array:
    """A WORD for each key, with only its key fields filled in."""
    words = np.zeros(len(keys), WORD)
    hash_keys(words, key_lines(keys), 0)
    return words


def key_hashes(keys: Sequence[str]) -> Array:
    """The uint64 hash of each phrase key, which is also what its words' `key_hash`es combine to."""
    words = words_with_keys(keys)
    hashes: Array = HASH_BASE * words["key_shift"] + words["key_hash"]
    return hashes


@inlined
def is_foreign_sentence(foreign: int, native: int) -> bool:
    """Whether a sentence is in another language, by its counts of foreign and native function words."""
    return foreign >= 2 and foreign > 2 * native


@kernel
def _intern(
    chars: Array, starts: Array, ends: Array, noise: Array, slots: Array, slot_ids: Array, size: int
) -> tuple[Array, Array]:
    """Each token's id (int32), and the words that were new, a line each, as uint32 code points like `chars`."""
    ids = np.empty(len(starts), np.int32)
    new_chars, written = np.empty(len(chars) + len(starts), np.uint32), 0
    for token in range(len(starts)):
        start, end = starts[token], starts[token] if noise[token] else ends[token]
        hashed = HASH_BASE
        for position in range(start, end):
            hashed = (hashed ^ np.uint64(chars[position])) * HASH_BASE
        slot = find_slot(slots, hashed)
        if not slots[slot]:
            slots[slot], slot_ids[slot] = hashed, size
            size += 1
            new_chars[written] = _NOISE_POINT
            for position in range(start, end):
                new_chars[written + position - start] = chars[position]
            written += max(end - start, 1) + 1
            new_chars[written - 1] = _NEWLINE
        ids[token] = slot_ids[slot]
    return ids, new_chars[:written]


@kernel
def hash_keys(words: Array, key_bytes: Array, position: int) -> None:
    """Fill in the key fields of WORD records, from the lines of uint8 `key_bytes` that start at `position`."""
    for number in range(len(words)):
        word = words[number]
        word.key_start, hashed, shift = position, np.uint64(0), np.uint64(1)
        while key_bytes[position] != _NEWLINE:
            if key_bytes[position] != _SPACE:
                hashed, shift = hashed * HASH_BASE + np.uint64(key_bytes[position]), shift * HASH_BASE
            position += 1
        word.key_end, word.key_hash, word.key_shift = position, hashed, shift
        word.stem_hash = np.uint64(word.stem) << np.uint64(8) if word.stem else hashed | np.uint64(1)
        position += 1


@kernel
def phrase_keys(words: Array, key_bytes: Array, word_ids: Array, starts: Array, lengths: Array) -> Array:
    """uint8: the keys of runs of tokens, a line each, given their int32 `starts` and `lengths`. One may be empty."""
    size = len(starts)
    for phrase in range(len(starts)):
        for token in range(starts[phrase], starts[phrase] + lengths[phrase]):
            size += words[word_ids[token]].key_end - words[word_ids[token]].key_start + 1
    lines, written = np.empty(size, np.uint8), 0
    for phrase in range(len(starts)):
        line_start = written
        for token in range(starts[phrase], starts[phrase] + lengths[phrase]):
            word = words[word_ids[token]]
            if written > line_start and word.key_end > word.key_start:
                lines[written] = _SPACE
                written += 1
            for position in range(word.key_start, word.key_end):
                lines[written] = key_bytes[position]
                written += 1
        lines[written] = _NEWLINE
        written += 1
    return lines[:written]
