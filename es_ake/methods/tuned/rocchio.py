"""Which tags a text's words point to: its likeness to the documents that had each tag, as in Rocchio's classifier."""

from typing import NamedTuple

import numpy as np

from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.numeric.ragged import number_distinct
from es_ake.text.batch import Tokens
from es_ake.text.pos import BY_TAG

_OPENING_TOKENS = 100
_MIN_WEIGHT = 0.34
"""Half the words of a long text are mentioned once and late. Their associations cost more time than they are worth."""


class Bags(NamedTuple):
    """The content words of texts. Text n has those from bounds[n] up to bounds[n + 1]."""

    words: Array  # uint64: each one's `key_hash`
    weights: Array  # float32
    bounds: Array  # int64 (texts + 1)


@kernel
def bags_of(tokens: Tokens) -> Bags:
    """Each text's distinct content words, weighed by the logarithm of their count. Early mentions count more."""
    words, word_ids, phrase_flags = tokens.words, tokens.word_ids, tokens.phrase_flags
    hashes = np.zeros(len(word_ids), np.uint64)
    for token, word_id in enumerate(word_ids):
        if phrase_flags[token] and words[word_id].pos == BY_TAG:
            hashes[token] = words[word_id].key_hash
    bounds, numbers, firsts, _ = number_distinct(hashes, tokens.bounds)
    weights = np.zeros(len(firsts), np.float32)
    for text in range(len(bounds) - 1):
        for offset, number in enumerate(numbers[tokens.bounds[text] : tokens.bounds[text + 1]]):
            if number >= 0:
                weights[number] += (1 + 2 * _OPENING_TOKENS / (_OPENING_TOKENS + offset)) / 3
    for place in range(len(weights)):
        weights[place] = np.log(np.float32(1) + weights[place])
    return Bags(hashes[firsts], weights, bounds)


@inlined
def add_associations(
    associations: Array, words: Array, weights: Array, strengths: Array, linked: Array
) -> tuple[int, float]:
    """Add one text's associations to `strengths`, which start at 0, and list the tags that got any in `linked`.

    `words` are records of a TagIndex. Returns the length of the list, and what to divide strengths by.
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
    """Fill `strongest` from the linked tags, best first. Returns how many it holds."""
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
