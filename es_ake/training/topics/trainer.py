"""Learning a collection's topic model from its tagged documents, and measuring it.

The documents are dealt into folds. A fold's candidates are described with the counts and the classifier of the other
folds, so the last step learns how far to trust them on documents that they have not seen.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from es_ake.candidates.phrases import NONE
from es_ake.errors import RefusedError
from es_ake.numeric.hashing import positions_of, slots_of
from es_ake.numeric.jit import Array
from es_ake.numeric.ragged import texts_of
from es_ake.pipeline.analysis import Analyser
from es_ake.profile.topic_model import CHOSEN, COUNT_COLUMNS, EXPECTED, MOST_CLASSIFIED, TAGGED, TopicModel
from es_ake.text.languages import language_for
from es_ake.topics.assigner import chances, shipped_log_odds
from es_ake.topics.correction import INPUTS, Correction, is_implied
from es_ake.topics.evidence import Evidence, Texts, gather_evidence
from es_ake.topics.index import TopicIndex
from es_ake.topics.model import DEFAULT_THRESHOLD, GENERATION
from es_ake.topics.topic_list import OWN_TAGS, TopicList, repeated_tags
from es_ake.training.examples import Labelled
from es_ake.training.implied import NEVER
from es_ake.training.profiles.counting import count_tags, tag_hashes
from es_ake.training.topics.classifier import fit_classifier
from es_ake.training.topics.thresholds import Quality, Scored, choose_thresholds, measure
from es_ake.vocabulary import Vocabulary

_FOLDS = 5
_PENALTY = 3.0
_NEWTON_STEPS = 12
_UNCHANGED = np.array([name == "log-odds" for name in INPUTS], np.float64)


class TopicReport(NamedTuple):
    """How topics were assigned to the tagged documents while each was held out."""

    list_name: str
    before: Quality
    after: Quality


class _Part(NamedTuple):
    """A batch of one fold."""

    fold: int
    tags: list[Sequence[str]]
    texts: Texts


class _Listed(NamedTuple):
    """A list, and what the shipped assigner makes of the documents under it."""

    name: str
    table: TopicIndex
    tagged: list[list[Array]]  # for each part and each of its texts, the topics that people gave
    counts: Array  # (folds, topics, COUNT_COLUMNS)


class _HeldOut(NamedTuple):
    inputs: Array
    shipped: Scored


def learn_topics(
    documents: Sequence[Labelled], language: str, analyser: Analyser, thesaurus: Vocabulary | None
) -> tuple[TopicModel, TopicReport] | None:
    """The model for a thesaurus, or else for the tags themselves. None if tags are too seldom repeated to be a list.

    The documents are in one language, and in random order.
    """
    if thesaurus and thesaurus.language != language:
        raise RefusedError(
            f"The tagged documents are in '{language}', and {thesaurus.name} was built for '{thesaurus.language}'. "
            f"Build it again with --language {language}."
        )
    parts = [
        _Part(fold, [documents[fold + _FOLDS * place].keywords for place in places], Texts.of(batch, language))
        for fold in range(_FOLDS)
        for places, _, batch, _, _ in analyser.analyse(each.document for each in documents[fold::_FOLDS])
    ]
    whole = _under(parts, TopicList.of_thesaurus(thesaurus), thesaurus) if thesaurus else None
    if thesaurus and whole and (whole.counts[:, :, TAGGED].sum(axis=1) > 0).sum() < _FOLDS:
        raise RefusedError(
            f"Hardly any of the tags are labels or ids of {thesaurus.name}. "
            f"Name the list that they come from, or pass --topics {OWN_TAGS} to learn them as they are."
        )

    def listed_without(fold: int) -> _Listed | None:
        # A list of tags must not know those of the documents that are held out.
        tags = repeated_tags(count_tags((own for part in parts if part.fold != fold for own in part.tags), language))
        return whole or (_under(parts, TopicList.of_tags(tags, language), None) if tags else None)

    held_out = []
    for fold in range(_FOLDS):
        if not (listed := listed_without(fold)):
            return None
        held_out.append(_hold_out(parts, listed, fold, _count(parts, listed, fold, language)))
    scores = [
        _scores(own, _fit([each for each in held_out if each is not own])) if len(own.inputs) else own.shipped.scores
        for own in held_out
    ]
    *columns, wanted = zip(*(each.shipped for each in held_out), strict=True)
    shipped_scores, implied, is_right = map(np.concatenate, columns)
    before = Scored(shipped_scores, implied, is_right, sum(wanted))
    after = before._replace(scores=np.concatenate(scores))
    threshold, implied_threshold = choose_thresholds(after)

    listed = listed_without(NONE)
    assert listed is not None
    model = _count(parts, listed, NONE, language)
    model = model._replace(threshold=threshold, implied_threshold=implied_threshold, coefficients=_fit(held_out))
    qualities = measure(before, DEFAULT_THRESHOLD, DEFAULT_THRESHOLD), measure(after, threshold, implied_threshold)
    return model, TopicReport(listed.name, *qualities)


def _under(parts: Sequence[_Part], listed: TopicList, thesaurus: Vocabulary | None) -> _Listed:
    index = TopicIndex.of(listed, language_for(listed.language))
    spellings = list({tag for part in parts for own in part.tags for tag in own})
    keys = positions_of(slots_of(index.labels.hashes), tag_hashes(spellings, listed.language))
    numbers = {tag: int(index.topics[key]) for tag, key in zip(spellings, keys, strict=True) if key != NONE}
    for tag in spellings if thesaurus else ():
        if thesaurus and (number := thesaurus.number_of(tag)) is not None and index.main_keys[number] != NONE:
            numbers.setdefault(tag, number)
    tagged = [
        [np.array(sorted({numbers[tag] for tag in own if tag in numbers}), np.int64) for own in part.tags]
        for part in parts
    ]
    counts = np.zeros((_FOLDS, listed.size, COUNT_COLUMNS), np.float32)
    for part, own in zip(parts, tagged, strict=True):
        evidence, sums = gather_evidence(part.texts, index), counts[part.fold]
        side = is_implied(evidence.features).astype(np.int64)
        np.add.at(sums[:, TAGGED], np.concatenate(own), 1)
        np.add.at(sums, (evidence.topics, CHOSEN + side), _is_right(evidence, own))
        np.add.at(sums, (evidence.topics, EXPECTED + side), chances(shipped_log_odds(evidence)))
    return _Listed(listed.name, index, tagged, counts)


def _is_right(evidence: Evidence, tagged: Sequence[Array]) -> Array:
    given = np.concatenate([topics * len(tagged) + text for text, topics in enumerate(tagged)])
    return np.isin(evidence.topics.astype(np.int64) * len(tagged) + texts_of(evidence.bounds), given)


def _count(parts: Sequence[_Part], listed: _Listed, without: int, language: str) -> TopicModel:
    """The counts and the classifier of every fold but one."""
    counts = listed.counts[np.arange(_FOLDS) != without].sum(axis=0)
    order = np.argsort(-counts[:, TAGGED], kind="stable")
    order = order[counts[order].any(axis=1)]
    classified = order[: min(MOST_CLASSIFIED, max(1, np.count_nonzero(counts[:, TAGGED])))]
    columns = np.full(len(counts), len(classified))
    columns[classified] = np.arange(len(classified))
    texts, tagged = zip(*_texts(parts, listed, without), strict=True)
    is_tagged = np.zeros((len(texts), len(classified) + 1), np.bool_)
    for row, topics in zip(is_tagged, tagged, strict=True):
        row[columns[topics]] = True
    words, hashes = fit_classifier(texts, is_tagged[:, :-1]), listed.table.labels.hashes[listed.table.main_keys[order]]
    about = language, listed.name, GENERATION, len(texts), DEFAULT_THRESHOLD, NEVER
    return TopicModel(*about, hashes, counts[order], words, INPUTS, np.zeros((2, len(INPUTS)), np.float32))


def _texts(parts: Sequence[_Part], listed: _Listed, without: int) -> Iterator[tuple[Array, Array]]:
    for part, tagged in zip(parts, listed.tagged, strict=True):
        if part.fold != without:
            words = part.texts.words
            yield from zip((words.stems[start:end] for start, end in pairwise(words.bounds)), tagged, strict=True)


def _hold_out(parts: Sequence[_Part], listed: _Listed, fold: int, model: TopicModel) -> _HeldOut:
    correction, rows, wanted = Correction(model, listed.table, listed.name), [], 0
    for part, tagged in zip(parts, listed.tagged, strict=True):
        if part.fold == fold:
            outputs, suggested = correction.classify(part.texts.words)
            evidence = gather_evidence(part.texts, listed.table, suggested)
            log_odds = shipped_log_odds(evidence)
            inputs = correction.inputs(evidence, log_odds, outputs)
            rows.append((inputs, chances(log_odds), is_implied(evidence.features), _is_right(evidence, tagged)))
            wanted += sum(map(len, tagged))
    inputs, scores, implied, is_right = map(np.concatenate, zip(*rows, strict=True))
    return _HeldOut(inputs, Scored(scores, implied, is_right, wanted))


def _scores(held_out: _HeldOut, coefficients: Array) -> Array:
    return chances((held_out.inputs * coefficients[held_out.shipped.is_implied.astype(np.int64)]).sum(axis=1))


def _fit(folds: Sequence[_HeldOut]) -> Array:
    """A logistic regression for topics that are mentioned, and one for those that are not."""
    inputs = np.concatenate([fold.inputs for fold in folds])
    implied = np.concatenate([fold.shipped.is_implied for fold in folds])
    is_right = np.concatenate([fold.shipped.is_right for fold in folds])
    return np.array([_regress(inputs[side], is_right[side]) for side in (~implied, implied)], np.float32)


def _regress(inputs: Array, labels: Array) -> Array:
    """Newton's method. The penalty pulls towards the shipped log-odds, which is all that a few documents allow."""
    inputs, coefficients = inputs.astype(np.float64), _UNCHANGED.copy()
    for _ in range(_NEWTON_STEPS):
        scores = chances(inputs @ coefficients)
        gradient = inputs.T @ (scores - labels) + _PENALTY * (coefficients - _UNCHANGED)
        curvature = (inputs.T * (scores * (1 - scores))) @ inputs + _PENALTY * np.eye(len(coefficients))
        step = np.linalg.solve(curvature, gradient)
        # A full step can overshoot while many scores are near 0.
        coefficients -= step / max(1, np.abs(step).max())
    return coefficients
