"""Fit a ranker's two networks, each from its dump."""

from collections.abc import Container
from dataclasses import replace
from pathlib import Path

import numpy as np

from es_ake.methods.default.features.schema import SURFACE_FEATURES
from es_ake.methods.default.model import SIGNALS, Description, RankerModel
from es_ake.methods.default.ranker import IN_THESAURUS
from es_ake.numeric.jit import Array
from es_ake.training.examples import split_examples
from es_ake.training.optimise import Example, fit, random_layers
from scripts.models.ranker.recipes import Recipe


def read_dump(
    folder: Path, names: list[str], without: Container[str], generator: np.random.Generator
) -> tuple[list[Example], Array]:
    """An example with the named features for each document that has a candidate, and its weight."""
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
        everyday += range(first, len(examples)) if is_everyday else ()
    if not examples:
        raise SystemExit(f"{folder} has nothing to train on. Dump it first.")
    _swap_styles([examples[number] for number in everyday], np.array(weights)[everyday], names, generator)
    return examples, np.array(weights)


def _swap_styles(examples: list[Example], weights: Array, names: list[str], generator: np.random.Generator) -> None:
    """Give each everyday document the style and topic of another.

    The network may tell a paper from a post by those, but not one blog from the next, which would help on no other.
    """
    columns = [column for column, name in enumerate(names) if name.startswith(("style ", "topic "))]
    if examples and columns:
        styles = np.array([example.features[0, columns] for example in examples])
        for example, style in zip(
            examples, generator.choice(styles, len(styles), p=weights / weights.sum()), strict=True
        ):
            example.features[:, columns] = style


def fit_screen(recipe: Recipe, folder: Path, seed: int, without: Container[str] = ()) -> RankerModel:
    """A model that can screen. Its ranking network is still random."""
    generator = np.random.default_rng(seed)
    start = random_layers([len(SURFACE_FEATURES), *recipe.screen_units, 1], generator)
    screen = fit(start, *read_dump(folder, SURFACE_FEATURES, without, generator), recipe.screen, generator)
    about = Description(recipe.languages, SURFACE_FEATURES, recipe.rank_features, list(SIGNALS), recipe.selection)
    return RankerModel(about, screen, _random_ranking(recipe, generator))


def fit_rank(
    recipe: Recipe, folder: Path, screening: RankerModel, seed: int, without: Container[str] = ()
) -> RankerModel:
    """The whole model, given the one that made the dump's shortlists."""
    generator = np.random.default_rng(seed)
    start = _random_ranking(recipe, generator)
    rank = fit(start, *read_dump(folder, recipe.rank_features, without, generator), recipe.rank, generator)
    _, output_biases = rank[-1]
    output_biases[1 + IN_THESAURUS] += recipe.thesaurus_bonus
    about = Description(
        recipe.languages, screening.description.screen_features, recipe.rank_features, list(SIGNALS), recipe.selection
    )
    return replace(screening, description=about, rank=rank)


def _random_ranking(recipe: Recipe, generator: np.random.Generator) -> list[tuple[Array, Array]]:
    return random_layers([len(recipe.rank_features), *recipe.rank_units, 1 + len(SIGNALS)], generator)
