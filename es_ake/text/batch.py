"""A batch of texts as integer columns, a row a token."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from es_ake.numeric.jit import Array
from es_ake.text.characters import code_points
from es_ake.text.languages import language_for
from es_ake.text.languages.base import Language
from es_ake.text.tokeniser import PADDING
from es_ake.text.words import WordTable, phrase_keys

_MAX_WORD_TABLES = 32
_word_tables_lock = threading.Lock()


class Tokens(NamedTuple):
    """The columns that kernels read. The last four have a row for each token."""

    words: Array  # WORD (words): the word table, by word id
    key_bytes: Array  # uint8: the words' keys in UTF-8
    lexical_attrs: Array  # uint8 (lexicon rows, 6)
    bounds: Array  # int64 (texts + 1): text n has the tokens from bounds[n] up to bounds[n + 1]
    word_ids: Array  # int32
    breaks: Array  # uint8: what comes before the token, as es_ake.text.tokeniser lists
    pos: Array  # uint8: its part of speech, as es_ake.text.pos lists
    phrase_flags: Array  # uint8: the places in a phrase that it may take, likewise


def key_lengths(tokens: Tokens) -> Array:
    """The bytes in each token's key: 0 for punctuation and noise."""
    lengths: Array = tokens.words["key_end"][tokens.word_ids] - tokens.words["key_start"][tokens.word_ids]
    return lengths


class Batch:
    """Cleaned texts of one language, tokenised and tagged."""

    def __init__(self, texts: Sequence[str], language: Language, table: WordTable | None = None) -> None:
        table = table or WordTable(language)
        self.texts, self.language = texts, language
        self.chars = code_points(PADDING.join(["", *texts, ""]))
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        text_ends = np.cumsum(lengths + len(PADDING))
        self.text_starts = text_ends - lengths
        """Where each text is in `chars`, which `starts` and `ends` count in."""
        self.starts, self.ends, breaks, noise, bounds = language.tokenise(self.chars, self.text_starts, text_ends)
        word_ids = table.intern(self.chars, self.starts, self.ends, noise)
        pos, phrase_flags = language.parse(table.words, word_ids, breaks)
        self.tokens = Tokens(
            table.words, table.key_bytes, language.lexical_attrs, bounds, word_ids, breaks, pos, phrase_flags
        )
        self.is_masked = np.zeros(len(phrase_flags), np.bool_)
        """Which tokens are boilerplate or blocked. A verb has no phrase flags either, but is not masked."""

    def key_lines(self, starts: Array, lengths: Array) -> Array:
        """The keys of the phrases that start at these tokens and are this many tokens long: UTF-8, a line each."""
        return phrase_keys(self.tokens.words, self.tokens.key_bytes, self.tokens.word_ids, starts, lengths)

    def mask(self, tokens: Array | slice) -> None:
        """Keep these tokens out of every phrase."""
        self.tokens.phrase_flags[tokens], self.is_masked[tokens] = 0, True


def read_batch(texts: Sequence[str], code: str) -> Batch:
    """Cleaned texts, read as one language with the process's word table, which forked workers inherit."""
    with _word_tables_lock:
        return Batch(texts, *_shared(code))


@lru_cache(_MAX_WORD_TABLES)
def _shared(code: str) -> tuple[Language, WordTable]:
    language = language_for(code)
    return language, WordTable(language, preload=True)
