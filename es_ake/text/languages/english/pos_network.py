"""A small network that gives each English content word its part of speech, from the tags and the words around it.

The tagger learned from newspaper prose, and takes many verbs of short sentences, headlines and instructions for nouns.
"""

from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.numeric.mlp import dense
from es_ake.numeric.npz import DATA
from es_ake.text.languages.english.tagger import TAGS
from es_ake.text.lexical_attrs import ADJECTIVE_SHARE, ADVERB_SHARE, NOUN_SHARE, VERB_SHARE
from es_ake.text.pos import ADJECTIVE, ADVERB, BY_TAG, GERUND, NAME, NOUN, OTHER, PARTICIPLE, POS_NAMES, VERB
from es_ake.text.word_flags import ALL_CAPITALS, CAPITALISED, ENDS_IN_ED, ENDS_IN_ING, FUNCTION, HYPHENATED, INFLECTED

MODEL_FILE = DATA / "en" / "pos.npz"
OUTCOMES = (NOUN, NAME, GERUND, ADJECTIVE, PARTICIPLE, ADVERB, OTHER, VERB)

_OUTCOME_POS = np.array(OUTCOMES, np.uint8)
_IS_FINITE = np.array([name in ("VBZ", "VBP", "VBD", "MD") for name in TAGS])
_FULL_STOP = TAGS.index(".")
_NO_TAG = len(TAGS)
# A word's kind is 0 outside the sentence, then its `pos`, a common function word itself, or a class of content words.
_FIRST_FUNCTION_KIND = 1 + len(POS_NAMES)
_FUNCTION_WORDS = 300
_CONTENT_KINDS = 256
_KNOWN_WORDS = 16_000
_FIRST_CONTENT_KIND = _FIRST_FUNCTION_KIND + _FUNCTION_WORDS
_KINDS = _FIRST_CONTENT_KIND + _CONTENT_KINDS
_TAG, _KIND, _CASE = range(3)
_REACH = 3
# How many values each of a token's inputs has, in the order of `describe_tokens`.
_SIZES = (*[_NO_TAG + 1] * 5, *[_KINDS] * 7, 27 * 3, _KNOWN_WORDS, 16 * 4, 3 * 3 * 2 * 2)
_OFFSETS = tuple(accumulate(_SIZES, initial=0))
INPUTS = len(_SIZES)
INPUT_VALUES = sum(_SIZES)


class PosNetwork(NamedTuple):
    """One hidden layer, which is the sum of a row of `embeddings` for each input."""

    embeddings: Array  # integers (INPUT_VALUES, units)
    weights: Array  # float32 (OUTCOMES, units)
    biases: Array  # float32 (OUTCOMES)


@cache
def shipped_network() -> PosNetwork:
    """The network that ships in the wheel."""
    with np.load(MODEL_FILE) as arrays:
        return PosNetwork(**arrays)


@kernel
def describe_tokens(
    words: Array, lexical_attrs: Array, word_ids: Array, tags: Array, breaks: Array
) -> tuple[Array, Array]:
    """The tokens that `plain_pos` leaves open (int32), and their rows of `embeddings`: uint16 (those, INPUTS)."""
    tokens, inputs = np.empty(len(word_ids), np.int32), np.empty((len(word_ids), INPUTS), np.uint16)
    near, verbs_before = np.zeros((len(word_ids) + 2 * _REACH, 3), np.int32), np.empty(len(word_ids), np.int32)
    near[:_REACH, _TAG] = _NO_TAG
    start = count = 0
    while start < len(word_ids):
        end, first, verbs, lower_case, capitalised = start, count, 0, 0, 0
        while end < len(word_ids) and (end == start or not breaks[end]):
            word, at = words[word_ids[end]], end - start + _REACH
            shares, is_content = lexical_attrs[word.last_row], word.pos == BY_TAG
            near[at, _TAG], near[at, _KIND] = tags[end], _kind(word.pos, word.flags, word.last_row, shares)
            near[at, _CASE] = (word.flags & CAPITALISED != 0) + (word.flags & ALL_CAPITALS != 0)
            tokens[count], verbs_before[count] = end, verbs
            count += is_content & (plain_pos(word.flags, shares) == BY_TAG)
            verbs += _IS_FINITE[tags[end]] & ((word.flags & FUNCTION != 0) | (shares[VERB_SHARE] > shares[NOUN_SHARE]))
            lower_case += is_content & (near[at, _CASE] == 0)
            capitalised += word.flags & CAPITALISED != 0
            end += 1
        for at in range(end - start + _REACH, end - start + 2 * _REACH):
            near[at, _TAG], near[at, _KIND], near[at, _CASE] = _NO_TAG, 0, 0
        casing, has_stop = (lower_case > 0) + (capitalised == 0), tags[end - 1] == _FULL_STOP

        for number in range(first, count):
            word, at = words[word_ids[tokens[number]]], tokens[number] - start + _REACH
            verbs_around = 3 * min(verbs_before[number], 2) + min(verbs - verbs_before[number], 2)
            values = (
                near[at - 2, _TAG], near[at - 1, _TAG], near[at, _TAG], near[at + 1, _TAG], near[at + 2, _TAG],
                near[at - 3, _KIND], near[at - 2, _KIND], near[at - 1, _KIND], near[at, _KIND],
                near[at + 1, _KIND], near[at + 2, _KIND], near[at + 3, _KIND],
                np.int32(27 * casing + 9 * near[at - 1, _CASE] + 3 * near[at, _CASE] + near[at + 1, _CASE]),
                np.int32(word.last_row if word.last_row < _KNOWN_WORDS else 0),
                np.int32(4 * (lexical_attrs[word.last_row, VERB_SHARE] >> 4) + _ending(word.flags)),
                np.int32(4 * verbs_around + 2 * has_stop + (end - start > 9)),
            )  # fmt: skip
            for column in range(INPUTS):
                inputs[number, column] = _OFFSETS[column] + values[column]
        start = end
    return tokens[:count], inputs[:count]


@inlined
def plain_pos(flags: int, shares: Array) -> int:
    """NOUN or ADJECTIVE for a content word in small letters that can only be that; otherwise BY_TAG."""
    is_plain = not flags & (CAPITALISED | HYPHENATED)
    is_noun, is_adjective = is_plain & (shares[NOUN_SHARE] == 255), is_plain & (shares[ADJECTIVE_SHARE] == 255)
    return NOUN if is_noun else ADJECTIVE if is_adjective else BY_TAG


@inlined
def _kind(part: int, flags: int, row: int, shares: Array) -> int:
    if part != BY_TAG:
        return _FIRST_FUNCTION_KIND + row if 0 < row < _FUNCTION_WORDS else 1 + part
    noun, verb = shares[NOUN_SHARE], shares[VERB_SHARE]
    adjective, adverb = shares[ADJECTIVE_SHARE], shares[ADVERB_SHARE]
    # The last two steps are for a word that is surely a verb, and for one that WordNet does not have.
    verb_step = (verb > 0) + (verb > 20) + (verb > 60) + (verb > 128) + (verb > 200) + ((verb > 0) & (noun == 0))
    kind = 4 * (verb_step if noun | verb | adjective | adverb else 7) + _ending(flags)
    return int(_FIRST_CONTENT_KIND + 8 * kind + 4 * (flags & HYPHENATED != 0) + 2 * (adjective > 60) + (adverb > 60))


@inlined
def _ending(flags: int) -> int:
    return max(1 * (flags & INFLECTED != 0), 2 * (flags & ENDS_IN_ING != 0), 3 * (flags & ENDS_IN_ED != 0))


@kernel
def choose_pos(network: PosNetwork, inputs: Array) -> Array:
    """uint8: the likeliest part of speech for each row of the inputs that `describe_tokens` gave."""
    embeddings, weights, biases = network
    hidden, sums = np.empty((len(inputs), weights.shape[1]), np.float32), np.empty(weights.shape[1], np.int16)
    for number in range(len(inputs)):
        sums.fill(0)
        rows = inputs[number]
        for first in range(0, INPUTS, 4):
            a, b, c, d = rows[first], rows[first + 1], rows[first + 2], rows[first + 3]
            for unit in range(len(sums)):
                sums[unit] += embeddings[a, unit] + embeddings[b, unit] + embeddings[c, unit] + embeddings[d, unit]
        for unit in range(len(sums)):
            hidden[number, unit] = max(sums[unit], np.int16(0))
    outputs, pos = dense(hidden, weights, biases, False), np.empty(len(inputs), np.uint8)
    for number in range(len(inputs)):
        best = 0
        for outcome in range(1, len(OUTCOMES)):
            best = outcome if outputs[number, outcome] > outputs[number, best] else best
        pos[number] = _OUTCOME_POS[best]
    return pos
