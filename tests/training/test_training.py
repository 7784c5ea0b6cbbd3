import random

import numpy as np
import pytest

from es_ake import Extractor
from es_ake.methods.default.ranker import DefaultRanker
from es_ake.numeric.mlp import evaluate
from es_ake.text.languages import language_for
from es_ake.training.examples import Labelled
from es_ake.training.optimise import TrainConfig, random_layers
from scripts.models.ranker.recipes import RECIPES, Collection
from scripts.models.ranker.train import train

THINGS = "barley copper glacier harbour insulin jasmine kettle lagoon magnet nickel otter pepper".split()
QUICK = TrainConfig(steps=150, learning_rate=1e-2)


def last_thing_is_the_keyword(count, seed):
    generator = random.Random(seed)
    picks = [generator.sample(THINGS, 3) for _ in range(count)]
    return [Labelled("We saw the {}, then the {}, then the {}.".format(*pick), pick[2:]) for pick in picks]


def collections(folder, generator):
    documents = last_thing_is_the_keyword(60, 0)
    yield Collection("last", language_for("en"), documents, [1] * 60)
    yield Collection("none", language_for("en"), [Labelled(text, []) for text, _ in documents], [99] * 60)


@pytest.mark.parametrize("name", RECIPES)
def test_training_learns_a_rule_and_repeats_it_from_the_dump_alone(name, tmp_path):
    recipe = RECIPES[name]._replace(collections=collections, languages=("en",), screen=QUICK, rank=QUICK)
    recipe = recipe._replace(papers=recipe.papers and QUICK)
    model = train(recipe, tmp_path, tmp_path, without=["none"])
    again = train(recipe._replace(collections=None), tmp_path, tmp_path, "fit-rank", without=["none"])
    assert all(np.array_equal(one[0], other[0]) for one, other in zip(model.rank, again.rank, strict=True))
    extractor = Extractor()
    extractor.method = DefaultRanker(extractor.settings, None, [model])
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
