"""Changes to a text, and the way back from the changed text's offsets to the original's."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import TypeAlias

Edit: TypeAlias = tuple[int, int, str]
"""A start, an end, and what replaces the text between them."""

Passage: TypeAlias = tuple[str, int, int]
"""What goes before a stretch of text that is kept, then that stretch's start and end."""

SENTENCE_BREAK = "\n\n"
GAP = "…"
"""Ends a phrase. Unlike a line break, it leaves any link, list or table around it whole."""


class Revision:
    """A text after edits that are in order and do not overlap."""

    def __init__(self, original: str, edits: Iterable[Edit]) -> None:
        self._starts: list[int] = []
        self._moves: list[tuple[int, int, int]] = []
        pieces: list[str] = []
        copied = length = 0
        for start, end, replacement in edits:
            pieces += (original[copied:start], replacement)
            length += start - copied + len(replacement)
            copied = end
            if len(replacement) != end - start:
                self._starts.append(length - len(replacement))
                self._moves.append((length, start, end))
        self.text = "".join([*pieces, original[copied:]]) if pieces else original
        self.moves_offsets = bool(self._moves)

    def original_start(self, offset: int) -> int:
        """Where a span that starts at `offset` started: after anything that was deleted there."""
        last = bisect_right(self._starts, offset) - 1
        if last < 0:
            return offset
        new_end, start, end = self._moves[last]
        return start if offset < new_end else end + offset - new_end

    def original_end(self, offset: int) -> int:
        """Where a span that ends at `offset` ended: before anything that was deleted there."""
        last = bisect_left(self._starts, offset) - 1
        if last < 0:
            return offset
        new_end, _, end = self._moves[last]
        return end + max(offset - new_end, 0)


def keeping(passages: Iterable[Passage], length: int) -> Iterator[Edit]:
    """The edits that leave only `passages` of a text of this length."""
    kept = 0
    for separator, start, end in passages:
        if start > kept or separator:
            yield kept, start, separator if kept else ""
        kept = end
    if kept < length:
        yield kept, length, ""


def around(match: re.Match[str], group: int | str, edge: str = "") -> Iterator[Edit]:
    """The edits that leave only one group of a match, with `edge` on both sides of it."""
    yield match.start(), match.start(group), edge
    yield match.end(group), match.end(), edge


def omission(text: str, start: int, end: int) -> Edit:
    """The edit that takes a stretch out, so that no phrase forms across the gap."""
    fills_line = text[start - 1 : start] in ("", "\n") and text[end : end + 1] in ("", "\n")
    return start, end, "\n" if fills_line else GAP


def omitting(pattern: re.Pattern[str], text: str) -> Iterator[Edit]:
    """The edits that take every match out."""
    return (omission(text, *match.span()) for match in pattern.finditer(text))
