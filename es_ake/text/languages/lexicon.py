"""What is known of the words of a language other than English: frequency, kind and base form."""

import tomllib
from collections import defaultdict
from enum import IntEnum
from functools import cache, cached_property
from typing import Any

import marisa_trie
import numpy as np

from es_ake.shipped import DATA, unpack
from es_ake.text.lexicon import ZIPF_SCALE

FOLDER = DATA / "languages"
ROMANCE = ("es", "fr", "pt")
FUNCTION_CLASSES = ("function", "subjects", "auxiliaries", "prepositions", "and", "of", "determiners", "articles")
"""The lists of function words in words.toml."""


class Kind(IntEnum):
    """A word's part of speech, as far as the word alone tells."""

    UNKNOWN = 0
    NOUN = 1
    NAME = 2
    VERBAL_NOUN = 3
    ADJECTIVE = 4
    PARTICIPLE = 5
    MOSTLY_NOUN = 6
    MOSTLY_VERB = 7
    VERB = 8
    ADVERB = 9
    FUNCTION = 10
    SUBJECT = 11
    """A function word that a verb follows."""


class Lexicon:
    """Lower-case words. That of a language with no shipped data is empty."""

    def __init__(self, code: str) -> None:
        self._code = code
        self._trie = marisa_trie.Trie()
        self._arrays: dict[str, Any] = {}
        if code in listed_languages():
            with np.load(FOLDER / f"{code}.npz") as arrays:
                self._arrays = {name: array.data for name, array in arrays.items()}
            self._trie.frombytes(self._arrays["trie"].tobytes())

    def __len__(self) -> int:
        return len(self._trie)

    def __contains__(self, word: str) -> bool:
        return word in self._trie

    def zipf(self, word: str) -> float:
        """The base-10 logarithm of a word's occurrences in a billion words; 0 if unknown."""
        row = self._trie.get(word)
        return 0.0 if row is None else float(self._arrays["zipfs"][row] / ZIPF_SCALE)

    def kind(self, word: str) -> int:
        """A word's Kind."""
        row = self._trie.get(word)
        return Kind.UNKNOWN if row is None else int(self._arrays["kinds"][row])

    def base(self, word: str) -> str | None:
        """The form that stands for a word's plural and cases; None if the word is unknown."""
        return self._other_form(word, "bases")

    def plural(self, word: str) -> str:
        """A base's plural in a Romance language, or else the word itself."""
        return self._other_form(word, "plurals") or word

    def _other_form(self, word: str, column: str) -> str | None:
        if (row := self._trie.get(word)) is None:
            return None
        dropped, added = self._changes[int(self._arrays[column][row])]
        return word[: len(word) - dropped] + added

    @cached_property
    def _changes(self) -> list[tuple[int, str]]:
        """How many letters to take off a word, and what to add."""
        changes = (line.partition(" ") for line in self.strings("changes"))
        return [(int(dropped), added) for dropped, _, added in changes]

    def strings(self, name: str) -> list[str]:
        """A list that is stored with the words."""
        return unpack(np.asarray(self._arrays[name])) if name in self._arrays else []

    @cached_property
    def classes(self) -> defaultdict[str, frozenset[str]]:
        """The language's lists in words.toml. One that it lacks is empty."""
        lists = _word_lists().get(self._code, {})
        classes = {name: frozenset(word.replace("_", " ") for word in words.split()) for name, words in lists.items()}
        return defaultdict(frozenset, classes)


@cache
def _word_lists() -> dict[str, dict[str, str]]:
    return tomllib.loads((FOLDER / "words.toml").read_text(encoding="utf-8"))


@cache
def listed_languages() -> frozenset[str]:
    """The codes of the languages that have a shipped lexicon."""
    return frozenset(file.stem for file in FOLDER.glob("*.npz"))


@cache
def lexicon_of(code: str) -> Lexicon:
    """A language's lexicon, read once a process."""
    return Lexicon(code)
