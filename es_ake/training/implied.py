"""The rule for a tag or topic that its text does not mention: it must be right at least half the time."""

import numpy as np

from es_ake.numeric.jit import Array

LOWEST = 0.4
NEVER = 2.0
"""A threshold that no score reaches."""

_THRESHOLDS = np.arange(LOWEST, 0.951, 0.025).round(3).tolist()
_MIN_PRECISION = 0.5
_MIN_CASES = 10
_MARGIN = 1.65
"""In standard errors. The lowest threshold that passes is the one most likely to have passed by luck."""


def implied_threshold(scores: Array, is_right: Array) -> float:
    """The lowest score from which the implied tags of held-out documents keep that rule, or NEVER."""
    for threshold in _THRESHOLDS:
        passed = is_right[scores >= threshold]
        if len(passed) >= _MIN_CASES and passed.mean() - _MARGIN * 0.5 / np.sqrt(len(passed)) >= _MIN_PRECISION:
            return float(threshold)
    return NEVER
