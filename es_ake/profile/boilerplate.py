"""A collection's boilerplate: what many otherwise different documents share, at any length."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from es_ake.numeric.hashing import slots_of
from es_ake.numeric.jit import Array
from es_ake.numeric.npz import Arrays, pack, unpack
from es_ake.profile.shingles import tokens_in_runs
from es_ake.profile.short_lines import short_lines, tokens_in_lines
from es_ake.text.batch import Batch


@dataclass(frozen=True)
class Boilerplate:
    """The hashes by which boilerplate is known. A profile from the first release has only shingles."""

    shingles: Array
    lines: Array
    examples: dict[str, float]
    """The commonest passages, for people to read, and the share of the documents that have each."""

    @classmethod
    def read(cls, arrays: Arrays) -> Self:
        """A profile's boilerplate, checked."""
        shingles = arrays.checked("boilerplate", np.uint64, None)
        if "boilerplate_lines" not in arrays:
            return cls(shingles, shingles[:0], {})
        texts = unpack(arrays.checked("boilerplate_examples", np.uint8, None))
        shares = arrays.checked("boilerplate_shares", np.float64, len(texts)).tolist()
        return cls(
            shingles, arrays.checked("boilerplate_lines", np.uint64, None), dict(zip(texts, shares, strict=True))
        )

    def arrays(self) -> dict[str, Array]:
        """The reverse of `read`."""
        return {
            "boilerplate": self.shingles,
            "boilerplate_lines": self.lines,
            "boilerplate_examples": pack(self.examples),
            "boilerplate_shares": np.array(list(self.examples.values()), np.float64),
        }

    def tokens_in(self, batch: Batch) -> Array:
        """int64: the batch's tokens that are boilerplate, in no order."""
        found = [np.zeros(0, np.int64)]
        if len(self.shingles):
            found.append(tokens_in_runs(batch.tokens, self._shingle_slots))
        if len(self.lines):
            found.append(tokens_in_lines(short_lines(batch), self._line_slots))
        return np.concatenate(found)

    @cached_property
    def _shingle_slots(self) -> Array:
        return slots_of(self.shingles)[0]

    @cached_property
    def _line_slots(self) -> Array:
        return slots_of(self.lines)[0]
