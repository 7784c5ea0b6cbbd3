"""What the classifier sees of a text: a bag of its content words, as 32-bit hashes of their keys.

Stored classifiers depend on the hash, so a change to it needs a new format version.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from es_ake.numeric.hashing import empty_slots, find_slot
from es_ake.numeric.jit import Array, kernel
from es_ake.text.batch import Batch
from es_ake.text.pos import BY_TAG
from es_ake.text.words import words_with_keys

_OPENING_TOKENS = 200
_SAMPLED_TOKENS = 600
_MIX = np.uint64(0xD6E8FEB86659FD93)


class WordBags(NamedTuple):
    """Text n has the words from bounds[n] up to bounds[n + 1]."""

    words: Array  # uint32
    bounds: Array  # int64 (texts + 1)

    @classmethod
    def of(cls, texts: Sequence[Array]) -> Self:
        """Join the words of one or more texts."""
        return cls(np.concatenate(texts), np.cumsum([0, *map(len, texts)]))


def word_bags(batch: Batch) -> WordBags:
    """Each text's words, without boilerplate. A long text gives its opening and an even sample of the rest."""
    tokens = batch.tokens
    hashes, bounds = _content_words(tokens.words, tokens.word_ids, tokens.phrase_flags, tokens.bounds)
    return WordBags(_shortened(hashes), bounds)


def word_hashes(keys: Sequence[str]) -> Array:
    """What a bag holds for the words that have these keys."""
    return _shortened(words_with_keys(keys)["key_hash"])


def _shortened(hashes: Array) -> Array:
    short: Array = (hashes * _MIX >> 32).astype(np.uint32)
    return short


@kernel
def _content_words(words: Array, word_ids: Array, phrase_flags: Array, token_bounds: Array) -> tuple[Array, Array]:
    hashes, bounds = np.empty(len(word_ids), np.uint64), np.zeros(len(token_bounds), np.int64)
    slots, written = empty_slots(_SAMPLED_TOKENS), 0
    mentions = np.zeros(len(slots), np.int16)
    for text in range(len(token_bounds) - 1):
        start, length = token_bounds[text], token_bounds[text + 1] - token_bounds[text]
        stride = max((length - _OPENING_TOKENS) / (_SAMPLED_TOKENS - _OPENING_TOKENS), 1.0)
        slots.fill(0)
        mentions.fill(0)
        for step in range(min(length, _SAMPLED_TOKENS)):
            token = start + (
                step if step < _OPENING_TOKENS else _OPENING_TOKENS + int((step - _OPENING_TOKENS) * stride)
            )
            word = words[word_ids[token]]
            if phrase_flags[token] and word.pos == BY_TAG and word.key_hash:
                slot = find_slot(slots, word.key_hash)
                slots[slot] = hashes[written] = word.key_hash
                # Mentions 1, 2, 4, 8... count, so that repeating a word has a logarithmic effect.
                written += mentions[slot] & (mentions[slot] + 1) == 0
                mentions[slot] += 1
        bounds[text + 1] = written
    return hashes[:written], bounds
