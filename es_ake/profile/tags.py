"""A collection's tags and how many documents had each, as the arrays of a profile."""

import numpy as np

from es_ake.numeric.jit import Array
from es_ake.numeric.npz import Arrays, pack, unpack

MAX_TAGS = 100_000
_LONGEST_TAG = 120


def is_usable_tag(spelling: str) -> bool:
    """Whether it is fit to be written to documents and terminals."""
    return len(spelling) <= _LONGEST_TAG and spelling.isprintable() and any(map(str.isalnum, spelling))


def tag_arrays(tags: dict[str, int]) -> dict[str, Array]:
    """The reverse of `read_tags`."""
    return {"tags": pack(tags), "tag_counts": np.array(list(tags.values()), np.int32)}


def read_tags(arrays: Arrays) -> dict[str, int]:
    """A profile's tags and their counts."""
    packed = arrays.checked("tags", np.uint8, None)
    if np.count_nonzero(packed == ord("\n")) >= MAX_TAGS:
        raise ValueError(f"it has more than {MAX_TAGS:,} tags")
    spellings = unpack(packed)
    counts = arrays.checked("tag_counts", np.int32, len(spellings))
    if not all(map(is_usable_tag, spellings)) or len(set(spellings)) < len(spellings) or (counts < 1).any():
        raise ValueError("its 'tags' are damaged")
    return dict(zip(spellings, counts.tolist(), strict=True))
