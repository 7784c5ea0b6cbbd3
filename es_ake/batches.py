"""Extracting from a stream in bounded batches, so that one bad document fails alone."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from es_ake.errors import RefusedError
from es_ake.grouping import bounded_groups
from es_ake.results import Document, Result

if TYPE_CHECKING:
    from es_ake.extractor import Extractor

T = TypeVar("T")

BATCH_DOCUMENTS = 500
BATCH_CHARS = 1_000_000


def batches(items: Iterable[T], parts_of: Callable[[T], Sequence[str]]) -> Iterator[list[T]]:
    """Group items, with a bound on their number and on their text."""
    return bounded_groups(items, lambda item: sum(map(len, parts_of(item))), BATCH_DOCUMENTS, BATCH_CHARS)


def extract_each(
    extractor: "Extractor", documents: Sequence[Document], languages: Sequence[str | None] | None = None
) -> list[Result | Exception]:
    """Each document's result, or the error that it causes. An error is never passed off as no keywords."""
    languages = languages or [None] * len(documents)
    try:
        return list(extractor.extract_many(documents, languages))
    except RefusedError:
        raise  # The settings are at fault, so every document would fail.
    except Exception as error:
        if len(documents) == 1:
            return [error]
    half = len(documents) // 2
    return [
        *extract_each(extractor, documents[:half], languages[:half]),
        *extract_each(extractor, documents[half:], languages[half:]),
    ]
