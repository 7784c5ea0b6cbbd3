"""A linear classifier for each topic: ridge regression on TF-IDF stems, of which the largest weights are kept."""

from collections.abc import Sequence

import numpy as np

from es_ake.candidates.phrases import NONE
from es_ake.numeric.hashing import positions_of, slots_of
from es_ake.numeric.jit import Array, vector_kernel
from es_ake.profile.topic_model import WordWeights
from es_ake.topics.correction import term_weight
from es_ake.topics.text_words import add_scaled

_MOST_STEMS = 30_000
_TOPICS_PER_STEM = 32
_RIDGE = 1.0
_EPOCHS = 4


def fit_classifier(texts: Sequence[Array], is_tagged: Array) -> WordWeights:
    """`texts` are arrays of STEM, and `is_tagged` is bool (texts, topics)."""
    hashes, emphases = (np.concatenate([stems[name] for stems in texts]) for name in ("hash", "emphasis"))
    stems, frequencies = np.unique(hashes, return_counts=True)
    kept = np.argsort(-frequencies, kind="stable")[: min(_MOST_STEMS, np.count_nonzero(frequencies > 1))]
    stems, rarities = stems[kept], np.log((len(texts) + 1) / frequencies[kept]).astype(np.float32)
    bounds = np.cumsum([0, *map(len, texts)])
    targets = (is_tagged - is_tagged.mean(axis=0)).astype(np.float32)
    weights = _ridge(positions_of(slots_of(stems), hashes), emphases, bounds, rarities, targets)

    most = min(_TOPICS_PER_STEM, is_tagged.shape[1])
    topics = np.sort(np.argpartition(-np.abs(weights), most - 1, axis=1)[:, :most], axis=1)
    links = topics.astype(np.int16).ravel(), np.take_along_axis(weights, topics, axis=1).astype(np.float16).ravel()
    return WordWeights(stems, rarities, most * np.arange(len(stems) + 1, dtype=np.int32), *links)


@vector_kernel
def _ridge(stems: Array, emphases: Array, bounds: Array, rarities: Array, targets: Array) -> Array:
    """float32 (stems, topics), by dual coordinate descent, which needs no step size."""
    inputs = np.zeros(len(stems), np.float32)
    for text in range(len(targets)):
        for place in range(bounds[text], bounds[text + 1]):
            if stems[place] != NONE:
                inputs[place] = term_weight(emphases[place], rarities[stems[place]])
        own = inputs[bounds[text] : bounds[text + 1]]
        own /= np.float32(np.sqrt((own * own).sum() + 1e-9))
    weights, duals = np.zeros((len(rarities), targets.shape[1]), np.float32), np.zeros_like(targets)
    for _ in range(_EPOCHS):
        for text in range(len(targets)):
            errors = targets[text] - np.float32(_RIDGE) * duals[text]
            for place in range(bounds[text], bounds[text + 1]):
                if stems[place] != NONE:
                    add_scaled(errors, weights[stems[place]], -inputs[place])
            add_scaled(duals[text], errors, 1 / (1 + _RIDGE))
            for place in range(bounds[text], bounds[text + 1]):
                if stems[place] != NONE:
                    add_scaled(weights[stems[place]], errors, inputs[place] / (1 + _RIDGE))
    return weights
