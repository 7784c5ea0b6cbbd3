"""What is known of the words of a language other than English: frequency, word class and base form."""

import tomllib
from collections import defaultdict
from functools import cache, cached_property
from typing import Any

import marisa_trie
import numpy as np
from numpy.typing import NDArray

from es_ake.numeric.npz import DATA, unpack
from es_ake.text.lexical_attrs import ZIPF_SCALE

FOLDER = DATA / "languages"
ROMANCE = ("es", "fr", "pt")


class Lexicon:
    """Lower-case words. That of a language with no shipped data is empty."""

    def __init__(self, code: str) -> None:
        self._code = code
        self._trie = marisa_trie.Trie()
        if code in listed_languages():
            self._trie.frombytes(self._array("trie").tobytes())
        self._row_of = self._trie.get
        # A last row of zeros is that of every unknown word.
        self._zipfs, self._word_classes = (np.pad(self._array(name), (0, 1)).data for name in ("zipfs", "kinds"))

    def _array(self, name: str) -> NDArray[Any]:
        """Each is unpacked when it is needed, since to detect a language takes only some."""
        if self._code not in listed_languages():
            return np.zeros(0, np.uint8)
        with np.load(FOLDER / f"{self._code}.npz") as arrays:
            return np.asarray(arrays[name])

    def __len__(self) -> int:
        return len(self._trie)

    def __contains__(self, word: str) -> bool:
        return word in self._trie

    def zipf(self, word: str) -> float:
        """The base-10 logarithm of a word's occurrences in a billion words; 0 if unknown."""
        zipf: float = self._zipfs[self._row_of(word, -1)] / ZIPF_SCALE
        return zipf

    def word_class(self, word: str) -> int:
        """A word's class."""
        word_class: int = self._word_classes[self._row_of(word, -1)]
        return word_class

    def entry(self, word: str) -> tuple[int, float]:
        """Both, for the price of one."""
        row = self._row_of(word, -1)
        return self._word_classes[row], self._zipfs[row] / ZIPF_SCALE

    def base(self, word: str) -> str | None:
        """The form that stands for a word's plural and cases; None if the word is unknown."""
        return self._other_form(word, self._bases)

    def plural(self, word: str) -> str:
        """A base's plural in a Romance language, or else the word itself."""
        return self._other_form(word, self._plurals) or word

    def _other_form(self, word: str, changes: memoryview) -> str | None:
        if (row := self._row_of(word)) is None:
            return None
        dropped, added = self._changes[int(changes[row])]
        return word[:-dropped] + added if dropped else word + added

    @cached_property
    def _bases(self) -> memoryview:
        return self._array("bases").data

    @cached_property
    def _plurals(self) -> memoryview:
        return self._array("plurals").data

    @cached_property
    def _changes(self) -> list[tuple[int, str]]:
        """How many letters to take off a word, and what to add."""
        changes = (line.partition(" ") for line in self.strings("changes"))
        return [(int(dropped), added) for dropped, _, added in changes]

    def strings(self, name: str) -> list[str]:
        """A list that is stored with the words."""
        return unpack(self._array(name))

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
