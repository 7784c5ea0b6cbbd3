"""The default method with a collection's habits: a small network corrects its log-odds, and adds known tags."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from es_ake.kernels import Array, best_first, kernel, positions_of
from es_ake.methods.base import Matcher, Matches, Overlaps, Ranking
from es_ake.methods.default.network import evaluate
from es_ake.methods.default.ranker import LearnedRanker, logits, probabilities
from es_ake.methods.taught.cues import bags_of
from es_ake.methods.taught.features import INPUTS, Record, Shortlisted, describe
from es_ake.methods.taught.implied import Extended, Label
from es_ake.methods.taught.known_tags import KnownTags
from es_ake.methods.taught.pool import Evidence, gather, phrases_of
from es_ake.profile.habits import Habits
from es_ake.settings import ExtractorSettings
from es_ake.text.batch import Batch
from es_ake.text.keys import term_key, term_keys
from es_ake.text.phrases import NONE, Phrases, key_hashes
from es_ake.vocabulary import Vocabulary

USUAL_LOG_ODDS = -2.5
"""The default's log-odds are measured from this."""
UNLISTED_ODDS = -1.5
"""Stands in for them where it gave none."""

_LEAST_SHORTLISTED, _LEAST_ADDED = 0.005, 0.05
_LEAST_SHARE_OF_BEST = 0.15
"""Where tags are few and sure, unlikely ones would otherwise fill the places left over."""
_SPARE_PLACES = 8
_REMEMBERED_LABELS = 1 << 15


class Pool(NamedTuple):
    """A batch's candidates, and where they came from."""

    candidates: Array
    bounds: Array
    inputs: Array
    odds: Array
    """The default's log-odds, as one column of signals."""
    default: Ranking
    found: Phrases
    labels: dict[int, Label]
    """The preferred labels of the default's rows that are synonyms."""


class TaughtRanker:
    """Scores phrases and tags by the chance that this collection's indexers would pick them."""

    def __init__(
        self, settings: ExtractorSettings, tags: Mapping[str, int], habits: Habits, thesauri: Sequence[Vocabulary]
    ) -> None:
        self._default = LearnedRanker(settings, None)
        self._language, self._implies, self._thesauri = habits.language, habits.implies, thesauri
        self._overlaps = Overlaps(habits.drops_fragments, habits.nesting_cost)
        self._blocked = [f" {key} " for key in term_keys(settings.curation.blocked, habits.language)]
        self._places = _SPARE_PLACES + 2 * settings.top
        self.tags = KnownTags(tags, habits.language)
        self._layers = habits.network.reading(INPUTS)
        self._phrases, self._words = Record.of(habits.phrases), Record.of(habits.words)
        self._cues = habits.cues._replace(weights=habits.cues.weights.astype(np.float32))
        self._tag_words = self.tags.words._replace(words=positions_of(self._words[:2], self.tags.words.words))
        self._tag_labels = list(map(Label, self.tags.stems.tolist(), self.tags.keys, self.tags.spellings))
        self._label = lru_cache(_REMEMBERED_LABELS)(self._preferred_label)

    def rank(self, batch: Batch, match: Matcher, explain: bool) -> Ranking:
        """Score the phrases of each text, and the tags that it implies."""
        if batch.language.code != self._language:
            return self._default.rank(batch, match, explain)
        pool = self.pool(batch, match, explain)
        scores = probabilities(logits(evaluate(self._layers, pool.inputs), pool.odds))
        kept = _worth_keeping(pool.candidates, pool.bounds, scores, pool.default.scores, self._places)
        shortlist, scores, explanation = self.shortlist(pool, kept), scores[kept], None
        for row, label in shortlist.labels.items() if self._blocked else ():
            scores[row] *= not any(map(f" {label.key} ".__contains__, self._blocked))
        if (causes := pool.default.explanation) is not None:
            rows = pool.candidates["row"][kept]
            explanation = {cause: np.append(added, 0)[rows] for cause, added in causes.items()}
            explanation["learned tags"] = scores - np.append(pool.default.scores, 0)[rows]
        return Ranking(shortlist, shortlist.matches(pool.default.matches, match), scores, explanation, self._overlaps)

    def pool(self, batch: Batch, match: Matcher, explain: bool = False) -> Pool:
        """Every candidate of each text, described."""
        default, features = self._default.assess(batch, match, explain)
        shortlist, matches, tags = default.shortlist, default.matches, self.tags
        labels = self._labels(matches) if self._implies else {}
        preferred = np.zeros(len(default.scores), np.uint64)
        preferred[list(labels)] = [label.hash for label in labels.values()]
        found = tags.find(batch)
        bags = bags_of(batch.tokens)
        bags = bags._replace(words=positions_of(self._words[:2], bags.words))
        evidence = Evidence(shortlist.bounds, shortlist.records["hash"].copy(), default.scores, preferred, found, bags)
        candidates, bounds = gather(evidence, tags.hashes, tags.table, self._tag_words, self._cues, self._implies)

        chances = default.scores.clip(1e-4, 1 - 1e-4)
        odds = np.append(np.log(chances / (1 - chances)) - USUAL_LOG_ODDS, UNLISTED_ODDS).astype(np.float32)
        matched = (matches.in_wikipedia, matches.thesaurus >= 0, matches.is_preferred)
        known = Shortlisted(shortlist.records, features, odds, matched)
        inputs = describe(candidates, bounds, batch.tokens, known, found, (tags.counts, self._phrases, self._words))
        return Pool(candidates, bounds, inputs, odds[candidates["row"], None], default, found, labels)

    def shortlist(self, pool: Pool, kept: Array) -> Extended:
        """Some of a pool's candidates, given their positions in order."""
        candidates, bounds, default = pool.candidates.take(kept), kept.searchsorted(pool.bounds), pool.default.shortlist
        phrases = phrases_of(candidates, bounds, default, pool.found)
        origins = candidates["row"]
        rows = (origins == NONE).nonzero()[0]
        tags, synonyms = candidates["tag"][rows].tolist(), candidates["synonym"][rows].tolist()
        labels = {
            row: pool.labels[synonym] if tag == NONE else self._tag_labels[tag]
            for row, tag, synonym in zip(rows.tolist(), tags, synonyms, strict=True)
        }
        return Extended(default, origins, phrases, labels)

    def _labels(self, matches: Matches) -> dict[int, Label]:
        rows = ((matches.thesaurus >= 0) & ~matches.is_preferred).nonzero()[0]
        labels = map(self._label, matches.thesaurus[rows].tolist(), matches.concept[rows].tolist())
        return {row: label for row, label in zip(rows.tolist(), labels, strict=True) if label.key}

    def _preferred_label(self, thesaurus: int, concept: int) -> Label:
        spelling = self._thesauri[thesaurus].concept(concept).label
        key = term_key(spelling, self._thesauri[thesaurus].language)
        return Label(int(key_hashes([key])[0]), key, spelling)


@kernel
def _worth_keeping(candidates: Array, bounds: Array, scores: Array, default_scores: Array, places: int) -> Array:
    """Each text's best candidates, in order of position."""
    is_kept = np.empty(len(scores), np.bool_)
    for text in range(len(bounds) - 1):
        count, best = 0, 0.0
        for place in bounds[text] + best_first(scores[bounds[text] : bounds[text + 1]]):
            row, best = candidates[place].row, max(best, scores[place])
            if row == NONE:
                is_likely = scores[place] >= max(_LEAST_ADDED, _LEAST_SHARE_OF_BEST * best)
            else:
                # What the default would keep stays, so that a text unlike the tagged ones still gets keywords.
                is_likely = max(scores[place], default_scores[row]) >= _LEAST_SHORTLISTED
            is_kept[place] = is_likely and count < places
            count += is_kept[place]
    return is_kept.nonzero()[0]
