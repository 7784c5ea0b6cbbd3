"""Lucene regular expressions for users' words. Every character of theirs is escaped."""

import unicodedata
from collections.abc import Sequence

from es_ake.search.forms import ELIDED, shared_start

LONGEST_PATTERN = 1000
"""What servers take by default."""
_LONGEST_PREFIX = 60
# One or two letters start a word in too many values to be of help.
_SHORTEST_INNER_PREFIX = 3
_PLAIN_LETTERS = {
    letter: unicodedata.normalize("NFD", letter)[0] for letter in map(chr, range(0xE0, 0x180)) if letter.islower()
}
_ACCENTED = {
    plain: "".join(letter for letter in _PLAIN_LETTERS if _PLAIN_LETTERS[letter] == plain)
    for plain in _PLAIN_LETTERS.values()
}
# With ".*", OpenSearch 2.19 takes a shortcut that fails when the prefix sorts after a shard's last value.
_ANYTHING = ".{0,}"


def word_pattern(forms: Sequence[str]) -> str | None:
    """For the tokens that are one of a word's forms, with any accents, elided article or possessive."""
    plain = sorted({"".join(_PLAIN_LETTERS.get(letter, letter) for letter in form.lower()) for form in forms})
    stem = shared_start(plain)
    endings = "|".join(_spelt(form[len(stem) :]) or "()" for form in plain)
    pattern = f"(({'|'.join(ELIDED)})['’])?{_spelt(stem)}({endings})(['’]s)?"
    return pattern if len(pattern) <= LONGEST_PATTERN else None


def label_pattern(label: str) -> str | None:
    """For a value in any case, spacing and added accents, unless it is too long."""
    return _spelt(label, any_case=True) if 0 < len(label) <= _LONGEST_PREFIX else None


def prefix_pattern(prefix: str, completions: Sequence[str] = ()) -> str:
    """For the values in which a word starts so, or which hold one of the `completions` as whole words."""
    before = f"({_ANYTHING}[ \\-'/])?" if len(prefix) >= _SHORTEST_INNER_PREFIX else ""
    if prefix and unicodedata.east_asian_width(prefix[0]) == "W":
        before = _ANYTHING
    ways = _spelt(prefix[:_LONGEST_PREFIX], any_case=True) + _ANYTHING
    for completion in filter(None, map(label_pattern, completions)):
        if len(before) + len(more := f"{ways}|{completion}([ \\-]{_ANYTHING})?") + 2 <= LONGEST_PATTERN:
            ways = more
    return f"{before}({ways})"


def _spelt(text: str, any_case: bool = False) -> str:
    return "".join(_character_pattern(character, any_case) for character in text)


def _character_pattern(character: str, any_case: bool) -> str:
    if character in " -":
        return r"[ \-]?"
    if character in "'’":
        return "['’]"
    cases = (character.lower(), character.upper()) if any_case else ()
    forms = sorted({form for form in (character, *cases, *_ACCENTED.get(character.lower(), "")) if len(form) == 1})
    if len(forms) > 1:
        return f"[{''.join(forms)}]"
    return f"\\{character}" if character.isascii() and not character.isalnum() else character
