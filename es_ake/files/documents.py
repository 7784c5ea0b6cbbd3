"""The text of records: the fields that were asked for, or the usual ones, and a check on their spelling."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from msgspec import Struct

from es_ake.errors import AkeError, RefusedError
from es_ake.files.fields import closest_name, dotted_names, field_parts, field_values
from es_ake.files.record import Record
from es_ake.files.streams import FileError

log = logging.getLogger(__name__)

DEFAULT_FIELDS = ("title", "subject", "headline", "abstract", "summary", "description", "text", "content", "body")
_RECORDS_TO_JUDGE_BY = 200
_NAMES_TO_REMEMBER = 200


class FileDocument(Struct):
    """A record and its text."""

    record: Record
    parts: list[str]


class DocumentReader:
    """Iterates over the readable records with their text. The others are logged and counted in `failed`.

    It raises where no record has text, where a field looks misspelt, or where no record has a field of `also`.
    """

    def __init__(
        self, records: Iterable[Record | FileError], fields: Sequence[str] | None = None, also: Sequence[str] = ()
    ) -> None:
        self.failed = 0
        self._records = records
        self._fields = list(dict.fromkeys(fields or ()))
        self._also = also
        self._unseen = [*self._fields, *also]
        self._has_text = False
        self._names: dict[str, None] = {}

    def __iter__(self) -> Iterator[FileDocument]:
        documents = self._documents()
        # Hold the first documents back until the fields are seen, so that a typing error prints nothing else.
        first = []
        for document in documents:
            first.append(document)
            if self._has_text and not self._unseen:
                break
            if len(first) == _RECORDS_TO_JUDGE_BY:
                if self._is_wrong():
                    log.warning("So far, no %s", self._complaint())
                break
        else:
            self._check_fields(RefusedError)
            yield from first
            return
        yield from chain(first, documents)
        self._check_fields(AkeError)

    def check(self) -> None:
        """Only judge the fields, by as many of the records as that takes."""
        if not any(self._has_text and not self._unseen for _ in self._documents()):
            self._check_fields(RefusedError)

    def _documents(self) -> Iterator[FileDocument]:
        changes = 0
        for record in self._records:
            if isinstance(record, FileError):
                self.failed += 1
                log.error("%s", record)
                continue
            if not record.is_document:
                changes += 1
                continue
            fields = ["text"] if record.is_text else self._fields or _usual_fields(record.source, self._also)
            if self._unseen or not self._has_text:
                self._note_fields(record, fields)
            yield FileDocument(record, field_parts(record.source, fields))
        if changes:
            log.warning("Left out %s update and delete actions, which only `load` applies.", f"{changes:,}")

    def _note_fields(self, record: Record, fields: list[str]) -> None:
        seen = [name for name in fields if any(isinstance(value, str) for value in field_values(record.source, name))]
        self._has_text |= bool(seen)
        seen += [name for name in self._also if field_values(record.source, name)]
        self._unseen = [name for name in self._unseen if name not in seen]
        if len(self._names) < _NAMES_TO_REMEMBER and not record.is_text:
            self._names |= dict.fromkeys(dotted_names(record.source))

    def _check_fields(self, error: type[AkeError]) -> None:
        if self._is_wrong():
            raise error(f"No {self._complaint()}")
        if self._names and self._unseen:
            log.warning("No %s", self._complaint())

    def _is_wrong(self) -> bool:
        lacks_one = any(name in self._unseen for name in self._also)
        return bool(self._names) and (not self._has_text or lacks_one or self._misspelling() is not None)

    def _misspelling(self) -> tuple[str, str] | None:
        others = [name for name in self._names if name not in (*self._fields, *self._also)]
        for name in self._unseen:
            if name not in self._names and (close := closest_name(name, others)):
                return name, close
        return None

    def _complaint(self) -> str:
        if names := self._misspelling():
            return f"document has a field {names[0]!r}. Did you mean {names[1]!r}?"
        known = ", ".join(list(self._names)[:30])
        if not self._has_text and not self._fields:
            return f"document has text in a usual field, such as title or text. Choose with --field from: {known}."
        return f"document has text in a field {' or '.join(map(repr, self._unseen))}. The fields are: {known}."


def _usual_fields(source: Iterable[str], taken: Sequence[str]) -> list[str]:
    spellings = {name.strip().lower(): name for name in source if name not in taken}
    return [spellings[name] for name in DEFAULT_FIELDS if name in spellings]
