"""Short, cleaned passages of a hit, with the words that were asked for marked.

Servers' highlighters return a page's raw markup, skip nested fields and refuse long texts, so the marking is done here.
"""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from es_ake.text.clean import clean

# `\w` lacks the vowel signs of Indian scripts.
_WORD = re.compile(r"[\w\u0900-\u0963\u0966-\u0dff]+(?:\+\+|#)?")
_PLURAL = re.compile(r"(?<=\w{3})(?:ies|y|(?<=[hsx])es|(?<!s)s)$")
# A letter of a script in which a word ends only at a space or a mark, unlike Thai, Chinese, Japanese or Korean.
# A wider class, or one that ignored case, would take milliseconds to compile.
_SPACED_LETTER = r"(?=\w)(?-i:[\0-\u0dff\u1e00-\u1fff])"
_MOST_TERMS = 40
# How much of a long text is cleaned. A web page may have much markup before its first word.
_REACH = 2000
_PAGE_REACH = 50_000
_LEAD_IN = 70


class Excerpt(Struct):
    """Plain text, and the spans in it to highlight."""

    text: str = ""
    marks: list[tuple[int, int]] = []


class Highlighter:
    """Finds the words of a query and whole keyword phrases, in either number and any case."""

    def __init__(self, text: str, phrases: Iterable[str]) -> None:
        terms = [_WORD.findall(phrase) for phrase in phrases] + [[word] for word in _WORD.findall(text.lower())]
        patterns = dict.fromkeys(_term_pattern(words) for words in terms[:_MOST_TERMS] if words)
        self._pattern = re.compile("|".join(patterns), re.IGNORECASE) if patterns else None

    def excerpt(self, parts: Sequence[str], length: int) -> Excerpt:
        """About `length` characters from around the first mention, or else from the start."""
        text = " ".join(clean(self._worth_cleaning(parts)).text.split())
        start = self._first_mention(text) or 0
        if len(text) <= length or start < length - _LEAD_IN:
            start = 0
        else:
            start = _word_edge(text, min(start - _LEAD_IN, len(text) - length))
        end = _word_edge(text, start + length)
        text = ("… " if start else "") + text[start:end].strip() + (" …" if end < len(text) else "")
        return Excerpt(text, [match.span() for match in self._pattern.finditer(text)] if self._pattern else [])

    def _worth_cleaning(self, parts: Sequence[str]) -> list[str]:
        for part in parts[:_MOST_TERMS]:
            if (mention := self._first_mention(part[:_PAGE_REACH])) is not None:
                return [_around(part, mention)]
        return [_around(part, 0) for part in parts[:3]]

    def _first_mention(self, text: str) -> int | None:
        return match.start() if self._pattern and (match := self._pattern.search(text)) else None


def _around(text: str, position: int) -> str:
    if text[:_REACH].lstrip().startswith("<"):
        return text[:_PAGE_REACH]
    return text[max(position - _REACH, 0) : position + _REACH]


def _word_edge(text: str, position: int) -> int:
    """The next space, if one is near."""
    space = text.find(" ", position, position + 20)
    return space if space >= 0 else position if position + 20 < len(text) else len(text)


def _term_pattern(words: list[str]) -> str:
    pattern = r"[\s'’./-]{1,3}".join(map(re.escape, [*words[:-1], _PLURAL.sub("", words[-1])]))
    if re.match(_SPACED_LETTER, words[0][0]):
        pattern = f"(?<!{_SPACED_LETTER}){pattern}"
    if re.match(f"{_SPACED_LETTER}|[+#]", words[-1][-1]):
        pattern += rf"(?:(?<=\w{{3}})(?:y|ies|e?s))?(?!{_SPACED_LETTER})"
    return pattern
