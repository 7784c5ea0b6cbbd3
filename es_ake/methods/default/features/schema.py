"""The features that counting gives, as columns, and the arithmetic that fills them."""

import numpy as np

from es_ake.numeric.jit import Array, inlined
from es_ake.text.pos import POS_NAMES, VERB

_EDGE_POS = POS_NAMES[: VERB + 1]
# Each is the share of the phrase's mentions that it is true of.
_SHARES = {
    "grammar": [
        *(f"after {part}" for part in POS_NAMES),
        *(f"before {part}" for part in POS_NAMES),
        *(f"opens with {part}" for part in _EDGE_POS),
        *(f"closes with {part}" for part in _EDGE_POS),
        "plural",
    ],
    "position": ["opens a sentence", "in a heading"],
    "spelling": ["capitalised", "case rises"],
}
_COUNTS = {
    "frequency": ["count", "whole count", "listed count"],
    "position": ["in the title", "in the opening", "in the lead", "after a cue"],
}
_OTHERS = {
    "frequency": [
        "once", "rate", "relative count", "twin count", "rarest word count", "commonest word count",
        "first word count", "last word count", "weight", "spread",
    ],
    "position": ["first token", "first share", "last share", "second token", "first word token"],
    "grammar": ["whole", "left variety", "right variety", "inside longer", "one word", "two words", "three words",
                "words", "has of", "has and", "has connector", "has verb"],
    "spelling": ["acronym", "inner capitals", "digit", "hyphen", "unlisted", "letters", "long form", "short form"],
    "rarity": ["least zipf", "mean zipf", "first zipf", "last zipf", "noun share", "verb share", "name share",
               "adjective share"],
    "document": ["length", "short", "title length", "capitals"],
}  # fmt: skip
SURFACE_FEATURES = [
    (group, name) for part in (_SHARES, _COUNTS, _OTHERS) for group, names in part.items() for name in names
]
"""The columns, each with the group under which `--explain` reports it."""

COLUMN = {name: column for column, (_, name) in enumerate(SURFACE_FEATURES)}
LEAD_TOKENS = 400

_LOGS = np.log1p(np.arange(1024)) / 4


@inlined
def scaled_log(count: int) -> float:
    """A quarter of log(1 + count). It stops growing where the training documents' counts end."""
    return float(_LOGS[min(count, len(_LOGS) - 1)])


@inlined
def put(features: Array, row: int, column: int, values: tuple[float, ...]) -> None:
    """Fill neighbouring columns."""
    for offset in range(len(values)):
        features[row, column + offset] = values[offset]
