"""Dump the candidates of labelled documents, with their features and targets, so that training reads no text.

A dump is a folder with a NumPy archive for each collection:

    names     the features' names
    features  float16 (rows, features)
    signals   float32 (installations, rows, signals): one matrix for each way of having vocabularies installed
    targets   float32 (rows): from 0 to 1
    bounds    int64 (documents + 1): each document's rows
    weights   float64 (documents)
    is_everyday  whether it is a collection of posts, news and the like, and not a keyword set or one of abstracts
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count, islice
from pathlib import Path

import numpy as np

from es_ake.candidates.table import Candidates, Matches
from es_ake.evaluation import facet_name
from es_ake.methods.default.features.schema import FEATURES, SURFACE_FEATURES
from es_ake.methods.default.features.surface import describe_candidates
from es_ake.methods.default.model import RankerModel
from es_ake.methods.default.ranker import signals
from es_ake.methods.default.screening import screen
from es_ake.numeric.jit import Array
from es_ake.pipeline.analysis import Analyser
from es_ake.pipeline.reading import Reading, in_groups
from es_ake.profile.statistics import NO_STATISTICS
from es_ake.text.batch import Batch
from es_ake.text.clean import clean
from es_ake.text.words import WordTable
from es_ake.training.examples import Labelled
from es_ake.training.profiles.statistics import learn_statistics
from scripts.models.ranker.recipes import Collection

STRAY_WIKIPEDIA_MATCHES = 0.03
SCREENED_DOCUMENTS = 150
"""A collection's share of the screening dump. That network is small, and a document has hundreds of candidates."""

Rows = tuple[Sequence[int], Candidates, Array, Array]
"""The places of some documents in their collection, their candidates, and the features and signals of those."""

name_of = lru_cache(1 << 20)(facet_name)


def dump(
    collections: Iterable[Collection], folder: Path, analyser: Analyser, screening: RankerModel | None, seed: int
) -> None:
    """Write every candidate or, given a model that can screen them, the shortlists. It replaces any earlier dump."""
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("*.npz"):
        stale.unlink()
    generator = np.random.default_rng(seed)
    for collection in collections:
        if screening:
            parts = shortlisted(collection, analyser, screening, generator)
        else:
            collection = collection.thinned(SCREENED_DOCUMENTS)
            parts = map(all_candidates, readings(collection))
        features, signal_sets, targets, sizes = [], [], [], []
        for places, candidates, own_features, own_signals in parts:
            features.append(own_features.astype(np.float16))
            signal_sets.append(own_signals)
            targets.append(targets_of(candidates, [collection.documents[place] for place in places]))
            sizes.append(np.diff(candidates.bounds))
        np.savez(
            folder / f"{collection.name}.npz",
            names=FEATURES[: features[0].shape[1]] if screening else SURFACE_FEATURES,
            features=np.concatenate(features),
            signals=np.concatenate(signal_sets, axis=1),
            targets=np.concatenate(targets),
            bounds=np.append(0, np.concatenate(sizes).cumsum()),
            weights=collection.weights,
            is_everyday=collection.is_everyday,
        )


def targets_of(candidates: Candidates, documents: Sequence[Labelled]) -> Array:
    """Which rows are tags of their documents, by their wording or, as for a defined acronym, by their key."""
    wanted = [set(map(name_of, document.keywords)) for document in documents]
    wordings = candidates.wordings(np.arange(len(candidates.members)))[0]
    rows = zip(map(name_of, wordings), map(name_of, candidates.keys), candidates.texts.tolist(), strict=True)
    return np.array([wording in wanted[text] or key in wanted[text] for wording, key, text in rows], np.float32)


def readings(collection: Collection) -> Iterator[Reading]:
    """A collection's documents in order, read in its own way, which may be one that no language code names."""
    table, places = WordTable(collection.language), count()
    for group in in_groups(labelled.document for labelled in collection.documents):
        cleaned = list(map(clean, group))
        batch = Batch([source.text for source in cleaned], collection.language, table)
        yield Reading(list(islice(places, len(group))), cleaned, batch)


def all_candidates(reading: Reading) -> Rows:
    """The rows that screening sees, which has no signals."""
    places, _, batch = reading
    described = describe_candidates(batch.tokens, batch.language.longest_phrase)
    phrases, members, bounds, features, _ = described
    return places, Candidates(batch, phrases, members, bounds), features, np.zeros((1, len(members), 0), np.float32)


def shortlisted(
    collection: Collection, analyser: Analyser, screening: RankerModel, generator: np.random.Generator
) -> Iterator[Rows]:
    """The rows that ranking sees, with the statistics of their own collection."""
    read = list(readings(collection))
    learned = learn_statistics((reading.batch for reading in read if collection.has_profile), [screening])
    for analysed in map(analyser.complete, read):
        statistics = learned.get(collection.language.code, NO_STATISTICS)
        shortlist, features = screen(analysed.batch, screening, statistics=statistics)
        ways = installations(analysed.match(shortlist), generator)
        yield analysed.places, shortlist, features, np.stack([signals(matches, shortlist.bounds) for matches in ways])


def installations(matches: Matches, generator: np.random.Generator) -> Iterator[Matches]:
    """The matches that users would get with all the vocabularies, with some, and with none."""
    nothing = np.zeros_like(matches.in_wikipedia)
    no_thesaurus = matches._replace(thesaurus=np.full_like(matches.thesaurus, -1), is_preferred=nothing)
    # The full title list matches more than a subset of it does.
    stray = generator.random(len(nothing)) < STRAY_WIKIPEDIA_MATCHES
    yield from (matches, matches, matches._replace(in_wikipedia=matches.in_wikipedia | stray))
    yield from (no_thesaurus, matches._replace(in_wikipedia=nothing))
    yield from [no_thesaurus._replace(in_wikipedia=nothing)] * 2
