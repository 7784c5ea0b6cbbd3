"""Documents from files, folders and standard input, each with the place that it came from."""

import logging
import os
import re
import select
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from es_ake.errors import RefusedError
from es_ake.files.front_matter import with_front_matter
from es_ake.files.json_records import json_records
from es_ake.files.record import Record
from es_ake.files.streams import FileError, Stream, check_encoding
from es_ake.files.tables import cells_under, column_key, column_names, table_rows
from es_ake.files.unpacking import STANDARD_INPUT, is_hidden, open_streams

log = logging.getLogger(__name__)


class Format(StrEnum):
    """How a file holds documents."""

    AUTO = "auto"
    JSON = "json"
    CSV = "csv"
    TSV = "tsv"
    MARKDOWN = "markdown"
    TEXT = "text"
    LINES = "lines"


_FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), Format.JSON),
    **dict.fromkeys((".tsv", ".tab"), Format.TSV),
    **dict.fromkeys((".md", ".markdown", ".mdx"), Format.MARKDOWN),
    **dict.fromkeys((".txt", ".html", ".htm", ".xml", ".rst", ".tex", ".eml", ".srt", ".vtt"), Format.TEXT),
    ".csv": Format.CSV,
}
_JSON_OPENING = re.compile(r'(\[\s*)?\{\s*("[^\n]*?"\s*:|\}\s*[,\]{])|\[\s*("[^\n]*?"\s*(,\s*"|\]\s*$)|\]\s*$)')
# Short names with no space after a separator, which sets a header apart from a sentence.
_HEADER = re.compile(r"[\w .-]{0,40}([,;\t]([\w@][\w .-]{0,40})?)*[,;\t][\w@][\w .-]{0,40}")
_USUAL_COLUMNS = ("id", "title", "text")
_WHOLE_OBJECT = re.compile(rb'\{ *"[^"]*" *:.*\}\r?\n')
_WHOLE_TEXT_LINE = re.compile(rb"[^\0-\x08]+\n")
_PAUSE_SECONDS = 0.005


class RecordReader:
    """Iterates over the records of files, folders and `-`, with a `FileError` for whatever cannot be read.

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
            hint = " If that is the text itself, pipe it to standard input." if " " in str(missing[0]) else ""
            raise RefusedError(f"There is no file or folder {missing[0]}.{hint}")
        check_encoding(encoding)
        self._files = [found for path in paths for found in _files_under(path)]
        self._fields, self._format, self._encoding = fields, format, encoding
        self._size = sum(size for _, size in self._files)
        self._bytes_read = 0
        self._reads_input = False
        self._was_waiting = False

    @property
    def fraction(self) -> float | None:
        """The share of the input read so far; None for a pipe."""
        return min(self._bytes_read / self._size, 1.0) if self._size else None

    def is_waiting(self) -> bool:
        """Whether standard input has paused, so that its writer may be waiting for the results so far."""
        if self._reads_input:
            with suppress(OSError):  # Not every system can ask this of a pipe.
                patience = 0 if self._was_waiting else _PAUSE_SECONDS  # A busy writer gets a moment to catch up.
                self._was_waiting = not select.select([sys.stdin], [], [], patience)[0]
        return self._reads_input and self._was_waiting

    def __iter__(self) -> Iterator[Record | FileError]:
        telling_line = _WHOLE_TEXT_LINE if self._format == Format.LINES else _WHOLE_OBJECT
        for file, _ in self._files:
            self._reads_input = file == STANDARD_INPUT
            try:
                for stream in open_streams(file, self._encoding, self._count, telling_line.fullmatch):
                    yield from self._records_until_fault(stream)
            except FileError as error:
                yield error

    def _count(self, size: int) -> None:
        self._bytes_read += size

    def _records_until_fault(self, stream: Stream) -> Iterator[Record | FileError]:
        line = None
        try:
            for record in self._records(stream):
                line = record.line
                yield record
        except FileError as error:
            rest = f". Nothing after the record on line {line} was read" if line else ""
            yield FileError(error.file, error.line, error.cause + rest)

    def _records(self, stream: Stream) -> Iterable[Record | FileError]:
        match _format_of(stream, self._fields) if self._format == Format.AUTO else self._format:
            case Format.JSON:
                return json_records(stream)
            case Format.CSV:
                return _table_records(stream, ",", self._fields)
            case Format.TSV:
                return _table_records(stream, "\t", self._fields)
            case Format.LINES:
                return (_text_record(stream, *found) for found in stream.filled_lines())
            case Format.MARKDOWN:
                record = _text_record(stream, None, stream.whole_text())
                return [with_front_matter(record) if isinstance(record, Record) else record]
        return [_text_record(stream, None, stream.whole_text())]


def names_a_file(argument: str) -> bool:
    """Whether an argument that may be a file or an index is a file, or was surely meant as one."""
    path = Path(argument)
    endings = (*_FORMAT_OF_SUFFIX, ".gz", ".bz2", ".xz", ".zip")
    return path == STANDARD_INPUT or path.exists() or "/" in argument or argument.lower().endswith(endings)


def _files_under(path: Path) -> Iterator[tuple[Path, int]]:
    """Each file with its size."""
    if path == STANDARD_INPUT or not path.is_dir():
        yield path, 0 if path == STANDARD_INPUT else path.stat().st_size
        return
    for entry in sorted(os.scandir(path), key=lambda entry: entry.name):
        # A link to a folder may lead in a circle, and a pipe may never end.
        if is_hidden(entry.name) or not (entry.is_file() or entry.is_dir(follow_symlinks=False)):
            log.info("Leaving out %s, which is hidden or is not a plain file or folder.", entry.path)
        elif entry.is_file():
            yield path / entry.name, entry.stat().st_size
        else:
            yield from _files_under(path / entry.name)


def _format_of(stream: Stream, fields: Collection[str]) -> Format:
    if stream.suffix not in _FORMAT_OF_SUFFIX:
        return _guessed_format(stream, fields)
    # Spreadsheets save tables under this suffix too.
    if stream.suffix == ".txt" and (guess := _guessed_format(stream, fields)) != Format.TEXT:
        log.warning("%s is read as one text. If it holds many documents, add --input-format %s.", stream.name, guess)
    return _FORMAT_OF_SUFFIX[stream.suffix]


def _guessed_format(stream: Stream, fields: Collection[str]) -> Format:
    first, _, rest = stream.opening.partition("\n")
    # The second line counts too, or one broken record would turn a whole file into a single text.
    if _JSON_OPENING.match(stream.opening) or (first.startswith("{") and _JSON_OPENING.match(rest)):
        return Format.JSON
    header = first.strip().replace('"', "")
    if _HEADER.fullmatch(header):
        names = map(column_key, re.split("[,;\t]", header))
        if not set(names).isdisjoint(map(column_key, [*fields, *_USUAL_COLUMNS])):
            return Format.TSV if "\t" in header else Format.CSV
    return Format.TEXT


def _text_record(stream: Stream, line: int | None, text: str) -> Record | FileError:
    if fault := stream.decoding_fault(text):
        return FileError(stream.name, line, fault)
    return Record(stream.name, line, {"text": text}, is_text=True)


def _table_records(stream: Stream, separator: str, fields: Collection[str]) -> Iterator[Record | FileError]:
    rows = table_rows(stream, separator, [*fields, *_USUAL_COLUMNS])
    if header := next(rows, None):
        names = column_names(stream, header, fields)
        for row in rows:
            if row.cells == header.cells:
                log.info("%s, line %d: the header again, left out.", stream.name, row.line)
                continue
            try:
                cells = enumerate(zip(names, cells_under(stream, names, row), strict=True), 1)
            except FileError as error:
                yield error
                continue
            source = {name or f"column_{number}": cell for number, (name, cell) in cells if name or cell.strip()}
            yield Record(stream.name, row.line, source)
