"""Correcting the shipped assigner's log-odds with what a profile learned from tagged documents."""

import numpy as np

from es_ake.candidates.phrases import NONE
from es_ake.errors import RefusedError
from es_ake.numeric.hashing import find_slot, positions_of, slots_of
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.profile.topic_model import CHOSEN, COUNT_COLUMNS, EXPECTED, MOST_CLASSIFIED, TAGGED, TopicModel
from es_ake.topics.candidates import keep_best
from es_ake.topics.evidence import Evidence
from es_ake.topics.index import TopicIndex
from es_ake.topics.schema import COLUMN
from es_ake.topics.text_words import TextWords

_BORROWED = ["count", "in the title", "like the text", "words present", "length", "mentioned topics"]
INPUTS = [
    "one", "log-odds", "prior", "never tagged", "lift", "other lift", "classifier", "classifier root",
    "classifier gap", "classifier for its prior", "best classifier", *_BORROWED,
]  # fmt: skip
"""A profile stores these names, so one that changes its meaning needs a new name."""

_ROW = np.dtype([(name, np.float32) for name in INPUTS], align=True)
_WIDTH = len(INPUTS)
_COLUMNS = np.array([COLUMN[name] for name in _BORROWED])
_MENTIONED = COLUMN["mentioned"]
_ALL_WORDS = COLUMN["all words"]
_LABEL_WORDS = COLUMN["label words"]
_TWO_WORDS = 1.0
"""The feature is log(1 + words), so this lies between one word and two."""
_SUGGESTED = 8
_COMMONEST = 3
_PRIOR_COUNT = 0.7


class Correction:
    """A topic model, bound to one list: a topic is the learned one that has any of its labels."""

    def __init__(self, model: TopicModel, index: TopicIndex, list_name: str) -> None:
        if model.inputs != INPUTS:
            raise RefusedError("The profile learned its topics with another es-ake. Upgrade, or learn it again.")
        self.model, unknown = model, len(model.hashes)
        by_key = positions_of(slots_of(model.hashes), index.labels.hashes)
        self.numbers = np.full(len(index.main_keys), unknown, np.int32)
        """Each topic's number in the model; one past the last if it was never a tag."""
        np.minimum.at(self.numbers, index.topics[by_key != NONE], by_key[by_key != NONE])
        self._topics = np.full(unknown + 1, NONE, np.int32)
        self._topics[self.numbers] = np.arange(len(self.numbers))
        self._topics = self._topics[: min(unknown, MOST_CLASSIFIED)]
        self._is_corrected = (self.numbers < unknown) | (list_name == model.list_name)
        self._counts = np.vstack([model.counts, np.zeros((1, COUNT_COLUMNS), np.float32)])
        self._words = model.words._replace(weights=model.words.weights.astype(np.float32))
        self._stems = slots_of(model.words.stems)
        self.tag_share = float(model.counts[np.isin(np.arange(unknown), self.numbers), TAGGED].sum()) / max(
            float(model.counts[:, TAGGED].sum()), 1
        )
        """The share of the tags that were given which are in this list."""

    def classify(self, words: TextWords) -> tuple[Array, Array]:
        """float32 (texts, classified topics): the linear classifier's outputs; and the topics that it suggests."""
        _, rarities, *links = self._words
        return _classify(words.stems, words.bounds, self._stems, rarities, tuple(links), self._topics)

    def inputs(self, evidence: Evidence, log_odds: Array, outputs: Array) -> Array:
        """float32 (pairs, INPUTS), given the shipped log-odds and what `classify` gave."""
        return _inputs(evidence, log_odds, outputs, self.numbers, self._counts, self.model.documents)

    def corrected(self, evidence: Evidence, log_odds: Array, outputs: Array) -> Array:
        """The log-odds by this collection's habits."""
        coefficients = self.model.coefficients[is_implied(evidence.features).view(np.uint8)]
        corrected = (self.inputs(evidence, log_odds, outputs) * coefficients).sum(axis=1)
        return np.where(self._is_corrected[evidence.topics], corrected, log_odds)


@kernel
def is_implied(features: Array) -> Array:
    """bool (pairs): whether the text has no label of the topic, nor another form of a label that is one word."""
    implied = np.empty(len(features), np.bool_)
    for pair, row in enumerate(features):
        implied[pair] = not (row[_MENTIONED] or (row[_ALL_WORDS] and row[_LABEL_WORDS] < _TWO_WORDS))
    return implied


@inlined
def term_weight(emphasis: float, rarity: float) -> float:
    """A stem's input to the linear classifier, before the text is scaled to length 1."""
    return float(np.log1p(emphasis) * rarity)


@kernel
def _classify(
    stems: Array, bounds: Array, table: tuple[Array, Array], rarities: Array, links: tuple[Array, ...], topics: Array
) -> tuple[Array, Array]:
    (slots, positions), (link_bounds, link_topics, link_weights) = table, links
    outputs = np.zeros((len(bounds) - 1, len(topics)), np.float32)
    suggested, best = np.full((len(outputs), _SUGGESTED + _COMMONEST), NONE, np.int32), np.empty(_SUGGESTED, np.float32)
    for text in range(len(outputs)):
        own, squares, count = outputs[text], 1e-9, 0
        for stem in stems[bounds[text] : bounds[text + 1]]:
            word = positions[find_slot(slots, stem.hash)]
            if word != NONE:
                weight = term_weight(stem.emphasis, rarities[word])
                squares += weight * weight
                for link in range(link_bounds[word], link_bounds[word + 1]):
                    own[link_topics[link]] += weight * link_weights[link]
        for number, topic in enumerate(topics):
            own[number] = own[number] / np.sqrt(squares)
            if topic != NONE and own[number] > 0:
                count = keep_best(suggested[text, :_SUGGESTED], best, count, topic, own[number])
        # A text without a known word says nothing, so it does not get the usual topics either.
        for number in range(min(_COMMONEST, len(topics)) if count else 0):
            suggested[text, _SUGGESTED + number] = topics[number]
    return outputs, suggested


@kernel
def _inputs(evidence: Evidence, log_odds: Array, outputs: Array, numbers: Array, counts: Array, total: int) -> Array:
    topics, bounds, features = evidence
    inputs, implied = np.zeros((len(topics), _WIDTH), np.float32), is_implied(features)
    rows = inputs.reshape(-1).view(_ROW)
    for text in range(len(bounds) - 1):
        best = 0.0
        for output in outputs[text]:
            best = max(best, output)
        for pair in range(bounds[text], bounds[text + 1]):
            own, number, side = rows[pair], numbers[topics[pair]], int(implied[pair])
            tagged, output = counts[number, TAGGED], outputs[text, number] if number < outputs.shape[1] else 0.0
            own["one"], own["log-odds"], own["never tagged"] = 1, log_odds[pair], tagged == 0
            own["prior"] = np.log((tagged + 1) / (total + 1)) / 2 + 2
            own["lift"], own["other lift"] = _log_lift(counts[number], side), _log_lift(counts[number], 1 - side)
            own["classifier"], own["classifier root"] = 4 * output, 3 * np.sqrt(max(output, 0))
            own["classifier gap"], own["best classifier"] = max(output, 0) / (best + 0.05), 4 * best
            own["classifier for its prior"] = np.log1p(max(output, 0) * (total + 1) / (tagged + 3))
            for offset, column in enumerate(_COLUMNS):
                inputs[pair, _WIDTH - len(_COLUMNS) + offset] = features[pair, column]
    return inputs


@inlined
def _log_lift(counts: Array, side: int) -> float:
    """How much more often a topic was chosen than the shipped assigner expected."""
    return float(np.log((counts[CHOSEN + side] + _PRIOR_COUNT) / (counts[EXPECTED + side] + _PRIOR_COUNT)))
