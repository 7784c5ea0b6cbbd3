"""What a collection's documents say of each phrase, as sums from which one document's share can be taken out again."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from es_ake.numeric.hashing import slots_of
from es_ake.numeric.jit import Array
from es_ake.numeric.npz import Arrays, pack, unpack

SUMS = ("documents", "chance", "leading", "titles", "repeated", "mentions", "whole", "capitalised", "holders", "listed")
"""What is added up over the documents in which a phrase is a candidate. `observe` says what each one is."""
SUMS_ROW = np.dtype([(name, np.float32) for name in SUMS], align=True)


class Statistics(NamedTuple):
    """The statistics of a sample's documents in one language. Whatever only one of them has is left out."""

    fingerprints: Array  # uint64 (documents), sorted
    hashes: Array  # uint64 (phrases)
    sums: Array  # float32 (phrases, SUMS)
    familiarity: Array  # float32 (1): the mean share of a document's chances that go to phrases that others have
    slots: Array  # uint64: with `positions`, the table that `slots_of` makes of the hashes
    positions: Array  # int32

    @classmethod
    def of(cls, fingerprints: Array, hashes: Array, sums: Array, familiarity: Array) -> Self:
        """Statistics that are ready for look-up."""
        return cls(fingerprints, hashes, sums, familiarity, *slots_of(hashes))


_STORED = Statistics._fields[:-2]
NO_STATISTICS = Statistics(
    np.zeros(0, np.uint64),
    np.zeros(0, np.uint64),
    np.zeros((0, len(SUMS)), np.float32),
    np.zeros(1, np.float32),
    np.zeros(1, np.uint64),
    np.full(1, -1, np.int32),
)


def has_statistics(arrays: Arrays) -> bool:
    """Whether they were learned at all. A profile of the first release has none."""
    return "statistics_languages" in arrays


def read_statistics(arrays: Arrays) -> dict[str, Statistics]:
    """A profile's statistics by language, checked."""
    if not has_statistics(arrays):
        return {}
    return {code: _read(arrays, code) for code in unpack(arrays.checked("statistics_languages", np.uint8, None))}


def _read(arrays: Arrays, code: str) -> Statistics:
    hashes = arrays.checked(f"statistics_{code}_hashes", np.uint64, None)
    return Statistics.of(
        arrays.checked(f"statistics_{code}_fingerprints", np.uint64, None),
        hashes,
        arrays.checked(f"statistics_{code}_sums", np.float32, len(hashes), len(SUMS)),
        arrays.checked(f"statistics_{code}_familiarity", np.float32, 1),
    )


def statistics_arrays(by_language: Mapping[str, Statistics]) -> dict[str, Array]:
    """The reverse of `read_statistics`."""
    arrays = {f"statistics_{code}_{name}": getattr(own, name) for code, own in by_language.items() for name in _STORED}
    return arrays | {"statistics_languages": pack(by_language).copy()}
