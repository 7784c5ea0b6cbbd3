"""The three steps that follow any extractor: a part-of-speech filter, a thesaurus boost and a Wikipedia boost.

Altuncu, Nurse, Xu, Guo and Li, "Improving Performance of Automatic Keyword Extraction (AKE) Methods Using PoS-Tagging
and Enhanced Semantic-Awareness".
"""

from abc import ABC, abstractmethod
from typing import NamedTuple, TypeVar

import numpy as np

from es_ake.errors import RefusedError
from es_ake.kernels import Array, best_first, kernel
from es_ake.methods.base import Matcher, Matches, Ranking, Shortlist
from es_ake.methods.parts.corpus import Corpus
from es_ake.methods.parts.patterns import compile_pattern, fitting
from es_ake.profile import Profile
from es_ake.settings import ExtractorSettings, Settings, Steps
from es_ake.text.batch import Batch
from es_ake.text.phrases import Phrases

PAPER_STEPS = Steps(pos=True, thesaurus=True, wikipedia=True, pattern="paper", thesaurus_factor=2, wikipedia_factor=2)

_Options = TypeVar("_Options", bound=Settings)
_LEAST_CANDIDATES, _CANDIDATES_A_KEYWORD = 1000, 10


class Scored(NamedTuple):
    """A method's own verdict on the phrases of a batch."""

    phrases: Phrases
    scores: Array
    """Higher is better. A phrase that scores 0 or less is no candidate."""


class Recipe:
    """The steps that a user chose, with a method's defaults for the rest."""

    def __init__(self, chosen: Steps, defaults: Steps = PAPER_STEPS) -> None:
        # To give a step's pattern or factor is to ask for the step.
        details = {"pos": chosen.pattern, "thesaurus": chosen.thesaurus_factor, "wikipedia": chosen.wikipedia_factor}
        implied = {step: True for step, detail in details.items() if detail is not None}
        steps = PAPER_STEPS.updated(defaults.as_dict() | implied | chosen.as_dict())
        pattern = compile_pattern(steps.pattern or "")
        self.pattern = pattern if steps.pos else None
        self._thesaurus_factor = steps.thesaurus_factor if steps.thesaurus else None
        self._wikipedia_factor = steps.wikipedia_factor if steps.wikipedia else None

    def fits(self, shortlist: Shortlist) -> Array:
        """What the pattern multiplies each row's score by: 0 for one that it filters out."""
        if self.pattern is None:
            return np.ones(len(shortlist.members))
        return fitting(shortlist, self.pattern)

    def factors(self, matches: Matches) -> tuple[Array, Array]:
        """What the thesauri and Wikipedia multiply each row's score by."""
        return (
            np.where(matches.thesaurus >= 0, self._thesaurus_factor or 1.0, 1.0),
            np.where(matches.in_wikipedia, self._wikipedia_factor or 1.0, 1.0),
        )

    def apply(self, candidates: Shortlist, scores: Array, match: Matcher, explain: bool = False) -> Ranking:
        """Filter and boost scored candidates."""
        fits = self.fits(candidates)
        rows = fits.nonzero()[0]
        members, bounds = candidates.members[rows], rows.searchsorted(candidates.bounds)
        shortlist, own = Shortlist(candidates.batch, candidates.phrases, members, bounds), scores[rows]
        matches = match(shortlist)
        thesaurus, wikipedia = self.factors(matches)
        fitted = own * fits[rows]
        total = fitted * thesaurus * wikipedia
        if not explain:
            return Ranking(shortlist, matches, total)
        causes = {"method": own, "pattern": fitted - own, "thesaurus": fitted * (thesaurus - 1)}
        causes["wikipedia"] = total - fitted * thesaurus
        return Ranking(shortlist, matches, total, causes)


class SteppedMethod(ABC):
    """A method that scores phrases in its own way, and hands the best to the three steps."""

    default_steps = PAPER_STEPS

    def __init__(self, settings: ExtractorSettings, profile: Profile | None) -> None:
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


def read_options(defaults: _Options, settings: ExtractorSettings) -> _Options:
    """A method's options, checked."""
    try:
        return defaults.updated(settings.options)
    except RefusedError as error:
        names = ", ".join(defaults.__struct_fields__)
        raise RefusedError(f"{error}. The options of {settings.method} are: {names}.") from error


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
