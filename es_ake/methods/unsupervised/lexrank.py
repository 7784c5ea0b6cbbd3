"""LexRank and its family: PageRank on a word graph, with jumps weighted by lexical specificity or TF-IDF.

Ushio, Liberatore and Camacho-Collados, "Back to the basics: A quantitative analysis of statistical and graph-based term
weighting schemes for keyword extraction", 2021. It is not the summariser of the same name.
"""

import math
import re
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from es_ake.methods.unsupervised.common.graph import Edges, pagerank, window_edges
from es_ake.methods.unsupervised.common.method import Scored, SteppedMethod
from es_ake.methods.unsupervised.common.patterns import chunk, content_letters
from es_ake.methods.unsupervised.common.terms import covered, find_terms, phrase_totals
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.numeric.ragged import Distinct, texts_of
from es_ake.settings import Settings, Steps
from es_ake.text.batch import Batch, Tokens

# The bound keeps the search linear in a long run of adjectives.
_NOUN_PHRASE = re.compile(rb"J{0,20}N+")
_LIKELY_BY_CHANCE = 0.1
_NEGLIGIBLE = 1e-7


class Options(Settings, frozen=True):
    """Without the graph this is LexSpec or TF-IDF, and with `weighting` none it is SingleRank."""

    weighting: Literal["specificity", "tfidf", "none"] = "specificity"
    graph: bool = True
    window: Annotated[int, Meta(ge=2, le=20)] = 2
    combine: Literal["mean", "sum"] = "mean"
    longest: Annotated[int, Meta(ge=1, le=12)] = 6


class LexRank(SteppedMethod[Options]):
    """Candidates are adjectives and then nouns."""

    default_options = Options()
    default_steps = Steps(pattern="whole", thesaurus_factor=4, wikipedia_factor=1.5)

    def score(self, batch: Batch) -> Scored:
        """Find and score the phrases of each text."""
        tokens, options = batch.tokens, self.options
        phrases = chunk(tokens, content_letters(batch), _NOUN_PHRASE, options.longest)
        terms = find_terms(tokens, covered(phrases))
        scores = self._weights(tokens, terms)
        if options.graph:
            edges = Edges(*window_edges(terms.numbers, tokens.bounds, options.window))
            scores = pagerank(edges, terms.bounds, scores, np.ones(len(scores)))
        sums, means = phrase_totals(phrases, terms.numbers, scores)
        # A phrase of ordinary words is still a candidate, if the last.
        return Scored(phrases, (sums if options.combine == "sum" else means) + _NEGLIGIBLE)

    def _weights(self, tokens: Tokens, terms: Distinct) -> Array:
        if self.options.weighting == "none":
            return np.ones(len(terms.counts))
        if self.options.weighting == "tfidf":
            weights: Array = terms.counts * self.corpus.inverse_frequencies(tokens, terms.firsts)
            return weights
        lengths = np.diff(tokens.bounds)[texts_of(terms.bounds)]
        elsewhere = np.minimum(self.corpus.mention_counts(tokens, terms.firsts), self.corpus.words)
        return specificities(terms.counts, lengths, elsewhere.round(), self.corpus.words)


@kernel
def specificities(counts: Array, lengths: Array, elsewhere: Array, reference_words: int) -> Array:
    """float64 (terms): -log10 of the chance that a text drawn from itself and the reference has a word so often."""
    scores = np.zeros(len(counts))
    for term in range(len(counts)):
        seen, drawn = float(counts[term]), float(lengths[term])
        marked, total = elsewhere[term] + seen, reference_words + drawn
        log_chance = _log_choose(marked, seen) + _log_choose(total - marked, drawn - seen) - _log_choose(total, drawn)
        if log_chance >= math.log(_LIKELY_BY_CHANCE) or seen * total < marked * drawn:
            continue
        tail = addend = 1.0
        while addend > _NEGLIGIBLE * tail:
            addend *= (marked - seen) * (drawn - seen) / ((seen + 1) * (total - marked - drawn + seen + 1))
            tail, seen = tail + addend, seen + 1
        scores[term] = -(log_chance + math.log(tail)) / math.log(10)
    return scores


@inlined
def _log_choose(size: float, taken: float) -> float:
    return math.lgamma(size + 1) - math.lgamma(taken + 1) - math.lgamma(size - taken + 1)
