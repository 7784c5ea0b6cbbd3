"""English keys, which fold case, accents, plurals, possessives and British spelling."""

import re
import unicodedata
from functools import lru_cache

from es_ake.text.languages.english.lexicon import UNKNOWN, english

_POSSESSIVE = re.compile(r"'s\b", re.IGNORECASE)
_PIECE = re.compile(r"(?:^\.(?=[^\W\d]))?[^\W_]+(?:[.&][^\W_]+)*(?:\+\+?(?!\w)|#(?!\w))?|&")
_DOTTED_INITIALS = re.compile(r"(?:[^\W\d]\.)+[^\W\d]")
_LATIN_ACCENTS = re.compile("[\u0300-\u036f]")
_SHORTEST_KNOWN_ENDING = 4


def phrase_key(phrase: str) -> str:
    """Its words' keys with single spaces between."""
    return " ".join(filter(None, map(_remembered_word_key, phrase.split())))


def word_key(word: str) -> str:
    """The key of a word. Hyphens and slashes become spaces."""
    if word.isascii():
        if word.isalnum():
            return _piece_key(word)
        if word.replace("-", "").isalnum():
            return " ".join([_piece_key(piece) for piece in word.split("-") if piece])
    else:
        word = without_accents(word).replace("’", "'")
    pieces = _PIECE.findall(_POSSESSIVE.sub("", word).replace("'", ""))
    return " ".join(_piece_key(_undotted(piece)) if piece != "&" else "and" for piece in pieces)


_remembered_word_key = lru_cache(maxsize=1 << 17)(word_key)


def without_accents(word: str) -> str:
    """A word in plain Latin letters."""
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
