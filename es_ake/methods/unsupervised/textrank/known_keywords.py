"""What a field's known keywords say of the next document's: their lengths, their words and their frequencies."""

from collections.abc import Mapping

import numpy as np

from es_ake.numeric.hashing import positions_of, slots_of
from es_ake.numeric.jit import Array, kernel
from es_ake.numeric.ragged import texts_of
from es_ake.text.batch import Batch, key_lengths
from es_ake.text.keys import term_keys
from es_ake.text.languages.base import Language
from es_ake.text.words import key_hashes

ANY_PLACE, FIRST, LAST, ALONE = (1 << bit for bit in range(4))
"""The places in a keyword that a word has been seen in."""

_FIRST_IDEOGRAPH = 0x2E80
_LONGEST = 64
_COMMON_ALONE = 0.05
_COMMON_IN_A_PHRASE = 0.3
_CHANCE = 0.03


def token_lengths(batch: Batch) -> Array:
    """A Chinese character counts 1, and a word in letters 2, like the commonest Chinese words."""
    characters = batch.ends - batch.starts
    lengths: Array = np.where(batch.chars[batch.starts] >= _FIRST_IDEOGRAPH, characters, np.minimum(characters, 2))
    return lengths


class KnownKeywords:
    """Keywords, with how often each was given, as one language segments them.

    Its methods take `shares`: for each token, the share of all documents that have it.
    """

    def __init__(self, counts: Mapping[str, int], language: Language) -> None:
        keywords, times = list(counts), np.fromiter(counts.values(), np.float64, len(counts))
        hashes, numbers = np.unique(key_hashes(list(term_keys(keywords, language.code))), return_inverse=True)
        self._keywords, self._times = slots_of(hashes), np.append(np.bincount(numbers, times), 0)
        self._chances = _CHANCE * times.sum()

        batch = Batch(keywords, language)
        tokens, texts = batch.tokens, texts_of(batch.tokens.bounds)
        lengths = np.bincount(texts, token_lengths(batch), len(keywords)).astype(np.int64)
        by_length = np.bincount(np.minimum(lengths, _LONGEST), times, _LONGEST + 1)
        self._length_weights = 0.5 + 0.5 * by_length / by_length.max()

        at = (key_lengths(tokens) > 0).nonzero()[0]
        is_first, is_last = at == tokens.bounds[texts[at]], at + 1 == tokens.bounds[texts[at] + 1]
        places = ANY_PLACE | np.where(is_first & is_last, ALONE, FIRST * is_first | LAST * is_last)
        words, numbers = np.unique(tokens.words["key_hash"][tokens.word_ids[at]], return_inverse=True)
        self._words, self._places = slots_of(words), np.zeros(len(words) + 1, np.int64)
        np.bitwise_or.at(self._places, numbers, places)

    def length_weights(self, batch: Batch, records: Array) -> Array:
        """For each PHRASE, from 0.5 for a length that no keyword has to 1 for the commonest."""
        before = np.append(0, token_lengths(batch).cumsum())
        lengths = before[records["start"] + records["length"]] - before[records["start"]]
        weights: Array = self._length_weights[np.minimum(lengths, _LONGEST)]
        return weights

    def times_given(self, records: Array, shares: Array) -> Array:
        """How often each PHRASE was a keyword, less for a common word, which has had more chances to be one."""
        chances = self._chances * shares[records["start"]] * (records["length"] == 1)
        times: Array = self._times[positions_of(self._keywords, records["hash"].copy())] / (1 + chances)
        return times

    def is_plausible(self, batch: Batch, records: Array, shares: Array) -> Array:
        """Which PHRASEs have no common word in a place where no keyword has it. A rare word may just be new."""
        tokens = batch.tokens
        places = self._places[positions_of(self._words, tokens.words["key_hash"][tokens.word_ids])]
        places |= ALONE * (shares < _COMMON_ALONE) | (FIRST | LAST | ANY_PLACE) * (shares < _COMMON_IN_A_PHRASE)
        return _is_in_place(records, places)


@kernel
def _is_in_place(records: Array, places: Array) -> Array:
    is_plausible = np.empty(len(records), np.bool_)
    for number in range(len(records)):
        start, last = records[number].start, records[number].start + records[number].length - 1
        fits = places[start] & ALONE != 0 if start == last else places[start] & FIRST != 0 and places[last] & LAST != 0
        for token in range(start + 1, last):
            fits &= places[token] & ANY_PLACE != 0
        is_plausible[number] = fits
    return is_plausible
