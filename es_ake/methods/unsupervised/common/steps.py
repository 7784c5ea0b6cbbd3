"""The three steps that follow any extractor: a part-of-speech filter, a thesaurus boost and a Wikipedia boost.

Altuncu, Nurse, Xu, Guo and Li, "Improving Performance of Automatic Keyword Extraction (AKE) Methods Using PoS-Tagging
and Enhanced Semantic-Awareness".
"""

import numpy as np

from es_ake.candidates.table import Candidates, LookUp, Matches
from es_ake.methods.base import Ranking
from es_ake.methods.unsupervised.common.patterns import compile_pattern, fitting
from es_ake.numeric.jit import Array
from es_ake.settings import Steps

PAPER_STEPS = Steps(pos=True, thesaurus=True, wikipedia=True, pattern="paper", thesaurus_factor=2, wikipedia_factor=2)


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

    def fits(self, shortlist: Candidates) -> Array:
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

    def apply(self, candidates: Candidates, scores: Array, match: LookUp, explain: bool = False) -> Ranking:
        """Filter and boost scored candidates."""
        fits = self.fits(candidates)
        rows = fits.nonzero()[0]
        members, bounds = candidates.members[rows], rows.searchsorted(candidates.bounds)
        shortlist, own = Candidates(candidates.batch, candidates.phrases, members, bounds), scores[rows]
        shortlist.matches = match(shortlist)
        thesaurus, wikipedia = self.factors(shortlist.matches)
        fitted = own * fits[rows]
        total = fitted * thesaurus * wikipedia
        if not explain:
            return Ranking(shortlist, total)
        causes = {"method": own, "pattern": fitted - own, "thesaurus": fitted * (thesaurus - 1)}
        causes["wikipedia"] = total - fitted * thesaurus
        return Ranking(shortlist, total, causes)
