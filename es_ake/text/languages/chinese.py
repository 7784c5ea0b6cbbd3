"""Chinese, segmented and tagged by jieba's dictionary."""

import math

import numpy as np
import rjieba

from es_ake.kernels import Array
from es_ake.text.languages.base import OtherLanguage
from es_ake.text.languages.grammar import ANY_ORDER
from es_ake.text.languages.lexicon import Kind
from es_ake.text.languages.segmentation import text_of, tokenise_unspaced

# By a jieba tag, or else by its first letter. Words of time, place and number are rarely keywords, but can be.
_KINDS = {
    **dict.fromkeys(["nr", "nrt", "nrfg", "ns", "nt"], Kind.NAME),
    **dict.fromkeys(["vn", "an"], Kind.VERBAL_NOUN),
    **dict.fromkeys("nijg", Kind.NOUN),
    **dict.fromkeys("abhz", Kind.ADJECTIVE),
    **dict.fromkeys("dfkmqst", Kind.PARTICIPLE),
    **dict.fromkeys("cepruyo", Kind.FUNCTION),
    "l": Kind.MOSTLY_NOUN,
    "v": Kind.MOSTLY_VERB,
    "eng": Kind.UNKNOWN,
}
_DICTIONARY_ZIPF = 1.2
"""Added to the logarithm of a count in jieba's dictionary, which counts some 60 million words."""


class Chinese(OtherLanguage):
    """Traditional characters are looked up as simplified ones, and kept as they are in keywords."""

    order = ANY_ORDER
    longest_phrase = 4
    unlisted_zipf = 0.0

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self._simplified = {ord(pair[0]): pair[1] for pair in self.lexicon.strings("simplified")}
        self._simplified_points = np.arange(max(self._simplified) + 1, dtype=np.uint32)
        self._simplified_points[list(self._simplified)] = list(map(ord, self._simplified.values()))

    def tokenise(self, chars: Array, text_starts: Array, text_ends: Array) -> tuple[Array, ...]:
        """Tokens as jieba cuts them."""
        table = self._simplified_points
        simplified = np.where(chars < len(table), table.take(chars, mode="clip"), chars)
        return tokenise_unspaced(chars, text_starts, text_ends, rjieba.cut(text_of(simplified)))

    def describe(self, word: str) -> tuple[str, tuple[int, ...]]:
        """A word's own key, and the DESCRIPTION of its simplified form."""
        simplified = word.translate(self._simplified)
        key, description = super().describe(simplified)
        return key if simplified == word else self.spelling.key(word), description

    def look_up(self, word: str, key: str) -> tuple[int, float]:
        """The tag is that of the word alone, as in jieba."""
        zipf = self.lexicon.zipf(word)
        if self.lexicon.kind(word) == Kind.FUNCTION:
            return Kind.FUNCTION, zipf
        if not rjieba.has_word(word):
            return Kind.UNKNOWN, zipf
        tag = rjieba.tag(word, False)[-1][1]
        kind = _KINDS.get(tag, _KINDS.get(tag[0], Kind.UNKNOWN))
        return kind, zipf or min(3.0, math.log10(rjieba.suggest_freq(word)) + _DICTIONARY_ZIPF)

    def is_unsegmented(self, word: str) -> bool:
        """Never, since every token comes from the segmenter."""
        return False
