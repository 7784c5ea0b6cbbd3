"""The base of every method but the default: it scores phrases in its own way, and hands the best to the three steps."""

from abc import ABC, abstractmethod
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from es_ake.errors import RefusedError
from es_ake.kernels import Array, best_first, kernel
from es_ake.methods.base import Matcher, Ranking, Shortlist
from es_ake.methods.parts.corpus import Corpus
from es_ake.methods.parts.steps import PAPER_STEPS, Recipe
from es_ake.profile import Profile
from es_ake.settings import ExtractorSettings, Settings
from es_ake.text.batch import Batch
from es_ake.text.phrases import Phrases

OptionsT = TypeVar("OptionsT", bound=Settings)

_LEAST_CANDIDATES, _CANDIDATES_A_KEYWORD = 1000, 10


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
        self.most_candidates = max(_LEAST_CANDIDATES, _CANDIDATES_A_KEYWORD * settings.top)

    @abstractmethod
    def score(self, batch: Batch) -> Scored:
        """Find and score the phrases of each text."""

    def checksums(self) -> dict[str, str]:
        """Whatever decides the method's results, besides the settings and the profile."""
        return {}

    def candidates(self, batch: Batch) -> tuple[Shortlist, Array]:
        """Each text's best phrases before any step, best first, and their scores."""
        phrases, scores = self.score(batch)
        scores = scores.astype(np.float64)
        members, bounds = best_phrases(scores, phrases.bounds, self.most_candidates)
        return Shortlist(batch, phrases, members, bounds), scores[members]

    def rank(self, batch: Batch, match: Matcher, explain: bool) -> Ranking:
        """Score the phrases of each text."""
        return self._recipe.apply(*self.candidates(batch), match, explain)


@kernel
def best_phrases(scores: Array, bounds: Array, most: int) -> tuple[Array, Array]:
    """The members and bounds of a shortlist of each text's best phrases that score above 0, best first."""
    members, best_bounds, count = np.empty(len(scores), np.int32), np.zeros(len(bounds), np.int64), 0
    for text in range(len(bounds) - 1):
        for place in best_first(scores[bounds[text] : bounds[text + 1]])[:most]:
            members[count] = bounds[text] + place
            count += scores[bounds[text] + place] > 0
        best_bounds[text + 1] = count
    return members[:count], best_bounds
