"""The base of every method but the default: it scores phrases in its own way, and hands the best to the three steps."""

from abc import ABC, abstractmethod
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from es_ake.candidates.phrases import Phrases
from es_ake.candidates.table import Candidates, LookUp
from es_ake.errors import RefusedError
from es_ake.methods.base import Ranking
from es_ake.methods.unsupervised.common.corpus import Corpus
from es_ake.methods.unsupervised.common.steps import PAPER_STEPS, Recipe
from es_ake.numeric.jit import Array
from es_ake.numeric.ragged import best_rows
from es_ake.profile import Profile
from es_ake.settings import ExtractorSettings, Settings
from es_ake.text.batch import Batch

OptionsT = TypeVar("OptionsT", bound=Settings)

_MIN_CANDIDATES = 1000
_CANDIDATES_PER_KEYWORD = 10


class Scored(NamedTuple):
    """A method's own verdict on the phrases of a batch."""

    phrases: Phrases
    scores: Array
    """Higher is better. A phrase that scores 0 or less is no candidate."""


class SteppedMethod(ABC, Generic[OptionsT]):
    """A subclass gives its `default_options`, and `score`."""

    default_options: OptionsT
    default_steps = PAPER_STEPS

    def __init__(self, settings: ExtractorSettings, profile: Profile | None) -> None:
        try:
            self.options = self.default_options.updated(settings.options)
        except RefusedError as error:
            names = ", ".join(self.default_options.__struct_fields__)
            raise RefusedError(f"{str(error).rstrip('.')}. The options of {settings.method} are: {names}.") from error
        self.corpus = Corpus(profile)
        self._recipe = Recipe(settings.steps, self.default_steps)
        self.most_candidates = max(_MIN_CANDIDATES, _CANDIDATES_PER_KEYWORD * settings.top)

    @abstractmethod
    def score(self, batch: Batch) -> Scored:
        """Find and score the phrases of each text."""

    def checksums(self) -> dict[str, str]:
        """Whatever decides the method's results, besides the settings and the profile."""
        return {}

    def candidates(self, batch: Batch) -> tuple[Candidates, Array]:
        """Each text's best phrases before any step, best first, and their scores."""
        phrases, scores = self.score(batch)
        scores = scores.astype(np.float64)
        members, bounds = best_phrases(scores, phrases.bounds, self.most_candidates)
        return Candidates(batch, phrases, members, bounds), scores[members]

    def rank(self, batch: Batch, match: LookUp, explain: bool) -> Ranking:
        """Score the phrases of each text."""
        return self._recipe.apply(*self.candidates(batch), match, explain)


def best_phrases(scores: Array, bounds: Array, most: int) -> tuple[Array, Array]:
    """The members and bounds of a shortlist of each text's best phrases that score above 0, best first."""
    rows, bounds = best_rows(scores, bounds, np.full(len(bounds) - 1, most))
    kept = (scores[rows] > 0).nonzero()[0]
    return rows[kept].astype(np.int32), kept.searchsorted(bounds)
