"""A batch of texts as integer columns, a row a token."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from es_ake.kernels import Array
from es_ake.text.characters import code_points
from es_ake.text.tokeniser import PADDING
from es_ake.text.words import Describer, WordTable, phrase_keys


class Language(Describer, Protocol):
    """What differs by language."""

    code: str
    longest_phrase: int
    """The most tokens that the default method puts in a keyword."""
    traits: Array
    """A row of es_ake.text.lexicon's trait columns for each row that `describe` can name."""
    vectors: Array
    """Word vectors for the first of those rows. Row 0 is all zeros."""

    def tokenise(self, chars: Array, text_starts: Array, text_ends: Array) -> tuple[Array, ...]:
        """The columns that es_ake.text.tokeniser gives."""

    def parse(self, table: Array, word_ids: Array, breaks: Array) -> tuple[Array, Array]:
        """Each token's role and uses, which es_ake.text.roles lists."""


class Tokens(NamedTuple):
    """The columns that kernels read."""

    words: Array
    """The word table's records, by word id."""
    key_bytes: Array
    traits: Array
    bounds: Array
    """Text n has the tokens from bounds[n] up to bounds[n + 1]."""
    word_ids: Array
    breaks: Array
    roles: Array
    uses: Array


def key_lengths(tokens: Tokens) -> Array:
    """The bytes in each token's key: 0 for punctuation and noise."""
    lengths: Array = tokens.words["key_end"][tokens.word_ids] - tokens.words["key_start"][tokens.word_ids]
    return lengths


def texts_of(bounds: Array) -> Array:
    """The number of each row's text."""
    return np.arange(len(bounds) - 1).repeat(bounds[1:] - bounds[:-1])


class Batch:
    """Cleaned texts of one language, tokenised and tagged."""

    def __init__(self, texts: Sequence[str], language: Language, table: WordTable) -> None:
        self.texts, self.language = texts, language
        self.chars = code_points(PADDING.join(["", *texts, ""]))
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        text_ends = np.cumsum(lengths + len(PADDING))
        self.text_starts = text_ends - lengths
        """Where each text is in `chars`, which `starts` and `ends` count in."""
        self.starts, self.ends, breaks, noise, bounds = language.tokenise(self.chars, self.text_starts, text_ends)
        word_ids = table.intern(self.chars, self.starts, self.ends, noise)
        roles, uses = language.parse(table.words, word_ids, breaks)
        self.tokens = Tokens(table.words, table.key_bytes, language.traits, bounds, word_ids, breaks, roles, uses)
        self.is_masked = np.zeros(len(uses), np.bool_)
        """Which tokens are boilerplate or blocked. Uses do not tell, since verbs have none either."""

    def key_lines(self, starts: Array, lengths: Array) -> Array:
        """The keys of the phrases that start at these tokens and are this many tokens long: UTF-8, a line each."""
        return phrase_keys(self.tokens.words, self.tokens.key_bytes, self.tokens.word_ids, starts, lengths)

    def mask(self, tokens: Array | slice) -> None:
        """Keep these tokens out of every phrase."""
        self.tokens.uses[tokens], self.is_masked[tokens] = 0, True
