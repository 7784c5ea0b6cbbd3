"""Which tags a text's words point to: its likeness to the documents that had each tag, as in Rocchio's classifier."""

from typing import NamedTuple

import numpy as np

from es_ake.numeric.hashing import empty_slots, find_slot
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.text.batch import Tokens
from es_ake.text.pos import BY_TAG

_OPENING_TOKENS = 100
_MIN_WEIGHT = 0.34
"""Half the words of a long text are mentioned once and late. Their cues cost more time than they are worth."""


class Bags(NamedTuple):
    """The content words of texts. Text n has those from bounds[n] up to bounds[n + 1]."""

    words: Array
    """Each one's `key_hash`."""
    weights: Array
    bounds: Array


@kernel
def bags_of(tokens: Tokens) -> Bags:
    """Each text's distinct content words, weighed by the logarithm of their count. Early mentions count more."""
    words, word_ids, phrase_flags = tokens.words, tokens.word_ids, tokens.phrase_flags
    hashes, weights = np.empty(len(phrase_flags), np.uint64), np.zeros(len(phrase_flags), np.float32)
    bounds, count = np.zeros(len(tokens.bounds), np.int64), 0
    for text in range(len(bounds) - 1):
        begin, end = tokens.bounds[text], tokens.bounds[text + 1]
        slots = empty_slots(end - begin)
        places = np.empty(len(slots), np.int32)
        for token in range(begin, end):
            word = words[word_ids[token]]
            if phrase_flags[token] and word.pos == BY_TAG and word.key_hash:
                slot = find_slot(slots, word.key_hash)
                if not slots[slot]:
                    slots[slot], places[slot], hashes[count] = word.key_hash, count, word.key_hash
                    count += 1
                weights[places[slot]] += (1 + 2 * _OPENING_TOKENS / (_OPENING_TOKENS + token - begin)) / 3
        bounds[text + 1] = count
    for place in range(count):
        weights[place] = np.log(np.float32(1) + weights[place])
    return Bags(hashes[:count], weights[:count], bounds)


@inlined
def add_associations(
    associations: Array, words: Array, weights: Array, strengths: Array, linked: Array
) -> tuple[int, float]:
    """Add one text's cues to `strengths`, which start at 0, and list the tags that got any in `linked`.

    `words` are records of the lessons. Returns the length of the list, and what to divide strengths by.
    """
    count, squares = 0, 0.0
    for place in range(len(words)):
        word = words[place]
        weight = weights[place] * word.rarity
        squares += weight * weight
        for number in range(word.first_link, word.end_link if weights[place] >= _MIN_WEIGHT else 0):
            association = associations[number]
            linked[count] = association.tag
            count += (strengths[association.tag] == 0) & (count < len(strengths))
            strengths[association.tag] += weight * association.weight
    return count, np.sqrt(squares)


@inlined
def keep_strongest(strengths: Array, linked: Array, strongest: Array) -> int:
    """Fill `strongest` from the cued tags, best first. Returns how many it holds."""
    count, least = 0, np.float32(0)
    for tag in linked:
        if strengths[tag] > least:
            count = min(count + 1, len(strongest))
            place = count - 1
            while place and strengths[strongest[place - 1]] < strengths[tag]:
                strongest[place] = strongest[place - 1]
                place -= 1
            strongest[place] = tag
            if count == len(strongest):
                least = strengths[strongest[count - 1]]
    return count
