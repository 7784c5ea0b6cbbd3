"""Japanese, Thai, Lao, Khmer and Burmese, segmented by ICU's dictionaries."""

from collections.abc import Iterator
from itertools import groupby

import regex
from icu4py.breakers import WordBreaker

from es_ake.kernels import Array
from es_ake.text.languages import kinds
from es_ake.text.languages.base import OtherLanguage
from es_ake.text.languages.segmentation import text_of, tokenise_unspaced

_HIRAGANA = regex.compile(r"\p{Hiragana}")
_KATAKANA = regex.compile(r"[\p{Katakana}ーｰﾞﾟ]+")
_KANJI = regex.compile(r"\p{Han}")
_NOUN_ENDINGS = tuple("りみきしめせけげぎびちれえ")
# What follows the stem of a verb or an adjective, and never a noun.
_INFLECTION = regex.compile(r"(?![はがをのにでともへやなだ]|から|まで|より|など|ほど)\p{Hiragana}")


class Unspaced(OtherLanguage):
    """A language of which little is known but where its words end."""

    is_segmented = True

    def tokenise(self, chars: Array, text_starts: Array, text_ends: Array) -> tuple[Array, ...]:
        """Tokens as ICU cuts them."""
        return tokenise_unspaced(chars, text_starts, text_ends, self._segments(text_of(chars)))

    def _segments(self, text: str) -> Iterator[str]:
        return iter(WordBreaker(text, self.code))

    def look_up(self, word: str, key: str) -> tuple[int, float]:
        """A lower-case word's kind, and its frequency or 0."""
        return self.lexicon.entry(word)


class Japanese(Unspaced):
    """The script tells a word's part of speech: nouns are in kanji or katakana, and grammar is in hiragana."""

    def _segments(self, text: str) -> Iterator[str]:
        # ICU spells out a loanword that it does not know, and parts a verb's stem from its ending.
        stem = ""
        for is_katakana, run in groupby(super()._segments(text), lambda word: bool(_KATAKANA.fullmatch(word))):
            for word in ["".join(run)] if is_katakana else run:
                if stem and _INFLECTION.match(word):
                    word = stem + word
                elif stem:
                    yield stem
                stem = word if _KANJI.fullmatch(word) else ""
                if not stem:
                    yield word
        if stem:
            yield stem

    def look_up(self, word: str, key: str) -> tuple[int, float]:
        """A word that ends in hiragana is a noun only if it ends as "見積もり" does, and is in the lexicon."""
        kind, zipf = super().look_up(word, key)
        if kind == kinds.FUNCTION or word.isascii():
            return kind, zipf
        if not _HIRAGANA.match(word[-1]):
            return kinds.NOUN, zipf
        if not _KANJI.search(word):
            return kinds.FUNCTION, zipf
        return kinds.VERBAL_NOUN if word.endswith(_NOUN_ENDINGS) and len(word) > 2 and zipf else kinds.VERB, zipf
