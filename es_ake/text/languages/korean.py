"""Korean, whose particles are written solid with the word before them."""

import re

import numpy as np

from es_ake.numeric.jit import Array
from es_ake.text.characters import text_of
from es_ake.text.languages import word_classes as wc
from es_ake.text.languages.generic import GenericLanguage
from es_ake.text.languages.segmentation import tokenise_edited

_VERB_ENDINGS = ("다", "요", "며", "는", "면서", "지만", "해서", "어서", "아서")
_ONE_SYLLABLE_VERB = re.compile(r"\w고").fullmatch


class Korean(GenericLanguage):
    """A particle is a token of its own, so that a noun has one form."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        # The stem is as short as it can be, but not one syllable, which would be too often wrong.
        self._inflected = re.compile(rf"\b(\w{{2,20}}?)(?:{'|'.join(sorted(self.lexicon.classes['particles']))})\b")

    def tokenise(self, chars: Array, text_starts: Array, text_ends: Array) -> tuple[Array, ...]:
        """A noun that only seems to end in a particle, as "고양이" does, stays whole if the lexicon has it."""
        found = self._inflected.finditer(text_of(chars))
        cuts = np.array([word.end(1) for word in found if word[0] not in self.lexicon], np.int64)
        return tokenise_edited(chars, text_starts, text_ends, cuts, cuts[:0])

    def look_up(self, word: str, key: str) -> tuple[int, float]:
        """A lower-case word's class, and its frequency or 0."""
        word_class, zipf = super().look_up(word, key)
        if word in self.lexicon.classes["particles"]:
            return wc.FUNCTION, zipf
        looks_like_verb = word.endswith(_VERB_ENDINGS) or _ONE_SYLLABLE_VERB(word)
        return wc.VERB if word_class == wc.UNKNOWN and not zipf and looks_like_verb else word_class, zipf
