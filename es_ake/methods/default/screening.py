"""The default method's first stage: every candidate is scored cheaply, and the likeliest are described in full."""

import numpy as np

from es_ake.candidates.table import Candidates
from es_ake.methods.default.features.collection import Screened, describe_collection, in_sample, subject_scores
from es_ake.methods.default.features.embeddings import shortlist_features
from es_ake.methods.default.features.families import describe_families, weigh_families
from es_ake.methods.default.features.schema import SHORTLIST_ROW
from es_ake.methods.default.features.style import describe_style
from es_ake.methods.default.features.surface import describe_candidates
from es_ake.methods.default.model import RankerModel
from es_ake.numeric.jit import Array, kernel
from es_ake.numeric.mlp import evaluate
from es_ake.numeric.ragged import best_rows
from es_ake.profile.statistics import NO_STATISTICS, Statistics
from es_ake.text.batch import Batch, Tokens

_ABSTRACT_TOKENS = 128

_Sizes = tuple[int, int, int, int, float]
"""A model's `min_shortlist`, `max_shortlist` and `tokens_per_place`, the fewest places wanted, and `subject_bonus`."""


def score_candidates(batch: Batch, model: RankerModel) -> Screened:
    """Every candidate of a batch, with its screening score."""
    described = describe_candidates(batch.tokens, batch.language.longest_phrase)
    scores = evaluate(model.wired[0], described.features).ravel()
    chances = _chances(scores)
    return Screened(described, scores, chances, weigh_families(batch.tokens, described, chances))


def screen(
    batch: Batch, model: RankerModel, least: int = 0, statistics: Statistics = NO_STATISTICS
) -> tuple[Candidates, Array]:
    """Shortlist each text's likeliest phrases, best first, and give their FEATURES."""
    screened, rules, width = score_candidates(batch, model), model.description.selection, model.wired[1][0][0].shape[1]
    sizes = rules.min_shortlist, rules.max_shortlist, rules.tokens_per_place, least, float(rules.subject_bonus)
    members, bounds, features = _shortlist(batch.tokens, batch.language.vectors, screened, statistics, sizes, width)
    return Candidates(batch, screened.described.phrases, members, bounds), features


@kernel
def _chances(log_odds: Array) -> Array:
    chances = np.empty(len(log_odds), np.float32)
    for row in range(len(log_odds)):
        chances[row] = 1 / (1 + np.exp(-log_odds[row]))
    return chances


@kernel
def _shortlist(
    tokens: Tokens, vectors: Array, screened: Screened, statistics: Statistics, sizes: _Sizes, width: int
) -> tuple[Array, Array, Array]:
    """One kernel, because to hand each step its arrays from Python would take as long as a short text's work."""
    (described, scores, chances, families), (usual, most, tokens_per_place, least, bonus) = screened, sizes
    places = usual + (tokens.bounds[1:] - tokens.bounds[:-1] - _ABSTRACT_TOKENS) // tokens_per_place
    places = np.maximum(np.minimum(places, most), max(usual, least))
    has_statistics, is_sampled = len(statistics.fingerprints) > 0, in_sample(tokens, statistics.fingerprints)
    if has_statistics and bonus:
        # The collection has a say in who gets a place, but not in their order.
        raised = scores + np.float32(bonus) * subject_scores(screened, statistics, is_sampled)
        rows, bounds = best_rows(raised, described.bounds, places)
        rows = rows[best_rows(scores[rows], bounds, places)[0]]
    else:
        rows, bounds = best_rows(scores, described.bounds, places)
    members, named = described.members[rows], np.zeros(len(rows), SHORTLIST_ROW)
    describe_families(tokens, described, chances, families, rows, bounds, named)
    describe_style(tokens, bounds, named)
    if has_statistics:
        describe_collection(tokens, screened, (rows, bounds), statistics, is_sampled, named)
    known = rows, described.features, scores, named
    return members, bounds, shortlist_features(tokens, vectors, described.phrases, members, bounds, known, width)
