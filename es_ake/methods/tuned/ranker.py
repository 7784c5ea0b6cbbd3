"""The default method with a collection's tag model: a small network corrects its log-odds, and adds known tags."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from es_ake.candidates.phrases import NONE, Phrases
from es_ake.candidates.table import Label, LookUp, Matches, Source
from es_ake.errors import RefusedError
from es_ake.methods.base import Overlaps, Ranking
from es_ake.methods.default.model import shipped_models
from es_ake.methods.default.ranker import DefaultRanker, logits, probabilities
from es_ake.methods.tuned.features import INPUTS, describe
from es_ake.methods.tuned.known_tags import KnownTags, find_tags
from es_ake.methods.tuned.pool import Pool, Shortlisted, gather
from es_ake.methods.tuned.rocchio import bags_of
from es_ake.methods.tuned.tag_index import TagIndex
from es_ake.numeric.jit import Array, kernel
from es_ake.numeric.mlp import evaluate, rewired
from es_ake.numeric.ragged import best_first
from es_ake.profile import Profile
from es_ake.profile.tag_model import TagModel
from es_ake.settings import ExtractorSettings
from es_ake.text.batch import Batch, Tokens
from es_ake.text.keys import term_key, term_keys
from es_ake.text.words import key_hashes
from es_ake.vocabulary import Vocabulary

_MIN_SHORTLISTED = 0.005
_MIN_ADDED = 0.05
_MIN_SHARE_OF_BEST = 0.15
"""Where tags are few and sure, unlikely ones would otherwise fill the places left over."""
_SPARE_PLACES = 8
_REMEMBERED_LABELS = 1 << 15


class Assessed(NamedTuple):
    """A batch's pool, and what the network and the default make of it."""

    pool: Pool
    inputs: Array  # float32 (candidates, INPUTS)
    odds: Array  # float32 (candidates, 1): the default's log-odds, as one column of signals
    default: Ranking


class TunedRanker:
    """Scores phrases and tags by the chance that this collection's indexers would pick them."""

    def __init__(
        self,
        settings: ExtractorSettings,
        profile: Profile,
        tags: Mapping[str, int],
        tag_model: TagModel,
        thesauri: Sequence[Vocabulary],
    ) -> None:
        self._default = DefaultRanker(settings, profile)
        # The network corrects the ranker that it was trained on, whichever is the default by now.
        self._base = DefaultRanker(settings, profile, shipped_models(tag_model.generation))
        self._tags, self._tag_model, self._thesauri = tags, tag_model, thesauri
        try:
            self._layers = rewired(tag_model.network.layers, tag_model.network.inputs, INPUTS)
        except ValueError as error:
            raise RefusedError(f"The profile cannot be used: {error}. Upgrade, or learn it again.") from error
        self._overlaps = Overlaps(tag_model.drops_fragments, tag_model.nesting_cost)
        self._blocked = [f" {key} " for key in term_keys(settings.curation.blocked, tag_model.language)]
        self._places = _SPARE_PLACES + 2 * settings.top
        self._label = lru_cache(_REMEMBERED_LABELS)(self._preferred_label)

    @cached_property
    def _tables(self) -> tuple[TagIndex, list[Label]]:
        """Made when first needed, since a worker that finds nothing to do extracts nothing."""
        tags = KnownTags(self._tags, self._tag_model.language)
        labels = map(partial(Label, Source.TAG), tags.stems.tolist(), tags.keys, self._tags)
        return TagIndex.of(tags, self._tag_model), list(labels)

    def rank(self, batch: Batch, match: LookUp, explain: bool) -> Ranking:
        """Score the phrases of each text, and the tags that it implies. Other languages get the default's scores."""
        if batch.language.code != self._tag_model.language:
            return self._default.rank(batch, match, explain)
        pool, inputs, odds, default = self.assess(batch, match, explain)
        outputs = evaluate(self._layers, inputs)
        limits = self._places, self._tag_model.implied_threshold
        kept, scores = _worth_keeping(pool.candidates, pool.bounds, outputs, odds, default.scores, *limits)
        shortlist, explanation = pool.table(kept), None
        shortlist.matches = match(shortlist)
        # Masks do not reach a tag that is implied.
        for row, key in enumerate(shortlist.keys if self._blocked else ()):
            scores[row] *= not any(map(f" {key} ".__contains__, self._blocked))
        if default.explanation is not None:
            rows = pool.candidates["row"][kept]
            explanation = {cause: np.append(added, 0)[rows] for cause, added in default.explanation.items()}
            explanation["learned tags"] = scores - np.append(default.scores, 0)[rows]
        return Ranking(shortlist, scores, explanation, self._overlaps)

    def assess(self, batch: Batch, match: LookUp, explain: bool = False) -> Assessed:
        """Every candidate of each text, described."""
        default, features = self._base.assess(batch, match, explain)
        shortlist, matches, (index, tags) = default.shortlist, default.shortlist.matches, self._tables
        preferred, hashes = {}, np.zeros(len(features), np.uint64)
        for row, thesaurus, concept in _synonyms(matches).tolist() if index.implies else ():
            if (label := self._label(thesaurus, concept)).key:
                preferred[row], hashes[row] = label, label.hash
        rows = (shortlist.phrases.records, shortlist.members, shortlist.bounds)
        known = Shortlisted(*rows, default.scores, features, matches, hashes)
        candidates, bounds, found, inputs, odds = _assess(batch.tokens, batch.is_masked, known, index)
        return Assessed(Pool(candidates, bounds, shortlist, found, tags, preferred), inputs, odds, default)

    def _preferred_label(self, thesaurus: int, concept: int) -> Label:
        spelling = self._thesauri[thesaurus].concept(concept).label
        key = term_key(spelling, self._thesauri[thesaurus].language)
        return Label(Source.THESAURUS, int(key_hashes([key])[0]), key, spelling)


@kernel
def _synonyms(matches: Matches) -> Array:
    """int64 (synonyms, 3): the row, thesaurus and concept of each match that is not a preferred label."""
    synonyms, count = np.empty((len(matches.concept), 3), np.int64), 0
    for row in range(len(synonyms)):
        synonyms[count, 0], synonyms[count, 1], synonyms[count, 2] = row, matches.thesaurus[row], matches.concept[row]
        count += matches.thesaurus[row] >= 0 and not matches.is_preferred[row]
    return synonyms[:count]


@kernel
def _assess(
    tokens: Tokens, is_masked: Array, default: Shortlisted, index: TagIndex
) -> tuple[Array, Array, Phrases, Array, Array]:
    """One kernel, because to hand each step its arrays from Python would take as long as a short text's work."""
    found = find_tags(tokens, is_masked, index.dictionary)
    candidates, bounds = gather(default, found, bags_of(tokens), index)
    inputs, odds = describe(candidates, bounds, tokens, default, found, index)
    return candidates, bounds, found, inputs, odds


@kernel
def _worth_keeping(
    candidates: Array, bounds: Array, outputs: Array, odds: Array, default_scores: Array, places: int, implied: float
) -> tuple[Array, Array]:
    """The positions of each text's best candidates, in order, and their scores. `implied` is a threshold."""
    scores = probabilities(logits(outputs, odds))
    is_kept = np.empty(len(scores), np.bool_)
    for text in range(len(bounds) - 1):
        first, end, best = bounds[text], bounds[text + 1], 0.0
        for place in range(first, end):
            best = max(best, scores[place])
        for place in range(first, end):
            row = candidates[place].row
            if row == NONE:
                least = implied if candidates[place].found == NONE else 0.0
                is_kept[place] = scores[place] >= max(least, _MIN_ADDED, _MIN_SHARE_OF_BEST * best)
            else:
                # What the default would keep stays, so that a text unlike the tagged ones still gets keywords.
                is_kept[place] = max(scores[place], default_scores[row]) >= _MIN_SHORTLISTED
        likely = first + is_kept[first:end].nonzero()[0]
        if len(likely) > places:
            for place in best_first(scores[likely])[places:]:
                is_kept[likely[place]] = False
    return is_kept.nonzero()[0], scores[is_kept]
