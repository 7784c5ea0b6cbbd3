"""Choosing how far to trust learned habits, by their keywords for documents that were held out."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from es_ake.evaluation import Tally
from es_ake.kernels import Array
from es_ake.methods.default.ranker import OVERLAPS
from es_ake.methods.taught.features import USUAL_LOG_ODDS
from es_ake.profile.habits import Habits

AGREEMENT = np.array([USUAL_LOG_ODDS, 1], np.float32)
"""The outputs with which the network agrees with the default ranker."""

_CUTOFF = 10
_LEAST_GAINS = {1.0: 1.5, 0.5: 0.0}
"""For each strength, the gain that it must show, in standard errors. Full strength does harm where it won by luck."""
_NESTING_COSTS = (OVERLAPS.nesting_cost, 0.0)

_Keywords = Iterable[Sequence[str]]


class Trial(NamedTuple):
    """F1@10 on documents that were held out, without the habits and with them."""

    held_out: int
    before: float
    after: float


class Manner(NamedTuple):
    """The choices that the held-out documents settle."""

    strength: float
    """How far to move from the default's log-odds to the network's."""
    nesting_cost: float

    def of(self, habits: Habits) -> Habits:
        """The habits in this manner."""
        first, (weights, biases) = habits.network.layers
        last = self.strength * weights, self.strength * biases + (1 - self.strength) * AGREEMENT
        return habits._replace(network=habits.network._replace(layers=[first, last]), nesting_cost=self.nesting_cost)


def choose_manner(
    tags: Sequence[Sequence[str]], default: _Keywords, taught: Callable[[Manner], _Keywords]
) -> tuple[Manner | None, Trial]:
    """The strongest manner that beats the default, if any does, given each document's tags and keywords."""
    before, default_hits = _score(tags, default)
    for strength, least_gain in _LEAST_GAINS.items():
        manners = [Manner(strength, cost) for cost in _NESTING_COSTS]
        scores = {manner: _score(tags, taught(manner)) for manner in manners}
        best = max(manners, key=lambda manner: scores[manner][0])
        after, hits = scores[best]
        if (hits - default_hits).sum() > least_gain * np.linalg.norm(hits - default_hits):
            return best, Trial(len(tags), before, after)
    return None, Trial(len(tags), before, after)


def _score(tags: Sequence[Sequence[str]], keywords: _Keywords) -> tuple[float, Array]:
    """F1, and how many of each document's keywords are right."""
    tally = Tally([_CUTOFF])
    hits = [tally.add(wanted, found)[0] for wanted, found in zip(tags, keywords, strict=True)]
    return tally.scores().micro[_CUTOFF].f1, np.array(hits)
