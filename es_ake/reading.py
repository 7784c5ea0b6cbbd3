"""Documents in, batches of token columns out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from es_ake.errors import RefusedError
from es_ake.results import Document
from es_ake.text.batch import Batch
from es_ake.text.clean import Cleaned, clean
from es_ake.text.english import english_language
from es_ake.text.words import WordTable

# Large enough to spread the cost of each numpy call, and small enough for the columns to stay in the processor's cache.
_GROUP_CHARS, _GROUP_DOCUMENTS = 48_000, 256


class Reading(NamedTuple):
    """Those of a group's documents that are in one language."""

    places: Sequence[int]
    """Where each is in the group."""
    cleaned: Sequence[Cleaned]
    batch: Batch


class Reader:
    """Cleans, tokenises and tags. It owns the word tables, so one thread uses it at a time."""

    def __init__(self, language: str, max_chars: int) -> None:
        if language not in ("auto", "en"):
            raise RefusedError(f"There is no language '{language}'. Choose from: auto, en.")
        self._max_chars = max_chars
        self._language = english_language()
        self._table = WordTable(self._language)

    def read(self, documents: Sequence[Document], languages: Sequence[str | None] | None = None) -> Iterator[Reading]:
        """A reading for each language of a group. Documents that are too long are in none."""
        places = [place for place, document in enumerate(documents) if size_of(document) <= self._max_chars]
        cleaned = [clean(documents[place]) for place in places]
        yield Reading(places, cleaned, Batch([source.text for source in cleaned], self._language, self._table))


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
    group: list[Document] = []
    size = 0
    for document in documents:
        group.append(document)
        size += size_of(document)
        if size >= _GROUP_CHARS or len(group) == _GROUP_DOCUMENTS:
            yield group
            group, size = [], 0
    if group:
        yield group
