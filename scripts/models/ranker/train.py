"""Train a default ranker on the `train` splits of the keyword sets and the collections.

Usage: python -m scripts.models.ranker.train english|multilingual DATA WORK [--from STEP] [--without SET]...

DATA holds keywords/train and collections/train.
The steps are dump-screen, fit-screen, dump-rank and fit-rank. Each leaves its result in the folder WORK, so a run can
start from any of them. The last writes WORK/english.npz or WORK/multilingual.npz. To ship it, see docs/ranker.md.
The five built-in vocabularies must be installed in ES_AKE_HOME.
"""

import argparse
import random
from collections.abc import Container
from pathlib import Path

from es_ake.methods.default.model import RankerModel
from es_ake.pipeline.analysis import Analyser
from es_ake.settings import ExtractorSettings
from es_ake.vocabulary.catalog import BUILT_IN_CONTEXTS
from scripts.models.ranker.dump import dump
from scripts.models.ranker.fit import fit_rank, fit_screen
from scripts.models.ranker.recipes import RECIPES, Recipe

STEPS = ("dump-screen", "fit-screen", "dump-rank", "fit-rank")


def train(
    recipe: Recipe, data: Path, work: Path, first: str = STEPS[0], without: Container[str] = (), seed: int = 0
) -> RankerModel:
    """Run the steps from `first` on. The sets named in `without` are dumped, but not trained on."""
    steps, analyser = STEPS[STEPS.index(first) :], Analyser(ExtractorSettings())
    if "dump-screen" in steps:
        dump(recipe.collections(data, random.Random(seed)), work / "screen", analyser, None, seed)
    if "fit-screen" in steps:
        fit_screen(recipe, work / "screen", seed, without).save(work / "screening.npz")
    screening = RankerModel.load(work / "screening.npz")
    if "dump-rank" in steps:
        dump(recipe.collections(data, random.Random(seed)), work / "rank", analyser, screening, seed)
    return fit_rank(recipe, work / "rank", screening, seed, without)


def check_vocabularies() -> None:
    vocabularies = Analyser(ExtractorSettings()).vocabularies
    if {found.name for found in (*vocabularies.wikipedias, *vocabularies.thesauri)} != BUILT_IN_CONTEXTS.keys():
        raise SystemExit("Install the five built-in vocabularies, and no others, in ES_AKE_HOME.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recipe", choices=RECIPES)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--from", dest="first", choices=STEPS, default=STEPS[0])
    parser.add_argument("--without", action="append", default=[], metavar="SET")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    check_vocabularies()
    model = train(RECIPES[given.recipe], given.data, given.work, given.first, given.without, given.seed)
    model.save(given.work / f"{given.recipe}.npz")


if __name__ == "__main__":
    main()
