"""The default method: a small network screens every candidate, and a larger one ranks the shortlist.

The vocabularies act after the network. It says how much a match would be worth for this phrase, which is never less
than a floor, so a match always raises a phrase whichever vocabularies are installed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from es_ake.candidates.phrases import find_phrases
from es_ake.candidates.table import Candidates, LookUp, Matches
from es_ake.errors import RefusedError
from es_ake.methods.base import Overlaps, Ranking
from es_ake.methods.default.features.embeddings import FEATURES, shortlist_features
from es_ake.methods.default.features.surface import surface_features
from es_ake.methods.default.heuristics import favour_whole_phrases
from es_ake.numeric.hashing import positions_of, slots_of
from es_ake.numeric.jit import Array, kernel
from es_ake.numeric.mlp import Layers, evaluate, layers_from_arrays, layers_to_arrays
from es_ake.numeric.npz import DATA
from es_ake.numeric.ragged import best_first
from es_ake.settings import ExtractorSettings
from es_ake.text.batch import Batch
from es_ake.text.languages.english.lexicon import english
from es_ake.text.words import key_hashes

if TYPE_CHECKING:
    from es_ake.profile import Profile

SIGNALS = ("wikipedia", "wikipedia", "thesaurus", "thesaurus", "thesaurus")
"""The source of each column of `signals`. The network has an output for each, after the one for the base score."""
MIN_MATCH_WEIGHT = 0.1
OVERLAPS = Overlaps(drops_fragments=True, nesting_cost=0.11)

_MIN_SHORTLIST = 26
_MAX_SHORTLIST = 200
_TOKENS_PER_PLACE = 16
_ABSTRACT_TOKENS = 128
_USUAL_MATCHES = 0.2
_JUNK_SCORE = 0.005
IN_THESAURUS = SIGNALS.index("thesaurus")


@dataclass(frozen=True)
class RankerModel:
    """The two networks."""

    screen: Layers
    rank: Layers

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> Self:
        """The reverse of `arrays`."""
        return cls(layers_from_arrays("screen", arrays), layers_from_arrays("rank", arrays))

    def arrays(self) -> dict[str, Array]:
        """The model as named arrays, for saving."""
        return layers_to_arrays("screen", self.screen) | layers_to_arrays("rank", self.rank)


MODEL_FILE = DATA / "ranker.npz"
MULTILINGUAL_MODEL_FILE = DATA / "ranker-multilingual.npz"


@cache
def shipped_model() -> RankerModel:
    """The model that ships in the wheel."""
    with np.load(MODEL_FILE) as arrays:
        return RankerModel.from_arrays(dict(arrays))


@cache
def multilingual_model() -> RankerModel:
    """The one for all other languages, which has no use for word vectors."""
    with np.load(MULTILINGUAL_MODEL_FILE) as arrays:
        return RankerModel.from_arrays(dict(arrays))


class Screened(NamedTuple):
    """A shortlist, and the FEATURES of its rows."""

    shortlist: Candidates
    features: Array


def screen(batch: Batch, layers: Layers, least: int = _MIN_SHORTLIST) -> Screened:
    """Shortlist each text's likeliest phrases, best first."""
    phrases = find_phrases(batch.tokens, batch.language.longest_phrase)
    members, bounds, surface = surface_features(batch.tokens, phrases)
    scores = evaluate(layers, surface).ravel()
    rows, bounds = _best_rows(scores, bounds, batch.tokens.bounds, least)
    members = members[rows]
    features = shortlist_features(batch.tokens, batch.language.vectors, phrases, members, bounds, rows, surface, scores)
    return Screened(Candidates(batch, phrases, members, bounds), features)


@kernel
def _best_rows(scores: Array, bounds: Array, token_bounds: Array, least: int) -> tuple[Array, Array]:
    rows, best_bounds = np.empty(len(scores), np.int64), np.zeros(len(bounds), np.int64)
    for text in range(len(bounds) - 1):
        places = _MIN_SHORTLIST + (token_bounds[text + 1] - token_bounds[text] - _ABSTRACT_TOKENS) // _TOKENS_PER_PLACE
        best = best_first(scores[bounds[text] : bounds[text + 1]])[: max(least, min(places, _MAX_SHORTLIST))]
        best_bounds[text + 1] = best_bounds[text] + len(best)
        for place in range(len(best)):
            rows[best_bounds[text] + place] = bounds[text] + best[place]
    return rows[: best_bounds[-1]], best_bounds


def signals(matches: Matches, bounds: Array) -> Array:
    """A column for each of SIGNALS: positive for a match, and negative for a miss where other phrases match."""
    return _signals(matches.in_wikipedia, matches.thesaurus >= 0, matches.is_preferred, bounds)


@kernel
def _signals(in_wikipedia: Array, in_thesaurus: Array, is_preferred: Array, bounds: Array) -> Array:
    columns = np.zeros((len(in_wikipedia), len(SIGNALS)), np.float32)
    for text in range(len(bounds) - 1):
        for column, is_match in ((0, in_wikipedia), (2, in_thesaurus)):
            # To be missing from a small thesaurus, or from one on another subject, says nothing.
            matched = 0
            for row in range(bounds[text], bounds[text + 1]):
                matched += is_match[row]
            coverage = min(1.0, matched / (_USUAL_MATCHES * (bounds[text + 1] - bounds[text]) + 1))
            for row in range(bounds[text], bounds[text + 1]):
                columns[row, column] = is_match[row]
                columns[row, column + 1] = 0 if is_match[row] else -coverage
                columns[row, 4] = is_preferred[row]
    return columns


@kernel
def logits(outputs: Array, signal_columns: Array) -> Array:
    """The log-odds of being a keyword: the base score, and what each signal is worth."""
    totals = np.empty(len(outputs), np.float32)
    for row in range(len(outputs)):
        total = outputs[row, 0]
        for column in range(signal_columns.shape[1]):
            total += signal_columns[row, column] * max(outputs[row, column + 1], np.float32(MIN_MATCH_WEIGHT))
        totals[row] = total
    return totals


@kernel
def probabilities(log_odds: Array) -> Array:
    """Log-odds as numbers between 0 and 1."""
    chances = np.empty(len(log_odds))
    for row in range(len(log_odds)):
        chances[row] = 1 / (1 + np.exp(-np.float64(log_odds[row])))
    return chances


@cache
def _stock_phrases() -> tuple[Array, Array]:
    return slots_of(key_hashes(english().stock_phrases))


class DefaultRanker:
    """Scores a phrase by the chance that an indexer would pick it."""

    def __init__(
        self, settings: ExtractorSettings, profile: "Profile | None", model: RankerModel | None = None
    ) -> None:
        steps = settings.steps
        if settings.options or steps.pos is False or steps.pattern or steps.thesaurus_factor or steps.wikipedia_factor:
            raise RefusedError(
                "The default method learned its own patterns and factors, and has no options. "
                "Remove those settings or choose another --method."
            )
        self._model = model or shipped_model()
        self._least = max(_MIN_SHORTLIST, 2 * settings.top)

    def rank(self, batch: Batch, match: LookUp, explain: bool) -> Ranking:
        """Score the phrases of each text."""
        (shortlist, matches, scores, explanation, _), _ = self.assess(batch, match, explain)
        return Ranking(shortlist, matches, scores * (scores >= _JUNK_SCORE), explanation, OVERLAPS)

    def assess(self, batch: Batch, match: LookUp, explain: bool) -> tuple[Ranking, Array]:
        """A ranking that keeps even the lowest scores, and the FEATURES of its rows."""
        model = self._model if batch.language.code == "en" else multilingual_model()
        shortlist, features = screen(batch, model.screen, self._least)
        matches = match(shortlist)
        score = partial(_score, model.rank, shortlist)
        signal_columns = signals(matches, shortlist.bounds)
        scores = score(features, signal_columns)
        explanation = _explanation(score, shortlist, features, signal_columns) if explain else None
        is_telling = positions_of(_stock_phrases(), shortlist.phrases.records["hash"][shortlist.members]) < 0
        return Ranking(shortlist, matches, scores * is_telling, explanation), features


def _score(layers: Layers, shortlist: Candidates, features: Array, signal_columns: Array) -> Array:
    chances = probabilities(logits(evaluate(layers, features), signal_columns))
    is_term = signal_columns[:, IN_THESAURUS] > 0
    return favour_whole_phrases(
        shortlist.batch.tokens, shortlist.phrases, shortlist.members, features, is_term, chances
    )


def _explanation(
    score: Callable[[Array, Array], Array], shortlist: Candidates, features: Array, signal_columns: Array
) -> dict[str, Array]:
    """What a score would lose without a vocabulary, or if a group of features were average for its text."""
    scores, explanation = score(features, signal_columns), {}
    for source in dict.fromkeys(SIGNALS):
        others = np.array([name != source for name in SIGNALS], np.float32)
        explanation[source] = scores - score(features, signal_columns * others)
    sums = np.zeros((len(shortlist.bounds) - 1, features.shape[1]), np.float32)
    np.add.at(sums, shortlist.texts, features)
    averages = sums[shortlist.texts] / np.diff(shortlist.bounds).astype(np.float32)[shortlist.texts, None]
    groups = np.array([group for group, _ in FEATURES[: features.shape[1]]])
    for group in dict.fromkeys(groups[groups != "document"].tolist()):
        explanation[group] = scores - score(np.where(groups == group, averages, features), signal_columns)
    return explanation
