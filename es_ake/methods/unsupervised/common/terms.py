"""The words of a batch as the methods without a grammar see them."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from es_ake.candidates.phrases import NONE, Phrases
from es_ake.numeric.jit import Array, kernel
from es_ake.numeric.ragged import Distinct, number_distinct, texts_of
from es_ake.text.batch import Batch, Tokens
from es_ake.text.pos import BY_TAG, NAME


def texts_without(batch: Batch, masked: Array) -> Iterator[str]:
    """The batch's texts, with spaces for the masked tokens."""
    for number, (first, end) in enumerate(pairwise(batch.tokens.bounds.tolist())):
        text, origin, tokens = batch.texts[number], batch.text_starts[number], first + masked[first:end].nonzero()[0]
        starts, ends = (batch.starts[tokens] - origin).tolist(), (batch.ends[tokens] - origin).tolist()
        yield " ".join(text[kept:cut] for kept, cut in zip([0, *ends], [*starts, len(text)], strict=True))


def is_content(batch: Batch) -> Array:
    """Which tokens are no stop word, number, punctuation or noise, and are not masked."""
    tokens = batch.tokens
    is_word = (tokens.words["pos"][tokens.word_ids] == BY_TAG) | (tokens.pos == NAME)
    content: Array = is_word & ~batch.is_masked
    return content


def find_terms(tokens: Tokens, wanted: Array, by: str = "stem_hash") -> Distinct:
    """The distinct terms among the wanted tokens. `by` is the field of the word table that makes two words one."""
    return number_distinct(tokens.words[by][tokens.word_ids] * wanted.astype(np.bool_), tokens.bounds)


@kernel
def phrase_totals(phrases: Phrases, of_token: Array, term_scores: Array) -> tuple[Array, Array]:
    """Two float64 (phrases): the sum and the mean of their terms' scores. `of_token` is each token's term or NONE."""
    sums, means = np.zeros(len(phrases.records)), np.zeros(len(phrases.records))
    for number in range(len(phrases.records)):
        phrase, count = phrases.records[number], 0
        for token in range(phrase.start, phrase.start + phrase.length):
            if of_token[token] != NONE:
                sums[number] += term_scores[of_token[token]]
                count += 1
        means[number] = sums[number] / max(count, 1)
    return sums, means


def text_sums(values: Array, bounds: Array) -> Array:
    """For each row, the sum of the values of its text."""
    texts = texts_of(bounds)
    sums: Array = np.bincount(texts, values)[texts]
    return sums


@kernel
def covered(phrases: Phrases) -> Array:
    """bool (tokens): which are in a mention of any phrase."""
    is_covered = np.zeros(len(phrases.mentions_at) - 1, np.bool_)
    for mention in phrases.mentions:
        for token in range(mention.start, mention.start + mention.length):
            is_covered[token] = True
    return is_covered
