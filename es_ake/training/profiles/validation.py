"""Choosing how far to trust a tag model, by its keywords for documents that were held out."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from es_ake.evaluation import F1Accumulator
from es_ake.methods.tuned.features import USUAL_LOG_ODDS
from es_ake.numeric.jit import Array
from es_ake.profile.tag_model import TagModel

IDENTITY_OUTPUTS = np.array([USUAL_LOG_ODDS, 1], np.float32)
"""The outputs with which the network agrees with the default ranker."""

_CUTOFF = 10
_STRENGTHS = (1.0, 0.5)
_FEW_DOCUMENTS = 100
_CLEAR_GAIN = 1.5
"""Among so few, full strength can win by luck and then do harm, so it must win by this many standard errors."""

_Keywords = Iterable[Sequence[str]]


class Validation(NamedTuple):
    """F1@10 on documents that were held out, without the tag model and with it."""

    held_out: int
    before: float
    after: float


class Blend(NamedTuple):
    """The choices that the held-out documents settle."""

    strength: float
    """How far to move from the default's log-odds to the network's."""
    nesting_cost: float

    def of(self, tag_model: TagModel) -> TagModel:
        """The tag model, blended in this way."""
        first, (weights, biases) = tag_model.network.layers
        last = self.strength * weights, self.strength * biases + (1 - self.strength) * IDENTITY_OUTPUTS
        return tag_model._replace(
            network=tag_model.network._replace(layers=[first, last]), nesting_cost=self.nesting_cost
        )


def choose_blend(
    tags: Sequence[Sequence[str]], default: _Keywords, tuned: Callable[[Blend], _Keywords], nesting_cost: float
) -> tuple[Blend | None, Validation]:
    """The strongest blend that beats the default, if any does, given each document's tags and keywords.

    Each is tried with `nesting_cost`, and with none.
    """
    before, default_hits = _score(tags, default)
    for strength in _STRENGTHS:
        blends = [Blend(strength, cost) for cost in dict.fromkeys([nesting_cost, 0.0])]
        scores = {blend: _score(tags, tuned(blend)) for blend in blends}
        best = max(blends, key=lambda blend: scores[blend][0])
        after, hits = scores[best]
        gains, needs_margin = hits - default_hits, strength == 1 and len(tags) < _FEW_DOCUMENTS
        if gains.sum() > needs_margin * _CLEAR_GAIN * np.linalg.norm(gains):
            return best, Validation(len(tags), before, after)
    return None, Validation(len(tags), before, after)


def _score(tags: Sequence[Sequence[str]], keywords: _Keywords) -> tuple[float, Array]:
    """F1, and how many of each document's keywords are right."""
    accumulator = F1Accumulator([_CUTOFF])
    hits = [accumulator.add(wanted, found)[0] for wanted, found in zip(tags, keywords, strict=True)]
    return accumulator.scores().micro[_CUTOFF].f1, np.array(hits)
