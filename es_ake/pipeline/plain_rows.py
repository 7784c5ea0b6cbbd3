"""Telling in one kernel which English keywords have their key as their value, so that Python looks only at the rest."""

from collections.abc import Iterable

import numpy as np

from es_ake.candidates.wordings import Spans, spelt
from es_ake.numeric.hashing import HASH_BASE, find_slot, slots_of
from es_ake.numeric.jit import Array, kernel
from es_ake.text.batch import Batch
from es_ake.text.keys import term_keys
from es_ake.text.languages.english.normaliser import plain_values
from es_ake.text.languages.english.usage import usage
from es_ake.text.words import key_hashes

_UNSEEN, _UNCHANGING, _TITLE, _PLURAL, _OTHER = range(5)


class PlainRows:
    """PlainValues for runs of tokens. `aliases` are the phrases that have another value than their own."""

    def __init__(self, aliases: Iterable[str]) -> None:
        self._pairs = slots_of(key_hashes(list(plain_values().pairs)))[0]
        self._aliases = slots_of(key_hashes(list(term_keys(aliases))))[0]
        self._words: Array | None = None
        self._kinds = np.zeros(0, np.uint8)
        """For each word of that word table, what a value does with it."""

    def find(self, batch: Batch, spans: Spans) -> Array:
        """bool: the runs whose key is their value."""
        words, word_ids = batch.tokens.words, batch.tokens.word_ids
        if words is not self._words:
            self._words, self._kinds = words, np.zeros(len(words), np.uint8)
        unseen = _unseen_tokens(word_ids, self._kinds, spans.starts, spans.lengths)
        self._kinds[word_ids[unseen]] = list(map(_kind, spelt(batch, unseen, np.ones(len(unseen), np.int32))))
        return _are_plain(words, word_ids, self._kinds, *spans, self._pairs, self._aliases)


def _kind(word: str) -> int:
    if not (form := plain_values().form(lower := word.lower())):
        return _OTHER
    if form == lower:
        return _TITLE if lower in usage().titles else _UNCHANGING
    return _OTHER if word[-2].isupper() else _PLURAL


@kernel
def _unseen_tokens(word_ids: Array, kinds: Array, starts: Array, lengths: Array) -> Array:
    """int32: a token for each word of these runs that has no kind yet. Those words count as _OTHER from now on."""
    tokens, count = np.empty(lengths.sum(), np.int32), 0
    for row in range(len(starts)):
        for token in range(starts[row], starts[row] + lengths[row]):
            if kinds[word_ids[token]] == _UNSEEN:
                tokens[count], kinds[word_ids[token]] = token, _OTHER
                count += 1
    return tokens[:count]


@kernel
def _are_plain(
    words: Array, ids: Array, kinds: Array, starts: Array, lengths: Array, names: Array, pairs: Array, aliases: Array
) -> Array:
    are_plain = lengths > 0
    for row in range(len(starts)):
        end, whole, previous = starts[row] + lengths[row], HASH_BASE, HASH_BASE
        for token in range(starts[row], end):
            word, kind = words[ids[token]], kinds[ids[token]]
            is_folded = kind == _PLURAL and token == end - 1 and not names[row]
            are_plain[row] &= kind == _UNCHANGING or is_folded or (kind == _TITLE and token != end - 3)
            if token > starts[row] and pairs[find_slot(pairs, previous * word.key_shift + word.key_hash)]:
                are_plain[row] = False
            whole, previous = whole * word.key_shift + word.key_hash, HASH_BASE * word.key_shift + word.key_hash
        are_plain[row] &= aliases[find_slot(aliases, whole)] == 0
    return are_plain
