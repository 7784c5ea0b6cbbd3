"""The candidates that are worth scoring, and their surface features."""

from typing import NamedTuple

import numpy as np

from es_ake.candidates.phrases import NONE, Phrases, find_phrases
from es_ake.methods.default.features.lexical import count_words, describe_words
from es_ake.methods.default.features.mentions import describe_mentions, find_places
from es_ake.methods.default.features.schema import LEAD_TOKENS, SURFACE_FEATURES, SURFACE_ROW
from es_ake.numeric.jit import Array, kernel
from es_ake.text.batch import Tokens
from es_ake.text.pos import CONTINUES, OF
from es_ake.text.word_flags import ONE_LETTER

_WIDTH = len(SURFACE_FEATURES)
_TITLE_TOKENS = 30
_ENOUGH_REPEATED = 100
_ENOUGH_CANDIDATES = 600


class Described(NamedTuple):
    """The phrases of a batch that are worth scoring, and their surface features."""

    phrases: Phrases
    members: Array  # int32 (described): each row's phrase
    bounds: Array  # int64 (texts + 1)
    features: Array  # float32 (described, SURFACE_FEATURES)
    stem_firsts: Array  # int32 (tokens): for a content token, the first of its text that has its stem


def describe_candidates(tokens: Tokens, longest: int) -> Described:
    """Find the phrases of up to `longest` tokens, and describe them."""
    phrases = find_phrases(tokens, longest)
    return Described(phrases, *_surface_features(tokens, phrases))


@kernel
def _surface_features(tokens: Tokens, phrases: Phrases) -> tuple[Array, Array, Array, Array]:
    members, bounds = _worth_scoring(tokens, phrases)
    features = np.zeros((len(members), _WIDTH), np.float32)
    named, stems, places = features.reshape(-1).view(SURFACE_ROW), count_words(tokens), find_places(tokens)
    for text in range(len(bounds) - 1):
        begin, end = tokens.bounds[text], tokens.bounds[text + 1]
        rows = slice(bounds[text], bounds[text + 1])
        title_end = begin + 1
        while title_end < min(end, begin + _TITLE_TOKENS) and not tokens.breaks[title_end]:
            title_end += 1
        describe_mentions(tokens, phrases, members[rows], features[rows], places, (begin, title_end, end))
        describe_words(tokens, phrases, members[rows], named[rows], stems, (begin, title_end, end))
    return members, bounds, features, stems[1]


@kernel
def _worth_scoring(tokens: Tokens, phrases: Phrases) -> tuple[Array, Array]:
    """Leave out what is mentioned once and is either late in a long text or a loose string of phrases."""
    words, _, _, _, word_ids, _, pos, phrase_flags = tokens
    records = phrases.records
    members, bounds, count = np.empty(len(records), np.int32), np.zeros(len(phrases.bounds), np.int64), 0
    for text in range(len(bounds) - 1):
        lead_end = tokens.bounds[text] + LEAD_TOKENS
        # A text that repeats nothing has only single mentions to offer.
        repeats = 0
        for number in range(phrases.bounds[text], phrases.bounds[text + 1]):
            repeats += records[number].count > 1
        for number in range(phrases.bounds[text], phrases.bounds[text + 1]):
            phrase = records[number]
            is_kept = phrase.count > 1 or phrase.acronym_partner != NONE
            if not is_kept and (
                phrase.start < lead_end or (repeats < _ENOUGH_REPEATED and count - bounds[text] < _ENOUGH_CANDIDATES)
            ):
                is_kept = True
                for token in range(phrase.start + 1, phrase.start + phrase.length - 1):
                    is_ampersand = words[word_ids[token]].flags & ONE_LETTER != 0
                    is_kept &= phrase_flags[token] & CONTINUES != 0 or pos[token] <= OF or is_ampersand
            members[count] = number
            count += is_kept
        bounds[text + 1] = count
    return members[:count], bounds
