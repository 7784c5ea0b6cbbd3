"""Features that only shortlisted phrases get: what their words mean, and how they stand to their rivals."""

import numpy as np

from es_ake.candidates.phrases import NONE, Phrases
from es_ake.methods.default.features.schema import SURFACE_FEATURES
from es_ake.numeric.jit import Array, inlined, vector_kernel
from es_ake.text.batch import Tokens
from es_ake.text.lexical_attrs import ZIPF, ZIPF_SCALE
from es_ake.text.pos import CONTINUES

# They bring FEATURES to a multiple of 16 columns, which vector units multiply fastest.
_PHRASE_DIMENSIONS = 64
_LAST_DIMENSIONS = 64
_FIRST_DIMENSIONS = 32
_TOPIC_DIMENSIONS = 22
_RIVALRY = ["screen score", "screen gap", "screen rank", "best longer", "best shorter", "best crossing", "enclosed"]
_LIKENESS = ["like the topic", "like the best", "like the title", "words alike"]
FEATURES = [
    *SURFACE_FEATURES,
    *(("rivals", name) for name in _RIVALRY),
    *(("meaning", name) for name in _LIKENESS),
    *(("meaning", f"phrase {axis}") for axis in range(_PHRASE_DIMENSIONS)),
    *(("meaning", f"last word {axis}") for axis in range(_LAST_DIMENSIONS)),
    *(("meaning", f"first word {axis}") for axis in range(_FIRST_DIMENSIONS)),
    *(("document", f"topic {axis}") for axis in range(_TOPIC_DIMENSIONS)),
]
"""All the columns that the ranking network reads, each with its group."""

COLUMN = {name: column for column, (_, name) in enumerate(FEATURES)}
_WIDTH = len(FEATURES)
_SURFACE_WIDTH = len(SURFACE_FEATURES)
_IN_TITLE = COLUMN["in the title"]
_SCORE, _GAP, _RANK, _LONGER, _SHORTER, _CROSSING, _ENCLOSED = (COLUMN[name] for name in _RIVALRY)
_LIKE_TOPIC, _LIKE_BEST, _LIKE_TITLE, _WORDS_ALIKE = (COLUMN[name] for name in _LIKENESS)
_PHRASE, _LAST, _FIRST, _TOPIC = (COLUMN[f"{name} 0"] for name in ("phrase", "last word", "first word", "topic"))

_VECTOR_SCALE = np.float32(2)
_UNIT = np.float32(1 / 127)
_NO_RIVAL = -4.0
_MENTIONS_COMPARED = 3


@vector_kernel
def shortlist_features(
    tokens: Tokens,
    vectors: Array,
    phrases: Phrases,
    members: Array,
    bounds: Array,
    screened: Array,
    surface: Array,
    screen_scores: Array,
) -> Array:
    """The FEATURES of shortlisted phrases, best first. `screened` has their rows in the last two arguments.

    A language without word vectors has none of the columns that would hold them.
    """
    width = _WIDTH if len(vectors) > 1 else _PHRASE
    features, scores = np.zeros((len(members), width), np.float32), np.empty(len(members), np.float32)
    for row in range(len(members)):
        scores[row] = screen_scores[screened[row]]
        _add(features[row][:_SURFACE_WIDTH], surface[screened[row]], np.float32(1))
    _describe_rivals(phrases, members, bounds, scores, features)
    if width < _WIDTH:
        return features
    _describe_words(tokens, vectors, phrases.records, members, features)
    for text in range(len(bounds) - 1):
        if bounds[text + 1] > bounds[text]:
            _describe_topic(features[bounds[text] : bounds[text + 1]], scores[bounds[text] : bounds[text + 1]])
    return features


@vector_kernel
def _describe_rivals(phrases: Phrases, members: Array, bounds: Array, scores: Array, features: Array) -> None:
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
                for other in range(mentions_at[max(start - 4, 0)], mentions_at[end]):
                    rival = mentions[other]
                    if other == number or rival.start + rival.length <= start:
                        continue
                    if rival.start <= start and rival.start + rival.length >= end:
                        longer = max(longer, phrase_scores[rival.phrase])
                        if count > 1 and records[rival.phrase].count == count and number == first_mention:
                            features[row, _ENCLOSED] = 1
                    elif rival.start >= start and rival.start + rival.length <= end:
                        shorter = max(shorter, phrase_scores[rival.phrase])
                    else:
                        crossing = max(crossing, phrase_scores[rival.phrase])
                number = mentions[number].next
            features[row, _SCORE] = scores[row] / 3 + 1
            features[row, _GAP] = (scores[row] - scores[bounds[text]]) / 3 + 1
            features[row, _RANK] = 5 / (5 + row - bounds[text])
            features[row, _LONGER] = (longer - scores[row]) / 4
            features[row, _SHORTER] = (shorter - scores[row]) / 4
            features[row, _CROSSING] = (crossing - scores[row]) / 4


@vector_kernel
def _describe_words(tokens: Tokens, vectors: Array, records: Array, members: Array, features: Array) -> None:
    """The vectors of a phrase and of its edges. Rare words weigh more in the phrase's."""
    words, lexical_attrs, word_ids, phrase_flags = (
        tokens.words,
        tokens.lexical_attrs,
        tokens.word_ids,
        tokens.phrase_flags,
    )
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
                    _add(own[_PHRASE:_LAST], vectors[lexicon_row], weight * _UNIT)
                    total += weight
        length = _scale_to(own[_PHRASE:_LAST], _VECTOR_SCALE)
        own[_WORDS_ALIKE] = length / total if total else 0
        first_row, last_row = words[word_ids[start]].first_row, words[word_ids[last]].last_row
        _add(own[_LAST:_FIRST], vectors[last_row if last_row < len(vectors) else 0], _VECTOR_SCALE * _UNIT)
        _add(own[_FIRST:_TOPIC], vectors[first_row if first_row < len(vectors) else 0], _VECTOR_SCALE * _UNIT)


@vector_kernel
def _describe_topic(features: Array, scores: Array) -> None:
    """How near each phrase is to the likely keywords as a whole, to the best one, and to the title."""
    topic, title = np.zeros(_PHRASE_DIMENSIONS, np.float32), np.zeros(_PHRASE_DIMENSIONS, np.float32)
    for row in range(len(scores)):
        weight = np.exp(np.float32(0.7) * (scores[row] - scores[0]))
        _add(topic, features[row][_PHRASE:_LAST], weight)
        if features[row, _IN_TITLE]:
            _add(title, features[row][_PHRASE:_LAST], weight)
    _scale_to(topic, np.float32(1))
    _scale_to(title, np.float32(1))
    for row in range(len(scores)):
        own = features[row]
        own[_LIKE_TOPIC] = _dot(own[_PHRASE:_LAST], topic)
        own[_LIKE_BEST] = _dot(own[_PHRASE:_LAST], features[0][_PHRASE:_LAST]) / _VECTOR_SCALE
        own[_LIKE_TITLE] = _dot(own[_PHRASE:_LAST], title)
        _add(own[_TOPIC:], topic, _VECTOR_SCALE)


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
