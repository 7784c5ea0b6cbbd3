"""Learning a classifier: softmax regression on bags of words, in which words with similar vectors share evidence.

What the vectors say is added to each word's own weight, so a trained classifier needs neither them nor the lexicon.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from es_ake.context.classifier import NO_CONTEXT, Classifier, Weights
from es_ake.context.features import WordBags, word_hashes
from es_ake.numeric.jit import Array, kernel
from es_ake.text.languages import language_for
from es_ake.text.languages.english.lexicon import english
from es_ake.text.lexical_attrs import ZIPF, ZIPF_SCALE
from es_ake.training.adam import Adam
from es_ake.training.contexts.examples import ContextExample

_SEED = 0
_STEPS = 60
_STEP_SIZE = 0.5
_PENALTY = 0.025
"""On the squared weights. It falls as examples grow in number."""
_MAX_WORDS_MET = 60_000
_ANCHORS = 128
_MIN_SIMILARITY = 0.15
_TITLE_WORDS = (5, 20)
_TITLE_WEIGHT = 0.5
_VAGUE_WORDS = 12
_VAGUE_WEIGHT = 0.05
_VAGUE_TEXTS = 2000
_COMMONEST_ZIPF = 6.0
"""Words above this are function words."""


class _ListedWords(NamedTuple):
    """The words that have vectors."""

    hashes: Array
    zipfs: Array
    meanings: Array
    """Each one's vector, and how near it is to some anchor words, which lets a weight be more than linear in it."""


def train(examples: Sequence[ContextExample]) -> Classifier:
    """Learn the contexts that the examples name. The same examples give the same classifier."""
    random, listed = np.random.default_rng(_SEED), _listed_words()
    names = sorted({label for example in examples for label in example.labels} - {NO_CONTEXT})
    languages = sorted({example.language for example in examples})
    met, counts = np.unique(np.concatenate([example.words for example in examples]), return_counts=True)
    known = np.union1d(listed.hashes, met[np.argsort(-counts, kind="stable")[:_MAX_WORDS_MET]])

    augmented = [*examples, *_titles(examples, random), *_vague_texts(examples, random)]
    bags = WordBags.of([example.words for example in augmented])
    weights, bias = _fit(bags, _targets(augmented, [NO_CONTEXT, *names]), known, _PENALTY / len(examples) ** 0.75)

    weights, bias = weights[:, 1:] - weights[:, :1], bias[1:] - bias[0]
    scale = np.maximum(np.abs(weights).max(axis=0), 1) / 127
    model = Weights(known, np.round(weights / scale).astype(np.int8), scale, bias, np.zeros_like(bias))
    return Classifier(names, languages, model)


@cache
def _listed_words() -> _ListedWords:
    lexicon, vectors = english(), language_for("en").vectors
    zipfs = lexicon.lexical_attrs[:, ZIPF] / ZIPF_SCALE
    rows = np.array([row for row in range(1, len(vectors)) if lexicon.bases[row] == row])
    rows = rows[zipfs[rows] < _COMMONEST_ZIPF]
    hashes, firsts = np.unique(word_hashes([lexicon.words[row] for row in rows]), return_index=True)
    vectors, zipfs = vectors[rows[firsts]] / np.float32(127), zipfs[rows[firsts]]
    anchors = np.random.default_rng(_SEED).choice(vectors, _ANCHORS, replace=False, p=zipfs**4 / (zipfs**4).sum())
    nearness = np.maximum(vectors @ anchors.T - _MIN_SIMILARITY, 0)
    return _ListedWords(hashes, zipfs, np.hstack([vectors, nearness - nearness.mean(axis=0)]))


def _titles(examples: Sequence[ContextExample], random: np.random.Generator) -> Iterator[ContextExample]:
    """The openings of texts, which teach it to judge short ones."""
    for example, length in zip(examples, random.integers(*_TITLE_WORDS, len(examples)), strict=True):
        if len(example.words) > _TITLE_WORDS[1]:
            yield example._replace(words=example.words[:length], weight=example.weight * _TITLE_WEIGHT)


def _vague_texts(examples: Sequence[ContextExample], random: np.random.Generator) -> Iterator[ContextExample]:
    """A few everyday words at random, which teach it that a text may have no context."""
    listed = _listed_words()
    chances = 10**listed.zipfs
    weight = _VAGUE_WEIGHT * sum(example.weight for example in examples) / _VAGUE_TEXTS
    for words in random.choice(listed.hashes, (_VAGUE_TEXTS, _VAGUE_WORDS), p=chances / chances.sum()):
        yield ContextExample(words[: random.integers(_VAGUE_WORDS)], (NO_CONTEXT,), "en", weight)


def _targets(examples: Sequence[ContextExample], labels: Sequence[str]) -> Array:
    """Each example's share of all the weight, split among its labels."""
    targets = np.zeros((len(examples), len(labels)), np.float32)
    for row, example in enumerate(examples):
        for label in example.labels:
            targets[row, labels.index(label)] = example.weight / len(example.labels)
    targets /= targets.sum()
    return targets


def _fit(bags: WordBags, targets: Array, known: Array, penalty: float) -> tuple[Array, Array]:
    """Each known word's weights, and the bias; a column a label."""
    listed = _listed_words()
    listed_rows = np.searchsorted(known, listed.hashes)
    rows = np.searchsorted(known, bags.words).clip(max=len(known) - 1)
    rows[known[rows] != bags.words] = -1
    # Everyday words tell more of a source's style than of its subject, so their weights cost more.
    rarity = np.ones((len(known), 1), np.float32)
    rarity[listed_rows, 0] = np.sqrt(np.minimum((6.5 - listed.zipfs) / 3, 1))
    shares = targets.sum(axis=1, keepdims=True)

    # The parameters' rows are the words' own weights, then those of the meanings, then the bias.
    def word_weights(parameters: Array) -> Array:
        weights: Array = parameters[: len(known)].copy()
        weights[listed_rows] += listed.meanings @ parameters[len(known) : -1]
        weights *= rarity
        return weights

    def gradient(parameters: Array) -> Array:
        odds = _sum_by_text(rows, bags.bounds, word_weights(parameters)) + parameters[-1]
        odds = np.exp(odds - odds.max(axis=1, keepdims=True))
        errors = odds * (shares / odds.sum(axis=1, keepdims=True)) - targets
        by_word = _sum_by_word(rows, bags.bounds, errors, len(known)) * rarity
        slope: Array = np.vstack([by_word, listed.meanings.T @ by_word[listed_rows], errors.sum(axis=0)])
        slope += penalty * parameters
        return slope

    parameters = np.zeros((len(known) + listed.meanings.shape[1] + 1, targets.shape[1]), np.float32)
    optimiser = Adam(parameters, momentum=0.8, floor=1e-6)
    for step in range(_STEPS):
        optimiser.step(gradient(parameters), _STEP_SIZE * (1 - step / _STEPS))
    return word_weights(parameters), parameters[-1]


@kernel
def _sum_by_text(rows: Array, bounds: Array, weights: Array) -> Array:
    sums = np.zeros((len(bounds) - 1, weights.shape[1]), np.float32)
    for text in range(len(sums)):
        for row in rows[bounds[text] : bounds[text + 1]]:
            for label in range(weights.shape[1] if row >= 0 else 0):
                sums[text, label] += weights[row, label]
        sums[text] /= np.sqrt(max(bounds[text + 1] - bounds[text], 1))
    return sums


@kernel
def _sum_by_word(rows: Array, bounds: Array, errors: Array, words: int) -> Array:
    sums = np.zeros((words, errors.shape[1]), np.float32)
    for text in range(len(errors)):
        factor = np.float32(max(bounds[text + 1] - bounds[text], 1) ** -0.5)
        for row in rows[bounds[text] : bounds[text + 1]]:
            for label in range(errors.shape[1] if row >= 0 else 0):
                sums[row, label] += factor * errors[text, label]
    return sums
