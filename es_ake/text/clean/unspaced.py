"""Gaps inside Chinese and Japanese words, which line ends and OCR leave."""

import re
from collections.abc import Iterator

from es_ake.text.clean.edits import Edit

_LETTER = "[\u3041-\u30ff\u4e00-\u9fff]"
_LETTER_OR_MARK = "[\u3001-\u30ff\u4e00-\u9fff\uff01-\uff1f]"
# A shorter line is a heading or an item of a list.
_FULL_LINE = 25

LETTER = re.compile(_LETTER)
_SPACED_OUT = re.compile(rf" (?<={_LETTER_OR_MARK} )(?:{_LETTER_OR_MARK} ){{4,}}+")
_WRAP = re.compile(rf"\n(?<={_LETTER}\n)(?<=[^\n]{{{_FULL_LINE}}}\n)(?={_LETTER})")


def spacing_edits(text: str) -> Iterator[Edit]:
    """Remove the spaces from a run that has one after every character."""
    for run in _SPACED_OUT.finditer(text):
        yield from ((space, space + 1, "") for space in range(run.start(), run.end(), 2))


def wrap_edits(text: str) -> Iterator[Edit]:
    """Remove the break at the end of a full line, which falls wherever the room ran out."""
    return ((*wrap.span(), "") for wrap in _WRAP.finditer(text))
