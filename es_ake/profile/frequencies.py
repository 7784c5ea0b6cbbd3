"""How common words and phrases are in a collection."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np

from es_ake.numeric.hashing import positions_of, slots_of
from es_ake.numeric.jit import Array
from es_ake.numeric.npz import Arrays

_MAX_PHRASES = 150_000


@dataclass(frozen=True)
class Frequencies:
    """Counts for the commonest phrases, by their hash. Whatever was in one document only is left out."""

    hashes: Array
    documents: Array
    mentions: Array

    @classmethod
    def count(cls, records: Sequence[Array]) -> Self:
        """Add up arrays of PHRASE records."""
        hashes, places, documents = np.unique(
            np.concatenate([part["hash"] for part in records]), return_inverse=True, return_counts=True
        )
        mentions = np.bincount(places, np.concatenate([part["count"] for part in records]), len(hashes))
        kept = np.argsort(-documents, kind="stable")[: min(_MAX_PHRASES, int((documents > 1).sum()))]
        return cls(hashes[kept], documents[kept].astype(np.int32), mentions[kept].astype(np.int32))

    @classmethod
    def read(cls, arrays: Arrays) -> Self:
        """A profile's frequencies, checked."""
        hashes = arrays.checked("phrase_hashes", np.uint64, None)
        return cls(
            hashes, *(arrays.checked(f"phrase_{name}", np.int32, len(hashes)) for name in ("documents", "mentions"))
        )

    def arrays(self) -> dict[str, Array]:
        """The reverse of `read`."""
        return {"phrase_hashes": self.hashes, "phrase_documents": self.documents, "phrase_mentions": self.mentions}

    def look_up(self, column: Literal["documents", "mentions"], hashes: Array) -> Array:
        """For each hash, the documents that have the phrase, or its mentions in all; 0 if it is not kept."""
        counts: Array = self._columns[column][positions_of(self._table, hashes)]
        return counts

    @cached_property
    def _table(self) -> tuple[Array, Array]:
        return slots_of(self.hashes)

    @cached_property
    def _columns(self) -> dict[str, Array]:
        return {"documents": np.append(self.documents, 0), "mentions": np.append(self.mentions, 0)}
