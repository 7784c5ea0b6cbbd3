"""English values: a phrase's own words, folded only as far as the lexicon and the text's capitals allow."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from es_ake.text.languages.english.keys import phrase_key, without_accents, word_key
from es_ake.text.languages.english.lexicon import english
from es_ake.text.languages.english.plain_values import PlainValues
from es_ake.text.languages.english.usage import plain_name, usage
from es_ake.text.languages.english.word_forms import PREFIXED, is_name_only, written_form

_PIECE = re.compile(r"(?:(?<!\S)\.(?=[^\W\d]))?[^\W_]+(?:[.&'][^\W_]+)*(?:\+\+?(?!\w)|#(?!\w))?|&")
_LONGEST_FIXED_PHRASE = 4
_SOLID_COMPOUND_ZIPF = 2.95
_SHORTEST_JOINED_WORD = 3
_SHORTEST_PREFIXED_WORD = 4
_PREFIXED_WORD_ZIPF = 3.3
_HYPHENATED_LETTERS = "bekntxz"


class _Piece(NamedTuple):
    """A word, or a part of one that hyphens or slashes set off."""

    gap: str
    """What the text has before it."""
    text: str
    key: str


class EnglishNormaliser:
    """The Normaliser of English."""

    key = staticmethod(phrase_key)

    def __init__(self, code: str) -> None:
        self.code = code

    def trimmed(self, wording: str) -> tuple[int, int]:
        """English writes nothing solid with a phrase."""
        return 0, len(wording)

    def value(self, wording: str, has_names: bool = False) -> str:
        """The value of a wording."""
        return plain_values().value(wording, has_names) or self.careful_value(wording, has_names)

    def careful_value(self, wording: str, has_names: bool) -> str:
        """The same by all the rules, which most wordings do not need."""
        if country := usage().countries.get(plain_name(wording)):
            return country
        pieces = _pieces(wording)
        if len(pieces) == 1:
            _, text, key = pieces[0]
            return _hyphenated(written_form(text, key, True, has_names, is_alone=True), has_names)
        # The long form of an acronym may end in a possessive: "the Department of Energy's (DOE)".
        if pieces and pieces[-1].text.endswith("'s"):
            pieces[-1] = pieces[-1]._replace(text=pieces[-1].text[:-2])
        pieces = _without_title(pieces)
        head, value, previous, position = _head(pieces), "", "", 0
        while position < len(pieces):
            _, text, key = pieces[position]
            form, length = _fixed_phrase(pieces, position)
            if not form:
                form = _form_in_phrase(text, key, position == head, has_names)
            value += (_joint(pieces, position, previous, form, has_names) if previous else "") + form
            previous = form
            position += length
        return value


@cache
def plain_values() -> PlainValues:
    """The process's one instance."""
    return PlainValues([*map("".join, _fixed_phrases()), *english().words_from(_SOLID_COMPOUND_ZIPF)])


def _form_in_phrase(text: str, key: str, is_head: bool, has_names: bool) -> str:
    form = _hyphenated(written_form(text, key, is_head, has_names, is_alone=False), has_names)
    # Its neighbours tell "PET scan" from "pet", so only "IT" and the like still need their capitals.
    return form if form.lower() in english().classes["function"] else form.lower()


def _pieces(wording: str) -> list[_Piece]:
    if wording.isascii() and wording.isalpha() and " " not in (key := word_key(wording)):
        return [_Piece("", wording, key)]
    if not wording.isascii():
        wording = without_accents(wording).replace("’", "'")
    pieces, end = [], 0
    for found in _PIECE.finditer(wording):
        gap, end = wording[end : found.start()], found.end()
        if " " in (key := _key(found[0])):
            pieces += [_Piece(gap if not place else "-", part, part) for place, part in enumerate(key.split(" "))]
        elif key:
            pieces.append(_Piece(gap, found[0], key))
    return pieces


_key = lru_cache(1 << 16)(word_key)


def _head(pieces: list[_Piece]) -> int | None:
    """The noun that takes the phrase's plural. A pair such as "arts and crafts" has none."""
    connectors = english().classes["connectors"]
    for position in range(1, len(pieces) - 1):
        if pieces[position].key in connectors and pieces[position].gap != "-":
            return None if pieces[position].key == "and" else position - 1
    return len(pieces) - 1


def _without_title(pieces: list[_Piece]) -> list[_Piece]:
    """The pieces after a title, if they can only be a person's name: "Senator Maria Cantwell"."""
    if len(pieces) < 3 or not is_title(pieces[-3].text) or any(piece.gap != " " for piece in pieces[-2:]):
        return pieces
    name = pieces[-2:]
    return name if all(is_capitalised(piece.text) and is_name_only(piece.text.lower()) for piece in name) else pieces


def is_capitalised(word: str) -> bool:
    """Whether a word is written as a name is: "Okafor" and "McCain", but not "NATO"."""
    return word[:1].isupper() and word[-1].islower()


def is_title(word: str) -> bool:
    """Whether a word names an office or a calling, and is seldom a first name."""
    return word.lower() in usage().titles and not is_name_only(word.lower())


def _hyphenated(form: str, has_names: bool) -> str:
    """A prefixed word that the lexicon lacks, spelt as most of its writers do: "multiagent" is "multi-agent"."""
    if has_names or not (found := PREFIXED(form)) or form in english().rows:
        return form
    is_word = len(found[2]) >= _SHORTEST_PREFIXED_WORD and english().zipf(found[2]) >= _PREFIXED_WORD_ZIPF
    return f"{found[1]}-{found[2]}" if is_word and not is_name_only(found[2]) else form


def _fixed_phrase(pieces: list[_Piece], start: int) -> tuple[str, int]:
    """The spelling and length of the longest fixed phrase that starts here, or else nothing and 1."""
    if start + 1 < len(pieces) and (spellings := _fixed_phrases().get((pieces[start].key, pieces[start + 1].key))):
        for end in range(min(start + _LONGEST_FIXED_PHRASE, len(pieces)), start + 1, -1):
            if spelling := spellings.get(" ".join(piece.key for piece in pieces[start:end])):
                return spelling, end - start
    return "", 1


@cache
def _fixed_phrases() -> dict[tuple[str, ...], dict[str, str]]:
    """Spellings by key, grouped by the key's first two pieces."""
    spellings: dict[tuple[str, ...], dict[str, str]] = {}
    for phrase in english().phrases:
        for key in map(phrase_key, [phrase, phrase.replace("'", "")]):
            spellings.setdefault(tuple(key.split(" ")[:2]), {})[key] = phrase
    return spellings


def _joint(pieces: list[_Piece], position: int, left: str, right: str, has_names: bool) -> str:
    """What stands between the forms of the piece at `position` and the one before it."""
    lexicon, before, (gap, text, _) = english(), pieces[position - 1], pieces[position]
    if gap in ("[", "]", "/"):
        return gap
    is_hyphen = gap == "-"
    if right[0].isdigit() or ("to" in (left, right) and _is_reduplicated(pieces, position)):
        return "-" if is_hyphen or right[0].isalpha() else " "
    if len(left) == 1 and position == 1:
        if left == "e" and right in ("mail", "book"):
            return ""
        # "T cell" is hyphenated, and the genus of "B subtilis" is not.
        is_label = left in _HYPHENATED_LETTERS and gap == " " and not is_name_only(right)
        return "-" if left.isalpha() and (is_hyphen or is_label) else " "
    is_apart = before.text.isupper() != text.isupper() or (has_names and text[0].isupper())
    if left in lexicon.classes["prefixes"]:
        is_word = left + right in lexicon.rows and right[0] != left[-1] and not _differs_closed(left, right)
        if is_hyphen:
            return "" if is_word and not is_apart else "-"
        return " " if is_apart or gap != " " else "" if is_word else "-" if before.text.islower() else " "
    if lexicon.zipf(left + right) < _SOLID_COMPOUND_ZIPF or is_apart or gap not in " -":
        return " "
    are_words = min(len(left), len(right)) >= _SHORTEST_JOINED_WORD
    is_pair = is_hyphen and min(len(left), len(right)) > 1
    is_pair = is_pair and all(piece.gap != "-" for piece in (before, *pieces[position + 1 : position + 2]))
    is_compound = is_pair or (are_words and lexicon.classes["function"].isdisjoint((left, right)))
    return "" if is_compound and not _differs_closed(left, right) else " "


def _is_reduplicated(pieces: list[_Piece], position: int) -> bool:
    """Whether this piece is the second or third of "door to door"."""
    return any(
        0 < middle < len(pieces) - 1 and pieces[middle].key == "to" and pieces[middle - 1].key == pieces[middle + 1].key
        for middle in (position - 1, position)
    )


def _differs_closed(left: str, right: str) -> bool:
    pair = f"{left} {right}"
    return pair in usage().unrelated_pairs or pair in usage().open_pairs
