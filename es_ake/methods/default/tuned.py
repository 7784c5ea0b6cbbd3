"""The default method with a collection's habits: a small network corrects its log-odds, and adds known tags."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from es_ake.kernels import Array, positions_of
from es_ake.methods.base import Matcher, Matches, Ranking, Shortlist
from es_ake.methods.default.cues import bags_of
from es_ake.methods.default.known_tags import KnownTags
from es_ake.methods.default.network import evaluate
from es_ake.methods.default.pool import Evidence, gather, phrases_of
from es_ake.methods.default.ranker import LearnedRanker, logits, probabilities
from es_ake.methods.default.tag_features import INPUTS, Record, Shortlisted, describe
from es_ake.profile import Profile
from es_ake.profile.habits import Habits
from es_ake.text.batch import Batch, Language
from es_ake.text.keys import term_key
from es_ake.text.phrases import NONE, Phrases, key_hashes
from es_ake.text.words import key_lines
from es_ake.vocabulary import Vocabulary

USUAL_LOG_ODDS = -2.5
"""The default's log-odds are measured from this."""
UNLISTED_ODDS = -1.5
"""Stands in for them where it gave none."""

_LEAST_MENTIONED, _LEAST_IMPLIED = 0.005, 0.03
_REMEMBERED_LABELS = 1 << 15


class _Label(NamedTuple):
    hash: int
    """A tag has that of its stems here."""
    key: str
    spelling: str


class _WithImplied(Shortlist):
    """A shortlist of all the phrases given, some of which stand for labels that their texts do not contain."""

    def __init__(self, batch: Batch, phrases: Phrases, implied: dict[int, _Label]) -> None:
        super().__init__(batch, phrases, np.arange(len(phrases.records), dtype=np.int32), phrases.bounds)
        self.records, self._implied = phrases.records, implied
        if implied:
            keys = self.keys
            for row, label in implied.items():
                keys[row] = label.key
            self.key_lines = key_lines(keys)
            self.stems[list(implied)] = [label.hash for label in implied.values()]

    def wordings(self, rows: Array) -> tuple[list[str], Sequence[int | None], Sequence[int | None]]:
        is_implied = self.records["count"][rows] == 0
        wordings, *offsets = super().wordings(rows[~is_implied])
        starts, ends = map(list, offsets)
        for place in is_implied.nonzero()[0].tolist():
            wordings.insert(place, self._implied[rows[place]].spelling)
            starts.insert(place, None)
            ends.insert(place, None)
        return wordings, starts, ends


class Pool(NamedTuple):
    """A batch's candidates, and where they came from."""

    candidates: Array
    bounds: Array
    inputs: Array
    odds: Array
    """The default's log-odds, as one column of signals."""
    default: Ranking
    found: Phrases
    labels: dict[int, _Label]
    """The preferred labels of the default's rows that are synonyms."""


class TunedRanker:
    """Scores phrases and tags by the chance that this collection's indexers would pick them."""

    def __init__(
        self,
        default: LearnedRanker,
        profile: Profile,
        habits: Habits,
        language: Language,
        thesauri: Sequence[Vocabulary],
    ) -> None:
        self.overlaps = habits.overlaps
        self.tags = KnownTags(profile.tags, language)
        self._default, self._profile, self._implies, self._thesauri = default, profile, habits.implies, thesauri
        self._layers = habits.network.reading(INPUTS)
        self._phrases, self._words = Record.of(habits.phrases), Record.of(habits.words)
        self._cues = habits.cues._replace(weights=habits.cues.weights.astype(np.float32))
        self._tag_words = self.tags.words._replace(words=positions_of(self._words[:2], self.tags.words.words))
        self._tag_labels = list(map(_Label, self.tags.stems.tolist(), self.tags.keys, self.tags.spellings))
        self._label = lru_cache(_REMEMBERED_LABELS)(self._preferred_label)

    def rank(self, batch: Batch, match: Matcher, explain: bool) -> Ranking:
        """Score the phrases of each text, and the tags that it implies."""
        pool = self.pool(batch, match, explain)
        scores = probabilities(logits(evaluate(self._layers, pool.inputs), pool.odds))
        is_implied = pool.inputs[:, INPUTS.index("implied")] > 0
        kept = (scores >= np.where(is_implied, _LEAST_IMPLIED, _LEAST_MENTIONED)).nonzero()[0]
        shortlist, scores, explanation = self.shortlist(pool, kept), scores[kept], None
        if (causes := pool.default.explanation) is not None:
            rows = pool.candidates["row"][kept]
            explanation = {cause: np.append(added, 0)[rows] for cause, added in causes.items()}
            explanation["learned tags"] = scores - np.append(pool.default.scores, 0)[rows]
        return Ranking(shortlist, match(shortlist), scores, explanation)

    def pool(self, batch: Batch, match: Matcher, explain: bool = False) -> Pool:
        """Every candidate of each text, described."""
        default, features = self._default.assess(batch, match, explain)
        shortlist, matches, tags = default.shortlist, default.matches, self.tags
        labels = self._labels(matches) if self._implies else {}
        preferred = np.zeros(len(default.scores), np.uint64)
        preferred[list(labels)] = [label.hash for label in labels.values()]
        found = tags.find(batch.tokens, self._profile.own_tokens(batch))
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

    def shortlist(self, pool: Pool, kept: Array) -> Shortlist:
        """Some of a pool's candidates, given their positions in order."""
        candidates, bounds, default = pool.candidates.take(kept), kept.searchsorted(pool.bounds), pool.default.shortlist
        phrases = phrases_of(candidates, bounds, default, pool.found)
        rows = (phrases.records["count"] == 0).nonzero()[0]
        sources = zip(
            rows.tolist(), candidates["tag"][rows].tolist(), candidates["synonym"][rows].tolist(), strict=True
        )
        implied = {row: pool.labels[synonym] if tag == NONE else self._tag_labels[tag] for row, tag, synonym in sources}
        return _WithImplied(default.batch, phrases, implied)

    def _labels(self, matches: Matches) -> dict[int, _Label]:
        rows = ((matches.thesaurus >= 0) & ~matches.is_preferred).nonzero()[0]
        labels = map(self._label, matches.thesaurus[rows].tolist(), matches.concept[rows].tolist())
        return {row: label for row, label in zip(rows.tolist(), labels, strict=True) if label.key}

    def _preferred_label(self, thesaurus: int, concept: int) -> _Label:
        spelling = self._thesauri[thesaurus].concept(concept).label
        key = term_key(spelling, self._thesauri[thesaurus].language)
        return _Label(int(key_hashes([key])[0]), key, spelling)
