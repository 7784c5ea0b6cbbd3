"""The features of a (text, topic) pair, by name. Profiles store the names, so a new meaning needs a new name."""

import numpy as np

LABEL_AXES = 64

_EVIDENCE = {
    "mentions": [
        "mentioned", "count", "preferred count", "free count", "whole count", "rate", "relative count", "count rank",
        "as a noun", "as a head", "capitalised", "plural", "first token", "first share", "last share", "spread",
        "in the opening", "in a heading",
    ],
    "title": ["in the title", "title share", "words in the title"],
    "words": ["words present", "all words", "least word count", "word weight", "words together", "first word token"],
    "meaning": [
        "like the text", "like the title", "likeness gap", "likeness rank", "likeness above the list",
        "nearest word", "near words", "like the mentioned",
    ],
    "narrower": ["narrower count", "narrower topics", "narrower in the title"],
    "broader": ["broader count", "sibling topics"],
}  # fmt: skip
_TEXT = [
    "length",
    "title length",
    "mentioned topics",
    "topics in the title",
    "best count",
    "best likeness",
    "has meaning",
]
_TOPIC = [
    "list size", "label words", "label letters", "least zipf", "mean zipf", "noun share",
    "verb share", "adjective share", "name share", "has a vector", "typical", "in other labels", "synonyms",
    "children", "has a parent",
]  # fmt: skip

PAIR_FEATURES = [*(name for names in _EVIDENCE.values() for name in names), *_TEXT]
TOPIC_FEATURES = [*_TOPIC, *(f"label {axis}" for axis in range(LABEL_AXES))]
"""Those that are the same in every text."""
FEATURES = [*PAIR_FEATURES, *TOPIC_FEATURES]
COLUMN = {name: column for column, name in enumerate(FEATURES)}
PAIR_ROW = np.dtype([(name, np.float32) for name in PAIR_FEATURES], align=True)
