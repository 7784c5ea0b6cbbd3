"""Footers and placeholders: runs of words that many otherwise different documents share.

A run is known by its shingles, the hashes of four items in a row. An item is a word or the edge of a sentence.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from es_ake.numeric.hashing import HASH_BASE, find_slot
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.text.batch import Tokens
from es_ake.text.pos import CONTINUES, NUMERAL, OTHER, PARTICIPLE, THE, VERB, A
from es_ake.text.word_flags import CAPITALISED, CONNECTOR, FUNCTION, HAS_DIGIT

_SHINGLE = 4
_EDGE = -1
MIN_DOCUMENTS = 5
_MIN_SHARE = 0.01
_OWN_WORDS = 3
_COMMONER_BY = 2.5
_CLAUSE_WORDS = 3
_LINE_WORDS = 6
_RUN_WORDS = 12


class Shingled(NamedTuple):
    """One text's shingles, and which of its items could be part of a keyword."""

    shingles: Array
    is_content: Array


def shingled(tokens: Tokens) -> list[Shingled]:
    """The shingles of each text."""
    items, shingles, bounds = _shingles(tokens)
    is_content = (
        (items != _EDGE) & (tokens.phrase_flags[items] & CONTINUES != 0) if len(tokens.phrase_flags) else items != _EDGE
    )
    return [Shingled(shingles[start:end], is_content[start:end]) for start, end in pairwise(bounds)]


class Common(NamedTuple):
    """What `common_shingles` found."""

    shingles: Array
    least_counts: dict[int, float]
    """By the number of each distinct text: how many texts must share something for it to be boilerplate there."""


def common_shingles(texts: Sequence[Shingled]) -> Common:
    """The shingles that are common, and much commoner than what else their texts say.

    So copies of one document, even with a word or two changed, do not make each other boilerplate.
    """
    numbers = {text.shingles.tobytes(): n for n, text in enumerate(texts) if text.is_content.sum() >= _OWN_WORDS}
    each = {number: np.unique(texts[number].shingles, return_inverse=True) for number in numbers.values()}
    all_own = [np.zeros(1, np.uint64), *(own for own, _ in each.values())]
    known, counts = np.unique(np.concatenate(all_own), return_counts=True)
    votes, least_counts = np.zeros(len(known), np.int64), {}
    for number, (own, places) in each.items():
        text, rows = texts[number], known.searchsorted(own)
        shingle_counts = np.pad(counts[rows][places] * (text.shingles != 0), (_SHINGLE - 1, 0))
        item_counts = np.lib.stride_tricks.sliding_window_view(shingle_counts, _SHINGLE).max(axis=1)
        least_counts[number] = _COMMONER_BY * np.sort(item_counts[text.is_content])[_OWN_WORDS - 1]
        votes[rows] += counts[rows] >= least_counts[number]
    return Common(known[(votes >= max(MIN_DOCUMENTS, _MIN_SHARE * len(each))) & (known != 0)], least_counts)


@inlined
def item_hash(words: Array, word_ids: Array, pos: Array, token: int) -> np.uint64:
    """A word's hash. All numbers share one, since dates and reference numbers vary within a footer."""
    word = words[word_ids[token]]
    is_number = word.flags & HAS_DIGIT and (pos[token] == NUMERAL or pos[token] == OTHER)
    return np.uint64(2) if is_number else np.uint64(word.key_hash)


@kernel
def _shingles(tokens: Tokens) -> tuple[Array, Array, Array]:
    """Each item's token, the shingle that starts at it (0 near a text's end), and each text's bounds."""
    words, word_ids, breaks, pos = tokens.words, tokens.word_ids, tokens.breaks, tokens.pos
    size = 2 * len(word_ids) + len(tokens.bounds)
    items, shingles = np.empty(size, np.int32), np.empty(size, np.uint64)
    bounds, count = np.zeros(len(tokens.bounds), np.int64), 0
    for text in range(len(bounds) - 1):
        is_edge = True
        for token in range(tokens.bounds[text], tokens.bounds[text + 1]):
            word = words[word_ids[token]]
            is_edge |= breaks[token] != 0
            if word.key_end > word.key_start:
                items[count], shingles[count] = _EDGE, 1
                count += is_edge
                items[count], shingles[count] = token, item_hash(words, word_ids, pos, token)
                count, is_edge = count + 1, False
        items[count], shingles[count] = _EDGE, 1
        count += 1
        for item in range(bounds[text], count):
            hashed = np.uint64(0)
            for following in range(item, item + _SHINGLE if item + _SHINGLE <= count else item):
                hashed = ((hashed ^ (hashed >> np.uint64(29))) + shingles[following]) * HASH_BASE
            shingles[item] = hashed
        bounds[text + 1] = count
    return items[:count], shingles[:count], bounds


@kernel
def tokens_in_runs(tokens: Tokens, slots: Array) -> Array:
    """int64: the tokens that are boilerplate, given a uint64 table of its shingles."""
    items, shingles, _ = _shingles(tokens)
    words, word_ids, pos = tokens.words, tokens.word_ids, tokens.pos
    is_masked = np.zeros(len(word_ids), np.bool_)
    start = end = 0
    for item in range(len(items) + 1):
        if item < len(items) and not (shingles[item] and slots[find_slot(slots, shingles[item])]):
            continue
        if item >= end:
            first, last = _boilerplate_span(words, word_ids, pos, items, start, end)
            for masked in range(first, last):
                if items[masked] != _EDGE:
                    is_masked[items[masked]] = True
            start = item
        end = item + _SHINGLE
    return is_masked.nonzero()[0]


@inlined
def _boilerplate_span(words: Array, word_ids: Array, pos: Array, items: Array, start: int, end: int) -> tuple[int, int]:
    """The part of a repeated run that is whole sentences, since a common name or topic is repeated too.

    A capital letter also opens a sentence, because titles often have no full stop.
    """
    first, last = start, end
    while first < end and items[first] != _EDGE and not words[word_ids[items[first]]].flags & CAPITALISED:
        first += 1
    if first < end and items[end - 1] != _EDGE and items[end] != _EDGE:
        is_joined = words[word_ids[items[end]]].flags & CAPITALISED
        while not is_joined and last > first and items[last - 1] != _EDGE:
            last -= 1
    count, is_clause = 0, False
    for item in range(first, last):
        if items[item] != _EDGE:
            part, flags = pos[items[item]], words[word_ids[items[item]]].flags
            count += 1
            is_clause |= part in (VERB, PARTICIPLE) or (
                flags & (FUNCTION | CONNECTOR) == FUNCTION and not THE <= part <= A
            )
    is_line = first < last and items[first] == _EDGE and items[last - 1] == _EDGE
    if count >= (_CLAUSE_WORDS if is_clause else _LINE_WORDS if is_line else _RUN_WORDS):
        return first, last
    return (start, end) if end - start >= _RUN_WORDS else (0, 0)
