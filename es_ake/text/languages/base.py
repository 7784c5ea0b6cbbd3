"""What every language provides, and the rules of spelling that all of them share."""

import re
from typing import Protocol

from es_ake.numeric.jit import Array
from es_ake.text import pos, words
from es_ake.text import word_flags as wf
from es_ake.text.quantities import QUANTITY

VECTOR_DIMENSIONS = 64

_NUMBER = re.compile(r"[\d\W_]+(?:st|nd|rd|th|s|am|pm|x|Z)?|\d(?:\D*\d){6}.*")
_SHORT_NUMBER = re.compile(r"\d{1,5}(?:\.\d{1,2})?")
_HOST_OR_HASH = re.compile(
    r"[\w.-]+\.(?:com|org|net|edu|gov|io|uk|de|html?|pdf|jpe?g|png|gif)|(?=.*\d.*\d)[\da-f-]{12,}"
)


class Normaliser(Protocol):
    """A language's keys and values."""

    def key(self, phrase: str) -> str:
        """The key of a word or phrase; empty if it has no word."""

    def value(self, wording: str, has_names: bool = False) -> str:
        """The facet value of a wording. With `has_names`, its text shows that its capitals are those of names."""

    def trimmed(self, wording: str) -> tuple[int, int]:
        """The span of a wording without the function words that are written solid with it."""


class Language(words.Describer, Protocol):
    """How a language's texts become token columns."""

    code: str
    longest_phrase: int
    """The most tokens that the default method puts in a keyword."""
    lexical_attrs: Array
    """uint8 (rows, 6): the columns of es_ake.text.lexical_attrs, for each lexicon row that `describe` can name."""
    vectors: Array
    """int8 (rows, VECTOR_DIMENSIONS): vectors for the first of those rows. Row 0 is all zeros, and may be alone."""

    def tokenise(self, chars: Array, text_starts: Array, text_ends: Array) -> tuple[Array, ...]:
        """The columns that es_ake.text.tokeniser gives."""

    def parse(self, table: Array, word_ids: Array, breaks: Array) -> tuple[Array, Array]:
        """Each token's `pos` and `phrase_flags`. The arguments are the `words`, `word_ids` and `breaks` of Tokens."""


def case_flags(word: str) -> int:
    """The flags of a word that has a capital."""
    flags = wf.CAPITALISED if word[0].isupper() else 0
    if word.istitle() and len(word) > 1:
        return flags
    return flags | (wf.ALL_CAPITALS if word.removesuffix("s").isupper() else wf.INNER_CAPITALS)


def symbolic_pos(word: str, key: str) -> int:
    """The part of speech of a word that is not all letters."""
    if _SHORT_NUMBER.fullmatch(word):
        return pos.NUMERAL
    is_noise = not key or _NUMBER.fullmatch(word) or QUANTITY.fullmatch(word) or _HOST_OR_HASH.fullmatch(word)
    return pos.OTHER if is_noise else pos.BY_TAG
