"""Chinese, segmented and tagged by jieba's dictionary."""

import math

import numpy as np
import rjieba

from es_ake.numeric.jit import Array
from es_ake.text.characters import text_of
from es_ake.text.languages import word_classes as wc
from es_ake.text.languages.generic import GenericLanguage
from es_ake.text.languages.grammar import ANY_ORDER
from es_ake.text.languages.segmentation import cuts_between, tokenise_unspaced

# By a jieba tag, or else by its first letter. Words of time, place and number are rarely keywords, but can be.
_WORD_CLASSES = {
    **dict.fromkeys(["nr", "nrt", "nrfg", "ns", "nt"], wc.NAME),
    **dict.fromkeys(["vn", "an"], wc.VERBAL_NOUN),
    **dict.fromkeys("nijg", wc.NOUN),
    **dict.fromkeys("abhz", wc.ADJECTIVE),
    **dict.fromkeys("dfkmqst", wc.PARTICIPLE),
    **dict.fromkeys("cepruyo", wc.FUNCTION),
    "l": wc.MOSTLY_NOUN,
    "v": wc.MOSTLY_VERB,
    "eng": wc.UNKNOWN,
}
_DICTIONARY_ZIPF = 1.2
"""Added to the logarithm of a count in jieba's dictionary, which counts some 60 million words."""


class Chinese(GenericLanguage):
    """Traditional characters are looked up as simplified ones, and kept as they are in keywords."""

    order = ANY_ORDER
    longest_phrase = 4
    unlisted_zipf = 0.0
    is_segmented = True

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self._simplified = {ord(pair[0]): pair[1] for pair in self.lexicon.strings("simplified")}
        self._simplified_points = np.arange(max(self._simplified) + 1, dtype=np.uint32)
        self._simplified_points[list(self._simplified)] = list(map(ord, self._simplified.values()))

    def tokenise(self, chars: Array, text_starts: Array, text_ends: Array) -> tuple[Array, ...]:
        """Tokens as jieba cuts them."""
        table = self._simplified_points
        simplified = np.where(chars < len(table), table.take(chars, mode="clip"), chars)
        return tokenise_unspaced(chars, text_starts, text_ends, cuts_between(rjieba.cut(text_of(simplified))))

    def describe(self, word: str) -> tuple[str, tuple[int, ...]]:
        """A word's own key, and the DESCRIPTION of its simplified form."""
        simplified = word.translate(self._simplified)
        described = super().describe(simplified)
        return described if simplified == word else (self.normaliser.key(word), described[1])

    def look_up(self, word: str, key: str) -> tuple[int, float]:
        """The tag is that of the word alone, as in jieba."""
        word_class, zipf = self.lexicon.entry(word)
        if word_class == wc.FUNCTION or not rjieba.has_word(word):
            return word_class, zipf
        tag = rjieba.tag(word, False)[-1][1]
        word_class = _WORD_CLASSES[tag] if tag in _WORD_CLASSES else _WORD_CLASSES.get(tag[0], wc.UNKNOWN)
        return word_class, zipf or min(3.0, math.log10(rjieba.suggest_freq(word)) + _DICTIONARY_ZIPF)
