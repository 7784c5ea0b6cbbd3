"""Labelled texts to learn contexts from, and what must hold of them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from es_ake.context.classifier import NO_CONTEXT
from es_ake.context.features import word_bags
from es_ake.context.store import MAX_CONTEXTS, is_context_name
from es_ake.errors import RefusedError
from es_ake.numeric.jit import Array
from es_ake.pipeline.reading import Reader
from es_ake.results import Document
from es_ake.settings import ExtractorSettings, context_key

MIN_EXAMPLES = 5
_LABELS_TO_SHOW = 10


class ContextExample(NamedTuple):
    """A bag of words and its contexts, or NO_CONTEXT."""

    words: Array
    labels: tuple[str, ...]
    language: str
    weight: float = 1.0


def context_name(label: str) -> str:
    """The context that a label stands for: `computer_science` for "Computer Science"."""
    name = context_key(label)
    if name != NO_CONTEXT and not is_context_name(name):
        raise RefusedError(
            f"The label {label!r:.80} cannot name a context. A name has 1 to 64 letters or digits, and is not 'auto'."
        )
    return name


def read_examples(
    labelled: Iterable[tuple[Document, Sequence[str]]], language: str = "auto"
) -> Iterator[ContextExample]:
    """An example for each document and its labels, unless it has no content word or is too long to extract from."""
    reader = Reader(language, ExtractorSettings().max_chars)
    labels: list[tuple[str, ...]] = []

    def documents() -> Iterator[Document]:
        for document, own in labelled:
            labels.append(tuple(sorted(set(map(context_name, own)))))
            yield document

    for places, _, batch in reader.read(documents()):
        words, bounds = word_bags(batch)
        for place, bag in zip(places, np.split(words, bounds[1:-1]), strict=False):
            if len(bag):
                yield ContextExample(bag, labels[place], batch.language.code)


def distinct(examples: Iterable[ContextExample]) -> list[ContextExample]:
    """Each text once, with the labels of all its copies. A copy among the held-out texts would flatter the result."""
    merged: dict[bytes, ContextExample] = {}
    for example in examples:
        words = example.words.tobytes()
        labels = {*example.labels, *merged.get(words, example).labels}
        merged[words] = example._replace(labels=tuple(sorted(labels - {NO_CONTEXT})) or (NO_CONTEXT,))
    return list(merged.values())


def label_counts(examples: Iterable[ContextExample]) -> Counter[str]:
    """How many examples each label has."""
    return Counter(label for example in examples for label in example.labels)


def check_labels(counts: Counter[str]) -> None:
    """Refuse labels that nothing can be learned from."""
    if len(counts) < 2:
        found = f"only '{next(iter(counts))}' has any" if counts else "there is no labelled text"
        raise RefusedError(f"Training needs examples of two contexts, or of one and of '{NO_CONTEXT}', but {found}.")
    if len(counts.keys() - {NO_CONTEXT}) > MAX_CONTEXTS:
        raise RefusedError(
            f"There are {len(counts):,} labels, and a classifier has {MAX_CONTEXTS} contexts at most. Use broader ones."
        )
    if scarce := [f"{label} has {count}" for label, count in sorted(counts.items()) if count < MIN_EXAMPLES]:
        raise RefusedError(
            f"Each label needs {MIN_EXAMPLES} different texts or more, but {', '.join(scarce[:_LABELS_TO_SHOW])}. "
            "Add examples, or leave those labels out."
        )
