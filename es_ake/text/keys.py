"""One normal form for all the spellings of a phrase.

A key is for matching: "Neural-Networks" and "neural network" share one, in a document and in a vocabulary alike.
Vocabularies, classifiers and profiles store keys or their hashes, so keys are frozen. A value is what a facet shows.
Nothing that the engine stores depends on values, so a better spelling belongs there.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from es_ake.numeric.npz import Arrays
from es_ake.text.languages import normaliser_for

KEY_VERSION = 1
"""Stored with keys. It can rise only together with code that still gives the old keys to what stored them."""


def check_key_version(arrays: Arrays) -> None:
    """Refuse an archive whose hashes are of other keys. The first release did not write its version, which was 1."""
    version = int(arrays.checked("key_version", np.int64)) if "key_version" in arrays else 1
    if version != KEY_VERSION:
        raise ValueError(f"its keys have version {version}, and those of this es-ake have version {KEY_VERSION}")


def term_key(phrase: str, language: str = "en") -> str:
    """The key of a phrase: its words' keys with single spaces between; empty if it has no word."""
    return normaliser_for(language).key(phrase)


def term_keys(phrases: Iterable[str], language: str = "en") -> Iterator[str]:
    """The key of each phrase."""
    return map(normaliser_for(language).key, phrases)


def facet_value(phrase: str, language: str = "en") -> str:
    """The value of a phrase that is read alone, with no profile or curation."""
    return normaliser_for(language).value(phrase)
