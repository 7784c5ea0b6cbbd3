"""Boilerplate that is too short for shingles: headings, slogans, labels and template tokens.

Each is a run of words that stands apart from any sentence, and is known by the hash of all its words.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from es_ake.numeric.hashing import HASH_BASE, empty_slots, find_slot
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.profile.shingles import MIN_DOCUMENTS, item_hash
from es_ake.text.batch import Batch, Tokens
from es_ake.text.pos import OPENS

LINE = np.dtype([("hash", np.uint64), ("start", np.int32), ("end", np.int32), ("text", np.int32), ("echoed", np.bool_)])
"""`echoed` says that its text uses each of its words elsewhere too, as it does those of its subject."""

_MAX_WORDS = 7
_MIN_SHARE = 0.03
_MAX_ECHOED = 0.5
_EVERYWHERE = 0.6
"""A line that this share of the documents have is boilerplate even if they echo it."""
_COLONS = tuple(map(ord, ":："))
_COMMAS = tuple(map(ord, ",;，、"))
# These stand within a sentence, so they set nothing apart.
_INLINE = tuple(map(ord, "\"'“”‘’«»„/-–—%$€£+=&`"))
_ROUND = tuple(map(ord, "()（）"))


def short_lines(batch: Batch) -> Array:
    """A LINE for each short run of words that stands apart, with `echoed` left unset."""
    return _short_lines(batch.tokens, batch.chars, batch.starts)


def echoed_lines(batch: Batch) -> Array:
    """The same with `echoed` filled in, and each only once a text."""
    lines = short_lines(batch)
    firsts: Array = lines[_mark_echoes(batch.tokens, lines)]
    return firsts


def common_lines(lines: Sequence[Array], least_counts: Mapping[int, float]) -> Array:
    """The hashes of the lines that many texts share and that are not their subject. The counts are as in Common."""
    found = np.concatenate(lines)
    least = np.array([least_counts.get(text, np.inf) for text in found["text"].tolist()])
    found, least = found[np.isfinite(least)], least[np.isfinite(least)]
    hashes, places, counts = np.unique(found["hash"], return_inverse=True, return_counts=True)
    votes, echoes = (np.bincount(places, each, len(hashes)) for each in (counts[places] >= least, found["echoed"]))
    is_common = votes >= max(MIN_DOCUMENTS, _MIN_SHARE * len(least_counts))
    common: Array = hashes[is_common & ((echoes <= _MAX_ECHOED * counts) | (votes >= _EVERYWHERE * len(least_counts)))]
    return common


@kernel
def _short_lines(tokens: Tokens, chars: Array, token_starts: Array) -> Array:
    words, word_ids, breaks, pos, flags = tokens.words, tokens.word_ids, tokens.breaks, tokens.pos, tokens.phrase_flags
    lines, count = np.empty(len(word_ids), LINE), 0
    for text in range(len(tokens.bounds) - 1):
        # A run starts at `start`, and its last part, which may be a label, at `label`.
        start = label = tokens.bounds[text]
        is_apart, stop = True, tokens.bounds[text + 1]
        for token in range(tokens.bounds[text], stop + 1):
            is_break = token == stop or breaks[token] != 0
            is_word = token < stop and words[word_ids[token]].key_end > words[word_ids[token]].key_start
            if is_word and not is_break:
                continue
            char = 0 if is_word or token == stop else chars[token_starts[token]]
            if not is_break and (char in _INLINE or char in _COMMAS):
                label = token + 1 if char in _COMMAS else label
                continue
            is_label = not is_break and char in _COLONS
            first = label if is_label else start
            is_aside = not is_break and char == _ROUND[0]
            if 0 < token - first <= _MAX_WORDS and (is_label or (is_apart and not is_aside)):
                line = lines[count]
                line.hash, line.start, line.end, line.text = (
                    _hash(words, word_ids, pos, first, token),
                    first,
                    token,
                    text,
                )
                for inner in range(first, token):
                    if flags[inner] & OPENS:
                        count += 1
                        break
            # What follows a label is its value, and what round brackets hold is part of its sentence.
            is_apart = is_break or not (is_label or (char in _ROUND and (token > start or not is_apart)))
            start = label = token if is_word else token + 1
    return lines[:count]


@inlined
def _hash(words: Array, word_ids: Array, pos: Array, start: int, end: int) -> np.uint64:
    hashed = HASH_BASE
    for token in range(start, end):
        if words[word_ids[token]].key_end > words[word_ids[token]].key_start:
            hashed = ((hashed ^ (hashed >> np.uint64(29))) + item_hash(words, word_ids, pos, token)) * HASH_BASE
    return hashed | np.uint64(1)


@kernel
def _mark_echoes(tokens: Tokens, lines: Array) -> Array:
    """Fill in `echoed`. Returns bool: which lines are the first of their kind in their text."""
    words, word_ids, flags = tokens.words, tokens.word_ids, tokens.phrase_flags
    in_line, is_first = np.zeros(len(word_ids), np.bool_), np.zeros(len(lines), np.bool_)
    for number in range(len(lines)):
        in_line[lines[number].start : lines[number].end] = True
    number = 0
    for text in range(len(tokens.bounds) - 1):
        seen = empty_slots(2 * (tokens.bounds[text + 1] - tokens.bounds[text]))
        for token in range(tokens.bounds[text], tokens.bounds[text + 1]):
            if not in_line[token]:
                hashed = words[word_ids[token]].key_hash | np.uint64(1)
                seen[find_slot(seen, hashed)] = hashed
        while number < len(lines) and lines[number].text == text:
            line = lines[number]
            line.echoed = True
            for token in range(line.start, line.end):
                if flags[token] & OPENS:
                    line.echoed &= seen[find_slot(seen, words[word_ids[token]].key_hash | np.uint64(1))] != 0
            slot = find_slot(seen, line.hash)
            is_first[number], seen[slot] = seen[slot] == 0, line.hash
            number += 1
    return is_first


@kernel
def tokens_in_lines(lines: Array, slots: Array) -> Array:
    """int64: the tokens of those lines that are in a uint64 table."""
    is_masked = np.zeros(lines[-1].end if len(lines) else 0, np.bool_)
    for number in range(len(lines)):
        if slots[find_slot(slots, lines[number].hash)]:
            is_masked[lines[number].start : lines[number].end] = True
    return is_masked.nonzero()[0]
