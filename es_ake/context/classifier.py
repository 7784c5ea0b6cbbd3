"""A linear classifier: each word has a weight for each context, relative to having none."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from es_ake.context.features import WordBags, word_bags
from es_ake.numeric.jit import Array, kernel
from es_ake.text.batch import Batch

NO_CONTEXT = "none"
"""The label of examples that belong to no context."""

_MAX_CONTEXTS = 3
_RUNNER_UP_MARGIN = 1.5
"""A further context is kept if its log-odds are this close to the best one's."""
_WORDS_FOR_FULL_SHIFT = 50
_BUCKET_BITS = 17
_BUCKET_SHIFT = 32 - _BUCKET_BITS


class Weights(NamedTuple):
    """A context's log-odds against none are `bias + scale * sum(weights) / sqrt(words in the text)`."""

    words: Array  # uint32 hashes, ascending
    weights: Array  # int8 (words, contexts)
    scale: Array  # float32 (contexts), like the next two
    bias: Array
    prior_shift: Array  # added to the log-odds of a text with enough known words, and in part to a shorter one's


class Classifier:
    """Names the contexts of texts. A text's result does not depend on its batch."""

    def __init__(
        self, names: Sequence[str], languages: Sequence[str], model: Weights, files: Sequence[Path] = ()
    ) -> None:
        self.names = tuple(names)
        self.languages = tuple(languages)
        """Those that it was trained on. A text in any other has no context."""
        self.model = model
        self.files = list(files)
        """The files under the home folder that it was read from."""
        # Where the words that share their first bits start, so that a search takes a step or two.
        sizes = np.bincount(model.words >> _BUCKET_SHIFT, minlength=1 << _BUCKET_BITS)
        self._buckets = np.zeros(len(sizes) + 1, np.int32)
        np.cumsum(sizes, out=self._buckets[1:])

    @cached_property
    def checksum(self) -> str:
        """A digest of the names, the languages and the learned numbers."""
        labels = f"{' '.join(self.names)}/{' '.join(self.languages)}/".encode()
        return hashlib.sha256(labels + b"".join(array.tobytes() for array in self.model)).hexdigest()

    def classify(self, batch: Batch) -> list[tuple[str, ...]]:
        """Each text's contexts, best first; empty where none fits."""
        if batch.language.code not in self.languages:
            return [()] * len(batch.texts)
        return self.classify_bags(word_bags(batch))

    def classify_bags(self, bags: WordBags) -> list[tuple[str, ...]]:
        """The same for texts that are already bags of words."""
        names = self.names
        chosen = _choose(_log_odds(*bags, self._buckets, self.model))
        return [tuple([names[number] for number in row if number >= 0]) for row in chosen.tolist()]


@kernel
def _log_odds(words: Array, bounds: Array, buckets: Array, model: Weights) -> Array:
    known, weights, scale, bias, prior_shift = model
    odds = np.zeros((len(bounds) - 1, len(bias)))
    for text in range(len(odds)):
        found = 0
        for word in words[bounds[text] : bounds[text + 1]]:
            row, end = buckets[word >> _BUCKET_SHIFT], buckets[(word >> _BUCKET_SHIFT) + 1]
            while end - row > 1:
                middle = (row + end) // 2
                row, end = (middle, end) if known[middle] <= word else (row, middle)
            if row < end and known[row] == word:
                found += 1
                for context in range(len(bias)):
                    odds[text, context] += weights[row, context]
        root = np.sqrt(max(bounds[text + 1] - bounds[text], 1))
        for context in range(len(bias)):
            odds[text, context] = bias[context] + scale[context] * odds[text, context] / root
            odds[text, context] += prior_shift[context] * min(found / _WORDS_FOR_FULL_SHIFT, 1.0)
    return odds


@kernel
def _choose(odds: Array) -> Array:
    """Each text's context numbers, best first, filled up with -1. It overwrites `odds`."""
    chosen = np.full((len(odds), _MAX_CONTEXTS), -1, np.int32)
    for text in range(len(odds)):
        least = 0.0
        for place in range(_MAX_CONTEXTS):
            best = 0
            for context in range(odds.shape[1]):
                best = context if odds[text, context] > odds[text, best] else best
            if odds[text, best] <= least:
                break
            least = max(least, odds[text, best] - _RUNNER_UP_MARGIN)
            chosen[text, place], odds[text, best] = best, 0.0
    return chosen
