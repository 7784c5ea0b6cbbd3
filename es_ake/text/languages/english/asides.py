"""Keeping out of phrases what stands in a sentence but is not its matter: fillers, measures, dates and citations.

These are told by their tokens, since a search of every text for them would slow all prose down.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from es_ake.numeric.hashing import empty_slots, find_slot
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.text import pos
from es_ake.text.languages.english.keys import word_key
from es_ake.text.quantities import UNITS
from es_ake.text.tokeniser import LINE, SENTENCE
from es_ake.text.word_flags import ALL_CAPITALS, CAPITALISED, FUNCTION, HAS_DIGIT, HYPHENATED, ONE_LETTER
from es_ake.text.words import words_with_keys

_FILLER, _SOUND, _UNIT, _CALENDAR, _LATIN, _ET, _VERSUS = range(1, 8)
_WORDS = {
    _FILLER: "um umm uh uhh uhm er erm ah hm hmm mhm huh uh-huh uh-uh mm-hmm mm-hm yep yup nope kinda sorta gotta",
    _SOUND: "inaudible unintelligible crosstalk laughter laughs applause music silence redacted sic",
    _UNIT: " ".join(UNITS),
    _CALENDAR: (
        "january february march april may june july august september october november december "
        "jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri sat sun "
        "monday tuesday wednesday thursday friday saturday sunday utc gmt cet cest est edt cst cdt pst pdt bst"
    ),
    _LATIN: "id seq cert supra infra op cit loc",
    _ET: "et",
    _VERSUS: "v",
}
_LONGEST_CITATION = 60
_LONGEST_REPORTER = 7
_LONGEST_ABBREVIATION = 5
_YEAR_DIGITS = 4


class AsideWords(NamedTuple):
    """A hash table of the words that may be part of an aside."""

    slots: Array
    kinds: Array


@cache
def aside_words() -> AsideWords:
    """The table that `mask_asides` needs."""
    kinds = {word_key(word): kind for kind, words in _WORDS.items() for word in words.split()}
    # Nearly every token misses, and in a sparse table it does so at once.
    slots = empty_slots(8 * len(kinds))
    table = AsideWords(slots, np.zeros(len(slots), np.uint8))
    _fill(table, words_with_keys(list(kinds))["key_hash"].copy(), np.array(list(kinds.values()), np.uint8))
    return table


@kernel
def _fill(table: AsideWords, hashes: Array, kinds: Array) -> None:
    for row in range(len(hashes)):
        slot = find_slot(table.slots, hashes[row])
        table.slots[slot], table.kinds[slot] = hashes[row], kinds[row]


@kernel
def mask_asides(table: AsideWords, words: Array, word_ids: Array, breaks: Array, phrase_flags: Array) -> None:
    """Clear the phrase flags of every aside."""
    slots, kinds = table.slots, table.kinds
    for token in range(len(word_ids)):
        word = words[word_ids[token]]
        start = end = token
        # Punctuation has the hash 0, which finds an empty slot and so no kind.
        kind = kinds[find_slot(slots, word.key_hash)]
        if kind:
            start, end = _aside_at(kind, words, word_ids, breaks, token)
        elif word.pos == pos.BRACKET:
            end = _author_date_end(words, word_ids, breaks, token)
        elif word.pos == pos.NUMERAL:
            end = _reporter_end(words, word_ids, breaks, token)
        for masked in range(start, end):
            phrase_flags[masked] = 0


@inlined
def _aside_at(kind: int, words: Array, word_ids: Array, breaks: Array, token: int) -> tuple[int, int]:
    """The tokens of the aside that a listed word is part of, which may be none."""
    # At the edge of a line the word stands in for its missing neighbour.
    before, after = token - 1 if token and breaks[token] < LINE else token, _next(breaks, token)
    word, previous, following = words[word_ids[token]], words[word_ids[before]], words[word_ids[after]]
    is_small, is_acronym = not word.flags & CAPITALISED, word.flags & ALL_CAPITALS != 0
    is_aside = False
    if kind == _FILLER:  # "Er" is an element, and "UM" a university.
        is_aside = is_small or (not is_acronym and following.pos == pos.COMMA and breaks[token] > 0)
    elif kind == _SOUND:
        is_aside = previous.pos == pos.BRACKET and (following.pos == pos.STOP or following.pos == pos.NUMERAL)
    elif kind == _LATIN:
        beyond = words[word_ids[_next(breaks, after)]]
        goes_on = beyond.pos == pos.PREPOSITION and not beyond.flags & CAPITALISED
        is_aside = is_small and following.pos == pos.STOP and (goes_on or previous.pos in (pos.COMMA, pos.OTHER))
    elif kind == _VERSUS:
        is_aside = is_small and previous.flags & CAPITALISED != 0
    elif kind == _ET and is_small and following.flags & FUNCTION:
        return before, token  # The author before "et al".
    elif kind == _UNIT and previous.pos == pos.NUMERAL and not is_acronym:
        return before, token + 1
    elif kind == _CALENDAR and not is_small:
        if following.pos == pos.COMMA:
            after = _next(breaks, after)
            following = words[word_ids[after]]
        ends_name = before < token and previous.pos == pos.BY_TAG and previous.flags & CAPITALISED != 0
        if ends_name and following.key_end - following.key_start == _YEAR_DIGITS:
            return token, token  # Black Friday 2024
        if _is_number(following.flags, following.pos) and not is_acronym:
            return token, after + 1
        is_aside = _is_number(previous.flags, previous.pos)
    return token, token + 1 if is_aside else token


@inlined
def _next(breaks: Array, token: int) -> int:
    return token + 1 if token + 1 < len(breaks) and breaks[token + 1] < LINE else token


@inlined
def _is_number(flags: int, part: int) -> bool:
    return bool(flags & HAS_DIGIT) and (part == pos.NUMERAL or part == pos.OTHER)


@inlined
def _author_date_end(words: Array, word_ids: Array, breaks: Array, bracket: int) -> int:
    """The end of names and years in brackets, as in "(Ames and Hale, 1999; Voss 2004)" and "(D. Mass. 1999)"."""
    end = bracket
    for token in range(bracket + 1, min(bracket + _LONGEST_CITATION, len(word_ids) - 1)):
        word, following = words[word_ids[token]], words[word_ids[token + 1]]
        if breaks[token] > LINE or breaks[token + 1] > LINE or word.pos == pos.BRACKET:
            break
        if word.pos == pos.NUMERAL and word.key_end - word.key_start == _YEAR_DIGITS:
            if following.pos == pos.STOP:
                return token + 1
            end = token + 1 if following.pos == pos.COMMA else end
        elif word.pos == pos.STOP:
            # This is the closing bracket, unless a capital follows it or it ends "et al." or an initial.
            if not breaks[token + 1] and not words[word_ids[token - 1]].flags & (FUNCTION | ONE_LETTER):
                break
        elif word.pos == pos.BY_TAG:
            is_acronym = word.flags & (ALL_CAPITALS | ONE_LETTER | HYPHENATED) == ALL_CAPITALS
            if is_acronym or not word.flags & CAPITALISED:
                break
    return end


@inlined
def _reporter_end(words: Array, word_ids: Array, breaks: Array, volume: int) -> int:
    """The end of abbreviations between a volume and a page, as in "77 F. Supp. 2d 14"."""
    has_stop = False
    for token in range(volume + 1, min(volume + 2 + _LONGEST_REPORTER, len(word_ids))):
        word = words[word_ids[token]]
        if breaks[token] >= LINE:
            break
        has_stop |= breaks[token] == SENTENCE
        if word.pos == pos.NUMERAL:
            return token + 1 if has_stop else volume
        if word.pos == pos.STOP and token > volume + 1:
            continue
        is_short = word.key_end - word.key_start <= _LONGEST_ABBREVIATION
        if not is_short or not word.flags & (CAPITALISED | HAS_DIGIT) or word.flags & FUNCTION:
            break
        has_stop |= token > volume + 1 and not word.flags & CAPITALISED  # The series in "N.E.2d" follows one.
    return volume
