"""Train the topic assigner.

Usage: python -m scripts.models.topics.train DATA CACHE [--validate]

DATA holds `collections/train` and `keywords/train`. The features are kept in the folder CACHE, which must be emptied
when their code changes. ES_AKE_HOME must have agrovoc, cso, mesh and stw. --validate writes no model: it leaves each
third of the collections out in turn, and prints their F1.
"""

import argparse
from pathlib import Path

import numpy as np

from es_ake.numeric.mlp import Layers, evaluate
from es_ake.topics.assigner import chances
from es_ake.topics.model import DEFAULT_THRESHOLD, GENERATION, model_path, save_network
from es_ake.topics.schema import COLUMN, FEATURES
from es_ake.training.optimise import TrainConfig, fit, random_layers
from scripts.benchmarks.report import print_table
from scripts.models.topics.dump import Dump, dumps_of

# Each collection's weight. Its own tags are its list.
COLLECTIONS = {
    "blog-camden": 1, "blog-digitalgov": 1, "blog-links": 1, "news-celebrity": 1, "news-reuters": 0.5,
    "blog-personal": 1, "qa-cooking": 1, "qa-crypto": 1, "talks-bitcoin": 0.7, "catalogue-earthengine": 0.7,
    "legal-australia": 0.5, "citeulike180": 0.5, "abstracts-business": 0.5, "abstracts-life": 0.4, "www": 0.3,
    "abstracts-engineering": 0.3, "web-pages": 0.2, "news-general": 0.2, "pt-news-mst": 0.4, "ru-news-rt": 0.4,
    "de-papers-dhd": 0.4, "ja-blog-efcl": 0.3,
}  # fmt: skip
THESAURI = {
    ("fao780", "agrovoc"): 2.5,
    ("pubmed", "mesh"): 0.7,
    ("abstracts-medicine", "mesh"): 0.5,
    ("abstracts-scopus", "stw"): 0.4,
    ("inspec", "cso"): 0.2,
}
LIST_SHARES = {"usual": 0.55, "short": 0.2, "long": 0.25, "thesaurus": 1.0}
UNITS = [48, 16]
CONFIG = TrainConfig(
    steps=5000,
    learning_rate=4e-3,
    weight_decay=0.3,
    noise=0.3,
    noisy_columns=slice(COLUMN["label 0"], None),
    pointwise_share=0.7,
)
FOLDS = 3

Sets = dict[str, tuple[float, dict[str, Dump]]]


def read_sets(data: Path, cache: Path) -> Sets:
    sets = {name: (weight, dumps_of(data, cache, name)) for name, weight in COLLECTIONS.items()}
    return sets | {"+".join(pair): (weight, dumps_of(data, cache, *pair)) for pair, weight in THESAURI.items()}


def train(sets: Sets, config: TrainConfig = CONFIG) -> Layers:
    examples, weights = [], []
    for weight, dumps in sets.values():
        for kind, dump in dumps.items():
            examples += dump.examples
            weights += [weight * LIST_SHARES[kind] / len(dump.examples) for _ in dump.examples]
    generator = np.random.default_rng(0)
    return fit(random_layers([len(FEATURES), *UNITS, 1], generator), examples, np.array(weights), config, generator)


def f1_of(layers: Layers, dump: Dump, threshold: float = DEFAULT_THRESHOLD) -> float:
    features = np.concatenate([example.features for example in dump.examples], dtype=np.float32)
    labels = np.concatenate([example.labels for example in dump.examples])
    given = chances(evaluate(layers, features)[:, 0]) >= threshold
    return float(200 * labels[given].sum() / (given.sum() + dump.wanted))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--validate", action="store_true")
    arguments = parser.parse_args()
    sets = read_sets(arguments.data, arguments.cache)
    if not arguments.validate:
        save_network(train(sets), model_path(GENERATION))
        return
    rows = []
    for fold in range(FOLDS):
        left_out = list(COLLECTIONS)[fold::FOLDS]
        layers = train({name: own for name, own in sets.items() if name not in left_out})
        rows += [[name, *(f1_of(layers, dump) for dump in sets[name][1].values())] for name in left_out]
    print_table(
        ["left out", "200 labels", "25", "1,500"], [*rows, ["mean", *np.mean([row[1:] for row in rows], axis=0)]]
    )


if __name__ == "__main__":
    main()
