"""Documents in, batches of token columns out."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from es_ake.errors import RefusedError
from es_ake.grouping import bounded_groups
from es_ake.results import Document
from es_ake.text.batch import Batch, Language
from es_ake.text.clean import Cleaned, clean
from es_ake.text.english import common_english_words, english_language
from es_ake.text.languages import other_language
from es_ake.text.languages.codes import language_code
from es_ake.text.languages.detection import detect
from es_ake.text.words import WordTable

# Large enough to spread the cost of each numpy call, and small enough for the columns to stay in the processor's cache.
_GROUP_CHARS, _GROUP_DOCUMENTS = 48_000, 256
_MOST_OTHER_TABLES = 32


class Reading(NamedTuple):
    """Those of a group's documents that are in one language."""

    places: Sequence[int]
    """Where each is in the group."""
    cleaned: Sequence[Cleaned]
    batch: Batch


class Reader:
    """Cleans, tokenises and tags."""

    def __init__(self, language: str, max_chars: int) -> None:
        self._code = language_code(language)
        if self._code is None and language.lower() != "auto":
            raise RefusedError(f"There is no language '{language}'. Use auto, or a code such as en, fr or zh.")
        self._max_chars = max_chars

    def read(self, documents: Sequence[Document], languages: Sequence[str | None] | None = None) -> Iterator[Reading]:
        """A reading for each language of a group. Documents that are too long are in none.

        An entry of `languages` that names a language comes before the reader's own, and that before detection.
        """
        groups: defaultdict[str, tuple[list[int], list[Cleaned]]] = defaultdict(lambda: ([], []))
        for place, document in enumerate(documents):
            if size_of(document) <= self._max_chars:
                source, named = clean(document), languages[place] if languages else None
                places, cleaned = groups[(named and language_code(named)) or self._code or detect(source.text)]
                places.append(place)
                cleaned.append(source)
        for code, (places, cleaned) in groups.items():
            yield Reading(places, cleaned, self.batch([source.text for source in cleaned], code))

    def batch(self, texts: Sequence[str], code: str) -> Batch:
        """Cleaned texts, read as one language."""
        with _word_tables_lock:
            return Batch(texts, *(_english() if code == "en" else _other(code)))


# A process has one word table a language, so that forked workers inherit the words that it has met.
_word_tables_lock = threading.Lock()


@cache
def _english() -> tuple[Language, WordTable]:
    return english_language(), WordTable(english_language(), common_english_words())


@lru_cache(_MOST_OTHER_TABLES)
def _other(code: str) -> tuple[Language, WordTable]:
    language = other_language(code)
    return language, WordTable(language)


def size_of(document: Document) -> int:
    """A document's length in characters."""
    if isinstance(document, str):
        return len(document)
    if not isinstance(document, list | tuple) or not all(isinstance(part, str) for part in document):
        raise TypeError(f"A document is a string or a list of strings, not {document!r:.60}.")
    return sum(map(len, document))


def in_groups(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Documents in groups of the size that is fastest to work on."""
    if isinstance(documents, str):
        raise TypeError("Several documents are needed here, not one string.")
    return bounded_groups(documents, size_of, _GROUP_DOCUMENTS, _GROUP_CHARS)
