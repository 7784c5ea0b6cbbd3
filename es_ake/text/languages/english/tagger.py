"""NLTK's averaged perceptron tagger, decoded on arrays. It gives NLTK's tags exactly."""

from functools import cache
from typing import NamedTuple

import numpy as np

from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.numeric.npz import DATA, unpack
from es_ake.text.batch import Tokens

# In reverse alphabetical order, because NLTK gives a tie to the last tag of the alphabet.
TAGS = (
    "``", "WRB", "WP$", "WP", "WDT", "VBZ", "VBP", "VBN", "VBG", "VBD", "VB", "UH", "TO", "SYM", "RP", "RBS", "RBR",
    "RB", "PRP$", "PRP", "POS", "PDT", "NNS", "NNPS", "NNP", "NN", "MD", "LS", "JJS", "JJR", "JJ", "IN", "FW", "EX",
    "DT", "CD", "CC", ":", ".", ",", ")", "(", "''", "$", "#",
)  # fmt: skip
HISTORY = (*TAGS, "-START-", "-START2-")
STRING_TEMPLATES = (
    "i suffix", "i pref1", "i word", "i-1 word", "i-1 suffix", "i-2 word", "i+1 word", "i+1 suffix", "i+2 word",
)  # fmt: skip
UNSETTLED = 255
"""The `word_class` of a word whose tag depends on its neighbours."""

_TAG_COUNT = len(TAGS)
_PADDED_TAG_COUNT = 48
_START = HISTORY.index("-START-")
_START2 = HISTORY.index("-START2-")
_SUFFIX, _INITIAL, _NORMAL, _NORMAL_SUFFIX = range(4)  # the `tagger_ids`
_TOKENS_AT_ONCE = 32
_TIE = -1
_ZERO = 25_000
"""Added to every weight, so that they fit 16 bits and the padding's 0 never wins."""


class Perceptron(NamedTuple):
    """Weights in thousandths, a row a feature, and each feature's row. Row 0 weighs nothing."""

    weights: Array  # uint16 (rows, 48)
    string_rows: Array  # uint32 (strings, STRING_TEMPLATES)
    pair_rows: Array  # uint32 (strings, HISTORY)
    history_rows: Array  # uint32 (HISTORY, HISTORY, 4)
    padding: Array  # int32 (4, 4): the `tagger_ids` of the two imaginary words at each end of a sentence


class Tagger:
    """The shipped model, and the numbers by which it knows a word."""

    def __init__(self) -> None:
        with np.load(DATA / "en" / "tagger.npz") as arrays:
            self.numbers = {string: number for number, string in enumerate(unpack(arrays["strings"]))}
            self.settled = dict(zip(unpack(arrays["settled_words"]), arrays["settled_tags"].tolist(), strict=True))
            counts = arrays["weight_counts"]
            weights = np.zeros((len(counts), _PADDED_TAG_COUNT), np.uint16)
            weights[:, :_TAG_COUNT] = _ZERO
            weights[np.repeat(np.arange(len(counts)), counts), arrays["weight_tags"]] = arrays["weights"] + _ZERO
            padding = [self.describe_as(word, word)[1:] for word in ("-START-", "-START2-", "-END-", "-END2-")]
            self.model = Perceptron(
                weights,
                self._table(arrays["string_rows"], len(STRING_TEMPLATES)),
                self._table(arrays["pair_rows"], len(HISTORY)),
                arrays["history_rows"].astype(np.uint32),
                np.array(padding, np.int32),
            )

    def _table(self, entries: Array, width: int) -> Array:
        table = np.zeros((len(self.numbers), width), np.uint32)
        table[entries[0], entries[1]] = entries[2]
        return table

    def describe(self, word: str) -> tuple[int, int, int, int, int]:
        """A word's `word_class` and `tagger_ids`."""
        if "-" in word and word[0] != "-":
            return self.describe_as(word, "!HYPHEN")
        if word[0].isdigit():
            return self.describe_as(word, "!YEAR" if len(word) == 4 and word.isdigit() else "!DIGITS")
        return self.describe_as(word, word.lower())

    def describe_as(self, word: str, normal: str) -> tuple[int, int, int, int, int]:
        """The same, given the word's normalised form."""
        number = self.numbers.get
        settled = self.settled.get(word, UNSETTLED)
        return settled, number(word[-3:], 0), number(word[0], 0), number(normal, 0), number(normal[-3:], 0)


@cache
def english_tagger() -> Tagger:
    """The shipped tagger, read once a process."""
    return Tagger()


def tag_names(tokens: Tokens) -> list[str]:
    """The Penn Treebank tag of each token."""
    return [TAGS[number] for number in tag(english_tagger().model, tokens.words, tokens.word_ids, tokens.breaks)]


@kernel
def tag(model: Perceptron, words: Array, word_ids: Array, breaks: Array) -> Array:
    """uint8 (tokens): each one's position in TAGS, from those columns of Tokens. A break opens a sentence."""
    weights, string_rows, pair_rows, history_rows, padding = model
    tags = np.empty(len(word_ids), np.uint8)
    # For one sentence: its words with the padding around them, and its unsettled tokens.
    context, unsettled = np.empty((len(word_ids) + 4, 4), np.int32), np.empty(len(word_ids) + 1, np.int32)
    sums = np.empty((_TOKENS_AT_ONCE, _PADDED_TAG_COUNT), np.int32)
    start = 0
    while start < len(word_ids):
        end, count = start, 0
        while end < len(word_ids) and (end == start or not breaks[end]):
            word, at = words[word_ids[end]], end - start + 2
            for column in range(4):
                context[at, column] = word.tagger_ids[column]
            tags[end], unsettled[count] = word.word_class, end - start
            count += word.word_class == UNSETTLED
            end += 1
        for side in range(2):
            for column in range(4):
                context[side, column] = padding[side, column]
                context[end - start + 2 + side, column] = padding[2 + side, column]

        for first in range(0, count, _TOKENS_AT_ONCE):
            places = unsettled[first : min(first + _TOKENS_AT_ONCE, count)]
            # The words' weights are summed ahead of the tags', so that their cache misses overlap.
            for number in range(len(places)):
                word_rows = _word_rows(string_rows, context, places[number] + 2)
                for candidate in range(weights.shape[1]):
                    sums[number, candidate] = _total(weights, word_rows, candidate)
            for number, place in enumerate(places):
                last = int(tags[start + place - 1]) if place else _START
                before = int(tags[start + place - 2]) if place > 1 else _START if place else _START2
                tag_rows = _tag_rows(history_rows, pair_rows, context[place + 2, _NORMAL], last, before)
                best = _best_tag(weights, tag_rows, sums[number])
                if best == _TIE:
                    best = _break_tie(weights, _word_rows(string_rows, context, place + 2), tag_rows)
                tags[start + place] = best
        start = end
    return tags


@inlined
def _word_rows(string_rows: Array, context: Array, at: int) -> tuple[int, ...]:
    """The features of STRING_TEMPLATES."""
    return (
        string_rows[context[at, _SUFFIX], 0],
        string_rows[context[at, _INITIAL], 1],
        string_rows[context[at, _NORMAL], 2],
        string_rows[context[at - 1, _NORMAL], 3],
        string_rows[context[at - 1, _NORMAL_SUFFIX], 4],
        string_rows[context[at - 2, _NORMAL], 5],
        string_rows[context[at + 1, _NORMAL], 6],
        string_rows[context[at + 1, _NORMAL_SUFFIX], 7],
        string_rows[context[at + 2, _NORMAL], 8],
    )


@inlined
def _tag_rows(history_rows: Array, pair_rows: Array, normal: int, last: int, before: int) -> tuple[int, ...]:
    """The bias, and the features that depend on the last two tags."""
    history = history_rows[last, before]
    return history[0], history[1], history[2], history[3], pair_rows[normal, last]


@inlined
def _total(weights: Array, rows: tuple[int, ...], candidate: int) -> int:
    total = 0
    for row in rows:
        total += weights[row, candidate]
    return total


@inlined
def _best_tag(weights: Array, tag_rows: tuple[int, ...], scores: Array) -> int:
    """Add the tags' weights to the words', and give the highest, or _TIE."""
    top, ties, best = np.int32(0), 0, 0
    for candidate in range(len(scores)):
        scores[candidate] += _total(weights, tag_rows, candidate)
        top = max(top, scores[candidate])
    for candidate in range(len(scores)):
        ties += scores[candidate] == top
        best += candidate * (scores[candidate] == top)
    return best if ties == 1 else _TIE


@inlined
def _break_tie(weights: Array, word_rows: tuple[int, ...], tag_rows: tuple[int, ...]) -> int:
    """NLTK adds floats in this order, so their rounding settles what is a tie in whole numbers."""
    rows = tag_rows[:1] + word_rows[:2] + tag_rows[1:4] + word_rows[2:3] + tag_rows[4:] + word_rows[3:]
    best, best_sum = 0, -np.inf
    for candidate in range(_TAG_COUNT):
        float_sum = 0.0
        for row in rows:
            float_sum += (weights[row, candidate] - _ZERO) / 1000
        if float_sum > best_sum:
            best, best_sum = candidate, float_sum
    return best
