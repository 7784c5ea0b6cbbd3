import random

import numpy as np
import pytest

from es_ake import Extractor
from es_ake.methods.default.ranker import DefaultRanker
from es_ake.numeric.mlp import evaluate
from es_ake.training.examples import Labelled
from es_ake.training.optimise import TrainConfig, random_layers
from es_ake.training.ranker import Hyperparameters, train

THINGS = "barley copper glacier harbour insulin jasmine kettle lagoon magnet nickel otter pepper".split()
QUICK = Hyperparameters(
    (8,), (16,), TrainConfig(steps=100, learning_rate=1e-2), TrainConfig(steps=150, learning_rate=1e-2)
)


def last_thing_is_the_keyword(count, seed):
    generator = random.Random(seed)
    picks = [generator.sample(THINGS, 3) for _ in range(count)]
    return [Labelled("We saw the {}, then the {}, then the {}.".format(*pick), pick[2:]) for pick in picks]


def test_training_learns_a_habit_and_is_seeded():
    documents, extractor = last_thing_is_the_keyword(60, 0), Extractor()
    model, again = (train(documents, np.ones(60), extractor, QUICK, seed=1) for _ in range(2))
    assert all(np.array_equal(array, again.arrays()[name]) for name, array in model.arrays().items())
    extractor.method = DefaultRanker(extractor.settings, None, model)
    for text, keywords in last_thing_is_the_keyword(10, 1):
        assert extractor.extract(text).keywords[0].text == keywords[0]


def test_the_network_agrees_with_numpy_and_treats_every_row_alike():
    generator = np.random.default_rng(0)
    (first, first_biases), (second, second_biases) = layers = random_layers([37, 10, 3], generator)
    inputs = generator.standard_normal((11, 37), np.float32)
    outputs = evaluate(layers, inputs)
    assert np.allclose(outputs, np.maximum(inputs @ first.T + first_biases, 0) @ second.T + second_biases, atol=1e-5)
    assert all(np.array_equal(evaluate(layers, inputs[row : row + 1])[0], outputs[row]) for row in range(11))


def test_a_network_of_another_width_is_an_error():
    with pytest.raises(ValueError, match="cannot take 9 inputs"):
        evaluate(random_layers([8, 1], np.random.default_rng(0)), np.zeros((1, 9), np.float32))
