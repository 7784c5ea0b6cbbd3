"""Features from a phrase's words: their counts in the text, their spelling and their rarity."""

import numpy as np

from es_ake.candidates.phrases import NONE, Phrases
from es_ake.methods.default.features.schema import COLUMN, put, scaled_log
from es_ake.numeric.hashing import empty_slots, find_slot
from es_ake.numeric.jit import Array, kernel
from es_ake.text.batch import Tokens
from es_ake.text.lexical_attrs import ADJECTIVE_SHARE, NAME_SHARE, NOUN_SHARE, VERB_SHARE, ZIPF, ZIPF_SCALE
from es_ake.text.pos import AND, CONTINUES, NUMERAL, OF, VERB
from es_ake.text.words import (
    ALL_CAPITALS,
    CAPITALISED,
    HAS_DIGIT,
    HYPHENATED,
    INNER_CAPITALS,
    UNLISTED,
)

_FREQUENCY, _POSITION, _SHAPE, _SPELLING, _RARITY, _DOCUMENT = (
    COLUMN[name] for name in ("once", "first token", "one word", "acronym", "least zipf", "length")
)


@kernel
def count_words(tokens: Tokens) -> tuple[Array, Array]:
    """For each content token, how often its stem occurs in its text, and where first."""
    words, word_ids, phrase_flags = tokens.words, tokens.word_ids, tokens.phrase_flags
    counts, firsts = np.zeros(len(phrase_flags), np.int32), np.empty(len(phrase_flags), np.int32)
    for text in range(len(tokens.bounds) - 1):
        begin, end = tokens.bounds[text], tokens.bounds[text + 1]
        slots = empty_slots(end - begin)
        slot_firsts = np.empty(len(slots), np.int32)
        for token in range(begin, end):
            firsts[token] = token
            if phrase_flags[token] & CONTINUES:
                stem_hash = words[word_ids[token]].stem_hash
                slot = find_slot(slots, stem_hash)
                if not slots[slot]:
                    slots[slot], slot_firsts[slot] = stem_hash, token
                firsts[token] = slot_firsts[slot]
                counts[firsts[token]] += 1
        for token in range(begin, end):
            counts[token] = counts[firsts[token]]
    return counts, firsts


@kernel
def describe_words(
    tokens: Tokens,
    phrases: Phrases,
    members: Array,
    features: Array,
    word_counts: Array,
    word_firsts: Array,
    begin: int,
    end: int,
    title_end: int,
) -> None:
    """Fill the rows of one text, whose tokens are from `begin` to `end`."""
    words, lexical_attrs, word_ids, pos, phrase_flags = (
        tokens.words,
        tokens.lexical_attrs,
        tokens.word_ids,
        tokens.pos,
        tokens.phrase_flags,
    )
    records, mentions = phrases.records, phrases.mentions
    length, top_count, capitals = end - begin, 1, 0
    for member in members:
        top_count = max(top_count, records[member].count)
    for token in range(begin, end):
        capitals += words[word_ids[token]].flags & CAPITALISED != 0
    document = (
        scaled_log(length // 16) - 0.3,
        30 / (30 + length),
        scaled_log(title_end - begin),
        3 * capitals / max(length, 1),
    )

    for row in range(len(members)):
        phrase = records[members[row]]
        start, last = phrase.start, phrase.start + phrase.length - 1
        flags, inner_parts, content, letters, connectors = 0, 0, 0, 0, 0
        fewest, most, earliest, least_zipf, zipf_sum, weight = length, 0, end, 9.0, 0.0, 0.0
        for token in range(start, last + 1):
            word = words[word_ids[token]]
            inner_parts |= 1 << pos[token]
            if not phrase_flags[token] & CONTINUES:
                connectors = 1
                continue
            zipf = min(lexical_attrs[word.first_row, ZIPF], lexical_attrs[word.last_row, ZIPF]) / ZIPF_SCALE
            flags |= word.flags
            content += 1 + (word.flags & HYPHENATED != 0)
            letters += word.key_end - word.key_start
            fewest, most = min(fewest, word_counts[token]), max(most, word_counts[token])
            earliest = min(earliest, word_firsts[token])
            least_zipf, zipf_sum = min(least_zipf, zipf), zipf_sum + zipf * (1 + (word.flags & HYPHENATED != 0))
            weight += scaled_log(word_counts[token]) * (7 - zipf) * (pos[token] != NUMERAL)

        first_mention = mentions[phrase.first_mention]
        first = first_mention.start - begin
        second = mentions[first_mention.next].start - begin if phrase.count > 1 else length
        partner_count = records[phrase.acronym_partner].count if phrase.acronym_partner != NONE else 0
        is_short_form = phrase.value_start != first_mention.start
        first_row, last_row = words[word_ids[start]].first_row, words[word_ids[last]].last_row
        put(features, row, _FREQUENCY, (
            1.0 * (phrase.count == 1), scaled_log(1000 * phrase.count // length), phrase.count / top_count,
            2.0 * scaled_log(partner_count), 1.5 * scaled_log(fewest), 1.5 * scaled_log(most),
            1.5 * scaled_log(word_counts[start]), 1.5 * scaled_log(word_counts[last]), weight / 4,
        ))  # fmt: skip
        put(features, row, _POSITION, (
            scaled_log(first), first / length, (mentions[phrase.last_mention].start - begin) / length,
            scaled_log(second), scaled_log(earliest - begin),
        ))  # fmt: skip
        put(features, row, _SHAPE, (
            1.0 * (phrase.length == 1), 1.0 * (content == 2), 1.0 * (content == 3), content / 3,
            1.0 * (inner_parts >> OF & 1), 1.0 * (inner_parts >> AND & 1), 1.0 * connectors,
            1.0 * (inner_parts >> VERB & 1),
        ))  # fmt: skip
        put(features, row, _SPELLING, (
            1.0 * (flags & ALL_CAPITALS != 0), 1.0 * (flags & INNER_CAPITALS != 0), 1.0 * (flags & HAS_DIGIT != 0),
            1.0 * (flags & HYPHENATED != 0), 1.0 * (flags & UNLISTED != 0), letters / content / 8,
            1.0 * (partner_count > 0 and not is_short_form), 1.0 * is_short_form,
        ))  # fmt: skip
        put(features, row, _RARITY, (
            least_zipf / 2 - 2, zipf_sum / content / 2 - 2, lexical_attrs[first_row, ZIPF] / ZIPF_SCALE / 2 - 2,
            lexical_attrs[last_row, ZIPF] / ZIPF_SCALE / 2 - 2, lexical_attrs[last_row, NOUN_SHARE] / 255,
            lexical_attrs[first_row, VERB_SHARE] / 255, lexical_attrs[last_row, NAME_SHARE] / 255,
            lexical_attrs[first_row, ADJECTIVE_SHARE] / 255,
        ))  # fmt: skip
        put(features, row, _DOCUMENT, document)
