"""Training the default ranker's two networks on several labelled collections."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from es_ake.candidates.phrases import find_phrases
from es_ake.candidates.table import Candidates, LookUp, Matches
from es_ake.extractor import Extractor
from es_ake.methods.default.features.embeddings import COLUMN, FEATURES
from es_ake.methods.default.features.schema import SURFACE_FEATURES
from es_ake.methods.default.features.surface import surface_features
from es_ake.methods.default.ranker import IN_THESAURUS, SIGNALS, RankerModel, screen, signals
from es_ake.numeric.jit import Array
from es_ake.numeric.mlp import Layers
from es_ake.text.batch import Batch
from es_ake.training.examples import Labelled, labels_of, split_examples
from es_ake.training.optimise import Example, TrainConfig, fit, random_layers

_Rows = tuple[Candidates, Array, Array]
_STRAY_WIKIPEDIA_MATCHES = 0.03


class Hyperparameters(NamedTuple):
    """The sizes of the networks and how they are fitted."""

    screen_units: tuple[int, ...] = (32,)
    rank_units: tuple[int, ...] = (80, 32)
    screen: TrainConfig = TrainConfig(steps=800, learning_rate=1e-2, weight_decay=0.02, dropout=0)
    rank: TrainConfig = TrainConfig(
        steps=4800, weight_decay=0.5, dropout=0.15, noise=0.3, noisy_columns=slice(COLUMN["phrase 0"], None)
    )
    """Longer fitting scores better on the training collections, and worse on any other."""
    rank_inputs: int = len(FEATURES)
    thesaurus_bonus: float = 0.3
    """In log-odds. A match says more in a new collection than in those whose words the network has seen."""


def train(
    documents: Sequence[Labelled], weights: Array, extractor: Extractor, chosen: Hyperparameters, seed: int
) -> RankerModel:
    """Fit both networks. A document's weight is its share of the training."""
    generator = np.random.default_rng(seed)
    start = random_layers([len(SURFACE_FEATURES), *chosen.screen_units, 1], generator)
    examples, chances = gather(documents, weights, extractor, all_candidates)
    screening = fit(start, examples, chances, chosen.screen, generator)

    start = random_layers([chosen.rank_inputs, *chosen.rank_units, 1 + len(SIGNALS)], generator)
    examples, chances = gather(documents, weights, extractor, shortlisted(screening, generator))
    ranking = fit(start, examples, chances, chosen.rank, generator)
    _, output_biases = ranking[-1]
    output_biases[1 + IN_THESAURUS] += chosen.thesaurus_bonus
    return RankerModel(screening, ranking)


def gather(
    documents: Sequence[Labelled], weights: Array, extractor: Extractor, rows_of: Callable[[Batch, LookUp], _Rows]
) -> tuple[list[Example], Array]:
    """An example for each document that has a phrase, and its weight."""
    examples, chances = [], []
    for places, _, batch in extractor.readings(labelled.document for labelled in documents):
        shortlist, features, signal_sets = rows_of(batch, extractor.prepare(batch)[1])
        labels = labels_of(shortlist, [documents[place] for place in places])
        split = split_examples(shortlist.bounds, features.astype(np.float16), signal_sets, labels)
        for place, example in zip(places, split, strict=True):
            if len(example.labels):
                examples.append(example)
                chances.append(weights[place])
    return examples, np.array(chances)


def all_candidates(batch: Batch, match: LookUp) -> _Rows:
    """The rows that screening sees, which has no signals."""
    phrases = find_phrases(batch.tokens, batch.language.longest_phrase)
    members, bounds, features = surface_features(batch.tokens, phrases)
    return Candidates(batch, phrases, members, bounds), features, np.zeros((1, len(members), 0), np.float32)


def shortlisted(screening: Layers, generator: np.random.Generator) -> Callable[[Batch, LookUp], _Rows]:
    """The rows that ranking sees, with their signals under each way of having vocabularies installed."""

    def rows_of(batch: Batch, match: LookUp) -> _Rows:
        shortlist, features = screen(batch, screening)
        installations = _installations(match(shortlist), generator)
        return shortlist, features, np.stack([signals(matches, shortlist.bounds) for matches in installations])

    return rows_of


def _installations(matches: Matches, generator: np.random.Generator) -> Iterator[Matches]:
    nothing = np.zeros_like(matches.in_wikipedia)
    no_thesaurus = matches._replace(thesaurus=np.full_like(matches.thesaurus, -1), is_preferred=nothing)
    # The full title list matches more than a subset of it does.
    stray = generator.random(len(nothing)) < _STRAY_WIKIPEDIA_MATCHES
    yield from (matches, matches, matches._replace(in_wikipedia=matches.in_wikipedia | stray))
    yield from (no_thesaurus, matches._replace(in_wikipedia=nothing))
    yield from [no_thesaurus._replace(in_wikipedia=nothing)] * 2
