"""Choosing thresholds by the scores of documents that were held out, and measuring what they give."""

from typing import NamedTuple

import numpy as np

from es_ake.numeric.jit import Array
from es_ake.training.implied import implied_threshold

_THRESHOLDS = np.arange(0.15, 0.501, 0.025).round(3)


class Scored(NamedTuple):
    """The (document, topic) pairs of some documents."""

    scores: Array
    is_implied: Array
    is_right: Array
    wanted: int
    """The tags that those documents have in the list, candidates or not."""


class Quality(NamedTuple):
    """In percent, over all pairs."""

    precision: float
    recall: float
    f1: float
    implied_precision: float | None
    """That of the topics that their text does not mention, if any were given."""


def measure(scored: Scored, threshold: float, for_implied: float) -> Quality:
    """How right the topics that pass these thresholds are."""
    is_given = scored.scores >= np.where(scored.is_implied, max(threshold, for_implied), threshold)
    hits, given = int(scored.is_right[is_given].sum()), int(is_given.sum())
    implied = scored.is_right[is_given & scored.is_implied]
    precision, recall = 100 * hits / max(1, given), 100 * hits / max(1, scored.wanted)
    f1 = 200 * hits / max(1, given + scored.wanted)
    return Quality(precision, recall, f1, 100 * float(implied.mean()) if len(implied) else None)


def choose_thresholds(scored: Scored) -> tuple[float, float]:
    """The threshold with the best F1, and that of implied topics."""
    for_implied = implied_threshold(scored.scores[scored.is_implied], scored.is_right[scored.is_implied])
    return float(max(_THRESHOLDS, key=lambda each: measure(scored, each, for_implied).f1)), for_implied
