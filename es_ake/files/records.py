"""Documents from files, folders and standard input, each with the place that it came from."""

import logging
import os
import re
from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any

from msgspec import Struct

from es_ake.errors import RefusedError
from es_ake.files import streams
from es_ake.files.json_values import json_values
from es_ake.files.streams import STANDARD_INPUT, FileError, Stream, is_hidden, is_undecoded, open_streams, place
from es_ake.files.tables import column_key, column_names, named_cells, table_rows

log = logging.getLogger(__name__)


class Format(StrEnum):
    """How a file holds documents."""

    AUTO = "auto"
    JSON = "json"
    CSV = "csv"
    TSV = "tsv"
    TEXT = "text"
    LINES = "lines"


_FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), Format.JSON),
    **dict.fromkeys((".tsv", ".tab"), Format.TSV),
    **dict.fromkeys((".md", ".markdown", ".html", ".htm"), Format.TEXT),
    ".csv": Format.CSV,
}
_JSON_OPENING = re.compile(r'(\[\s*)?\{\s*("[^\n]*?"\s*:|\}\s*[,\]{])|\[\s*("[^\n]*?"\s*(,\s*"|\]\s*$)|\]\s*$)')
# Short names with no space after a separator, which sets a header apart from a sentence.
_HEADER = re.compile(r"[\w .-]{0,40}([,;\t]([\w@][\w .-]{0,40})?)*[,;\t][\w@][\w .-]{0,40}")
_USUAL_COLUMNS = ("id", "title", "text")


class Record(Struct):
    """One document. A text file is one record with the field `text`."""

    file: str
    line: int | None
    """None where the record is the whole file."""
    source: dict[str, Any]
    raw: bytes | None = None
    """JSON as the file spells it, on one line, so that a number such as 1.10 can be passed on untouched."""
    is_text: bool = False
    """Whether it was bare text, so that the name `text` is ours."""

    @property
    def place(self) -> str:
        """The file and line, for messages."""
        return place(self.file, self.line)


class BadRecord(Struct):
    """A record, or the rest of a file, that could not be read. As a string it names the file, line and cause."""

    file: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        return f"{place(self.file, self.line)}: {self.cause}."


class RecordReader:
    """Iterates over the records of files, folders and `-`, with a `BadRecord` for whatever cannot be read.

    `fields` are the names that the caller will look for; a table's columns are matched to them ignoring case.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        fields: Collection[str] = (),
        format: Format = Format.AUTO,
        encoding: str | None = None,
    ) -> None:
        paths = paths or [STANDARD_INPUT]
        if missing := [path for path in paths if path != STANDARD_INPUT and not path.exists()]:
            raise RefusedError(f"There is no file or folder {missing[0]}.")
        streams.check_encoding(encoding)
        self._files = [file for path in paths for file in _files_under(path)]
        self._fields, self._format, self._encoding = fields, format, encoding
        self._size = sum(file.stat().st_size for file in self._files if file.is_file())
        self._bytes_read = 0

    @property
    def fraction(self) -> float | None:
        """The share of the input read so far; None for a pipe."""
        return min(self._bytes_read / self._size, 1.0) if self._size else None

    def _count(self, size: int) -> None:
        self._bytes_read += size

    def __iter__(self) -> Iterator[Record | BadRecord]:
        for file in self._files:
            try:
                for stream in open_streams(file, self._encoding, self._count):
                    yield from self._records_until_fault(stream)
            except FileError as error:
                yield BadRecord(error.file, error.line, error.cause)

    def _records_until_fault(self, stream: Stream) -> Iterator[Record | BadRecord]:
        line = None
        try:
            for record in self._records(stream):
                line = record.line
                yield record
        except FileError as error:
            rest = f". Nothing after the record on line {line} was read" if line else ""
            yield BadRecord(error.file, error.line, error.cause + rest)
        except UnicodeError:
            yield BadRecord(stream.name, None, stream.undecoded)

    def _records(self, stream: Stream) -> Iterator[Record | BadRecord]:
        match _format_of(stream, self._fields) if self._format == Format.AUTO else self._format:
            case Format.JSON:
                return (_json_record(stream, *found) for found in json_values(stream))
            case Format.CSV:
                return _table_records(stream, ",", self._fields)
            case Format.TSV:
                return _table_records(stream, "\t", self._fields)
            case Format.LINES:
                lines = enumerate(map(str.strip, stream.lines()), 1)
                return (_text_record(stream, number, line) for number, line in lines if line)
        text = stream.text().read(streams.MAX_RECORD_CHARS + 1)
        if len(text) > streams.MAX_RECORD_CHARS:
            raise stream.too_long(None)
        return iter([_text_record(stream, None, text)])


def names_a_file(argument: str) -> bool:
    """Whether an argument that may be a file or an index is a file, or was surely meant as one."""
    path = Path(argument)
    endings = (*_FORMAT_OF_SUFFIX, ".txt", ".gz", ".bz2", ".xz", ".zip")
    return path == STANDARD_INPUT or path.exists() or "/" in argument or argument.lower().endswith(endings)


def _files_under(path: Path) -> Iterator[Path]:
    if path == STANDARD_INPUT or not path.is_dir():
        yield path
        return
    with os.scandir(path) as entries:
        for entry in sorted(entries, key=lambda entry: entry.name):
            # A link to a folder may lead in a circle, and a pipe may never end.
            if not is_hidden(entry.name) and (entry.is_file() or entry.is_dir(follow_symlinks=False)):
                yield from _files_under(Path(entry.path))
            else:
                log.info("Leaving out %s, which is hidden or is not a plain file or folder.", entry.path)


def _format_of(stream: Stream, fields: Collection[str]) -> Format:
    if stream.suffix in _FORMAT_OF_SUFFIX:
        return _FORMAT_OF_SUFFIX[stream.suffix]
    first, _, rest = stream.opening.partition("\n")
    # The second line counts too, or one broken record would turn a whole file into a single text.
    if _JSON_OPENING.match(stream.opening) or (first.startswith("{") and _JSON_OPENING.match(rest)):
        return Format.JSON
    header = first.strip().replace('"', "")
    names = {column_key(name) for name in re.split("[,;\t]", header)}
    if _HEADER.fullmatch(header) and names.intersection(map(column_key, [*fields, *_USUAL_COLUMNS])):
        return Format.TSV if "\t" in header else Format.CSV
    return Format.TEXT


def _text_record(stream: Stream, line: int | None, text: str) -> Record | BadRecord:
    if is_undecoded(text):
        return BadRecord(stream.name, line, stream.undecoded)
    return Record(stream.name, line, {"text": text}, is_text=True)


def _json_record(stream: Stream, line: int, text: str, value: Any) -> Record | BadRecord:
    if is_undecoded(text):
        return BadRecord(stream.name, line, stream.undecoded)
    if isinstance(value, FileError):
        return BadRecord(stream.name, line, value.cause)
    if isinstance(value, str):
        return Record(stream.name, line, {"text": value}, is_text=True)
    if not isinstance(value, dict):
        return BadRecord(stream.name, line, 'a document must be a JSON object, such as {"text": "..."}')
    return Record(stream.name, line, value, text.encode(errors="backslashreplace"))


def _table_records(stream: Stream, separator: str, fields: Collection[str]) -> Iterator[Record | BadRecord]:
    rows = table_rows(stream, separator, [*fields, *_USUAL_COLUMNS])
    if header := next(rows, None):
        names = column_names(stream, header, fields)
        for row in rows:
            if row.cells == header.cells:
                log.info("%s, line %d: the header again, left out.", stream.name, row.line)
                continue
            try:
                yield Record(stream.name, row.line, named_cells(stream, names, row))
            except FileError as error:
                yield BadRecord(stream.name, row.line, error.cause)
