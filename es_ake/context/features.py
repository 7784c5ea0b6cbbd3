"""What the classifier sees of a text: the distinct content words of a sample, as 32-bit hashes of their keys.

Stored classifiers depend on the hash, so a change to it needs a new format version.
"""

from typing import NamedTuple

import numpy as np

from es_ake.kernels import Array, empty_slots, find_slot, kernel
from es_ake.text.batch import Batch
from es_ake.text.roles import BY_TAG

_OPENING_TOKENS = 200
_SAMPLED_TOKENS = 600
_MIX = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)


class Bags(NamedTuple):
    """Text n has the words from bounds[n] up to bounds[n + 1]."""

    words: Array
    bounds: Array


def word_bags(batch: Batch) -> Bags:
    """Each text's words. A long text gives its opening and an even sample of the rest."""
    return Bags(*_word_bags(batch.tokens.words, batch.tokens.word_ids, batch.tokens.bounds))


@kernel
def _word_bags(table: Array, word_ids: Array, token_bounds: Array) -> tuple[Array, Array]:
    words, bounds = np.empty(len(word_ids) + 1, np.uint32), np.zeros(len(token_bounds), np.int64)
    seen, written = empty_slots(_SAMPLED_TOKENS), 0
    for text in range(len(token_bounds) - 1):
        start, length = token_bounds[text], token_bounds[text + 1] - token_bounds[text]
        stride = max((length - _OPENING_TOKENS) / (_SAMPLED_TOKENS - _OPENING_TOKENS), 1.0)
        seen[:] = 0
        for step in range(min(length, _SAMPLED_TOKENS)):
            offset = step if step < _OPENING_TOKENS else _OPENING_TOKENS + int((step - _OPENING_TOKENS) * stride)
            word = table[word_ids[start + offset]]
            hashed = word.key_hash * _MIX
            hashed = ((hashed ^ (hashed >> _HALF)) * _MIX) >> _HALF
            slot = find_slot(seen, hashed)
            # Written without a branch, which would be mispredicted at every other word.
            is_new = (word.role == BY_TAG) & (seen[slot] != hashed)
            seen[slot] |= hashed * np.uint64(is_new)
            words[written] = hashed
            written += is_new
        bounds[text + 1] = written
    return words[:written], bounds
