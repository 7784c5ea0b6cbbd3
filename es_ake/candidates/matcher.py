"""Finding listed phrases in texts, whatever their grammar: curated ones, known tags and other extractors' keywords."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from es_ake.candidates.phrases import NONE, Dictionary, Phrases, find_phrases
from es_ake.candidates.table import Candidates, Source
from es_ake.numeric.hashing import positions_of, slots_of
from es_ake.numeric.jit import Array
from es_ake.text.batch import Batch, key_lengths
from es_ake.text.keys import term_keys
from es_ake.text.pos import ANYWHERE, CONNECTS, POSSESSIVE
from es_ake.text.words import key_hashes


def dictionary_of(keys: Sequence[str], splits_words: bool = True) -> Dictionary:
    """A dictionary of keys. With `splits_words` it is larger, and finds "dataset" in a text that says "data set"."""
    prefixes = {prefix for key in keys for prefix in accumulate(key if splits_words else key.split(" "))}
    slots = slots_of(key_hashes(list(prefixes)))[0]
    return Dictionary(slots, positions_of(slots_of(key_hashes(keys)), slots) != NONE)


class PhraseMatcher:
    """A list of phrases, given with their keys, to find in texts."""

    def __init__(self, phrases: Sequence[str], keys: Sequence[str], source: Source) -> None:
        self._dictionary, self._source = dictionary_of(keys) if keys else None, source
        # A key has a word for each character of Chinese, but none for the "'s" that is a token in English.
        self._longest = 1 + max((len(re.findall(r"\w+|'", phrase)) for phrase in (*phrases, *keys)), default=0)

    def find(self, batch: Batch) -> Candidates | None:
        """A row for each that a text mentions, even where it is masked. None if the list is empty."""
        if self._dictionary is None:
            return None
        phrase_flags = (key_lengths(batch.tokens) > 0) * ANYWHERE | batch.tokens.phrase_flags
        phrases = find_phrases(batch.tokens._replace(phrase_flags=phrase_flags), self._longest, self._dictionary)
        return Candidates(batch, phrases, np.arange(len(phrases.records), dtype=np.int32), phrases.bounds, self._source)


def locate(batch: Batch, wanted: Sequence[Sequence[str]], longest: int) -> tuple[Phrases, list[Array]]:
    """For a list of each text's own: all runs of unmasked words, and each wanted phrase's number there, or NONE."""
    tokens = batch.tokens
    phrase_flags = np.where(key_lengths(tokens) > 0, ANYWHERE, np.uint8(CONNECTS) * (tokens.pos == POSSESSIVE))
    phrases = find_phrases(tokens._replace(phrase_flags=phrase_flags * ~batch.is_masked), longest)
    numbers = []
    for (start, end), text_wanted in zip(pairwise(phrases.bounds.tolist()), wanted, strict=True):
        hashes = key_hashes(list(term_keys(text_wanted, batch.language.code)))
        positions = positions_of(slots_of(phrases.records["hash"][start:end].copy()), hashes)
        numbers.append(np.where(positions == NONE, NONE, positions + start))
    return phrases, numbers
