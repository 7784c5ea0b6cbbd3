"""Fitting a ranking network by gradient descent, in numpy alone."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from es_ake.methods.default.ranker import MIN_MATCH_WEIGHT, logits
from es_ake.numeric.jit import Array
from es_ake.numeric.mlp import Layers
from es_ake.training.adam import Adam

_MOMENTUM = 0.9


class Example(NamedTuple):
    """One document's phrases, a row each."""

    features: Array  # floats (rows, inputs)
    signals: Array  # float32 (ways, rows, signals): a matrix for each way of having vocabularies installed
    labels: Array  # float32 (rows): from 0 to 1


class TrainConfig(NamedTuple):
    """How long and how hard to fit."""

    steps: int
    documents_per_step: int = 32
    learning_rate: float = 3e-3
    weight_decay: float = 0.1
    dropout: float = 0.1
    noise: float = 0.0
    """The standard deviation of what is added to `noisy_columns`, so that the network cannot learn them by heart."""
    noisy_columns: slice = slice(0)
    blank_share: float = 0.0
    """The share of examples whose `blank_columns` are set to 0, so that the network can do without them."""
    blank_columns: slice = slice(0)
    pointwise_share: float = 0.5
    """The rest of the loss is a softmax over each document. The pointwise part makes scores probabilities."""


def random_layers(widths: list[int], generator: np.random.Generator) -> Layers:
    """A network to start from."""
    layers = [
        (generator.standard_normal((outputs, inputs), np.float32) / inputs**0.5, np.zeros(outputs, np.float32))
        for inputs, outputs in pairwise(widths)
    ]
    layers[-1][0][:] *= 0.1
    layers[-1][1][:] = [-2.5, *[4 * MIN_MATCH_WEIGHT] * (widths[-1] - 1)]
    return layers


def fit(
    start: Layers, examples: list[Example], sample_weights: Array, config: TrainConfig, generator: np.random.Generator
) -> Layers:
    """Fit with AdamW, drawing examples by their `sample_weights`."""
    parameters = [array.copy() for layer in start for array in layer]
    layers = list(zip(parameters[::2], parameters[1::2], strict=True))
    optimisers = [Adam(array, _MOMENTUM, floor=1e-8) for array in parameters]
    draws = generator.choice(
        len(examples), (config.steps, config.documents_per_step), p=sample_weights / sample_weights.sum()
    )
    for step, drawn in enumerate(draws, 1):
        gradients = _gradients(layers, [examples[number] for number in drawn], config, generator)
        rate = config.learning_rate * min(step / (0.05 * config.steps), 1.001 - step / config.steps)
        for weights, _ in layers:
            weights *= 1 - rate * config.weight_decay
        for optimiser, gradient in zip(optimisers, gradients, strict=True):
            optimiser.step(gradient, rate / (1 - _MOMENTUM**step))
    # Dead units decay towards subnormal numbers, which are slow to multiply.
    for array in parameters:
        array[np.abs(array) < 1e-12] = 0
    return layers


def _gradients(
    layers: Layers, examples: list[Example], config: TrainConfig, generator: np.random.Generator
) -> list[Array]:
    activations = [np.concatenate([example.features for example in examples], dtype=np.float32)]
    if config.blank_share:
        is_blank = generator.random(len(examples)) < config.blank_share
        activations[0][is_blank.repeat([len(example.labels) for example in examples]), config.blank_columns] = 0
    noisy = activations[0][:, config.noisy_columns]
    noisy += generator.integers(-127, 128, noisy.shape, np.int8) * np.float32(config.noise * 3**0.5 / 127)
    signals = np.concatenate([example.signals[generator.integers(len(example.signals))] for example in examples])
    keep = 1 / np.float32(1 - config.dropout)
    for weights, biases in layers[:-1]:
        hidden = activations[-1] @ weights.T
        hidden += biases
        hidden *= (hidden > 0) & (generator.integers(0, 256, hidden.shape, np.uint8) >= 256 * config.dropout)
        hidden *= keep
        activations.append(hidden)
    outputs = activations[-1] @ layers[-1][0].T + layers[-1][1]

    errors = _loss_gradient(logits(outputs, signals), examples, config.pointwise_share)[:, None]
    match_errors = errors * signals
    # A match weight that is at its floor may rise again, but not sink further.
    match_errors *= (outputs[:, 1:] > MIN_MATCH_WEIGHT) | (match_errors < 0) & (outputs[:, 1:] < 0)
    errors = np.hstack([errors, match_errors])
    gradients: list[Array] = []
    for number in reversed(range(len(layers))):
        gradients[:0] = errors.T @ activations[number], errors.sum(axis=0)
        if number:
            errors = errors @ (layers[number][0] * keep)
            errors *= activations[number] > 0
    return gradients


def _loss_gradient(log_odds: Array, examples: list[Example], pointwise_share: float) -> Array:
    labels = np.concatenate([example.labels for example in examples], dtype=np.float32)
    sizes = np.array([len(example.labels) for example in examples])
    starts = sizes.cumsum() - sizes
    odds = np.exp(np.clip(log_odds, -30, 30))
    listwise = odds * (np.add.reduceat(labels, starts) / np.add.reduceat(odds, starts)).repeat(sizes)
    gradient: Array = pointwise_share * odds / (1 + odds) + (1 - pointwise_share) * listwise - labels
    return gradient / np.float32(len(examples))
