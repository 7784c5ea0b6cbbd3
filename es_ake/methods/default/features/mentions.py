"""Features from a phrase's mentions: where they are, and what stands around them."""

import numpy as np

from es_ake.candidates.phrases import NONE, Phrases
from es_ake.methods.default.features.schema import COUNTS_END, LEAD_TOKENS, SHARES_END, SURFACE_ROW, scaled_log
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.text.batch import Tokens
from es_ake.text.pos import AND, COMMA, GERUND, OPENS, PARTICIPLE, STOP, VERB
from es_ake.text.tokeniser import LINE, PARAGRAPH
from es_ake.text.word_flags import CAPITALISED, INFLECTED, KEYWORD_HEADING

TextSpan = tuple[int, int, int]
"""The tokens at which a text begins, its title ends, and it ends."""

_OPENING_TOKENS = 60
_HEADING_TOKENS = 12
_CUE_TOKENS = 40
_SECTIONS = 16
_IS_HEADING = 1
_IS_CUED = 2


@kernel
def find_places(tokens: Tokens) -> Array:
    """uint8 (tokens): which are on a short line of their own, and which follow a heading such as "Keywords"."""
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
    tokens: Tokens, phrases: Phrases, members: Array, features: Array, places: Array, text: TextSpan
) -> None:
    """Fill the float32 (members, SURFACE_FEATURES) of one text's phrases. `places` is what `find_places` gave."""
    words, _, _, _, word_ids, breaks, pos, phrase_flags = tokens
    (begin, title_end, end), rows = text, features.reshape(-1).view(SURFACE_ROW)
    _, records, mentions, mentions_at = phrases
    for row in range(len(members)):
        phrase, own = records[members[row]], rows[row]
        number, sections, lefts, rights, longer = phrase.first_mention, 0, 0, 0, 0
        while number != NONE:
            mention = mentions[number]
            start, stop = mention.start, mention.start + mention.length
            has_left, has_right = not breaks[start], stop < end and not breaks[stop]
            left, right = pos[start - 1] if has_left else STOP, pos[stop] if has_right else STOP
            first, last = words[word_ids[start]], words[word_ids[stop - 1]]
            is_named = first.flags & last.flags & CAPITALISED != 0
            own["after"][left] += 1
            own["before"][right] += 1
            own["opens with"][min(pos[start], VERB)] += 1
            own["closes with"][min(pos[stop - 1], VERB)] += 1
            own["plural"] += last.flags & INFLECTED != 0
            own["opens a sentence"] += not has_left
            own["in a heading"] += places[start] & _IS_HEADING
            own["capitalised"] += is_named and (has_left or stop > start + 1)
            own["case rises"] += ~first.flags & last.flags & CAPITALISED != 0
            own["whole count"] += (left > PARTICIPLE or not phrase_flags[start - 1] & OPENS) and right > GERUND
            own["listed count"] += left in (COMMA, STOP, AND) and right in (COMMA, STOP, AND)
            own["in the title"] += start < title_end
            own["in the opening"] += start - begin < _OPENING_TOKENS
            own["in the lead"] += start - begin < LEAD_TOKENS
            own["after a cue"] += places[start] & _IS_CUED != 0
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

        own["count"] = phrase.count
        own["whole"] = own["whole count"] / phrase.count
        own["left variety"] = 2 * scaled_log(_ones(lefts))
        own["right variety"] = 2 * scaled_log(_ones(rights))
        own["inside longer"] = min(longer, phrase.count) / phrase.count if longer > 1 else 0.0
        own["spread"] = _ones(sections) / _SECTIONS
        share = np.float32(1 / phrase.count)
        for column in range(SHARES_END):
            features[row, column] *= share
        for column in range(SHARES_END, COUNTS_END):
            features[row, column] = 2 * scaled_log(int(features[row, column]))


@inlined
def _ones(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count
