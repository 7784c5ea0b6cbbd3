"""Documents in, batches of token columns out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from es_ake.errors import RefusedError
from es_ake.grouping import bounded_groups
from es_ake.results import Document
from es_ake.text.batch import Batch, read_batch
from es_ake.text.clean import Cleaned, clean
from es_ake.text.languages.codes import language_code
from es_ake.text.languages.detection import detect

# Large enough to spread the cost of each numpy call, and small enough for the columns to stay in the processor's cache.
_GROUP_CHARS = 48_000
_GROUP_DOCUMENTS = 256


class Reading(NamedTuple):
    """Some documents that are in one language."""

    places: Sequence[int]
    """Where each is among all the documents that were given."""
    cleaned: Sequence[Cleaned]
    batch: Batch


class Reader:
    """Cleans, tokenises and tags."""

    def __init__(self, language: str, max_chars: int) -> None:
        self._code = language_code(language)
        if self._code is None and language.lower() != "auto":
            raise RefusedError(f"There is no language '{language}'. Use auto, or a code such as en, fr or zh.")
        self._max_chars = max_chars

    def read(self, documents: Iterable[Document], languages: Sequence[str | None] | None = None) -> Iterator[Reading]:
        """A reading for each language of each group of documents. Those that are too long are in none.

        An entry of `languages` that names a language comes before the reader's own, and that before detection.
        """
        numbers = count()
        for group in in_groups(documents):
            by_code: defaultdict[str, tuple[list[int], list[Cleaned]]] = defaultdict(lambda: ([], []))
            for document, place in zip(group, numbers, strict=False):
                if size_of(document) <= self._max_chars:
                    source, named = clean(document), languages[place] if languages else None
                    places, cleaned = by_code[(named and language_code(named)) or self._code or detect(source.text)]
                    places.append(place)
                    cleaned.append(source)
            for code, (places, cleaned) in by_code.items():
                yield Reading(places, cleaned, read_batch([source.text for source in cleaned], code))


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
