"""Choose each method's default steps and factors: the best mean F1@10 over samples of the training sets.

python -m scripts.benchmarks.tune_steps KEYWORD_SETS [--method M]...
"""

import argparse
from itertools import product
from pathlib import Path
from statistics import mean

from es_ake.extractor import Extractor
from es_ake.methods import BUILT_IN
from es_ake.settings import Steps
from scripts.benchmarks.recipes import NO_STEPS, f1_by_steps, sample
from scripts.benchmarks.report import print_table
from scripts.keyword_sets import ENGLISH_SETS, TAUGHT_FROM, read_set

PATTERNS = (None, "paper", "noun-phrases", "whole")
FACTORS = (1, 1.5, 2, 3, 4, 6)
COSINE_FACTORS = (1, 1.02, 1.05, 1.1, 1.2, 1.4)
"""For the methods whose scores lie close together."""


def best_steps(method: str, sets: list[list[dict]]) -> list[object]:
    factors = COSINE_FACTORS if method in ("sifrank", "patternrank") else FACTORS
    choices = {"none": NO_STEPS} | {
        (pattern, thesaurus, wikipedia): Steps(bool(pattern), True, True, pattern, thesaurus, wikipedia)
        for pattern, thesaurus, wikipedia in product(PATTERNS, factors, factors)
    }
    extractor = Extractor(method=method, language="en")
    by_set = [f1_by_steps(extractor, documents, choices) for documents in sets]
    means = {choice: mean(scores["auto", choice] for scores in by_set) for choice in choices}
    plain = means.pop("none")
    best = max(means, key=means.get)
    return [method, plain, means[best], *map(str, best)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--method", action="append")
    parser.add_argument("--characters", type=int, default=1_000_000, help="the most to read of each set")
    options = parser.parse_args()
    names = [name for name in ENGLISH_SETS if name not in TAUGHT_FROM]
    sets = [sample(read_set(options.folder, "train", name), options.characters) for name in names]
    methods = options.method or [name for name in BUILT_IN if name != "default"]
    header = ["method", "no steps", "best steps", "pattern", "thesaurus factor", "Wikipedia factor"]
    print_table(header, (best_steps(method, sets) for method in methods))


if __name__ == "__main__":
    main()
