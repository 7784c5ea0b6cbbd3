"""SIFRank+: noun phrases ranked by how near their frequency-weighted vector is to the document's, and by position.

Sun et al., "SIFRank: A new baseline for unsupervised keyphrase extraction based on pre-trained language model", 2020.
The shipped word vectors stand in for ELMo, so a word has the same vector in every context.
"""

import re
from typing import Annotated

import numpy as np
from msgspec import Meta

from es_ake.candidates.phrases import NONE, Phrases
from es_ake.methods.unsupervised.common.corpus import general_shares
from es_ake.methods.unsupervised.common.method import Scored, SteppedMethod
from es_ake.methods.unsupervised.common.patterns import chunk, content_letters
from es_ake.methods.unsupervised.common.terms import find_terms, text_sums
from es_ake.numeric.hashing import HASH_BASE
from es_ake.numeric.jit import Array, vector_kernel
from es_ake.numeric.ragged import Distinct, texts_of
from es_ake.settings import Settings, Steps
from es_ake.text.batch import Batch, Tokens

_NOUN_PHRASE = re.compile(rb"[JN]{0,20}N")
_IS_TOPICAL = np.isin(np.arange(256), list(b"NJG"))
_SMOOTHING = 2.7e-4
_POSITION_BIAS = 3.4
_VECTOR_LENGTH = 127


class Options(Settings, frozen=True):
    """Without `position` this is plain SIFRank."""

    position: bool = True
    general_weight: Annotated[float, Meta(ge=0, le=1)] = 0.6
    """The share of a word's weight that comes from general frequencies, and not from the profile's."""
    longest: Annotated[int, Meta(ge=1, le=12)] = 6


class SIFRank(SteppedMethod[Options]):
    """Candidates are runs of nouns and adjectives that end in a noun."""

    default_options = Options()
    default_steps = Steps(pattern="whole", thesaurus_factor=1.2, wikipedia_factor=1.05)

    def score(self, batch: Batch) -> Scored:
        """Find and score the phrases of each text."""
        tokens, letters = batch.tokens, content_letters(batch)
        phrases = chunk(tokens, letters, _NOUN_PHRASE, self.options.longest)
        terms = find_terms(tokens, _IS_TOPICAL[letters], by="key_hash")
        vectors = _term_vectors(tokens, batch.language.vectors, terms.firsts, self._weights(tokens, terms))
        scores = 0.5 + 0.5 * _cosines(phrases, terms, vectors)
        return Scored(phrases, scores * _position_factors(phrases, tokens) if self.options.position else scores)

    def _weights(self, tokens: Tokens, terms: Distinct) -> Array:
        general = _SMOOTHING / (_SMOOTHING + general_shares(tokens, terms.firsts))
        if self.corpus.is_general:
            return general
        shares = self.corpus.mention_counts(tokens, terms.firsts) / self.corpus.words
        own = _SMOOTHING / (_SMOOTHING + shares)
        return self.options.general_weight * general + (1 - self.options.general_weight) * own


def _position_factors(phrases: Phrases, tokens: Tokens) -> Array:
    """The softmax of 1 / (place + bias) over each text's phrases, scaled to a mean of 1."""
    texts = texts_of(phrases.bounds)
    places = phrases.records["first_mention"] - phrases.mentions_at[tokens.bounds[texts]]
    weights = np.exp(1 / (places + 1 + _POSITION_BIAS))
    factors: Array = weights * np.diff(phrases.bounds)[texts] / text_sums(weights, phrases.bounds)
    return factors


@vector_kernel
def _term_vectors(tokens: Tokens, vectors: Array, first_tokens: Array, weights: Array) -> Array:
    """Weighted vectors. A word that has none gets one from its hash, so that it is at least like itself."""
    found = np.zeros((len(first_tokens), vectors.shape[1]), np.float32)
    for term in range(len(first_tokens)):
        word, own = tokens.words[tokens.word_ids[first_tokens[term]]], found[term]
        for row in (word.first_row, word.last_row):
            if 0 < row < len(vectors):
                for axis in range(len(own)):
                    own[axis] += vectors[row, axis]
            else:
                bits, size = word.key_hash, _VECTOR_LENGTH / np.sqrt(len(own))
                for axis in range(len(own)):
                    bits = (bits ^ bits >> np.uint64(29)) * HASH_BASE
                    own[axis] += size if bits >> np.uint64(40) & np.uint64(1) else -size
        for axis in range(len(own)):
            own[axis] *= weights[term]
    return found


@vector_kernel
def _cosines(phrases: Phrases, terms: Distinct, vectors: Array) -> Array:
    cosines = np.zeros(len(phrases.records))
    width = vectors.shape[1]
    document, own = np.empty(width, np.float32), np.empty(width, np.float32)
    for text in range(len(terms.bounds) - 1):
        document[:] = 0
        for term in range(terms.bounds[text], terms.bounds[text + 1]):
            for axis in range(width):
                document[axis] += np.float32(terms.counts[term]) * vectors[term, axis]
        document_square = np.float64((document * document).sum())
        for number in range(phrases.bounds[text], phrases.bounds[text + 1]):
            own[:] = 0
            for term in terms.numbers[phrases.records[number].start :][: phrases.records[number].length]:
                for axis in range(width if term != NONE else 0):
                    own[axis] += vectors[term, axis]
            product = square = np.float32(0)
            for axis in range(width):
                product += own[axis] * document[axis]
                square += own[axis] * own[axis]
            cosines[number] = product / np.sqrt(square * document_square) if product else 0
    return cosines
