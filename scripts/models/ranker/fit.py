"""Fit a ranker's networks from their dumps."""

from collections.abc import Container
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from es_ake.methods.default.features.schema import FEATURES, GROUPS, SURFACE_FEATURES
from es_ake.methods.default.model import SIGNALS, Description, Papers, RankerModel
from es_ake.methods.default.ranker import IN_THESAURUS
from es_ake.numeric.jit import Array
from es_ake.numeric.mlp import Layers
from es_ake.training.examples import split_examples
from es_ake.training.optimise import Example, TrainConfig, fit, random_layers
from scripts.models.ranker.recipes import Recipe

STYLE = [name for name in FEATURES if name.startswith("style ")]
GATE = TrainConfig(steps=3000, documents_per_step=64, learning_rate=1e-2, dropout=0.1, pointwise_share=1)
GATE_UNITS = 16
PAPERS_IN_EVERYDAY = 0.3
EVERYDAY_IN_PAPERS = 0.1
"""Each network sees some of the other's texts, for those that the gate sends the wrong way."""


class Dump(NamedTuple):
    """An example for each document that has a candidate."""

    examples: list[Example]
    weights: Array
    is_everyday: Array


def read_dump(folder: Path, names: list[str], without: Container[str]) -> Dump:
    """The documents with the named features."""
    examples, weights, everyday = [], [], []
    for path in sorted(folder.glob("*.npz")):
        if path.name.partition(".")[0] in without:
            continue
        with np.load(path) as arrays:
            columns = {name: column for column, name in enumerate(arrays["names"].tolist())}
            if missing := [name for name in names if name not in columns]:
                raise SystemExit(f"{path} lacks the feature '{missing[0]}'. Dump it again.")
            features = arrays["features"].take([columns[name] for name in names], axis=1)
            first, is_everyday = len(examples), arrays["is_everyday"]
            split = split_examples(arrays["bounds"], features, arrays["signals"], arrays["targets"])
            for example, weight in zip(split, arrays["weights"], strict=True):
                if len(example.labels):
                    examples.append(example)
                    weights.append(weight)
        everyday += [bool(is_everyday)] * (len(examples) - first)
    if not examples:
        raise SystemExit(f"{folder} has nothing to train on. Dump it first.")
    return Dump(examples, np.array(weights), np.array(everyday))


def fit_screen(recipe: Recipe, folder: Path, seed: int, without: Container[str] = ()) -> RankerModel:
    """A model that can screen. Its ranking network is still random."""
    generator = np.random.default_rng(seed)
    start = random_layers([len(SURFACE_FEATURES), *recipe.screen_units, 1], generator)
    screen = fit(start, *read_dump(folder, SURFACE_FEATURES, without)[:2], recipe.screen, generator)
    about = Description(recipe.languages, SURFACE_FEATURES, recipe.rank_features, list(SIGNALS), recipe.selection)
    return RankerModel(about, screen, _random_ranking(recipe, generator))


def fit_rank(
    recipe: Recipe, folder: Path, screening: RankerModel, seed: int, without: Container[str] = ()
) -> RankerModel:
    """The whole model, given the one that made the dump's shortlists."""
    generator = np.random.default_rng(seed)
    dump, papers = read_dump(folder, recipe.rank_features, without), None
    examples, weights, is_everyday = dump
    if recipe.papers and not is_everyday.all():
        own = weights * np.where(is_everyday, EVERYDAY_IN_PAPERS, 1)
        papers = Papers(
            _fit_gate(recipe, dump, generator), _fit_ranking(recipe, examples, own, recipe.papers, generator)
        )
        weights = weights * np.where(is_everyday, 1, PAPERS_IN_EVERYDAY)
    # By their style it would learn each site's habits, which help on no other.
    is_style = np.isin(recipe.rank_features, STYLE)
    for example in examples:
        example.features[:, is_style] = 0
    rank = _fit_ranking(recipe, examples, weights, recipe.rank, generator)
    rank[0][0][:, is_style] = 0
    about = Description(
        recipe.languages, screening.description.screen_features, recipe.rank_features, list(SIGNALS), recipe.selection
    )
    return replace(screening, description=about, rank=rank, papers=papers)


def _fit_ranking(
    recipe: Recipe, examples: list[Example], weights: Array, config: TrainConfig, generator: np.random.Generator
) -> Layers:
    layers = fit(_random_ranking(recipe, generator), examples, weights, config, generator)
    _, output_biases = layers[-1]
    output_biases[1 + IN_THESAURUS] += recipe.thesaurus_bonus
    return layers


def _fit_gate(recipe: Recipe, dump: Dump, generator: np.random.Generator) -> Layers:
    """It reads only the features that all the rows of a text share."""
    is_read = np.array([GROUPS[name] == "document" for name in recipe.rank_features])
    examples = [
        Example(
            example.features[:1] * is_read, np.zeros((1, 1, 0), np.float32), np.array([not is_everyday], np.float32)
        )
        for example, is_everyday in zip(dump.examples, dump.is_everyday, strict=True)
    ]
    layers = fit(random_layers([len(is_read), GATE_UNITS, 1], generator), examples, dump.weights, GATE, generator)
    layers[0][0][:, ~is_read] = 0
    return layers


def _random_ranking(recipe: Recipe, generator: np.random.Generator) -> list[tuple[Array, Array]]:
    return random_layers([len(recipe.rank_features), *recipe.rank_units, 1 + len(SIGNALS)], generator)
