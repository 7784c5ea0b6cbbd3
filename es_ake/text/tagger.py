"""NLTK's averaged perceptron tagger, decoded on arrays. It gives NLTK's tags exactly."""

from functools import cache
from typing import NamedTuple

import numpy as np

from es_ake.kernels import Array, inlined, kernel
from es_ake.shipped import DATA, unpack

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
"""The `settled_tag` of a word whose tag depends on its neighbours."""

_TAG_COUNT = len(TAGS)
_PADDED_TAG_COUNT = 48
_START, _START2 = HISTORY.index("-START-"), HISTORY.index("-START2-")
_FEATURES = 14
_NEVER = -(2**30)


class Model(NamedTuple):
    """Weights in thousandths, a row a feature, and each feature's row. Row 0 is all zeros."""

    weights: Array
    string_rows: Array
    pair_rows: Array
    history_rows: Array
    padding: Array
    """The word and suffix numbers of the two imaginary words at each end of a sentence."""


class Tagger:
    """The shipped model, and the numbers by which it knows a word."""

    def __init__(self) -> None:
        with np.load(DATA / "en" / "tagger.npz") as arrays:
            self.numbers = {string: number for number, string in enumerate(unpack(arrays["strings"]))}
            self.settled = dict(zip(unpack(arrays["settled_words"]), arrays["settled_tags"].tolist(), strict=True))
            counts = arrays["weight_counts"]
            weights = np.zeros((len(counts), _PADDED_TAG_COUNT), np.int32)
            weights[np.repeat(np.arange(len(counts)), counts), arrays["weight_tags"]] = arrays["weights"]
            padding = [self.describe_as(word, word)[3:] for word in ("-START-", "-START2-", "-END-", "-END2-")]
            self.model = Model(
                weights,
                self._table(arrays["string_rows"], len(STRING_TEMPLATES)),
                self._table(arrays["pair_rows"], len(HISTORY)),
                arrays["history_rows"],
                np.array(padding, np.int32),
            )

    def _table(self, entries: Array, width: int) -> Array:
        table = np.zeros((len(self.numbers), width), np.int32)
        table[entries[0], entries[1]] = entries[2]
        return table

    def describe(self, word: str) -> tuple[int, int, int, int, int]:
        """A word's `settled_tag`, `suffix`, `initial`, `normal` and `normal_suffix`."""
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


@kernel
def tag(model: Model, words: Array, word_ids: Array, breaks: Array) -> Array:
    """The position in TAGS of each token's tag. A token with a break before it opens a sentence."""
    tags = np.empty(len(word_ids), np.uint8)
    # A sentence's normalised words and their suffixes, with the padding around them.
    context = np.empty((len(word_ids) + 4, 2), np.int32)
    rows = np.empty(_FEATURES, np.int32)
    scores = np.empty(_PADDED_TAG_COUNT, np.int32)
    weights, string_rows, pair_rows, history_rows, padding = model
    start = 0
    while start < len(word_ids):
        end = start
        while end < len(word_ids) and (end == start or not breaks[end]):
            context[end - start + 2, 0] = words[word_ids[end]].normal
            context[end - start + 2, 1] = words[word_ids[end]].normal_suffix
            end += 1
        for side in range(2):
            for column in range(2):
                context[side, column] = padding[side, column]
                context[end - start + 2 + side, column] = padding[2 + side, column]

        last, before = _START, _START2
        for token in range(start, end):
            word = words[word_ids[token]]
            best = int(word.settled_tag)
            if best == UNSETTLED:
                here = token - start + 2
                # In NLTK's order, which decides how a tie rounds.
                rows[0] = history_rows[last, before, 0]
                rows[1] = string_rows[word.suffix, 0]
                rows[2] = string_rows[word.initial, 1]
                rows[3] = history_rows[last, before, 1]
                rows[4] = history_rows[last, before, 2]
                rows[5] = history_rows[last, before, 3]
                rows[6] = string_rows[word.normal, 2]
                rows[7] = pair_rows[word.normal, last]
                rows[8] = string_rows[context[here - 1, 0], 3]
                rows[9] = string_rows[context[here - 1, 1], 4]
                rows[10] = string_rows[context[here - 2, 0], 5]
                rows[11] = string_rows[context[here + 1, 0], 6]
                rows[12] = string_rows[context[here + 1, 1], 7]
                rows[13] = string_rows[context[here + 2, 0], 8]
                best = _best_tag(weights, rows, scores)
            tags[token] = best
            last, before = best, last
        start = end
    return tags


@inlined
def _best_tag(weights: Array, rows: Array, scores: Array) -> int:
    for candidate in range(_PADDED_TAG_COUNT):
        scores[candidate] = 0 if candidate < _TAG_COUNT else _NEVER
    for feature in range(_FEATURES):
        row = weights[rows[feature]]
        for candidate in range(len(row)):
            scores[candidate] += row[candidate]
    top, ties, best = scores[0], 0, 0
    for candidate in range(len(scores)):
        top = max(top, scores[candidate])
    for candidate in range(len(scores)):
        ties += scores[candidate] == top
        best += candidate * (scores[candidate] == top)
    if ties == 1:
        return best
    # NLTK adds floats, so their rounding settles what is a tie in whole numbers.
    best_sum = -np.inf
    for candidate in range(_TAG_COUNT):
        float_sum = 0.0
        for feature in range(_FEATURES):
            float_sum += weights[rows[feature], candidate] / 1000
        if float_sum > best_sum:
            best, best_sum = candidate, float_sum
    return best
