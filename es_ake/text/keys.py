"""One normal form for all the spellings of a phrase.

A key is for matching: "Neural-Networks" and "neural network" share one, in a document and in a vocabulary alike.
A value is the readable form of a key, for facets.
"""

from collections.abc import Iterable, Iterator

from es_ake.text.languages import normaliser_for

KEY_VERSION = 1
"""Rises when a phrase's key changes, because vocabularies and profiles store keys."""


def term_key(phrase: str, language: str = "en") -> str:
    """The key of a phrase: its words' keys with single spaces between; empty if it has no word."""
    return normaliser_for(language).key(phrase)


def term_keys(phrases: Iterable[str], language: str = "en") -> Iterator[str]:
    """The key of each phrase."""
    return map(normaliser_for(language).key, phrases)


def key_value(key: str, language: str = "en") -> str:
    """The readable form of a key."""
    return normaliser_for(language).value(key)


def facet_value(phrase: str, language: str = "en") -> str:
    """The `Keyword.value` that a phrase gets."""
    return key_value(term_key(phrase, language), language)
