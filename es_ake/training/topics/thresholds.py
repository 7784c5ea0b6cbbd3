"""Choosing thresholds by the scores of documents that were held out, and measuring what they give."""

from typing import NamedTuple

import numpy as np

from es_ake.numeric.jit import Array

NEVER = 2.0
"""A threshold that no score reaches."""

_THRESHOLDS = np.arange(0.15, 0.501, 0.025).round(3)
_IMPLIED_THRESHOLDS = np.arange(0.4, 0.951, 0.025).round(3)
_MIN_IMPLIED_PRECISION = 0.5
_MIN_IMPLIED = 10
_MARGIN = 1.65
"""In standard errors. The lowest threshold that passes is the one most likely to have passed by luck."""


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


def measure(scored: Scored, threshold: float, implied_threshold: float) -> Quality:
    """How right the topics that pass these thresholds are."""
    is_given = scored.scores >= np.where(scored.is_implied, max(threshold, implied_threshold), threshold)
    hits, given = int(scored.is_right[is_given].sum()), int(is_given.sum())
    implied = scored.is_right[is_given & scored.is_implied]
    precision, recall = 100 * hits / max(1, given), 100 * hits / max(1, scored.wanted)
    f1 = 200 * hits / max(1, given + scored.wanted)
    return Quality(precision, recall, f1, 100 * float(implied.mean()) if len(implied) else None)


def choose_thresholds(scored: Scored) -> tuple[float, float]:
    """The threshold with the best F1, and the lowest at which implied topics are right at least half the time."""
    implied_threshold = next((float(each) for each in _IMPLIED_THRESHOLDS if _is_reliable(scored, each)), NEVER)
    return float(max(_THRESHOLDS, key=lambda each: measure(scored, each, implied_threshold).f1)), implied_threshold


def _is_reliable(scored: Scored, threshold: float) -> bool:
    is_right = scored.is_right[scored.is_implied & (scored.scores >= threshold)]
    if len(is_right) < _MIN_IMPLIED:
        return False
    return bool(is_right.mean() - _MARGIN * 0.5 / np.sqrt(len(is_right)) >= _MIN_IMPLIED_PRECISION)
