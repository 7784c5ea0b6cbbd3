"""The default method: a small network screens every candidate, and a larger one ranks the shortlist.

The vocabularies act after the network. It says how much a match would be worth for this phrase, which is never less
than a floor, so a match always raises a phrase whichever vocabularies are installed.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from es_ake.candidates.table import Candidates, LookUp, Matches
from es_ake.errors import RefusedError
from es_ake.methods.base import Overlaps, Ranking
from es_ake.methods.default.enclosed import drop_enclosed
from es_ake.methods.default.features.collection import are_subjects
from es_ake.methods.default.features.schema import GROUPS
from es_ake.methods.default.heuristics import favour_whole_phrases
from es_ake.methods.default.model import GENERATION, SIGNALS, RankerModel, model_for, shipped_models
from es_ake.methods.default.screening import screen
from es_ake.numeric.hashing import positions_of, slots_of
from es_ake.numeric.jit import Array, kernel
from es_ake.numeric.mlp import evaluate, evaluate_either
from es_ake.profile.statistics import NO_STATISTICS
from es_ake.settings import ExtractorSettings
from es_ake.text.batch import Batch
from es_ake.text.words import key_hashes

if TYPE_CHECKING:
    from es_ake.profile import Profile

MIN_MATCH_WEIGHT = 0.1
IN_THESAURUS = list(SIGNALS).index("in a thesaurus")

_IN_WIKIPEDIA = list(SIGNALS).index("in wikipedia")
_PREFERRED = list(SIGNALS).index("preferred")
_SIGNAL_COUNT = len(SIGNALS)
_USUAL_MATCHES = 0.2


@kernel
def signals(matches: Matches, bounds: Array) -> Array:
    """float32 (rows, SIGNALS): positive for a match, and negative for a miss where other phrases match."""
    columns = np.zeros((len(matches.concept), _SIGNAL_COUNT), np.float32)
    kinds = (_IN_WIKIPEDIA, matches.in_wikipedia), (IN_THESAURUS, matches.thesaurus >= 0)
    for text in range(len(bounds) - 1):
        for column, is_match in kinds:
            # To be missing from a small thesaurus, or from one on another subject, says nothing.
            matched = 0
            for row in range(bounds[text], bounds[text + 1]):
                matched += is_match[row]
            coverage = min(1.0, matched / (_USUAL_MATCHES * (bounds[text + 1] - bounds[text]) + 1))
            for row in range(bounds[text], bounds[text + 1]):
                columns[row, column] = is_match[row]
                columns[row, column + 1] = 0 if is_match[row] else -coverage
                columns[row, _PREFERRED] = matches.is_preferred[row]
    return columns


@kernel
def logits(outputs: Array, signal_columns: Array) -> Array:
    """float32 (rows): the log-odds of being a keyword. `outputs` holds a base score, and each signal's weight."""
    totals = np.empty(len(outputs), np.float32)
    for row in range(len(outputs)):
        total = outputs[row, 0]
        for column in range(signal_columns.shape[1]):
            total += signal_columns[row, column] * max(outputs[row, column + 1], np.float32(MIN_MATCH_WEIGHT))
        totals[row] = total
    return totals


@kernel
def probabilities(log_odds: Array) -> Array:
    """float64 (rows): log-odds as numbers between 0 and 1."""
    chances = np.empty(len(log_odds))
    for row in range(len(log_odds)):
        chances[row] = 1 / (1 + np.exp(-np.float64(log_odds[row])))
    return chances


@cache
def _table_of(keys: tuple[str, ...]) -> tuple[Array, Array]:
    return slots_of(key_hashes(keys))


class DefaultRanker:
    """Scores a phrase by the chance that an indexer would pick it."""

    def __init__(
        self, settings: ExtractorSettings, profile: "Profile | None", models: Sequence[RankerModel] = ()
    ) -> None:
        """`models` come before the shipped ones."""
        steps = settings.steps
        if settings.options or steps.pos is False or steps.pattern or steps.thesaurus_factor or steps.wikipedia_factor:
            raise RefusedError(
                "The default method learned its own patterns and factors, and has no options. "
                "Remove those settings or choose another --method."
            )
        self._model_for = cache(partial(model_for, models=[*models, *shipped_models(GENERATION)]))
        self._least = 2 * settings.top
        self._statistics = profile.statistics if profile else {}

    def rank(self, batch: Batch, match: LookUp, explain: bool) -> Ranking:
        """Score the phrases of each text."""
        ranking, _ = self.assess(batch, match, explain)
        least = self._model_for(batch.language.code).description.selection.min_score
        return ranking._replace(scores=ranking.scores * (ranking.scores >= least))

    def assess(self, batch: Batch, match: LookUp, explain: bool) -> tuple[Ranking, Array]:
        """A ranking that keeps even the lowest scores, and the FEATURES of its rows."""
        model = self._model_for(batch.language.code)
        shortlist, features = screen(
            batch, model, self._least, self._statistics.get(batch.language.code, NO_STATISTICS)
        )
        shortlist.matches = match(shortlist)
        score, signal_columns = partial(_score, model, shortlist), signals(shortlist.matches, shortlist.bounds)
        scores = score(features, signal_columns)
        explanation = _explanation(score, shortlist, features, signal_columns) if explain else None
        if (selection := model.description.selection).stock_phrases:
            scores *= positions_of(_table_of(selection.stock_phrases), shortlist.records["hash"].copy()) < 0
        overlaps = Overlaps(selection.drops_fragments, selection.nesting_cost)
        return Ranking(shortlist, scores, explanation, overlaps, are_subjects(features)), features


def _outputs(model: RankerModel, bounds: Array, features: Array) -> Array:
    if (papers := model.wired_papers) is None or not len(features):
        return evaluate(model.wired[1], features)
    # A text with no rows borrows one, and its answer is repeated no times.
    is_paper = evaluate(papers.gate, features.take(bounds[:-1], axis=0, mode="clip"))[:, 0] > 0
    return evaluate_either(model.wired[1], papers.rank, features, is_paper.repeat(bounds[1:] - bounds[:-1]))


def _score(model: RankerModel, shortlist: Candidates, features: Array, signal_columns: Array) -> Array:
    chances = probabilities(logits(_outputs(model, shortlist.bounds, features), signal_columns))
    rows = shortlist.batch.tokens, shortlist.phrases, shortlist.members, features, signal_columns[:, IN_THESAURUS] > 0
    if (selection := model.description.selection).factors is not None:
        return favour_whole_phrases(*rows, chances, selection.factors)
    return drop_enclosed(*rows, are_subjects(features), chances) if selection.drops_fragments else chances


def _explanation(
    score: Callable[[Array, Array], Array], shortlist: Candidates, features: Array, signal_columns: Array
) -> dict[str, Array]:
    """What a score would lose without a vocabulary, or if a group of features were average for its text."""
    scores, explanation = score(features, signal_columns), {}
    for source in dict.fromkeys(SIGNALS.values()):
        others = np.array([name != source for name in SIGNALS.values()], np.float32)
        explanation[source] = scores - score(features, signal_columns * others)
    sums = np.zeros((len(shortlist.bounds) - 1, features.shape[1]), np.float32)
    np.add.at(sums, shortlist.texts, features)
    averages = sums[shortlist.texts] / np.diff(shortlist.bounds).astype(np.float32)[shortlist.texts, None]
    groups = np.array(list(GROUPS.values())[: features.shape[1]])
    for group in dict.fromkeys(groups[groups != "document"].tolist()):
        explanation[group] = scores - score(np.where(groups == group, averages, features), signal_columns)
    return explanation
