"""The ranker's features, declared by name. Kernels fill them by name, and model files list the names that they read.

To add one, name it here and assign it in a kernel. Models that do not list it ignore it. Stored profiles depend on
the models that shipped earlier, so a feature that changes its meaning or its scale needs a new name.
"""

from collections.abc import Iterable

import numpy as np

from es_ake.numeric.jit import inlined
from es_ake.text.pos import POS_NAMES, VERB

# Each section lists its features under the group that `--explain` reports them in.
# A kernel counts the mentions that these are true of. The counts then become shares of all the phrase's mentions.
_SHARES = {
    "grammar": ["after", "before", "opens with", "closes with", "plural"],
    "position": ["opens a sentence", "in a heading"],
    "spelling": ["capitalised", "case rises"],
}
# These are counted likewise, and then become logarithms.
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
    "spelling": ["acronym", "inner capitals", "digit", "hyphen", "unlisted", "letters", "long form", "short form",
                 "other script"],
    "rarity": ["least zipf", "mean zipf", "first zipf", "last zipf", "noun share", "verb share", "name share",
               "adjective share"],
    "document": ["length", "short", "title length", "capitals"],
}  # fmt: skip
# Only shortlisted phrases get the rest.
_SHORTLIST = {
    "rivals": ["screen score", "screen gap", "screen rank", "best longer", "best shorter", "best crossing", "enclosed"],
    "meaning": ["like the topic", "like the best", "like the title", "words alike"],
    "frequency": ["weakest family", "strongest family", "family share", "heads a family", "family size",
                  "share of chances"],
    "position": ["in the first line", "words in the title", "share of the title"],
    "document": ["has a title", "title asks", "style"],
    # These are 0 with no profile.
    "collection": [
        "sample size", "familiar", "elsewhere", "other documents", "document share", "document rarity", "summed chance",
        "chance share", "mean chance", "chance above mean", "times leading", "leading share", "times in titles",
        "title share", "repeated share", "mean count", "whole share", "times whole", "capitalised share",
        "listed share", "mean holders", "rarest word documents", "commonest word share", "best word chance", "cohesion",
    ],
}  # fmt: skip
_VECTORS = {"document": ["topic"], "meaning": ["phrase", "last word", "first word"]}

# These features have several columns, such as "after noun" and "phrase 0". The vectors' sizes bring the total to a
# multiple of 16, which vector units multiply fastest.
_STYLE = (
    *POS_NAMES,
    "sentences",
    "lines",
    "paragraphs",
    "acronyms",
    "hyphens",
    "plurals",
    "unlisted",
    "zipf",
    "letters",
)
_PARTS: dict[str, Iterable[object]] = {
    "style": _STYLE,
    "after": POS_NAMES,
    "before": POS_NAMES,
    "opens with": POS_NAMES[: VERB + 1],
    "closes with": POS_NAMES[: VERB + 1],
    "phrase": range(64),
    "last word": range(64),
    "first word": range(32),
    "topic": range(22),
}


def _columns(name: str) -> list[str]:
    return [f"{name} {part}" for part in _PARTS[name]] if name in _PARTS else [name]


def _groups(*sections: dict[str, list[str]]) -> dict[str, str]:
    declared = [(name, group) for section in sections for group, names in section.items() for name in names]
    return {column: group for name, group in declared for column in _columns(name)}


def _record(*sections: dict[str, list[str]]) -> np.dtype[np.void]:
    names = [name for section in sections for names in section.values() for name in names]
    return np.dtype([(name, np.float32, len(_columns(name)) if name in _PARTS else ()) for name in names], align=True)


GROUPS = _groups(_SHARES, _COUNTS, _OTHERS, _SHORTLIST, _VECTORS)
"""Each column's group."""
FEATURES = list(GROUPS)
"""The columns of a shortlist's float32 matrix. The two lists below are its first columns."""
FEATURES_WITHOUT_VECTORS = list(_groups(_SHARES, _COUNTS, _OTHERS, _SHORTLIST))
SURFACE_FEATURES = list(_groups(_SHARES, _COUNTS, _OTHERS))
COLUMN = {name: column for column, name in enumerate(FEATURES)}
SHARES_END = len(_groups(_SHARES))
COUNTS_END = len(_groups(_SHARES, _COUNTS))

SURFACE_ROW = _record(_SHARES, _COUNTS, _OTHERS)
"""A row of SURFACE_FEATURES as a record, through which kernels assign by name."""
SHORTLIST_ROW = _record(_SHORTLIST)
"""Likewise for the columns between those and the vectors."""

STYLE_WIDTH = len(_STYLE)
LEAD_TOKENS = 400
OVERLAP_TOKENS = 4
"""How far before a mention the phrases that overlap it are looked for: the longest English phrase, less one."""

_LOGS = np.log1p(np.arange(1024)) / 4


def span(name: str) -> tuple[int, int]:
    """Where the columns of a feature that has several start and end."""
    columns = _columns(name)
    return COLUMN[columns[0]], COLUMN[columns[-1]] + 1


@inlined
def scaled_log(count: int) -> float:
    """A quarter of log(1 + count). It stops growing where the training documents' counts end."""
    return float(_LOGS[min(count, len(_LOGS) - 1)])
