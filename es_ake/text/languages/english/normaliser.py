"""English values, which mend what keys lose: hyphens, solid compounds and fixed phrases."""

from functools import cache
from operator import add

from es_ake.text.languages.english.keys import phrase_key
from es_ake.text.languages.english.lexicon import english

_LONGEST_FIXED_PHRASE = 4
_SOLID_COMPOUND_ZIPF = 2.95
_HYPHENATED_LETTERS = "bekntxz"
_HYPHENATED_BEFORE_DIGITS = ("covid", "cov")


class EnglishNormaliser:
    """The Normaliser of English."""

    key = staticmethod(phrase_key)

    def __init__(self, code: str) -> None:
        self.code = code

    def value(self, key: str) -> str:
        """The readable form of a key."""
        if " " not in key:
            return key
        pieces = key.split(" ")
        joining_pieces, joining_pairs = _what_may_join()
        if (
            key.islower()
            and joining_pieces.isdisjoint(pieces)
            and joining_pairs.isdisjoint(map(add, pieces, pieces[1:]))
        ):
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
        for key in map(phrase_key, [phrase, phrase.replace("'", "")]):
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
