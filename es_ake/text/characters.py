"""The classes of characters that the tokeniser tells apart."""

import unicodedata

import numpy as np

from es_ake.numeric.jit import Array

UNSEEN, SPACE, NEWLINE, SYMBOL, DIGIT, LOWER, UPPER = range(7)
"""LOWER is any letter or mark that is not a capital. Classes from DIGIT up make words."""

_PLAIN_FORMS = {"’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"', "„": '"', "–": "-", "−": "-"}
_CODE_POINTS = 0x110000
# Filled in as characters are met: classifying all of Unicode would take longer than most runs.
CLASSES = np.zeros(_CODE_POINTS, np.uint8)


def _class_of(character: str) -> int:
    if character.isspace():
        return NEWLINE if character in "\n\f\u2028\u2029" else SPACE
    category = unicodedata.category(character)
    if category in ("Lu", "Lt"):
        return UPPER
    if category == "Nd":
        return DIGIT
    # Variation selectors are marks, but they belong to emoji and not to words.
    return LOWER if category[0] in "LM" and not "\ufe00" <= character <= "\ufe0f" else SYMBOL


def _learn(code_points: list[int]) -> None:
    CLASSES[code_points] = [_class_of(chr(code_point)) for code_point in code_points]


_learn(list(range(128)))


def code_points(text: str) -> Array:
    """A text as an array, with plain quotes and hyphens. CLASSES then covers all that is in it."""
    is_ascii = text.isascii()
    if not is_ascii:
        for typographic, plain in _PLAIN_FORMS.items():
            text = text.replace(typographic, plain)
    # Writable, because kernels are compiled again for an array that is not.
    points = np.frombuffer(bytearray(text, "utf-32-le", "replace"), np.uint32)
    if not is_ascii:
        wide = points[points > 127]
        if len(unseen := wide[CLASSES[wide] == UNSEEN]):
            _learn(np.unique(unseen).tolist())
    return points


def text_of(chars: Array) -> str:
    """The reverse of `code_points`."""
    return chars.tobytes().decode("utf-32-le")
