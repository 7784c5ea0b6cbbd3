"""The topic model: how a collection's people assign topics, as the arrays of a profile."""

from typing import NamedTuple, Self

import numpy as np

from es_ake.numeric.jit import Array
from es_ake.numeric.npz import Arrays, pack, unpack
from es_ake.text.languages.codes import language_code

TAGGED, CHOSEN, EXPECTED = 0, 1, 3
"""The columns of the counts. The last two are for texts that mention a topic, and the next for texts that do not."""
COUNT_COLUMNS = 5
MOST_CLASSIFIED = 500
"""The commonest topics, which have a linear classifier."""


class WordWeights(NamedTuple):
    """A sparse linear classifier over stems. Stem n has the links from bounds[n] up to bounds[n + 1]."""

    stems: Array  # uint64
    rarities: Array  # float32 (stems)
    bounds: Array  # int32 (stems + 1)
    topics: Array  # int16 (links)
    weights: Array  # float16 (links)


class TopicModel(NamedTuple):
    """What corrects the shipped assigner for one collection. Its topics are numbered from the commonest."""

    language: str
    list_name: str
    """The list that it was learned with. In any other, a topic that it does not know keeps its shipped score."""
    generation: int
    documents: int
    threshold: float
    implied_threshold: float
    """The least score of a topic that the text does not mention; above 1 if none is given."""
    hashes: Array  # uint64 (topics): of each one's label
    counts: Array  # float32 (topics, COUNT_COLUMNS)
    words: WordWeights
    inputs: list[str]
    coefficients: Array  # float32 (2, inputs): of the log-odds of a topic that is mentioned, and of one that is not

    def arrays(self) -> dict[str, Array]:
        """The reverse of `read`."""
        return {
            "topic_names": pack([self.language, self.list_name, *self.inputs]),
            "topic_numbers": np.array([self.generation, self.documents], np.int64),
            "topic_thresholds": np.array([self.threshold, self.implied_threshold], np.float64),
            "topic_hashes": self.hashes,
            "topic_counts": self.counts,
            "topic_coefficients": self.coefficients,
            **{f"topic_word_{name}": array for name, array in self.words._asdict().items()},
        }

    @classmethod
    def read(cls, arrays: Arrays) -> Self:
        """A profile's topic model, with every size and index checked."""
        names = unpack(arrays.checked("topic_names", np.uint8, None))
        if len(names) < 3 or language_code(names[0]) != names[0]:
            raise ValueError("its 'topic_names' are damaged")
        language, list_name, *inputs = names
        generation, documents = arrays.checked("topic_numbers", np.int64, 2).tolist()
        threshold, implied_threshold = arrays.checked("topic_thresholds", np.float64, 2).tolist()
        hashes = arrays.checked("topic_hashes", np.uint64, None)
        counts = arrays.checked("topic_counts", np.float32, len(hashes), COUNT_COLUMNS)
        if documents < 1 or (counts < 0).any():
            raise ValueError("its 'topic_counts' are out of range")
        words = _read_words(arrays, min(len(hashes), MOST_CLASSIFIED))
        coefficients = arrays.checked("topic_coefficients", np.float32, 2, len(inputs))
        about = language, list_name, generation, documents, threshold, implied_threshold
        return cls(*about, hashes, counts, words, inputs, coefficients)


def _read_words(arrays: Arrays, topic_count: int) -> WordWeights:
    stems = arrays.checked("topic_word_stems", np.uint64, None)
    bounds = arrays.checked("topic_word_bounds", np.int32, len(stems) + 1)
    if bounds[0] != 0 or (np.diff(bounds.astype(np.int64)) < 0).any():
        raise ValueError("its 'topic_word_bounds' are out of order")
    topics = arrays.checked("topic_word_topics", np.int16, bounds[-1])
    if (topics < 0).any() or (topics >= topic_count).any():
        raise ValueError("its 'topic_word_topics' name a topic that it lacks")
    rarities = arrays.checked("topic_word_rarities", np.float32, len(stems))
    return WordWeights(stems, rarities, bounds, topics, arrays.checked("topic_word_weights", np.float16, len(topics)))
