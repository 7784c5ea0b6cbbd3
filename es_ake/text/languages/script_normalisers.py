"""Values in the languages whose script lets one word be written in several ways. Their keys are the generic ones."""

import re
import unicodedata

from es_ake.text.languages.english.lexicon import english
from es_ake.text.languages.normalisers import GenericNormaliser

_ARABIC_MARKS = re.compile("[\u0640\u064b-\u0652\u0670]")
# A conjunction or preposition before the article. The words that only seem to have one are of three roots.
_ARABIC_CLITICS = re.compile(r"(?!والد(?:ة|ته|تها|ه|ها|ان|ين)?\b|بالغ(?:ة|ين|ون)?\b|بالون)(?:[وف]ب?|ب)(?=ال\w{3})")
_TURKISH_SUFFIX = re.compile(r"(?<=\w\w)['’](?=[^\W\dA-Z])")
_FOREIGN_ZIPF = 3.2
_KATAKANA_WORD = re.compile("[ァ-ヺ][ァ-ヺー]{2,}")
_LONG_VOWEL = "ー"
_SHORTEST_KATAKANA = 3


class ArabicNormaliser(GenericNormaliser):
    """Vowel marks and tatweel are optional, and "and", "by" and "so" are written solid with the next word."""

    def trimmed(self, wording: str) -> tuple[int, int]:
        """The span after an attached conjunction or preposition."""
        return found.end() if (found := _ARABIC_CLITICS.match(wording)) else 0, len(wording)

    def value(self, wording: str, has_names: bool = False) -> str:
        """The value of a wording."""
        bare = _ARABIC_MARKS.sub("", unicodedata.normalize("NFC", wording))
        return super().value(bare[slice(*self.trimmed(bare))]) or super().value(wording)


class TurkishNormaliser(GenericNormaliser):
    """The small form of I has no dot, and an apostrophe parts a name from its suffixes."""

    def trimmed(self, wording: str) -> tuple[int, int]:
        """The span before the first suffix, which ends a noun phrase."""
        return 0, found.start() if (found := _TURKISH_SUFFIX.search(wording)) else len(wording)

    def value(self, wording: str, has_names: bool = False) -> str:
        """The value of a wording."""
        return super().value(" ".join(map(self._dotless, wording[slice(*self.trimmed(wording))].split())))

    def _dotless(self, word: str) -> str:
        """A foreign word, such as "IBM" or "Instagram", keeps its dot."""
        dotless = word.replace("I", "ı")
        is_foreign = english().zipf(word.lower()) > max(_FOREIGN_ZIPF, self.lexicon.zipf(dotless.lower()))
        return word if is_foreign else dotless


class JapaneseNormaliser(GenericNormaliser):
    """A loanword's last long vowel is optional, and a value has the commoner spelling."""

    def value(self, wording: str, has_names: bool = False) -> str:
        """The value of a wording."""
        return _KATAKANA_WORD.sub(self._usual, super().value(wording))

    def _usual(self, found: re.Match[str]) -> str:
        short = found[0].removesuffix(_LONG_VOWEL)
        spellings = (found[0], short, short + _LONG_VOWEL)
        return max(spellings, key=self.lexicon.zipf) if len(short) >= _SHORTEST_KATAKANA else found[0]
