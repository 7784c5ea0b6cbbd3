"""Keys and facet values in languages other than English. Both keep accents, and neither holds a stem."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex

from es_ake.text.languages import word_classes as wc
from es_ake.text.languages.lexicon import Lexicon, lexicon_of
from es_ake.text.scripts import UNSPACED

NAME_DOTS = "·・"

_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d]--[{UNSPACED}]]"
_WORD = (
    rf"(?:(?<!\S)\.(?=net\b))?{_LETTER}+(?:[.&'-]{_LETTER}+)*(?:\+\+(?!\p{{Latin}})|\+(?!{_LETTER})|#(?!{_LETTER}))?"
)
_IS_UNSPACED = re.compile(rf"[{UNSPACED}{NAME_DOTS}]").match
_IS_ALL_HAN = re.compile("[\u4e00-\u9fff]+").fullmatch
_IS_LATIN_WORD = re.compile("[A-Za-zÀ-ÖØ-öø-ÿ]+").fullmatch
_DOTTED_INITIALS = regex.compile(r"(?:\p{L}\.)+\p{L}")
# The last three undo what NFKC and lower-casing do to a Thai vowel, its Lao twin and the Turkish İ.
_PLAIN_FORMS = {"’": "'", "ʼ": "'", "–": "-", "\u0e4d\u0e32": "\u0e33", "\u0ecd\u0eb2": "\u0eb3", "i\u0307": "i"}
_SHORTEST_KNOWN_ENDING = 4
_LONGEST_KNOWN_ENDING = 24
_INFLECTING_CLASSES = (wc.NOUN, wc.ADJECTIVE, wc.PARTICIPLE, wc.MOSTLY_NOUN)
# How much commoner than its singular, in Zipf units, a plural must be for a value to use it.
_PLURAL_HEAD = 0.6
_PLURAL_COMPLEMENT = 0.0


class GenericNormaliser:
    """Folds letter case.

    In a script without spaces each character is a word of the key, so that the key is the same however the
    phrase was segmented.
    """

    def __init__(self, code: str) -> None:
        self.lexicon = lexicon_of(code)
        elided = "|".join(sorted(self.lexicon.classes["elided"])) or "(?!)"
        self._words = regex.compile(rf"(?V1)[{UNSPACED}{NAME_DOTS}&]|(?:{elided})'|{_WORD}").findall
        self._word_key = lru_cache(1 << 15)(self._read_word_key)

    def key(self, phrase: str) -> str:
        """The key of a word or phrase; empty if it has no word."""
        if _IS_LATIN_WORD(phrase):
            return self._base(phrase.lower())
        if _IS_ALL_HAN(phrase):
            return " ".join(phrase)
        phrase = unicodedata.normalize("NFKC", phrase).lower()
        for form, plain in _PLAIN_FORMS.items():
            phrase = phrase.replace(form, plain)
        if phrase.isalpha() and max(phrase) < UNSPACED[0]:
            return self._base(phrase)
        return " ".join(map(self._word_key, self._words(phrase)))

    def _read_word_key(self, word: str) -> str:
        if word.isalpha():
            return self._base(word)
        if _DOTTED_INITIALS.fullmatch(word):
            return word.replace(".", "")
        return "-".join(map(self._base, word.removesuffix("'s").split("-")))

    def _base(self, word: str) -> str:
        return word

    def trimmed(self, wording: str) -> tuple[int, int]:
        """Most languages write nothing solid with a phrase."""
        return 0, len(wording)

    def value(self, wording: str, has_names: bool = False) -> str:
        """The value of a wording."""
        key = self.key(wording)
        if not key or _IS_ALL_HAN(key.replace(" ", "")):
            return key.replace(" ", "")
        value, *words = self._inflected(key.split(" "))
        for word in words:
            is_solid = value[-1] == "'" or _IS_UNSPACED(value[-1]) or _IS_UNSPACED(word)
            value += word if is_solid else f" {word}"
        return value

    def _inflected(self, words: list[str]) -> list[str]:
        return words


class InflectedNormaliser(GenericNormaliser):
    """Also folds plurals and grammatical case."""

    def _base(self, word: str) -> str:
        if (base := self.lexicon.base(word)) is not None:
            return base
        ending = known_ending(self.lexicon, word)
        return word.removesuffix(ending) + (self.lexicon.base(ending) or "")


class RomanceNormaliser(InflectedNormaliser):
    """A key is all singulars. Its value has the plural where the language wants one, as in "base de datos"."""

    def _inflected(self, words: list[str]) -> list[str]:
        inflected: list[str] = []
        for before, group in self._groups(list(map(self._singular, words))):
            if self._is_plural(" ".join(group).replace("-", " "), before):
                group = ["-".join(map(self.lexicon.plural, word.split("-"))) for word in group]
            inflected += [before, *group] if before else group
        return inflected

    def _singular(self, word: str) -> str:
        """Keys miss a rare plural of a listed word."""
        is_missed = word.endswith("s") and len(word) > _SHORTEST_KNOWN_ENDING + 1 and word not in self.lexicon
        return word[:-1] if is_missed and self.lexicon.word_class(word[:-1]) in _INFLECTING_CLASSES else word

    def _groups(self, words: list[str]) -> Iterator[tuple[str, list[str]]]:
        """The runs of words that agree in number, each with the function word before it."""
        before, start = "", 0
        for position, word in enumerate(words):
            if self.lexicon.word_class(word) >= wc.FUNCTION and len(words) > 1:
                yield before, words[start:position]
                before, start = word, position + 1
        yield before, words[start:]

    def _is_plural(self, group: str, before: str) -> bool:
        lexicon, classes, first = self.lexicon, self.lexicon.classes, group.partition(" ")[0]
        if before in classes["plural_articles"] or group in classes["plural_phrases"]:
            return True
        if before in classes["singular_articles"]:
            return False
        if first in classes["plural_phrases"]:
            return True
        if (plural := lexicon.plural(first)) == first:
            return False
        return lexicon.zipf(plural) - lexicon.zipf(first) > (_PLURAL_COMPLEMENT if before else _PLURAL_HEAD)


def known_ending(lexicon: Lexicon, word: str) -> str:
    """The longest content word that a new word ends in, or nothing. "Solarkataster" goes like "Kataster"."""
    for start in range(max(2, len(word) - _LONGEST_KNOWN_ENDING), len(word) - _SHORTEST_KNOWN_ENDING + 1):
        if wc.UNKNOWN < lexicon.word_class(word[start:]) < wc.FUNCTION:
            return word[start:]
    return ""
