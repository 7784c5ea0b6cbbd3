"""Labelled documents as training examples, with the feature code that extraction uses."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from es_ake.candidates.table import Candidates
from es_ake.evaluation import stemmed
from es_ake.numeric.jit import Array
from es_ake.results import Document
from es_ake.training.optimise import Example


class Labelled(NamedTuple):
    """A document and the keywords that people gave it."""

    document: Document
    keywords: Sequence[str]


def labels_of(shortlist: Candidates, documents: Sequence[Labelled]) -> Array:
    """Which rows the evaluation would count as right, given the batch's documents."""
    wanted = [set(map(stemmed, document.keywords)) for document in documents]
    wordings = shortlist.wordings(np.arange(len(shortlist.members)))[0]
    pairs = zip(wordings, shortlist.texts.tolist(), strict=True)
    return np.array([stemmed(wording) in wanted[text] for wording, text in pairs], np.float32)


def split_examples(bounds: Array, features: Array, signals: Array, labels: Array) -> Iterator[Example]:
    """A batch's rows as an example for each text."""
    for start, end in pairwise(bounds):
        yield Example(features[start:end], signals[:, start:end], labels[start:end])
