"""Features that only shortlisted phrases get: what their words mean, and how they stand to their rivals."""

import numpy as np

from es_ake.candidates.phrases import NONE, Phrases
from es_ake.methods.default.features.schema import COLUMN, OVERLAP_TOKENS, SHORTLIST_ROW, SURFACE_FEATURES, span
from es_ake.numeric.jit import Array, inlined, vector_kernel
from es_ake.text.batch import Tokens
from es_ake.text.lexical_attrs import ZIPF, ZIPF_SCALE
from es_ake.text.pos import CONTINUES

_SURFACE_WIDTH = len(SURFACE_FEATURES)
_SHORTLIST_WIDTH = SHORTLIST_ROW.itemsize // 4
_IN_TITLE = COLUMN["in the title"]
_PHRASE, _PHRASE_END = span("phrase")
_LAST, _LAST_END = span("last word")
_FIRST, _FIRST_END = span("first word")
_TOPIC, _TOPIC_END = span("topic")

_VECTOR_SCALE = np.float32(2)
_UNIT = np.float32(1 / 127)
_NO_RIVAL = -4.0
_MENTIONS_COMPARED = 3

_Screened = tuple[Array, Array, Array, Array]
"""Each shortlisted phrase's row (int64) in the next two, which are the surface features and the screening scores
(float32), and its SHORTLIST_ROW so far."""


@vector_kernel
def shortlist_features(
    tokens: Tokens, vectors: Array, phrases: Phrases, members: Array, bounds: Array, screened: _Screened, width: int
) -> Array:
    """float32 (members, width): the first FEATURES of shortlisted phrases, which come best first in each text."""
    rows, surface, screen_scores, named = screened
    features, scores = np.zeros((len(members), width), np.float32), np.empty(len(members), np.float32)
    for row in range(len(members)):
        scores[row] = screen_scores[rows[row]]
        _add(features[row][:_SURFACE_WIDTH], surface[rows[row]], np.float32(1))
    _describe_rivals(phrases, members, bounds, scores, named)
    if width > _PHRASE:
        _describe_words(tokens, vectors, phrases.records, members, features, named)
        for text in range(len(bounds) - 1):
            own = slice(bounds[text], bounds[text + 1])
            _describe_topic(features[own], named[own], scores[own])
    columns = named.view(np.float32).reshape(len(members), _SHORTLIST_WIDTH)
    for row in range(len(members)):
        _add(features[row][_SURFACE_WIDTH : _SURFACE_WIDTH + _SHORTLIST_WIDTH], columns[row], np.float32(1))
    return features


@vector_kernel
def _describe_rivals(phrases: Phrases, members: Array, bounds: Array, scores: Array, named: Array) -> None:
    """How a phrase's screening score compares with the best of its text, and with those that overlap it."""
    _, records, mentions, mentions_at = phrases
    phrase_scores = np.full(len(records), -np.inf, np.float32)
    for row in range(len(members)):
        phrase_scores[members[row]] = scores[row]
    for text in range(len(bounds) - 1):
        for row in range(bounds[text], bounds[text + 1]):
            longer = shorter = crossing = scores[row] + _NO_RIVAL
            first_mention, count = records[members[row]].first_mention, records[members[row]].count
            number = first_mention
            for _ in range(_MENTIONS_COMPARED):
                if number == NONE:
                    break
                start, end = mentions[number].start, mentions[number].start + mentions[number].length
                for other in range(mentions_at[max(start - OVERLAP_TOKENS, 0)], mentions_at[end]):
                    rival = mentions[other]
                    if other == number or rival.start + rival.length <= start:
                        continue
                    if rival.start <= start and rival.start + rival.length >= end:
                        longer = max(longer, phrase_scores[rival.phrase])
                        if count > 1 and records[rival.phrase].count == count and number == first_mention:
                            named[row]["enclosed"] = 1
                    elif rival.start >= start and rival.start + rival.length <= end:
                        shorter = max(shorter, phrase_scores[rival.phrase])
                    else:
                        crossing = max(crossing, phrase_scores[rival.phrase])
                number = mentions[number].next
            named[row]["screen score"] = scores[row] / 3 + 1
            named[row]["screen gap"] = (scores[row] - scores[bounds[text]]) / 3 + 1
            named[row]["screen rank"] = 5 / (5 + row - bounds[text])
            named[row]["best longer"] = (longer - scores[row]) / 4
            named[row]["best shorter"] = (shorter - scores[row]) / 4
            named[row]["best crossing"] = (crossing - scores[row]) / 4


@vector_kernel
def _describe_words(
    tokens: Tokens, vectors: Array, records: Array, members: Array, features: Array, named: Array
) -> None:
    """The vectors of a phrase and of its edges. Rare words weigh more in the phrase's."""
    words, _, lexical_attrs, _, word_ids, _, _, phrase_flags = tokens
    for row in range(len(members)):
        phrase, own = records[members[row]], features[row]
        start, last = phrase.value_start, phrase.value_start + phrase.value_length - 1
        total = np.float32(0)
        for token in range(start, last + 1):
            word = words[word_ids[token]]
            for piece in range(1 + (word.first_row != word.last_row) if phrase_flags[token] & CONTINUES else 0):
                lexicon_row = word.first_row if piece else word.last_row
                if 0 < lexicon_row < len(vectors):
                    weight = np.float32(8 - lexical_attrs[lexicon_row, ZIPF] / ZIPF_SCALE)
                    _add(own[_PHRASE:_PHRASE_END], vectors[lexicon_row], weight * _UNIT)
                    total += weight
        length = _scale_to(own[_PHRASE:_PHRASE_END], _VECTOR_SCALE)
        named[row]["words alike"] = length / total if total else 0
        first_row, last_row = words[word_ids[start]].first_row, words[word_ids[last]].last_row
        _add(own[_LAST:_LAST_END], vectors[last_row if last_row < len(vectors) else 0], _VECTOR_SCALE * _UNIT)
        _add(own[_FIRST:_FIRST_END], vectors[first_row if first_row < len(vectors) else 0], _VECTOR_SCALE * _UNIT)


@vector_kernel
def _describe_topic(features: Array, named: Array, scores: Array) -> None:
    """How near each phrase is to the likely keywords as a whole, to the best one, and to the title."""
    topic, title = np.zeros(_PHRASE_END - _PHRASE, np.float32), np.zeros(_PHRASE_END - _PHRASE, np.float32)
    for row in range(len(scores)):
        weight = np.exp(np.float32(0.7) * (scores[row] - scores[0]))
        _add(topic, features[row][_PHRASE:_PHRASE_END], weight)
        if features[row, _IN_TITLE]:
            _add(title, features[row][_PHRASE:_PHRASE_END], weight)
    _scale_to(topic, np.float32(1))
    _scale_to(title, np.float32(1))
    for row in range(len(scores)):
        own = features[row]
        named[row]["like the topic"] = _dot(own[_PHRASE:_PHRASE_END], topic)
        named[row]["like the best"] = _dot(own[_PHRASE:_PHRASE_END], features[0][_PHRASE:_PHRASE_END]) / _VECTOR_SCALE
        named[row]["like the title"] = _dot(own[_PHRASE:_PHRASE_END], title)
        _add(own[_TOPIC:_TOPIC_END], topic, _VECTOR_SCALE)


@inlined
def _add(target: Array, vector: Array, weight: np.float32) -> None:
    for axis in range(len(target)):
        target[axis] += weight * np.float32(vector[axis])


@inlined
def _dot(left: Array, right: Array) -> np.float32:
    total = np.float32(0)
    for axis in range(len(left)):
        total += left[axis] * right[axis]
    return total


@inlined
def _scale_to(vector: Array, length: np.float32) -> np.float32:
    """Give a vector this length, unless it has none. Returns the length that it had."""
    old: np.float32 = np.sqrt(_dot(vector, vector))
    factor = length / old if old else np.float32(0)
    for axis in range(len(vector)):
        vector[axis] *= factor
    return old
