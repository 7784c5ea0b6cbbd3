"""Training examples for the assigner: tagged collections, each under several lists of topics."""

import pickle
import random
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from es_ake import Extractor
from es_ake.evaluation import facet_name
from es_ake.text.keys import term_key
from es_ake.text.languages import language_for
from es_ake.topics.evidence import Texts, gather_evidence
from es_ake.topics.index import TopicIndex
from es_ake.topics.topic_list import TopicList
from es_ake.training.optimise import Example
from scripts.keyword_sets import read_training_set

DOCUMENTS = 1500
USUAL_SIZE = 200
SHORT_SIZE = 25
LONG_SIZE = 1500
SUBSUMED_SHARE = 0.6


class Dump(NamedTuple):
    """One collection under one list."""

    examples: list[Example]
    wanted: int
    """The tags that are in the list, or for a thesaurus all of them."""


def commonest_tags(documents: list[dict], most: int, least_uses: int) -> list[str]:
    """A collection's own list of topics."""
    counts = Counter(name for document in documents for name in sorted(set(map(facet_name, document["keywords"]))))
    spellings = {facet_name(tag): tag for document in reversed(documents) for tag in document["keywords"]}
    return [spellings[name] for name, count in counts.most_common(most) if count >= least_uses]


def dumps_of(data: Path, cache: Path, name: str, thesaurus: str | None = None) -> dict[str, Dump]:
    """A set's dumps, by their kind of list. They are kept in `cache`."""
    path = cache / f"{name}-{thesaurus}.pickle"
    if not path.exists():
        cache.mkdir(exist_ok=True)
        path.write_bytes(pickle.dumps(dict(_dumps(read_training_set(data, name), thesaurus))))
    return pickle.loads(path.read_bytes())


def _dumps(documents: list[dict], thesaurus: str | None) -> Iterator[tuple[str, Dump]]:
    generator, code = random.Random(0), documents[0]["language"]
    sample = generator.sample(documents, min(DOCUMENTS, len(documents)))
    extractor, inputs = Extractor(language=code, context="none"), [document["input"] for document in sample]
    if thesaurus:
        lists = {"thesaurus": TopicList.of_thesaurus(extractor.vocabularies[thesaurus])}
    else:
        usual = commonest_tags(documents, USUAL_SIZE, 3)
        lists = {
            "usual": TopicList.of_tags(usual, code),
            "short": TopicList.of_tags(generator.sample(usual[: 2 * SHORT_SIZE], min(SHORT_SIZE, len(usual))), code),
            "long": _with_hierarchy(commonest_tags(documents, LONG_SIZE, 2), documents, code),
        }
    readings = list(extractor.analyser.reader.read(inputs))
    texts = [Texts.of(reading.batch, code) for reading in readings]
    for kind, listed in lists.items():
        index, wanted, examples = TopicIndex.of(listed, language_for(code)), _topics_of(sample, listed), []
        for reading, own in zip(readings, texts, strict=True):
            topics, bounds, features = gather_evidence(own, index)
            for place, (start, end) in zip(reading.places, pairwise(bounds), strict=True):
                if end > start:
                    labels = np.isin(topics[start:end], list(wanted[place])).astype(np.float32)
                    no_signals = np.zeros((1, end - start, 0), np.float32)
                    examples.append(Example(features[start:end].astype(np.float16), no_signals, labels))
        counted = [document["keywords"] for document in sample] if thesaurus else wanted
        yield kind, Dump(examples, sum(map(len, counted)))


def _topics_of(documents: list[dict], listed: TopicList) -> list[set[int]]:
    if listed.size == len(listed.keys):
        numbers = {facet_name(listed.concept(topic).label): topic for topic in range(listed.size)}
        names = [map(facet_name, document["keywords"]) for document in documents]
    else:
        numbers = dict(zip(listed.keys, listed.topics.tolist(), strict=True))
        names = [[term_key(tag, listed.language) for tag in document["keywords"]] for document in documents]
    return [{numbers[name] for name in own if name in numbers} for own in names]


def _with_hierarchy(tags: list[str], documents: list[dict], code: str) -> TopicList:
    """A tag goes under the rarest of the much commoner ones that most of its documents have (subsumption)."""
    listed = TopicList.of_tags(tags, code)
    tagged = _topics_of(documents, listed)
    counts = Counter(topic for own in tagged for topic in own)
    parents = {}
    for (child, parent), both in sorted(Counter(pair for own in tagged for pair in permutations(own, 2)).items()):
        if both >= max(3, SUBSUMED_SHARE * counts[child]) and counts[parent] >= 2 * counts[child]:
            parents[child] = parent
    bounds = np.cumsum([0, *(topic in parents for topic in range(len(tags)))])
    return listed._replace(parents=np.array(list(parents.values()), np.int32), parent_bounds=bounds)
