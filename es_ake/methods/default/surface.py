"""Features that counting gives: how often, where and among which words a phrase is mentioned."""

import numpy as np

from es_ake.kernels import Array, empty_slots, find_slot, inlined, kernel
from es_ake.text.batch import Tokens
from es_ake.text.lexicon import ADJECTIVE_SHARE, NAME_SHARE, NOUN_SHARE, VERB_SHARE, ZIPF, ZIPF_SCALE
from es_ake.text.phrases import NONE, Phrases
from es_ake.text.roles import AND, COMMA, CONTINUES, GERUND, NUMERAL, OF, OPENS, PARTICIPLE, ROLE_NAMES, STOP, VERB
from es_ake.text.tokeniser import LINE, PARAGRAPH
from es_ake.text.words import (
    ALL_CAPITALS,
    CAPITALISED,
    CUE,
    HAS_DIGIT,
    HYPHENATED,
    INFLECTED,
    INNER_CAPITALS,
    UNLISTED,
)

_EDGE_ROLES = ROLE_NAMES[: VERB + 1]
# Each is the share of the phrase's mentions that it is true of.
_SHARES = {
    "grammar": [
        *(f"after {role}" for role in ROLE_NAMES),
        *(f"before {role}" for role in ROLE_NAMES),
        *(f"opens with {role}" for role in _EDGE_ROLES),
        *(f"closes with {role}" for role in _EDGE_ROLES),
        "plural",
    ],
    "position": ["opens a sentence", "in a heading"],
    "spelling": ["capitalised", "case rises"],
}
_COUNTS = {
    "frequency": ["count", "whole count", "listed count"],
    "position": ["in the title", "in the opening", "in the lead", "after a cue"],
}
_OTHERS = {
    "frequency": [
        "once", "rate", "relative count", "twin count", "rarest word count", "commonest word count",
        "first word count", "last word count", "weight", "spread",
    ],
    "position": ["first token", "first share", "last share", "second token", "first word token"],
    "grammar": ["whole", "left variety", "right variety", "inside longer", "one word", "two words", "three words",
                "words", "has of", "has and", "has connector", "has verb"],
    "spelling": ["acronym", "inner capitals", "digit", "hyphen", "unlisted", "letters", "long form", "short form"],
    "rarity": ["least zipf", "mean zipf", "first zipf", "last zipf", "noun share", "verb share", "name share",
               "adjective share"],
    "document": ["length", "short", "title length", "capitals"],
}  # fmt: skip
SURFACE_FEATURES = [
    (group, name) for part in (_SHARES, _COUNTS, _OTHERS) for group, names in part.items() for name in names
]
"""The columns, each with the group under which `--explain` reports it."""

_COLUMN = {name: column for column, (_, name) in enumerate(SURFACE_FEATURES)}
_WIDTH = len(_COLUMN)
_AFTER, _BEFORE, _OPENS_WITH, _CLOSES_WITH = (
    _COLUMN[f"{edge} noun"] for edge in ("after", "before", "opens with", "closes with")
)
(
    _PLURAL,
    _OPENS_SENTENCE,
    _IN_HEADING,
    _CAPITALISED,
    _CASE_RISES,
    _COUNT,
    _WHOLE,
    _LISTED,
    _TITLE,
    _OPENING,
    _LEAD,
    _CUED,
) = range(_COLUMN["plural"], _COLUMN["once"])
_FREQUENCY, _POSITION, _GRAMMAR, _SPELLING, _RARITY, _DOCUMENT = (_COLUMN[names[0]] for names in _OTHERS.values())

_OPENING_TOKENS, _LEAD_TOKENS, _TITLE_TOKENS, _HEADING_TOKENS, _CUE_TOKENS = 60, 400, 30, 12, 40
_SECTIONS = 16
_LOGS = np.log1p(np.arange(1024))
_IS_HEADING, _IS_CUED = 1, 2


@kernel
def surface_features(tokens: Tokens, phrases: Phrases) -> tuple[Array, Array, Array]:
    """The phrases that are worth scoring, each text's bounds among them, and their features."""
    members, bounds = _worth_scoring(tokens, phrases)
    features = np.zeros((len(members), _WIDTH), np.float32)
    word_counts, word_firsts = _word_counts(tokens)
    places = _places(tokens)
    for text in range(len(bounds) - 1):
        begin, end = tokens.bounds[text], tokens.bounds[text + 1]
        rows = slice(bounds[text], bounds[text + 1])
        title_end = begin + 1
        while title_end < min(end, begin + _TITLE_TOKENS) and not tokens.breaks[title_end]:
            title_end += 1
        _describe_mentions(tokens, phrases, members[rows], features[rows], places, begin, end, title_end)
        _describe_words(tokens, phrases, members[rows], features[rows], word_counts, word_firsts, begin, end, title_end)
    return members, bounds, features


@inlined
def _log(count: int) -> float:
    """A quarter of log(1 + count), which keeps most features between 0 and 2."""
    return float(_LOGS[count] if count < len(_LOGS) else np.log1p(count)) / 4


@inlined
def _put(features: Array, row: int, column: int, values: tuple[float, ...]) -> None:
    for offset in range(len(values)):
        features[row, column + offset] = values[offset]


@inlined
def _ones(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@kernel
def _worth_scoring(tokens: Tokens, phrases: Phrases) -> tuple[Array, Array]:
    """Leave out what is mentioned once and is either late in a long text or a loose string of phrases."""
    records, roles, uses = phrases.records, tokens.roles, tokens.uses
    members, bounds, count = np.empty(len(records), np.int32), np.zeros(len(phrases.bounds), np.int64), 0
    for text in range(len(bounds) - 1):
        lead_end = tokens.bounds[text] + _LEAD_TOKENS
        # A text that repeats nothing has only single mentions to offer.
        repeats = 0
        for number in range(phrases.bounds[text], phrases.bounds[text + 1]):
            repeats += records[number].count > 1
        for number in range(phrases.bounds[text], phrases.bounds[text + 1]):
            phrase = records[number]
            is_kept = phrase.count > 1 or phrase.twin != NONE
            if not is_kept and (phrase.start < lead_end or (repeats < 100 and count - bounds[text] < 600)):
                is_kept = True
                for token in range(phrase.start + 1, phrase.start + phrase.length - 1):
                    is_kept &= uses[token] & CONTINUES != 0 or roles[token] <= OF
            members[count] = number
            count += is_kept
        bounds[text + 1] = count
    return members[:count], bounds


@kernel
def _word_counts(tokens: Tokens) -> tuple[Array, Array]:
    """For each content token, how often its stem occurs in its text, and where first."""
    words, word_ids, uses = tokens.words, tokens.word_ids, tokens.uses
    counts, firsts = np.zeros(len(uses), np.int32), np.empty(len(uses), np.int32)
    for text in range(len(tokens.bounds) - 1):
        begin, end = tokens.bounds[text], tokens.bounds[text + 1]
        slots = empty_slots(end - begin)
        slot_firsts = np.empty(len(slots), np.int32)
        for token in range(begin, end):
            firsts[token] = token
            if uses[token] & CONTINUES:
                family = words[word_ids[token]].family
                slot = find_slot(slots, family)
                if not slots[slot]:
                    slots[slot], slot_firsts[slot] = family, token
                firsts[token] = slot_firsts[slot]
                counts[firsts[token]] += 1
        for token in range(begin, end):
            counts[token] = counts[firsts[token]]
    return counts, firsts


@kernel
def _places(tokens: Tokens) -> Array:
    """Which tokens are on a short line of their own, and which follow a cue such as "Keywords"."""
    words, word_ids, breaks, roles = tokens.words, tokens.word_ids, tokens.breaks, tokens.roles
    places = np.zeros(len(breaks), np.uint8)
    line_start = cue_end = 0
    for token in range(len(breaks)):
        if breaks[token] == PARAGRAPH:
            cue_end = 0
        if token < cue_end:
            places[token] = _IS_CUED
        if words[word_ids[token]].flags & CUE:
            cue_end = token + _CUE_TOKENS
        if token + 1 == len(breaks) or breaks[token + 1] >= LINE:
            if token - line_start < _HEADING_TOKENS and roles[token] != STOP:
                for inside in range(line_start, token + 1):
                    places[inside] |= _IS_HEADING
            line_start = token + 1
    return places


@kernel
def _describe_mentions(
    tokens: Tokens, phrases: Phrases, members: Array, features: Array, places: Array, begin: int, end: int, title: int
) -> None:
    words, word_ids, breaks, roles, uses = tokens.words, tokens.word_ids, tokens.breaks, tokens.roles, tokens.uses
    _, records, mentions, mentions_at = phrases
    for row in range(len(members)):
        phrase = records[members[row]]
        number, sections, lefts, rights, longer = phrase.first_mention, 0, 0, 0, 0
        while number != NONE:
            mention = mentions[number]
            start, stop = mention.start, mention.start + mention.length
            has_left, has_right = not breaks[start], stop < end and not breaks[stop]
            left, right = roles[start - 1] if has_left else STOP, roles[stop] if has_right else STOP
            first, last = words[word_ids[start]], words[word_ids[stop - 1]]
            features[row, _AFTER + left] += 1
            features[row, _BEFORE + right] += 1
            features[row, _OPENS_WITH + min(roles[start], VERB)] += 1
            features[row, _CLOSES_WITH + min(roles[stop - 1], VERB)] += 1
            features[row, _PLURAL] += last.flags & INFLECTED != 0
            features[row, _OPENS_SENTENCE] += not has_left
            features[row, _IN_HEADING] += places[start] & _IS_HEADING
            features[row, _CAPITALISED] += first.flags & last.flags & CAPITALISED != 0 and (
                has_left or stop > start + 1
            )
            features[row, _CASE_RISES] += ~first.flags & last.flags & CAPITALISED != 0
            features[row, _WHOLE] += (left > PARTICIPLE or not uses[start - 1] & OPENS) and right > GERUND
            features[row, _LISTED] += (left in (COMMA, STOP) or left == AND) and (
                right in (COMMA, STOP) or right == AND
            )
            features[row, _TITLE] += start < title
            features[row, _OPENING] += start - begin < _OPENING_TOKENS
            features[row, _LEAD] += start - begin < _LEAD_TOKENS
            features[row, _CUED] += places[start] & _IS_CUED != 0
            sections |= 1 << (_SECTIONS * (start - begin) // (end - begin))
            lefts |= 1 << (np.int64(words[word_ids[start - 1]].key_hash) & 31 if has_left else 0)
            rights |= 1 << (np.int64(words[word_ids[stop]].key_hash) & 31 if has_right else 0)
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
        for column in range(_COUNT, _FREQUENCY):
            features[row, column] = 2 * _log(int(features[row, column]))
        inside_longer = min(longer, phrase.count) / phrase.count if longer > 1 else 0.0
        _put(features, row, _GRAMMAR, (whole, 2 * _log(_ones(lefts)), 2 * _log(_ones(rights)), inside_longer))
        features[row, _POSITION - 1] = _ones(sections) / _SECTIONS


@kernel
def _describe_words(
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
    words, traits, word_ids, roles, uses = tokens.words, tokens.traits, tokens.word_ids, tokens.roles, tokens.uses
    records, mentions = phrases.records, phrases.mentions
    length, top_count, capitals = end - begin, 1, 0
    for member in members:
        top_count = max(top_count, records[member].count)
    for token in range(begin, end):
        capitals += words[word_ids[token]].flags & CAPITALISED != 0
    document = (_log(length) - 1, 30 / (30 + length), _log(title_end - begin), 3 * capitals / max(length, 1))

    for row in range(len(members)):
        phrase = records[members[row]]
        start, last = phrase.start, phrase.start + phrase.length - 1
        flags, inner_roles, content, letters, connectors = 0, 0, 0, 0, 0
        fewest, most, earliest, least_zipf, zipf_sum, weight = length, 0, end, 9.0, 0.0, 0.0
        for token in range(start, last + 1):
            word = words[word_ids[token]]
            inner_roles |= 1 << roles[token]
            if not uses[token] & CONTINUES:
                connectors = 1
                continue
            zipf = min(traits[word.first_row, ZIPF], traits[word.last_row, ZIPF]) / ZIPF_SCALE
            flags |= word.flags
            content += 1 + (word.flags & HYPHENATED != 0)
            letters += word.key_end - word.key_start
            fewest, most = min(fewest, word_counts[token]), max(most, word_counts[token])
            earliest = min(earliest, word_firsts[token])
            least_zipf, zipf_sum = min(least_zipf, zipf), zipf_sum + zipf * (1 + (word.flags & HYPHENATED != 0))
            weight += _log(word_counts[token]) * (7 - zipf) * (roles[token] != NUMERAL)

        first_mention = mentions[phrase.first_mention]
        first = first_mention.start - begin
        second = mentions[first_mention.next].start - begin if phrase.count > 1 else length
        twin_count = records[phrase.twin].count if phrase.twin != NONE else 0
        is_short_form = phrase.value_start != first_mention.start
        first_row, last_row = words[word_ids[start]].first_row, words[word_ids[last]].last_row
        _put(features, row, _FREQUENCY, (
            1.0 * (phrase.count == 1), _log(min(1000 * phrase.count // length, 1000)), phrase.count / top_count,
            2.0 * _log(twin_count), 1.5 * _log(fewest), 1.5 * _log(most), 1.5 * _log(word_counts[start]),
            1.5 * _log(word_counts[last]), weight / 4,
        ))  # fmt: skip
        _put(features, row, _POSITION, (
            _log(first), first / length, (mentions[phrase.last_mention].start - begin) / length,
            _log(min(second, 1000)), _log(earliest - begin),
        ))  # fmt: skip
        _put(features, row, _GRAMMAR + 4, (
            1.0 * (phrase.length == 1), 1.0 * (content == 2), 1.0 * (content == 3), content / 3,
            1.0 * (inner_roles >> OF & 1), 1.0 * (inner_roles >> AND & 1), 1.0 * connectors,
            1.0 * (inner_roles >> VERB & 1),
        ))  # fmt: skip
        _put(features, row, _SPELLING, (
            1.0 * (flags & ALL_CAPITALS != 0), 1.0 * (flags & INNER_CAPITALS != 0), 1.0 * (flags & HAS_DIGIT != 0),
            1.0 * (flags & HYPHENATED != 0), 1.0 * (flags & UNLISTED != 0), letters / content / 8,
            1.0 * (twin_count > 0 and not is_short_form), 1.0 * is_short_form,
        ))  # fmt: skip
        _put(features, row, _RARITY, (
            least_zipf / 2 - 2, zipf_sum / content / 2 - 2, traits[first_row, ZIPF] / ZIPF_SCALE / 2 - 2,
            traits[last_row, ZIPF] / ZIPF_SCALE / 2 - 2, traits[last_row, NOUN_SHARE] / 255,
            traits[first_row, VERB_SHARE] / 255, traits[last_row, NAME_SHARE] / 255,
            traits[first_row, ADJECTIVE_SHARE] / 255,
        ))  # fmt: skip
        _put(features, row, _DOCUMENT, document)
