"""Japanese, Thai, Lao, Khmer and Burmese, segmented by ICU's dictionaries."""

import numpy as np
import regex
from icu4py.breakers import WordBreaker

from es_ake.numeric.jit import Array
from es_ake.text.characters import text_of
from es_ake.text.languages import word_classes as wc
from es_ake.text.languages.generic import GenericLanguage
from es_ake.text.languages.segmentation import cuts_between, tokenise_unspaced

_HIRAGANA = regex.compile(r"\p{Hiragana}")
_KATAKANA = regex.compile(r"[\p{Katakana}ーｰﾞﾟ]+")
_KANJI = regex.compile(r"\p{Han}")
_NOUN_ENDINGS = tuple("りみきしめせけげぎびちれえ")
# A kanji before what can end a verb or an adjective, and never follows a noun.
_STEM = regex.compile(r"\p{Han}(?=\p{Hiragana})(?![はがをのにでともへやなだ]|から|まで|より|など|ほど)")


class Unspaced(GenericLanguage):
    """A language of which little is known but where its words end."""

    is_segmented = True

    def tokenise(self, chars: Array, text_starts: Array, text_ends: Array) -> tuple[Array, ...]:
        """Tokens as ICU cuts them."""
        return tokenise_unspaced(chars, text_starts, text_ends, self._cuts(chars))

    def _cuts(self, chars: Array) -> Array:
        return cuts_between(WordBreaker(text_of(chars), self.code))

    def look_up(self, word: str, key: str) -> tuple[int, float]:
        """A lower-case word's class, and its frequency or 0."""
        return self.lexicon.entry(word)


class Japanese(Unspaced):
    """The script tells a word's part of speech: nouns are in kanji or katakana, and grammar is in hiragana."""

    def _cuts(self, chars: Array) -> Array:
        """ICU spells out a loanword that it does not know, and parts a verb's stem, one kanji, from its ending."""
        cuts, text = super()._cuts(chars), text_of(chars)
        is_in_loanword, is_inflection = np.zeros((2, len(chars)), np.bool_)
        for run in _KATAKANA.finditer(text):
            is_in_loanword[run.start() + 1 : run.end()] = True
        is_inflection[[stem.end() for stem in _STEM.finditer(text)]] = True
        follows_one_character = np.diff(cuts, prepend=0) == 1
        kept: Array = cuts[~(is_in_loanword[cuts] | is_inflection[cuts] & follows_one_character)]
        return kept

    def look_up(self, word: str, key: str) -> tuple[int, float]:
        """A word that ends in hiragana is a noun only if it ends as "見積もり" does, and is in the lexicon."""
        word_class, zipf = super().look_up(word, key)
        if word_class == wc.FUNCTION or word.isascii():
            return word_class, zipf
        if not _HIRAGANA.match(word[-1]):
            return wc.NOUN, zipf
        if not _KANJI.search(word):
            return wc.FUNCTION, zipf
        return wc.VERBAL_NOUN if word.endswith(_NOUN_ENDINGS) and len(word) > 2 and zipf else wc.VERB, zipf
