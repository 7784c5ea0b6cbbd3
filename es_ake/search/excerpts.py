"""Short, cleaned passages of a hit, with the words that were asked for marked.

Servers' highlighters return a page's raw markup, skip nested fields and refuse long texts, so the marking is done here.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from es_ake.search.forms import shared_start
from es_ake.search.plain import plain, without_unseen

_GAP = r"[\s'./-]{1,3}"
# A letter of a script in which a word ends only at a space or a mark, unlike Thai, Chinese, Japanese or Korean.
_is_spaced_letter = re.compile(r"(?=\w)[\0-\u0dff\u1e00-\u1fff]|[\u0900-\u0963\u0966-\u0dff]").match
# Each character stays one, so that offsets hold.
_FOLDED = {
    code: unicodedata.normalize("NFD", chr(code).lower())[0] for code in (*range(0x41, 0x590), *range(0x1E00, 0x2000))
} | {ord("’"): "'"}
_MOST_TERMS = 40
_MOST_PARTS = 40
_MOST_MENTIONS = 300
# How much of a long text is cleaned.
_REACH = 50_000
_LEAD_IN = 70


class Excerpt(Struct):
    """Plain text, and the spans in it to highlight."""

    text: str = ""
    marks: list[tuple[int, int]] = []


class _Mention(NamedTuple):
    start: int
    end: int
    term: int


def folded(text: str) -> str:
    """A text of the same length, in small letters and without accents."""
    return text.lower() if text.isascii() else text.translate(_FOLDED)


class Highlighter:
    """Finds terms, each given as its forms, in any case and accents. With `stem`, words that share a stem are one."""

    def __init__(self, terms: Iterable[Sequence[str]] = (), stem: Callable[[str], str] | None = None) -> None:
        self._terms = [[folded(form) for form in forms if form.strip()] for forms in terms][:_MOST_TERMS]
        self._stem = stem

    def finds(self, text: str) -> bool:
        """Whether a text has any of the terms."""
        return any(self._mentions(text))

    def marked(self, text: str) -> Excerpt:
        """A plain text, whole."""
        marks: list[tuple[int, int]] = []
        for start, end, _ in sorted(self._mentions(text)):
            if marks and start < marks[-1][1]:
                marks[-1] = marks[-1][0], max(end, marks[-1][1])
            else:
                marks.append((start, end))
        return Excerpt(text, marks)

    def opening(self, text: str, length: int) -> Excerpt:
        """About the first `length` characters of a plain text."""
        return self._cut(text, 0, length)

    def excerpt(self, parts: Sequence[str], length: int) -> Excerpt:
        """About `length` characters from where most of the terms stand together, or else from the start."""
        parts = [without_unseen(part) for part in parts[:_MOST_PARTS]]
        texts = [self._cleaned(part) for part in parts if self.finds(part)] or [
            " ".join(plain(part, _REACH) for part in parts[:3])
        ]
        texts = [" ".join(text.split()) for text in texts]
        (_, start, end), text = max(((self._best(text, length), text) for text in texts), key=lambda each: each[0][0])
        if len(text) <= length or end <= length:
            return self._cut(text, 0, length)
        lead_in = min(_LEAD_IN, max(length - (end - start), 0))
        return self._cut(text, min(_word_edge(text, min(start - lead_in, len(text) - length)), start), length)

    def _cleaned(self, part: str) -> str:
        first = min(self._mentions(part)).start if len(part) > _REACH else 0
        return plain(part, _REACH, max(first - _REACH // 2, 0))

    def _best(self, text: str, length: int) -> tuple[int, int, int]:
        """How many terms the best passage has, and the span of its mentions."""
        mentions = sorted(self._mentions(text, _MOST_MENTIONS))
        best, inside, first = (0, 0, 0), Counter[int](), 0
        for last, mention in enumerate(mentions):
            inside[mention.term] += 1
            while first < last and (mention.end - mentions[first].start > length or inside[mentions[first].term] > 1):
                inside[mentions[first].term] -= 1
                first += 1
            if (count := len(+inside)) > best[0]:
                best = count, mentions[first].start, mention.end
        return best

    def _cut(self, text: str, start: int, length: int) -> Excerpt:
        end = _word_edge(text, start + length)
        return self.marked(("… " if start else "") + text[start:end].strip() + (" …" if end < len(text) else ""))

    def _mentions(self, text: str, most: int | None = None) -> Iterator[_Mention]:
        text = folded(text) if self._terms else ""
        for term, forms in enumerate(self._terms):
            for count, (start, end) in enumerate(self._spans(text, forms) if forms else ()):
                if count == most:
                    break
                yield _Mention(start, end, term)

    def _spans(self, text: str, forms: list[str]) -> Iterator[tuple[int, int]]:
        for form in forms:
            pattern = _GAP.join(map(re.escape, re.split(r"(?<=\w)[\s'./-]+(?=\w)", form)))
            yield from (match.span() for match in re.finditer(pattern, text) if _is_whole(text, *match.span()))
        if self._stem and forms[0].isalpha() and (shared := shared_start([forms[0], stem := self._stem(forms[0])])):
            for match in re.finditer(rf"{re.escape(shared[:-1] or shared)}\w*", text):
                if _is_whole(text, *match.span()) and self._stem(match[0]) == stem:
                    yield match.span()


def _is_whole(text: str, start: int, end: int) -> bool:
    """Whether a span is not the inside of a longer word."""
    return not any(
        edge and _is_spaced_letter(text, edge - 1) and _is_spaced_letter(text, edge) for edge in (start, end)
    )


def _word_edge(text: str, position: int) -> int:
    """The next space, if one is near."""
    space = text.find(" ", position, position + 20)
    return space if space >= 0 else position if position + 20 < len(text) else len(text)
