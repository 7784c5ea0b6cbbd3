"""Words that a line end broke in two."""

import re
from collections.abc import Iterator

from es_ake.text.clean.edits import Edit

_LINE_END_HYPHEN = re.compile(r"-[ \t]*+\n[ \t]*+(?=(\w{1,40})(-\w)?)")
_REVERSED_HEAD = re.compile(r"(\w+)(-\w)?")
_LONGEST_HEAD = 40
_CONJUNCTIONS = frozenset(["and", "or", "und", "oder"])

# How far to look for another mention. A bound keeps the time linear.
_NEARBY = 10_000
# Zipf frequencies. Word lists hold fragments ("tion") and run-together compounds ("wellknown") at low ones.
_WORD = 3.0
_COMMON_WORD = 4.0


def hyphenation_edits(text: str) -> Iterator[Edit]:
    """Remove the line break after a hyphen, and the hyphen too unless the word is spelt with it."""
    joints: dict[tuple[str, str, bool], str | None] = {}
    for match in _LINE_END_HYPHEN.finditer(text):
        start, end = match.span()
        if before := _REVERSED_HEAD.match(text[max(start - _LONGEST_HEAD, 0) : start][::-1]):
            halves = before[1][::-1], match[1], bool(before[2] or match[2])
            if halves not in joints:
                joints[halves] = _joint(*halves, text, start)
            if (joint := joints[halves]) is not None:
                yield start, end, joint


def _joint(head: str, tail: str, in_compound: bool, text: str, position: int) -> str | None:
    """What stands between the halves: nothing, a hyphen, or None where they are separate words."""
    word = head + tail
    if not word.isalpha() or len(head) == 1 or (tail[0].isupper() and not word.isupper()):
        return "-"
    # Searching cleans its excerpts too, and seldom needs the lexicon or numpy.
    from es_ake.text.languages.english.lexicon import english

    zipf = english().zipf
    whole, rarer_half = zipf(word.lower()), min(zipf(head.lower()), zipf(tail.lower()))
    if whole >= _WORD and rarer_half < _COMMON_WORD:
        return ""
    nearby = text[max(position - _NEARBY, 0) : position + _NEARBY].lower()
    hyphenated, joined = nearby.count(f"{head}-{tail}".lower()), nearby.count(word.lower())
    if hyphenated or joined:
        return "-" if hyphenated > joined else ""
    if tail in _CONJUNCTIONS and whole < _WORD:
        return None  # "pre- and post-war"
    if rarer_half >= _COMMON_WORD:
        return "-" if in_compound or whole < _WORD else ""
    return "-" if rarer_half >= _WORD and not whole else ""
