"""The assigner: a batch in, each text's topics out."""

import logging
from collections.abc import Sequence

import numpy as np

from es_ake.numeric.jit import Array, kernel
from es_ake.numeric.mlp import evaluate
from es_ake.numeric.ragged import best_first
from es_ake.profile.topic_model import TopicModel
from es_ake.results import Topic
from es_ake.text.batch import Batch
from es_ake.text.languages import language_for
from es_ake.topics.correction import Correction, is_implied
from es_ake.topics.evidence import Evidence, Texts, gather_evidence
from es_ake.topics.index import TopicIndex
from es_ake.topics.model import DEFAULT_THRESHOLD, GENERATION, shipped_network
from es_ake.topics.schema import COLUMN
from es_ake.topics.topic_list import TopicList

log = logging.getLogger(__name__)

_MIN_TAG_SHARE = 0.2
"""With fewer of the learned tags in a list, they are about something else, and say nothing of how it is used."""


class Assigner:
    """Assigns the topics of one list. It reads only the text, so the keyword method makes no difference to it."""

    def __init__(
        self,
        listed: TopicList,
        threshold: float | None = None,
        model: TopicModel | None = None,
        excluded: Sequence[int] = (),
    ) -> None:
        """Without a `threshold`, that of the `model` applies, or else the default."""
        self._listed, self._threshold = listed, threshold
        self._index = TopicIndex.of(listed, language_for(listed.language))
        self._is_allowed = ~np.isin(np.arange(listed.size), excluded)
        self._correction = correction = Correction(model, self._index, listed.name) if model else None
        if correction and (correction.model.language != listed.language or correction.tag_share < _MIN_TAG_SHARE):
            log.warning("Few of the profile's tags are in %s, so its topics are assigned without them.", listed.name)
            self._correction = None

    def assign(self, batch: Batch, explain: bool = False) -> list[list[Topic]]:
        """Each text's topics, best first."""
        listed, index, is_allowed = self._listed, self._index, self._is_allowed
        texts = Texts.of(batch, listed.language)
        # Tags were learned from texts in the list's language.
        correction = self._correction if texts.batch is batch else None
        outputs, suggested = correction.classify(texts.words) if correction else (None, None)
        evidence = gather_evidence(texts, index, suggested)
        log_odds = shipped = shipped_log_odds(evidence, correction.model.generation if correction else GENERATION)
        threshold = implied_threshold = DEFAULT_THRESHOLD if self._threshold is None else self._threshold
        if correction and outputs is not None:
            log_odds = correction.corrected(evidence, shipped, outputs)
            threshold = correction.model.threshold if self._threshold is None else self._threshold
            implied_threshold = max(threshold, correction.model.implied_threshold)

        pairs, scores, owners = _choose(log_odds, evidence, is_allowed, threshold, implied_threshold)
        assigned: list[list[Topic]] = [[] for _ in batch.texts]
        for pair, number, score, text in zip(
            pairs.tolist(), evidence.topics[pairs].tolist(), scores.tolist(), owners.tolist(), strict=True
        ):
            concept = listed.concept(number)
            explanation = _explanation(evidence.features[pair], shipped[pair], log_odds[pair]) if explain else None
            assigned[text].append(Topic(concept.label, concept.id, score, explanation))
        return assigned


def shipped_log_odds(evidence: Evidence, generation: int = GENERATION) -> Array:
    """float32 (pairs): what the shipped network makes of each."""
    return evaluate(shipped_network(generation), evidence.features).reshape(-1)


def chances(log_odds: Array) -> Array:
    """Log-odds as scores."""
    scores: Array = 1 / (1 + np.exp(-np.clip(log_odds, -30, 30, dtype=np.float64)))
    return scores


def _explanation(features: Array, shipped: Array, log_odds: Array) -> dict[str, float]:
    def feature(name: str) -> float:
        return float(features[COLUMN[name]])

    facts = {
        "mentions": round(np.expm1(2 * feature("count"))),
        "in the title": int(feature("in the title") > 0),
        "words present": 0 if feature("mentioned") else feature("words present"),
        "narrower mentions": round(np.expm1(2 * feature("narrower count"))) / 2,
        "likeness": feature("like the text") / 2,
        "learned tags": float(chances(log_odds) - chances(shipped)),
    }
    return {name: round(fact, 2) for name, fact in facts.items() if round(fact, 2)}


@kernel
def _choose(
    log_odds: Array, evidence: Evidence, is_allowed: Array, threshold: float, implied_threshold: float
) -> tuple[Array, Array, Array]:
    """The pairs that pass their threshold, by text and then best first; their scores; and their texts."""
    (topics, bounds, _), implied, count = evidence, is_implied(evidence.features), 0
    pairs, scores, texts = np.empty(len(implied), np.int64), np.empty(len(implied)), np.empty(len(implied), np.int64)
    for text in range(len(bounds) - 1):
        for pair in bounds[text] + best_first(log_odds[bounds[text] : bounds[text + 1]]):
            score = 1 / (1 + np.exp(-np.float64(log_odds[pair])))
            if score < threshold:
                break
            if is_allowed[topics[pair]] and (score >= implied_threshold or not implied[pair]):
                pairs[count], scores[count], texts[count] = pair, score, text
                count += 1
    return pairs[:count], scores[:count], texts[:count]
