"""Learning a collection's habits from its tagged documents, and measuring what they gain.

The documents are dealt into folds. A fold's candidates are described with the tallies of the other folds, so the
network learns how far to trust tallies that did not count the document at hand.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from es_ake.errors import RefusedError
from es_ake.extractor import Extractor
from es_ake.kernels import Array
from es_ake.methods.base import Shortlist
from es_ake.methods.default.ranker import OVERLAPS
from es_ake.methods.taught.features import INPUTS
from es_ake.methods.taught.implied import Extended
from es_ake.methods.taught.ranker import Assessed, TaughtRanker
from es_ake.profile import Profile
from es_ake.profile.habits import Cues, Habits, Network, Tallies
from es_ake.profile.tags import tag_arrays
from es_ake.training.descent import Example, Schedule, fit, random_layers
from es_ake.training.examples import Labelled, labels_of, split_examples
from es_ake.training.profiles.tallies import (
    Observed,
    count_tags,
    implied_share,
    observe,
    tag_hashes,
    tally_phrases,
    tally_words,
)
from es_ake.training.profiles.trial import AGREEMENT, Manner, Trial, choose_manner

_FOLDS = 5
_ENOUGH_HELD_OUT, _EXAMPLES_A_FOLD = 300, 1200
_UNITS = 32
_EPOCHS, _LEAST_STEPS, _MOST_STEPS = 20, 150, 2000
_SCHEDULE = Schedule(0, documents_a_step=16, learning_rate=3e-3, weight_decay=0.3, dropout=0.1, pointwise_share=0.7)
_LEAST_IMPLIED_SHARE = 0.08
_ODDS_NOISE, _NOISY_COPIES = 0.9, 8


class Teacher:
    """Learns from tagged documents in one language, which come in random order."""

    def __init__(
        self,
        documents: Sequence[Labelled],
        language: str,
        plain: Profile,
        extractor_with: Callable[[Profile], Extractor],
    ) -> None:
        self._documents, self._language, self._plain, self._extractor_with = documents, language, plain, extractor_with
        self.tags = count_tags((document.keywords for document in documents), language)
        self._observed: list[Observed] = []
        for own, assessed, shortlist, labels in self._pools(documents, self.tags, _blank_habits(language)):
            self._observed += observe(
                assessed, shortlist, labels, [tag_hashes(each.keywords, language) for each in own]
            )
        self._implies = implied_share(self._observed) >= _LEAST_IMPLIED_SHARE

    def learn(self) -> tuple[Habits | None, Trial]:
        """The habits of all the documents, or None if those of most documents did not help on the rest."""
        numbers = range(len(self._documents))
        folds = [self._documents[fold::_FOLDS] for fold in range(_FOLDS)]
        lessons = [self._count([n for n in numbers if n % _FOLDS != fold]) for fold in range(_FOLDS)]
        examples = [
            self._examples(fold[:_EXAMPLES_A_FOLD], *lesson) for fold, lesson in zip(folds, lessons, strict=True)
        ]

        rounds: list[tuple[Sequence[Labelled], dict[str, int], Habits]] = []
        held_out: list[Labelled] = []
        for number, (fold, (tags, habits)) in enumerate(zip(folds, lessons, strict=True)):
            if len(held_out) < _ENOUGH_HELD_OUT:
                network = _fit([example for other, own in enumerate(examples) if other != number for example in own])
                rounds.append((fold, tags, habits._replace(network=network)))
                held_out += fold

        def taught(manner: Manner) -> Iterator[list[str]]:
            for fold, tags, habits in rounds:
                yield from self._keywords(fold, self._profile(tags, manner.of(habits)))

        default = self._keywords(held_out, self._plain)
        manner, trial = choose_manner([document.keywords for document in held_out], default, taught)
        if manner is None:
            return None, trial
        network = _fit([example for own in examples for example in own])
        return manner.of(self._count(numbers)[1]._replace(network=network)), trial

    def _count(self, numbers: Sequence[int]) -> tuple[dict[str, int], Habits]:
        """The tags and tallies of some documents."""
        tags = count_tags((self._documents[number].keywords for number in numbers), self._language)
        hashes, observed = tag_hashes(tags, self._language), [self._observed[number] for number in numbers]
        words, cues = tally_words(observed, hashes)
        phrases = tally_phrases(observed, hashes)
        return tags, _blank_habits(self._language)._replace(
            implies=self._implies, phrases=phrases, words=words, cues=cues
        )

    def _examples(self, documents: Sequence[Labelled], tags: dict[str, int], habits: Habits) -> list[Example]:
        return [
            example
            for _, assessed, _, labels in self._pools(documents, tags, habits)
            for example in split_examples(assessed.pool.bounds, assessed.inputs, assessed.odds[None], labels)
            if len(example.labels)
        ]

    def _pools(
        self, documents: Sequence[Labelled], tags: dict[str, int], habits: Habits
    ) -> Iterator[tuple[list[Labelled], Assessed, Shortlist, Array]]:
        """For each batch, its documents, their candidates as a pool and as a shortlist, and which are right."""
        extractor = self._extractor_with(self._profile(tags, habits))
        for places, _, batch in extractor.readings(labelled.document for labelled in documents):
            ranker, own = extractor.method, [documents[place] for place in places]
            assert isinstance(ranker, TaughtRanker)
            assessed = ranker.assess(batch, extractor.prepare(batch)[1])
            shortlist = Extended(assessed.pool, np.arange(len(assessed.inputs)))
            yield own, assessed, shortlist, labels_of(shortlist, own)

    def _profile(self, tags: dict[str, int], habits: Habits) -> Profile:
        return Profile(self._plain.arrays | tag_arrays(tags) | habits.arrays())

    def _keywords(self, documents: Sequence[Labelled], profile: Profile) -> list[list[str]]:
        results = self._extractor_with(profile).extract_many(labelled.document for labelled in documents)
        return [[keyword.text for keyword in result.keywords] for result in results]


def _blank_habits(language: str) -> Habits:
    nothing = Tallies(np.zeros(0, np.uint64), np.zeros((0, 3), np.float32))
    cues = Cues(np.zeros(0, np.float32), np.zeros(1, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float16))
    layers = random_layers([len(INPUTS), _UNITS, 2], np.random.default_rng(0))
    layers[-1][1][:] = AGREEMENT
    network = Network(INPUTS, np.zeros(len(INPUTS), np.float32), layers)
    return Habits(language, False, *OVERLAPS, nothing, nothing, cues, network)


def _fit(examples: list[Example]) -> Network:
    """Fit on standardised inputs, and fold the standardisation into the first layer."""
    if not examples:
        raise RefusedError("The tagged documents have no phrases to learn from. Are these the right fields?")
    inputs = np.concatenate([example.features for example in examples])
    means, spreads = inputs.mean(axis=0, dtype=np.float64).astype(np.float32), inputs.std(axis=0)
    # An input that never varied, such as a match with no vocabulary installed, must have no effect once it does.
    scales = (inputs.min(axis=0) < inputs.max(axis=0)) / np.maximum(spreads, np.float32(0.2))
    generator = np.random.default_rng(0)
    examples = [
        Example((example.features - means) * scales, _noisy_odds(example, generator), example.labels)
        for example in examples
    ]
    steps = min(_LEAST_STEPS + _EPOCHS * len(examples) // _SCHEDULE.documents_a_step, _MOST_STEPS)
    start = _blank_habits("").network.layers
    (weights, biases), last = fit(start, examples, np.ones(len(examples)), _SCHEDULE._replace(steps=steps), generator)
    return Network(INPUTS, means, [(weights * scales, biases - (weights * scales) @ means), last])


def _noisy_odds(example: Example, generator: np.random.Generator) -> Array:
    """The network must not lean on the default's exact log-odds.

    They differ in the next release, and they are too good on any documents that the default was trained on.
    """
    noise = generator.standard_normal((_NOISY_COPIES, len(example.labels), 1), np.float32)
    noisy: Array = example.signals + _ODDS_NOISE * noise * example.features[:, [INPUTS.index("shortlisted")]]
    return noisy
