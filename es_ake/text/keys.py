"""One normal form for all the spellings of a phrase.

A key is for matching: "Neural-Networks" and "neural network" share one, in a document and in a vocabulary alike.
A value is the readable form of a key, for facets.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from operator import add
from typing import TYPE_CHECKING

from es_ake.text.lexicon import UNKNOWN, english

if TYPE_CHECKING:
    from es_ake.text.languages.spelling import Spelling

KEY_VERSION = 1
"""Rises when a phrase's key changes, because vocabularies and profiles store keys."""

_POSSESSIVE = re.compile(r"'s\b", re.IGNORECASE)
_PIECE = re.compile(r"(?:^\.(?=[^\W\d]))?[^\W_]+(?:[.&][^\W_]+)*(?:\+\+?(?!\w)|#(?!\w))?|&")
_DOTTED_INITIALS = re.compile(r"(?:[^\W\d]\.)+[^\W\d]")
_LATIN_ACCENTS = re.compile("[\u0300-\u036f]")
_SHORTEST_KNOWN_ENDING = 4
_LONGEST_FIXED_PHRASE = 4
_SOLID_COMPOUND_ZIPF = 2.95
_HYPHENATED_LETTERS = "bekntxz"
_HYPHENATED_BEFORE_DIGITS = ("covid", "cov")


def term_key(phrase: str, language: str = "en") -> str:
    """The key of a phrase: its words' keys with single spaces between; empty if it has no word."""
    if language != "en":
        return _other_spelling(language).key(phrase)
    return " ".join(filter(None, map(_remembered_word_key, phrase.split())))


def term_keys(phrases: Iterable[str], language: str = "en") -> Iterator[str]:
    """The key of each phrase."""
    return (term_key(phrase, language) for phrase in phrases)


def facet_value(phrase: str, language: str = "en") -> str:
    """The `Keyword.value` that a phrase gets."""
    return key_value(term_key(phrase, language), language)


@cache
def _other_spelling(language: str) -> "Spelling":
    from es_ake.text.languages.spelling import spelling_of

    return spelling_of(language)


def word_key(word: str) -> str:
    """The key of a word. Hyphens and slashes become spaces."""
    if word.isascii():
        if word.isalnum():
            return _piece_key(word)
        if word.replace("-", "").isalnum():
            return " ".join([_piece_key(piece) for piece in word.split("-") if piece])
    else:
        word = _without_accents(word).replace("’", "'")
    pieces = _PIECE.findall(_POSSESSIVE.sub("", word).replace("'", ""))
    return " ".join(_piece_key(_undotted(piece)) if piece != "&" else "and" for piece in pieces)


_remembered_word_key = lru_cache(maxsize=1 << 17)(word_key)


def _without_accents(word: str) -> str:
    return unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", word)))


def _undotted(piece: str) -> str:
    return piece.replace(".", "") if _DOTTED_INITIALS.fullmatch(piece) else piece


def _piece_key(piece: str) -> str:
    lexicon = english()
    lower = piece.lower()
    if lower != piece:
        if fixed := lexicon.fixed_keys.get(piece):
            return fixed
        acronym = piece[:-1] if piece[-1] == "s" and len(piece) > 2 else piece
        if acronym.isupper():
            if acronym.lower() in lexicon.classes["acronyms"]:
                return acronym
            lower = acronym.lower()
    if fixed := lexicon.fixed_keys.get(lower):
        return fixed
    if (row := lexicon.rows.get(lower, UNKNOWN)) != UNKNOWN:
        return lower if (base := lexicon.bases[row]) == row else lexicon.words[base]
    return _unlisted_key(lower)


def _unlisted_key(word: str) -> str:
    """Treat a new word as its longest known ending is treated: "autoencoders" goes like "encoders"."""
    lexicon = english()
    if word.endswith("s") and word.isalpha() and not word.endswith(("ss", "us", "is", "ics")):
        for start in range(1, len(word) - _SHORTEST_KNOWN_ENDING + 1):
            row = lexicon.rows.get(word[start:], UNKNOWN)
            if lexicon.bases[row] != row:
                word = word[:start] + lexicon.words[lexicon.bases[row]]
                break
        else:
            if len(word) > _SHORTEST_KNOWN_ENDING and word[-2] not in "aeiou":
                word = word[:-1]
    return word.replace("isation", "ization")


def key_value(key: str, language: str = "en") -> str:
    """The readable form of a key."""
    if language != "en":
        return _other_spelling(language).value(key)
    if " " not in key:
        return key
    pieces = key.split(" ")
    joining_pieces, joining_pairs = _what_may_join()
    if key.islower() and joining_pieces.isdisjoint(pieces) and joining_pairs.isdisjoint(map(add, pieces, pieces[1:])):
        return key
    value = previous = ""
    position = 0
    while position < len(pieces):
        piece, length = _fixed_phrase(pieces, position)
        value += (_joint(previous, piece, position == 1) if previous else "") + piece
        previous = piece
        position += length
    return value


def _fixed_phrase(pieces: list[str], start: int) -> tuple[str, int]:
    """The spelling and length of the longest fixed phrase that starts here, or else of the one piece."""
    piece = pieces[start]
    if start + 1 < len(pieces) and (spellings := _fixed_phrases().get((piece, pieces[start + 1]))):
        for end in range(min(start + _LONGEST_FIXED_PHRASE, len(pieces)), start + 1, -1):
            if spelling := spellings.get(" ".join(pieces[start:end])):
                return spelling, end - start
    # Its neighbours tell "PET scan" from "pet", so only "IT" and the like still need their capitals.
    lower = piece.lower()
    return (piece if lower in english().classes["function"] else lower), 1


@cache
def _fixed_phrases() -> dict[tuple[str, ...], dict[str, str]]:
    """Spellings by key, grouped by the key's first two pieces."""
    spellings: dict[tuple[str, ...], dict[str, str]] = {}
    for phrase in english().phrases:
        for key in term_keys([phrase, phrase.replace("'", "")]):
            spellings.setdefault(tuple(key.split(" ")[:2]), {})[key] = phrase
    return spellings


@cache
def _what_may_join() -> tuple[frozenset[str], frozenset[str]]:
    """The pieces, and the pairs written solid, without which a key is its own value."""
    lexicon = english()
    pairs = frozenset([*lexicon.words_from(_SOLID_COMPOUND_ZIPF), *map("".join, _fixed_phrases())])
    return lexicon.classes["prefixes"].union(_HYPHENATED_LETTERS, _HYPHENATED_BEFORE_DIGITS), pairs


def _joint(left: str, right: str, left_is_first: bool) -> str:
    """What stands between two pieces, however the document spelt it: nothing, a hyphen or a space."""
    lexicon = english()
    if left in lexicon.classes["prefixes"]:
        return "-" if right[0] == left[-1] or not right[0].isalpha() else ""
    if right[0].isdigit():
        return "-" if left in _HYPHENATED_BEFORE_DIGITS else " "
    if len(left) == 1:
        if left == "e" and right in ("mail", "book"):
            return ""
        return "-" if left_is_first and left in _HYPHENATED_LETTERS and right != "coli" else " "
    if lexicon.zipf(left + right) >= _SOLID_COMPOUND_ZIPF:
        function_words = lexicon.classes["function"]
        if min(len(left), len(right)) > 2 and left not in function_words and right not in function_words:
            return ""
    return " "
