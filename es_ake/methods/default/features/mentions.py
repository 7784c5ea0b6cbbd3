"""Features from a phrase's mentions: where they are, and what stands around them."""

import numpy as np

from es_ake.candidates.phrases import NONE, Phrases
from es_ake.methods.default.features.schema import COLUMN, LEAD_TOKENS, put, scaled_log
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.text.batch import Tokens
from es_ake.text.pos import AND, COMMA, GERUND, OPENS, PARTICIPLE, STOP, VERB
from es_ake.text.tokeniser import LINE, PARAGRAPH
from es_ake.text.words import (
    CAPITALISED,
    INFLECTED,
    KEYWORD_HEADING,
)

_AFTER, _BEFORE, _OPENS_WITH, _CLOSES_WITH = (
    COLUMN[f"{edge} noun"] for edge in ("after", "before", "opens with", "closes with")
)
_PLURAL, _OPENS_SENTENCE, _IN_HEADING, _CAPITALISED, _CASE_RISES = range(COLUMN["plural"], COLUMN["count"])
_COUNT, _WHOLE, _LISTED, _TITLE, _OPENING, _LEAD, _CUED = range(COLUMN["count"], COLUMN["once"])
_SPREAD = COLUMN["spread"]
_WHOLE_SHARE = COLUMN["whole"]

_OPENING_TOKENS = 60
_HEADING_TOKENS = 12
_CUE_TOKENS = 40
_SECTIONS = 16
_IS_HEADING = 1
_IS_CUED = 2


@kernel
def find_places(tokens: Tokens) -> Array:
    """Which tokens are on a short line of their own, and which follow a cue such as "Keywords"."""
    words, word_ids, breaks, pos = tokens.words, tokens.word_ids, tokens.breaks, tokens.pos
    places = np.zeros(len(breaks), np.uint8)
    line_start = cue_end = 0
    for token in range(len(breaks)):
        if breaks[token] == PARAGRAPH:
            cue_end = 0
        if token < cue_end:
            places[token] = _IS_CUED
        if words[word_ids[token]].flags & KEYWORD_HEADING:
            cue_end = token + _CUE_TOKENS
        if token + 1 == len(breaks) or breaks[token + 1] >= LINE:
            if token - line_start < _HEADING_TOKENS and pos[token] != STOP:
                for inside in range(line_start, token + 1):
                    places[inside] |= _IS_HEADING
            line_start = token + 1
    return places


@kernel
def describe_mentions(
    tokens: Tokens, phrases: Phrases, members: Array, features: Array, places: Array, begin: int, end: int, title: int
) -> None:
    """Fill the rows of one text, whose tokens are from `begin` to `end` and whose title ends at `title`."""
    words, word_ids, breaks, pos, phrase_flags = (
        tokens.words,
        tokens.word_ids,
        tokens.breaks,
        tokens.pos,
        tokens.phrase_flags,
    )
    _, records, mentions, mentions_at = phrases
    for row in range(len(members)):
        phrase = records[members[row]]
        number, sections, lefts, rights, longer = phrase.first_mention, 0, 0, 0, 0
        while number != NONE:
            mention = mentions[number]
            start, stop = mention.start, mention.start + mention.length
            has_left, has_right = not breaks[start], stop < end and not breaks[stop]
            left, right = pos[start - 1] if has_left else STOP, pos[stop] if has_right else STOP
            first, last = words[word_ids[start]], words[word_ids[stop - 1]]
            features[row, _AFTER + left] += 1
            features[row, _BEFORE + right] += 1
            features[row, _OPENS_WITH + min(pos[start], VERB)] += 1
            features[row, _CLOSES_WITH + min(pos[stop - 1], VERB)] += 1
            features[row, _PLURAL] += last.flags & INFLECTED != 0
            features[row, _OPENS_SENTENCE] += not has_left
            features[row, _IN_HEADING] += places[start] & _IS_HEADING
            features[row, _CAPITALISED] += first.flags & last.flags & CAPITALISED != 0 and (
                has_left or stop > start + 1
            )
            features[row, _CASE_RISES] += ~first.flags & last.flags & CAPITALISED != 0
            features[row, _WHOLE] += (left > PARTICIPLE or not phrase_flags[start - 1] & OPENS) and right > GERUND
            features[row, _LISTED] += (left in (COMMA, STOP) or left == AND) and (
                right in (COMMA, STOP) or right == AND
            )
            features[row, _TITLE] += start < title
            features[row, _OPENING] += start - begin < _OPENING_TOKENS
            features[row, _LEAD] += start - begin < LEAD_TOKENS
            features[row, _CUED] += places[start] & _IS_CUED != 0
            sections |= 1 << (_SECTIONS * (start - begin) // (end - begin))
            lefts |= 1 << (int(np.int64(words[word_ids[start - 1]].key_hash)) & 31 if has_left else 0)
            rights |= 1 << (int(np.int64(words[word_ids[stop]].key_hash)) & 31 if has_right else 0)
            # The phrases that are this one and a word more.
            if number + 1 < mentions_at[start + 1]:
                longer = max(longer, records[mentions[number + 1].phrase].count)
            for other in range(mentions_at[start - 1] if has_left else 0, mentions_at[start] if has_left else 0):
                if mentions[other].length == mention.length + 1:
                    longer = max(longer, records[mentions[other].phrase].count)
            number = mention.next

        share = np.float32(1 / phrase.count)
        for column in range(_COUNT):
            features[row, column] *= share
        whole = features[row, _WHOLE] / phrase.count
        features[row, _COUNT] = phrase.count
        for column in range(_COUNT, _CUED + 1):
            features[row, column] = 2 * scaled_log(int(features[row, column]))
        inside_longer = min(longer, phrase.count) / phrase.count if longer > 1 else 0.0
        put(
            features,
            row,
            _WHOLE_SHARE,
            (whole, 2 * scaled_log(_ones(lefts)), 2 * scaled_log(_ones(rights)), inside_longer),
        )
        features[row, _SPREAD] = _ones(sections) / _SECTIONS


@inlined
def _ones(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count
