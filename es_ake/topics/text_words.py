"""What texts are about, without regard to any list: their content words by stem, and what those mean together."""

from typing import NamedTuple

import numpy as np

from es_ake.numeric.jit import Array, inlined, vector_kernel
from es_ake.numeric.ragged import number_distinct
from es_ake.text.batch import Tokens
from es_ake.text.lexical_attrs import ZIPF, ZIPF_SCALE
from es_ake.text.pos import ADJECTIVE, BY_TAG, GERUND
from es_ake.text.tokeniser import LINE

STEM = np.dtype(
    [
        ("hash", np.uint64),
        ("sentences", np.uint64),  # a bit for each sentence that has it, going round after 64
        ("count", np.int32),
        ("first", np.int32),  # in tokens from the start of the text
        ("row", np.int32),  # of its vector
        ("emphasis", np.float32),  # its mentions, of which early ones and nouns count more
        ("weight", np.float32),  # by its emphasis and its rarity
    ],
    align=True,
)
LEADING_STEMS = 12

_LONGEST_TITLE = 40
_TITLE_WEIGHT = 3.0
_OPENING_TOKENS = 100


class TextWords(NamedTuple):
    """A batch's content words."""

    stems: Array  # STEM
    bounds: Array  # int64 (texts + 1)
    title_lengths: Array  # int32 (texts): in tokens; 0 where the first line is too long for a title
    vectors: Array  # float32 (texts, 2, dimensions): of the text and of its title, of length 1 or 0
    leading: Array  # int32 (texts, LEADING_STEMS): the heaviest stems that have a vector, and then -1


@vector_kernel
def text_words(tokens: Tokens, is_masked: Array, vectors: Array) -> TextWords:
    """Rare, frequent and early nouns weigh most. `vectors` are those of a Language."""
    words, _, lexical_attrs, token_bounds, word_ids, breaks, pos, _ = tokens
    hashes, texts = np.zeros(len(word_ids), np.uint64), len(token_bounds) - 1
    for token, word_id in enumerate(word_ids):
        if words[word_id].pos == BY_TAG and not is_masked[token]:
            hashes[token] = words[word_id].stem_hash
    bounds, numbers, firsts, counts = number_distinct(hashes, token_bounds)
    stems, title_lengths = np.zeros(len(firsts), STEM), np.zeros(texts, np.int32)
    meanings = np.zeros((texts, 2, vectors.shape[1]), np.float32)
    leading = np.full((texts, LEADING_STEMS), -1, np.int32)
    for text in range(texts):
        begin, end = token_bounds[text], token_bounds[text + 1]
        title = 1
        while title <= _LONGEST_TITLE and begin + title < end and breaks[begin + title] < LINE:
            title += 1
        title_lengths[text] = title = title if title <= _LONGEST_TITLE else 0
        sentence = 0
        for token in range(begin, end):
            sentence += breaks[token] > 0
            if numbers[token] >= 0:
                stem, offset = stems[numbers[token]], token - begin
                stem.sentences |= np.uint64(1) << np.uint64(sentence & 63)
                place = _TITLE_WEIGHT if offset < title else 0.5 + _OPENING_TOKENS / (_OPENING_TOKENS + offset)
                stem.emphasis += place * (1.0 if pos[token] <= GERUND else 0.5 if pos[token] == ADJECTIVE else 0.25)
        for number in range(bounds[text], bounds[text + 1]):
            stem, row = stems[number], words[word_ids[firsts[number]]].last_row
            stem.hash, stem.count, stem.first = hashes[firsts[number]], counts[number], firsts[number] - begin
            stem.weight = np.sqrt(stem.emphasis) * rarity(lexical_attrs[row, ZIPF])
            if 0 < row < len(vectors):
                stem.row = row
                add_scaled(meanings[text, 0], vectors[row], stem.weight * stem.weight)
                if stem.first < title:
                    add_scaled(meanings[text, 1], vectors[row], stem.weight)
                _keep_heaviest(stems, number, leading[text])
        normalise(meanings[text, 0])
        normalise(meanings[text, 1])
    return TextWords(stems, bounds, title_lengths, meanings, leading)


@inlined
def rarity(zipf: int) -> float:
    """From near 0 for the commonest words up to 1, given the ZIPF of their lexical attributes."""
    return min(max((6.5 - zipf / ZIPF_SCALE) / 3, 0.1), 1.0)


@inlined
def _keep_heaviest(stems: Array, number: int, heaviest: Array) -> None:
    place = len(heaviest)
    while place and (heaviest[place - 1] < 0 or stems[heaviest[place - 1]].weight < stems[number].weight):
        place -= 1
        if place + 1 < len(heaviest):
            heaviest[place + 1] = heaviest[place]
    if place < len(heaviest):
        heaviest[place] = number


@inlined
def add_scaled(target: Array, vector: Array, weight: float | np.float32) -> None:
    for axis in range(len(target)):
        target[axis] += np.float32(weight) * np.float32(vector[axis])


@inlined
def dot(left: Array, right: Array) -> np.float32:
    total = np.float32(0)
    for axis in range(len(left)):
        total += left[axis] * np.float32(right[axis])
    return total


@inlined
def normalise(vector: Array) -> None:
    length = np.sqrt(dot(vector, vector))
    factor = np.float32(1) / length if length else np.float32(0)
    for axis in range(len(vector)):
        vector[axis] *= factor
