"""Where texts mention the labels of a list, whatever their length and grammar."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from es_ake.candidates.phrases import NONE
from es_ake.numeric.hashing import HASH_BASE, empty_slots, find_slot
from es_ake.numeric.jit import Array, kernel
from es_ake.text.batch import Tokens
from es_ake.text.pos import COMMA, STOP
from es_ake.text.words import key_lines

MENTION = np.dtype([("key", np.int32), ("start", np.int32), ("end", np.int32)])

_SHORT_LIST = 20_000
_NEWLINE, _SPACE = map(ord, "\n ")
_WORDS_AROUND_PUNCTUATION = 3
"""In a shorter run, a comma or a bracket parts two phrases. In a longer one it is likely the label's own."""


class Labels(NamedTuple):
    """The keys of a list, and what they start with, as a table for `find_slot`."""

    prefixes: Array  # uint64
    keys: Array  # int32 (slots): the key that each slot holds whole, or NONE
    hashes: Array  # uint64 (keys)

    @classmethod
    def of(cls, keys: Sequence[str]) -> Self:
        """A short list also finds "dataset" in a text that says "data set", for which a long one has no room."""
        lines, splits_words = key_lines(keys), len(keys) <= _SHORT_LIST
        entries = len(lines) if splits_words else np.count_nonzero(lines <= _SPACE)
        return cls(*_table(lines, len(keys), int(entries), splits_words))


@kernel
def _table(lines: Array, count: int, entries: int, splits_words: bool) -> tuple[Array, Array, Array]:
    prefixes = empty_slots(entries)
    keys, hashes = np.full(len(prefixes), NONE, np.int32), np.empty(count, np.uint64)
    key, hashed = 0, HASH_BASE
    for byte in lines:
        ends_word = byte in (_SPACE, _NEWLINE)
        if not ends_word:
            hashed = hashed * HASH_BASE + np.uint64(byte)
        if ends_word or splits_words:
            slot = find_slot(prefixes, hashed)
            prefixes[slot] = hashed
            if byte == _NEWLINE:
                keys[slot], hashes[key] = key if keys[slot] == NONE else keys[slot], hashed
                key, hashed = key + 1, HASH_BASE
    return prefixes, keys, hashes


@kernel
def find_mentions(tokens: Tokens, is_masked: Array, labels: Labels) -> tuple[Array, Array]:
    """Each MENTION outside the masked tokens, by start and then longest first, and each text's bounds among them."""
    words, _, _, token_bounds, word_ids, breaks, pos, _ = tokens
    prefixes, keys, _ = labels
    mentions, bounds, count = np.empty(len(word_ids) + 1, MENTION), np.zeros(len(token_bounds), np.int64), 0
    for text in range(len(token_bounds) - 1):
        for start in range(token_bounds[text], token_bounds[text + 1]):
            hashed, first, length, is_punctuated = HASH_BASE, count, 0, False
            for token in range(start, token_bounds[text + 1]):
                word = words[word_ids[token]]
                if is_masked[token] or (token > start and breaks[token]):
                    break
                if word.key_end == word.key_start:
                    if token == start:
                        break
                    is_punctuated |= COMMA <= pos[token] <= STOP
                    continue
                hashed, length = hashed * word.key_shift + word.key_hash, length + 1
                slot = find_slot(prefixes, hashed)
                if not prefixes[slot]:
                    break
                if keys[slot] != NONE and (length >= _WORDS_AROUND_PUNCTUATION or not is_punctuated):
                    if count == len(mentions):
                        mentions = np.concatenate((mentions, mentions))
                    for place in range(count, first, -1):
                        mentions[place] = mentions[place - 1]
                    mentions[first].key, mentions[first].start, mentions[first].end = keys[slot], start, token + 1
                    count += 1
        bounds[text + 1] = count
    return mentions[:count], bounds
