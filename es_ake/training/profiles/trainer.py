"""Learning a collection's tag model from its tagged documents, and measuring what it gains.

The documents are dealt into folds. A fold's candidates are described with the counts of the other folds, so the
network learns how far to trust counts that did not count the document at hand.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from es_ake.candidates.table import Candidates
from es_ake.errors import RefusedError
from es_ake.evaluation import stemmed
from es_ake.extractor import Extractor
from es_ake.methods.default.model import GENERATION, model_for, shipped_models
from es_ake.methods.tuned.features import INPUTS
from es_ake.methods.tuned.ranker import Assessed, TunedRanker
from es_ake.numeric.jit import Array
from es_ake.numeric.mlp import Layers
from es_ake.profile import Profile
from es_ake.profile.tag_model import Associations, CandidateCounts, TagModel, TunedNetwork
from es_ake.profile.tags import tag_arrays
from es_ake.results import Keyword
from es_ake.training.examples import Labelled, labels_of, split_examples
from es_ake.training.implied import LOWEST, NEVER, implied_threshold
from es_ake.training.optimise import Example, TrainConfig, fit, random_layers
from es_ake.training.profiles.counting import (
    Observed,
    count_phrases,
    count_tags,
    count_words,
    implied_share,
    observe,
    tag_hashes,
)
from es_ake.training.profiles.validation import IDENTITY_OUTPUTS, Blend, Validation, choose_blend

_FOLDS = 5
_ENOUGH_HELD_OUT = 300
_EXAMPLES_PER_FOLD = 1200
_UNITS = 32
_EPOCHS = 20
_MIN_STEPS = 150
_MAX_STEPS = 2000
_CONFIG = TrainConfig(0, documents_per_step=16, learning_rate=3e-3, weight_decay=0.3, dropout=0.1, pointwise_share=0.7)
_MIN_IMPLIED_SHARE = 0.08
_ODDS_NOISE = 0.9
_NOISY_COPIES = 8
_NESTING_COST = 0.11
"""For taggers who seldom give a phrase together with one that holds it."""


class ProfileTrainer:
    """Learns from tagged documents in one language, which come in random order."""

    def __init__(
        self,
        documents: Sequence[Labelled],
        language: str,
        plain: Profile,
        extractor_with: Callable[[Profile], Extractor],
    ) -> None:
        self._documents, self._language, self._plain, self._extractor_with = documents, language, plain, extractor_with
        self._untuned = extractor_with(plain)
        self._blank = _blank_model(language)
        self.tags = count_tags((document.keywords for document in documents), language)
        self._observed: list[Observed] = []
        for own, assessed, shortlist, labels in self._pools(documents, self.tags, self._blank):
            self._observed += observe(
                assessed, shortlist, labels, [tag_hashes(each.keywords, language) for each in own]
            )
        self._implies = implied_share(self._observed) >= _MIN_IMPLIED_SHARE

    def learn(self) -> tuple[TagModel | None, Validation]:
        """The tag model of all the documents, or None if that of most documents did not help on the rest."""
        numbers = range(len(self._documents))
        folds = [self._documents[fold::_FOLDS] for fold in range(_FOLDS)]
        models = [self._count([n for n in numbers if n % _FOLDS != fold]) for fold in range(_FOLDS)]
        examples = [
            self._examples(fold[:_EXAMPLES_PER_FOLD], *model) for fold, model in zip(folds, models, strict=True)
        ]

        rounds: list[tuple[Sequence[Labelled], dict[str, int], TagModel]] = []
        held_out: list[Labelled] = []
        for number, (fold, (tags, tag_model)) in enumerate(zip(folds, models, strict=True)):
            if len(held_out) < _ENOUGH_HELD_OUT:
                network = _fit([example for other, own in enumerate(examples) if other != number for example in own])
                rounds.append((fold, tags, tag_model._replace(network=network)))
                held_out += fold

        wanted = [document.keywords for document in held_out]
        thresholds: dict[Blend, float] = {}

        def tuned(blend: Blend) -> list[list[str]]:
            profiles = ((fold, self._profile(tags, blend.of(tag_model))) for fold, tags, tag_model in rounds)
            found = [own for fold, profile in profiles for own in self._keywords(fold, profile)]
            least = thresholds[blend] = _implied_threshold(found, wanted)
            return [[each.text for each in own if not each.implied or each.score >= least] for own in found]

        default = [[keyword.text for keyword in own] for own in self._keywords(held_out, self._plain)]
        blend, validation = choose_blend(wanted, default, tuned, _NESTING_COST)
        if blend is None:
            return None, validation
        network = _fit([example for own in examples for example in own])
        least, tag_model = thresholds[blend], blend.of(self._count(numbers)[1]._replace(network=network))
        return tag_model._replace(implies=self._implies and least != NEVER, implied_threshold=least), validation

    def _count(self, numbers: Sequence[int]) -> tuple[dict[str, int], TagModel]:
        """The tags and counts of some documents."""
        tags = count_tags((self._documents[number].keywords for number in numbers), self._language)
        hashes, observed = tag_hashes(tags, self._language), [self._observed[number] for number in numbers]
        words, associations = count_words(observed, hashes)
        phrases = count_phrases(observed, hashes)
        return tags, self._blank._replace(
            implies=self._implies, phrases=phrases, words=words, associations=associations
        )

    def _examples(self, documents: Sequence[Labelled], tags: dict[str, int], tag_model: TagModel) -> list[Example]:
        return [
            example
            for _, assessed, _, labels in self._pools(documents, tags, tag_model)
            for example in split_examples(assessed.pool.bounds, assessed.inputs, assessed.odds[None], labels)
            if len(example.labels)
        ]

    def _pools(
        self, documents: Sequence[Labelled], tags: dict[str, int], tag_model: TagModel
    ) -> Iterator[tuple[list[Labelled], Assessed, Candidates, Array]]:
        """For each batch, its documents, their candidates as a pool and as a shortlist, and which are right."""
        analyser = self._untuned.analyser
        ranker = TunedRanker(self._untuned.settings, self._plain, tags, tag_model, analyser.vocabularies.thesauri)
        for places, _, batch, _, match in analyser.analyse(labelled.document for labelled in documents):
            own, assessed = [documents[place] for place in places], ranker.assess(batch, match)
            shortlist = assessed.pool.table(np.arange(len(assessed.inputs)))
            yield own, assessed, shortlist, labels_of(shortlist, own)

    def _profile(self, tags: dict[str, int], tag_model: TagModel) -> Profile:
        return Profile(self._plain.arrays | tag_arrays(tags) | tag_model.arrays())

    def _keywords(self, documents: Sequence[Labelled], profile: Profile) -> list[list[Keyword]]:
        results = self._extractor_with(profile).extract_many(labelled.document for labelled in documents)
        return [result.keywords for result in results]


def _implied_threshold(found: Sequence[Sequence[Keyword]], wanted: Sequence[Sequence[str]]) -> float:
    implied = [(each, tags) for own, tags in zip(found, wanted, strict=True) for each in own if each.implied]
    is_right = [stemmed(keyword.text) in map(stemmed, tags) for keyword, tags in implied]
    return implied_threshold(np.array([keyword.score for keyword, _ in implied]), np.array(is_right, np.bool_))


def _blank_model(language: str) -> TagModel:
    nothing = CandidateCounts(np.zeros(0, np.uint64), np.zeros((0, 3), np.float32))
    associations = Associations(
        np.zeros(0, np.float32), np.zeros(1, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float16)
    )
    network = TunedNetwork(INPUTS, np.zeros(len(INPUTS), np.float32), _first_layers())
    selection = model_for(language, shipped_models(GENERATION)).description.selection
    rules = False, selection.drops_fragments, selection.nesting_cost
    return TagModel(language, GENERATION, *rules, nothing, nothing, associations, network, LOWEST)


def _first_layers() -> Layers:
    layers = random_layers([len(INPUTS), _UNITS, 2], np.random.default_rng(0))
    layers[-1][1][:] = IDENTITY_OUTPUTS
    return layers


def _fit(examples: list[Example]) -> TunedNetwork:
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
    steps = min(_MIN_STEPS + _EPOCHS * len(examples) // _CONFIG.documents_per_step, _MAX_STEPS)
    config = _CONFIG._replace(steps=steps)
    (weights, biases), last = fit(_first_layers(), examples, np.ones(len(examples)), config, generator)
    return TunedNetwork(INPUTS, means, [(weights * scales, biases - (weights * scales) @ means), last])


def _noisy_odds(example: Example, generator: np.random.Generator) -> Array:
    """The network must not lean on the default's exact log-odds.

    They are too good on any documents that the default was trained on.
    """
    noise = generator.standard_normal((_NOISY_COPIES, len(example.labels), 1), np.float32)
    noisy: Array = example.signals + _ODDS_NOISE * noise * example.features[:, [INPUTS.index("shortlisted")]]
    return noisy
