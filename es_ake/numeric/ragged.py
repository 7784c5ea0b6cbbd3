"""Rows that belong to several texts. Text n has those from bounds[n] up to bounds[n + 1]; `bounds` is int64."""

import numpy as np

from es_ake.numeric.jit import Array, kernel


def texts_of(bounds: Array) -> Array:
    """The number of each row's text."""
    return np.arange(len(bounds) - 1).repeat(bounds[1:] - bounds[:-1])


@kernel
def best_first(scores: Array) -> Array:
    """Positions from the highest score down; ties keep their order."""
    return np.argsort(-scores, kind="mergesort")
