"""Tokens for languages whose words do not end where their spaces are. The one tokeniser reads an edited copy."""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np

from es_ake.numeric.jit import Array
from es_ake.text.characters import CLASSES, text_of
from es_ake.text.scripts import UNSPACED
from es_ake.text.tokeniser import LINE, NO_BREAK, SENTENCE, tokenise

_SPACE, _NEWLINE, _LETTER = map(ord, " \nx")
_PAST_UNSPACED = 0x323B0


def tokenise_edited(chars: Array, text_starts: Array, text_ends: Array, cuts: Array, glued: Array) -> tuple[Array, ...]:
    """What `tokenise` gives, if a token ends before each of `cuts` and each of `glued` counts as a letter."""
    edited = chars.copy()
    edited[glued] = _LETTER
    edited = np.insert(edited, cuts, _SPACE)
    moved = (positions + cuts.searchsorted(positions, "right") for positions in (text_starts, text_ends))
    starts, ends, *rest = tokenise(edited, CLASSES, *moved)
    origins = np.insert(np.arange(len(chars), dtype=np.int32), cuts, 0)
    return origins[starts], origins[ends - 1] + 1, *rest


class Joints:
    """Where a language's tokens differ from English ones: "l'" is a token of its own, and so is "de la"."""

    def __init__(self, elided: Iterable[str], pairs: Iterable[str]) -> None:
        # Each search starts from a literal character, which is many times faster than trying each word's start.
        self._apostrophes = _finder("'", [_just_read(f"{word}'") for word in elided])
        seconds = {pair: pair.partition(" ")[2] for pair in pairs}
        self._spaces = _finder(
            f" (?=[{''.join(second[0] for second in seconds.values())}])",
            [second + r"\b" * second[-1].isalpha() + _just_read(pair) for pair, second in seconds.items()],
        )

    def tokenise(self, chars: Array, text_starts: Array, text_ends: Array) -> tuple[Array, ...]:
        """The columns that `tokenise` gives."""
        text = text_of(chars)
        apostrophes, spaces = (
            np.fromiter(map(re.Match.start, pattern.finditer(text) if pattern else ()), np.int64)
            for pattern in (self._apostrophes, self._spaces)
        )
        return tokenise_edited(chars, text_starts, text_ends, apostrophes + 1, np.concatenate([apostrophes, spaces]))


def _finder(start: str, endings: list[str]) -> re.Pattern[str] | None:
    return re.compile(f"{start}(?:{'|'.join(endings)})", re.IGNORECASE) if endings else None


def _just_read(words: str) -> str:
    return rf"(?<=(?<![\w'-]){words})"


def cuts_between(words: Iterable[str]) -> Array:
    """Where each word of a segmented text starts, but for the first."""
    return np.fromiter(map(len, words), np.int64).cumsum()[:-1]


def tokenise_unspaced(chars: Array, text_starts: Array, text_ends: Array, cuts: Array) -> tuple[Array, ...]:
    """What `tokenise` gives, if a segmenter split `chars` at `cuts`.

    The segmenter has no say within other scripts, so terms and addresses stay whole there.
    """
    is_unspaced = _unspaced().take(chars, mode="clip")
    cuts = cuts[is_unspaced[cuts - 1] | is_unspaced[cuts]]
    starts, ends, breaks, *rest = tokenise_edited(chars, text_starts, text_ends, cuts, cuts[:0])
    # Here a space or a line break is punctuation.
    after_gap = 1 + (starts[1:] > ends[:-1]).nonzero()[0]
    after_gap = after_gap[breaks[after_gap] == NO_BREAK]
    breaks[after_gap[is_unspaced[ends[after_gap - 1] - 1] & is_unspaced[starts[after_gap]]]] = SENTENCE
    breaks[after_gap[chars[ends[after_gap - 1]] == _NEWLINE]] = LINE
    return starts, ends, breaks, *rest


@cache
def _unspaced() -> Array:
    """Which code points are of a script without spaces. The last one stands for all that follow."""
    points = np.arange(_PAST_UNSPACED, dtype=np.uint32)
    flags = np.zeros(_PAST_UNSPACED + 1, np.bool_)
    for run in re.finditer(f"[{UNSPACED}]+", points.tobytes().decode("utf-32-le", "replace")):
        flags[run.start() : run.end()] = True
    return flags
