"""Changes to a text, and the way back from the changed text's offsets to the original's."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import TypeAlias

Edit: TypeAlias = tuple[int, int, str]
"""A start, an end, and what replaces the text between them."""

Passage: TypeAlias = tuple[str, int, int]
"""What goes before a stretch of text that is kept, then that stretch's start and end."""

SENTENCE_BREAK = "\n\n"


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
