"""What is known of English words: base form, frequency and parts of speech."""

import tomllib
from functools import cache, cached_property

import numpy as np

from es_ake.numeric.npz import DATA, unpack
from es_ake.text.lexical_attrs import ZIPF, ZIPF_SCALE

UNKNOWN = 0
"""The row of any word that is not listed."""


class EnglishLexicon:
    """Lower-case words, one row each."""

    def __init__(self) -> None:
        self._arrays = DATA / "en" / "lexicon.npz"
        with np.load(self._arrays) as arrays:
            self.words = unpack(arrays["words"])
            self.lexical_attrs = arrays["traits"]
            self.bases = arrays["bases"].data
            """The row of each word's singular, American form."""
            self.families = arrays["families"].data
            """One row for all the words that share a stem."""
            self.foreign = frozenset(unpack(arrays["foreign"]))
            """The commonest words of other European languages."""
            listed_phrases = unpack(arrays["phrases"])
        self.rows = dict(zip(self.words, range(len(self.words)), strict=True))
        self._zipfs: bytes = self.lexical_attrs[:, ZIPF].tobytes()

        lists = tomllib.loads((DATA / "en" / "words.toml").read_text(encoding="utf-8"))
        self.classes = {name: frozenset(words.split()) for name, words in lists.items() if isinstance(words, str)}
        self.phrases: list[str] = listed_phrases + lists["phrases"]
        """Terms whose plural or possessive is part of them."""
        self.fixed_keys: dict[str, str] = lists["keys"] | {
            word: word for word in self.classes["invariant"] | self.classes["function"]
        }

    def zipf(self, word: str) -> float:
        """The base-10 logarithm of a lower-case word's occurrences in a billion words; 0 if unknown."""
        return self._zipfs[self.rows.get(word, UNKNOWN)] / ZIPF_SCALE

    def words_from(self, zipf: float) -> list[str]:
        """The words that are at least this frequent."""
        return [self.words[row] for row in (self.lexical_attrs[:, ZIPF] >= zipf * ZIPF_SCALE).nonzero()[0].tolist()]

    def is_common(self, word: str) -> bool:
        """Whether a lower-case word is an ordinary dictionary word."""
        return word in self._common

    @cached_property
    def _common(self) -> frozenset[str]:
        with np.load(self._arrays) as arrays:
            return frozenset(unpack(arrays["common"]))


@cache
def english() -> EnglishLexicon:
    """The shipped lexicon, read once a process."""
    return EnglishLexicon()
