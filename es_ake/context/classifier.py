"""A linear classifier: each word has a weight for each context, relative to having none."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from es_ake.context.features import Bags, word_bags
from es_ake.kernels import Array, kernel
from es_ake.text.batch import Batch

NONE = "none"
"""The label of examples that belong to no context."""

_MOST_CONTEXTS = 3
_RUNNER_UP_MARGIN = 1.5
"""A further context is kept if its log-odds are this close to the best one's."""
_BUCKET_BITS = 18
_BUCKET_SHIFT = 32 - _BUCKET_BITS


class Model(NamedTuple):
    """A context's log-odds against none are `bias + scale * sum(weights) / sqrt(words in the text)`."""

    words: Array
    """Hashes, ascending."""
    weights: Array
    """Bytes: a row a word, a column a context."""
    scale: Array
    bias: Array


class Classifier:
    """Names the contexts of texts. A text's result does not depend on its batch."""

    def __init__(self, names: Sequence[str], model: Model, files: Sequence[Path] = ()) -> None:
        self.names = tuple(names)
        self.model = model
        self.files = list(files)
        """The files under the home folder that it was read from."""
        sizes = np.bincount(model.words >> _BUCKET_SHIFT, minlength=1 << _BUCKET_BITS)
        self._buckets = np.zeros(len(sizes) + 1, np.int32)
        np.cumsum(sizes, out=self._buckets[1:])

    @cached_property
    def checksum(self) -> str:
        """A digest of the names and the learned numbers."""
        return hashlib.sha256(
            b"\n".join([*map(str.encode, self.names), *map(np.ndarray.tobytes, self.model)])
        ).hexdigest()

    def classify(self, batch: Batch) -> list[tuple[str, ...]]:
        """Each text's contexts, best first; empty where none fits."""
        return self.classify_bags(word_bags(batch))

    def classify_bags(self, bags: Bags) -> list[tuple[str, ...]]:
        """The same for texts that are already bags of words."""
        names = self.names
        chosen = _choose(_log_odds(*bags, self._buckets, *self.model))
        return [tuple([names[number] for number in row if number >= 0]) for row in chosen.tolist()]


@kernel
def _log_odds(
    words: Array, bounds: Array, buckets: Array, known: Array, weights: Array, scale: Array, bias: Array
) -> Array:
    odds = np.zeros((len(bounds) - 1, len(bias)))
    for text in range(len(odds)):
        for word in words[bounds[text] : bounds[text + 1]]:
            row, end = buckets[word >> _BUCKET_SHIFT], buckets[(word >> _BUCKET_SHIFT) + 1]
            while end - row > 1:
                middle = (row + end) // 2
                row, end = (middle, end) if known[middle] <= word else (row, middle)
            if row < end and known[row] == word:
                for context in range(len(bias)):
                    odds[text, context] += weights[row, context]
        root = np.sqrt(max(bounds[text + 1] - bounds[text], 1))
        for context in range(len(bias)):
            odds[text, context] = bias[context] + scale[context] * odds[text, context] / root
    return odds


@kernel
def _choose(odds: Array) -> Array:
    """Each text's context numbers, best first, filled up with -1. It overwrites `odds`."""
    chosen = np.full((len(odds), _MOST_CONTEXTS), -1, np.int32)
    for text in range(len(odds)):
        least = 0.0
        for place in range(_MOST_CONTEXTS):
            best = 0
            for context in range(odds.shape[1]):
                best = context if odds[text, context] > odds[text, best] else best
            if odds[text, best] <= least:
                break
            least = max(least, odds[text, best] - _RUNNER_UP_MARGIN)
            chosen[text, place], odds[text, best] = best, 0.0
    return chosen
