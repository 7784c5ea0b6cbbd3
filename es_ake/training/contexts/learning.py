"""Learning a user's own contexts, with an estimate of how well that went."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from es_ake.context.classifier import NO_CONTEXT, Classifier
from es_ake.context.features import WordBags
from es_ake.training.contexts.examples import ContextExample, check_labels, distinct, label_counts
from es_ake.training.contexts.fitting import train

_HOLD_OUT_EVERY = 5


class LearnedContexts(NamedTuple):
    """A classifier, and counts by label."""

    classifier: Classifier
    examples: Counter[str]
    held_out: Counter[str]
    right: Counter[str]
    """The held-out texts whose best context was one of their labels. Each counts once, under its rarest label."""


def learn_contexts(examples: Sequence[ContextExample]) -> LearnedContexts:
    """Measure on a fifth of each label's texts after training on the rest, then train on all."""
    examples = distinct(examples)
    counts = label_counts(examples)
    check_labels(counts)

    by_label: dict[str, list[ContextExample]] = {}
    for number in np.random.default_rng(0).permutation(len(examples)):
        by_label.setdefault(min(examples[number].labels, key=counts.__getitem__), []).append(examples[number])
    held_out = {label: group[::_HOLD_OUT_EVERY] for label, group in by_label.items()}
    validated = train(
        _balanced([item for group in by_label.values() for n, item in enumerate(group) if n % _HOLD_OUT_EVERY])
    )
    return LearnedContexts(
        train(_balanced(examples)),
        counts,
        Counter({label: len(group) for label, group in held_out.items()}),
        Counter({label: count_right(validated, group) for label, group in held_out.items()}),
    )


def count_right(classifier: Classifier, examples: Sequence[ContextExample]) -> int:
    """How many examples have their best context among their labels."""
    found = classifier.classify_bags(WordBags.of([example.words for example in examples]))
    return sum((*contexts, NO_CONTEXT)[0] in example.labels for contexts, example in zip(found, examples, strict=True))


def _balanced(examples: Sequence[ContextExample]) -> list[ContextExample]:
    """Every label weighs the same, however many examples it has."""
    counts = label_counts(examples)
    return [example._replace(weight=sum(1 / counts[label] for label in example.labels)) for example in examples]
