"""CSV and TSV as people and spreadsheets save them: any usual separator, title rows, empty rows."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from es_ake.files.streams import MAX_RECORD_CHARS, FileError, Stream

log = logging.getLogger(__name__)

_SAMPLE_LINES = 200
_SAMPLE_CHARS = 2_000_000
_MAX_TITLE_ROWS = 10
_MAX_ROW_LINES = 1_000_000
_NO_DATA = re.compile(r"\s*+(```\w*)?")  # An empty row, or the fence of a table copied from Markdown.
_DECLARED_SEPARATOR = re.compile(r'"?sep=([,;|\t])"?\s*$', re.IGNORECASE)


class Row(NamedTuple):
    """The cells of one row, or the reason why they cannot be told."""

    line: int
    cells: list[str]
    fault: str | None = None


def column_key(name: str) -> str:
    """A column's name without what differs between typists: case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]+", "", name).casefold()


def table_rows(
    stream: Stream, separator: str, expected: Collection[str] = (), header_optional: bool = False
) -> Iterator[Row]:
    """The rows that are not empty, from the header on.

    `separator` is tried first. `expected` names columns that the table may have, which helps to find the header.
    With `header_optional`, only such a name marks a header, so no row is taken for a title without one.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARS + 1))
    lines = stream.lines()
    sample: list[str] = []
    for line in lines:
        sample.append(line)
        if len(sample) == _SAMPLE_LINES or sum(map(len, sample)) > _SAMPLE_CHARS:
            break
    separators = [separator, *"\t;,|".replace(separator, "")]
    if sample and (declared := _DECLARED_SEPARATOR.match(sample[0])):
        separators, sample[0] = [declared[1]], "\n"
    known = set(map(column_key, expected))
    layouts = {mark: _layout(list(_rows(stream, sample, mark)), known) for mark in separators}
    separator = max(layouts, key=lambda mark: layouts[mark].fit)
    rows = _rows(stream, chain(sample, lines), separator)
    title_rows, (names, _) = layouts[separator]
    for title in islice(rows, 0 if header_optional and not names else title_rows):
        log.info("%s, line %d: taken for a title above the table, and left out.", stream.name, title.line)
    return rows


class _Layout(NamedTuple):
    title_rows: int
    fit: tuple[int, float]
    """The expected names in the header, then the share of rows that are as wide as it."""


def _layout(rows: list[Row], known: set[str]) -> _Layout:
    """The header is the first row that has an expected name, or that fills the columns which most rows fill."""
    filled = [{column for column, cell in enumerate(row.cells) if cell.strip()} for row in rows]
    counts = Counter(chain.from_iterable(filled))
    # pandas leaves the first column without a name.
    usual = {column for column, count in counts.items() if column and count * 2 >= len(rows)}
    for at, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        names = len(known.intersection(map(column_key, row.cells)))
        if names or usual <= filled[at]:
            width = len(row.cells)
            even = sum(len(other.cells) == width for other in rows[at:]) / len(rows)
            return _Layout(at, (names, even if width > 1 else 0.5))
    return _Layout(0, (0, 0.0))


def _rows(stream: Stream, lines: Iterable[str], separator: str) -> Iterator[Row]:
    taken: list[str] = []
    first = 1

    def remembered() -> Iterator[str]:
        size = 0
        for line in lines:
            size = len(line) + (size if taken else 0)
            stream.check_size(size, first)
            if len(taken) == _MAX_ROW_LINES:
                raise FileError(stream.name, first, f"a quoted cell runs over {_MAX_ROW_LINES:,} lines. Close it")
            taken.append(line)
            yield line

    reader = csv.reader(remembered(), delimiter=separator, strict=True, skipinitialspace=True)
    while True:
        first += len(taken)
        taken.clear()
        try:
            found = [Row(first, cells)] if (cells := next(reader)) else []
        except StopIteration:
            return
        except csv.Error:
            if separator == "\t":  # Many programs write tabs and no quoting, so a quotation mark is just text.
                found = [Row(first + at, line.rstrip("\r\n").split("\t")) for at, line in enumerate(taken)]
            else:
                lost = f", which takes in the lines up to {first + len(taken) - 1}" if len(taken) > 1 else ""
                yield Row(first, [], f'a quoted cell is not closed properly{lost}. Write a " inside one as ""')
                continue
        for row in found:
            text = "".join(row.cells)
            if fault := stream.decoding_fault(text):
                yield row._replace(fault=fault)
            elif not _NO_DATA.fullmatch(text):
                yield row


def column_names(stream: Stream, header: Row, expected: Collection[str] = ()) -> list[str]:
    """The header's names, in the expected spelling where there is one. A column without a name gets ""."""
    if header.fault:
        raise FileError(stream.name, header.line, header.fault)
    names = [cell.strip() for cell in header.cells]
    spelling = {column_key(name): name for name in expected if name not in names}
    names = [name if name in expected else spelling.get(column_key(name), name) for name in names]
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise FileError(stream.name, header.line, f"two columns are named {repeated[0]!r}. Rename one")
    return names


def cells_under(stream: Stream, names: list[str], row: Row) -> list[str]:
    """A row's cells, one for each name. Raises `FileError` where a cell would be lost."""
    if row.fault:
        raise FileError(stream.name, row.line, row.fault)
    if (missing := len(names) - len(row.cells)) >= 0:
        return row.cells + [""] * missing
    if "".join(row.cells[len(names) :]).strip():
        cause = f"{len(row.cells)} cells under {len(names)} column names. Quote any cell that holds the separator"
        raise FileError(stream.name, row.line, cause)
    return row.cells[: len(names)]
