"""From a batch to its described (text, topic) pairs, in extraction and training alike."""

from typing import NamedTuple

import numpy as np

from es_ake.numeric.jit import Array
from es_ake.text.batch import Batch, read_batch
from es_ake.topics.candidates import find_candidates
from es_ake.topics.features import describe
from es_ake.topics.index import TopicIndex
from es_ake.topics.mentions import find_mentions
from es_ake.topics.text_words import TextWords, text_words


class Evidence(NamedTuple):
    """Each text's candidate topics."""

    topics: Array  # int32 (pairs)
    bounds: Array  # int64 (texts + 1)
    features: Array  # float32 (pairs, FEATURES)


class Texts(NamedTuple):
    """A batch as the language of a list reads it."""

    batch: Batch
    words: TextWords

    @classmethod
    def of(cls, batch: Batch, language: str) -> "Texts":
        """Texts in another language can still mention a label, such as a name. What their words mean is unknown."""
        vectors = batch.language.vectors
        if batch.language.code != language:
            first, batch = batch, read_batch(batch.texts, language)
            if first.is_masked.any():
                batch.mask(first.is_masked[(first.starts.searchsorted(batch.starts, "right") - 1).clip(0)])
            vectors = batch.language.vectors[:1]
        return cls(batch, text_words(batch.tokens, batch.is_masked, vectors))


def gather_evidence(texts: Texts, index: TopicIndex, suggested: Array | None = None) -> Evidence:
    """`suggested` is int32 (texts, any): further topics to consider, or -1."""
    batch, words = texts
    if suggested is None:
        suggested = np.zeros((len(batch.texts), 0), np.int32)
    found = find_mentions(batch.tokens, batch.is_masked, index.labels)
    pairs = find_candidates(index, *found, words, suggested)
    features = describe(batch.tokens, batch.language.vectors, index, found, words, pairs)
    return Evidence(pairs.topics, pairs.bounds, features)
