"""Writing to terminals, pipes and spreadsheets so that users' text stays text."""

import csv
import io
import json
import logging
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

# Control characters, line separators, the marks that reorder text, and lone surrogates.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")
_NUMBERS = (int, float)


def safe_text(value: object) -> str:
    """One line that a terminal only displays: line breaks and tabs become spaces, other controls `�`."""
    if (text := str(value)).isprintable():
        return text
    return _UNSAFE.sub(lambda match: " " if match[0] in "\t\n\r\u2028\u2029" else "\ufffd", text)


def write_utf8() -> None:
    """Make results UTF-8 whatever the locale, where another encoding would fail on the first word it lacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")


def print_json(value: Any) -> None:
    """Print `json_text`."""
    sys.stdout.write(json_text(value))


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print `csv_text`."""
    sys.stdout.write(csv_text([header, *rows]))


def print_table(header: Sequence[str] | None, rows: Iterable[Sequence[object]]) -> None:
    """Print `table_text`."""
    sys.stdout.write(table_text(header, rows))


def json_text(value: Any) -> str:
    """One line of JSON. Structs and dataclasses are accepted."""
    try:
        line = msgspec.json.encode(value).decode()
    except UnicodeEncodeError:  # A lone surrogate, which JSON input can carry.
        line = json.dumps(msgspec.to_builtins(value), separators=(",", ":"))
    if not line.isprintable():
        line = _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
    return line + "\n"


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Rows in which no spreadsheet finds a formula."""
    text = io.StringIO()
    # Quoted text stays in one cell even where the spreadsheet splits at semicolons.
    csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC).writerows(map(_csv_cell, row) for row in rows)
    return text.getvalue()


def _csv_cell(value: object) -> object:
    if value is None or isinstance(value, _NUMBERS):
        return value
    text = safe_text(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_SIGNS) else text


def table_text(header: Sequence[str] | None, rows: Iterable[Sequence[object]]) -> str:
    """Aligned columns. Numbers go to the right, floats with two decimals."""
    columns = map(_aligned, zip(*([header] if header else []), *rows, strict=True))
    return "".join(["  ".join(line).rstrip() + "\n" for line in zip(*columns, strict=True)])


def _aligned(column: Sequence[object]) -> list[str]:
    cells = list(map(_table_cell, column))
    lengths = list(map(len if "".join(cells).isascii() else _width, cells))
    pad, width = str.ljust if {*map(type, column)}.isdisjoint(_NUMBERS) else str.rjust, max(lengths)
    return [pad(cell, width + len(cell) - length) for cell, length in zip(cells, lengths, strict=True)]


def _table_cell(value: object) -> str:
    if type(value) in _NUMBERS:
        return format(value, "," if isinstance(value, int) else ",.2f")
    return "" if value is None else safe_text(value)


def _width(text: str) -> int:
    from rich.cells import cell_len

    return cell_len(text)


class MessageHandler(logging.Handler):
    """Shows log messages on standard error, above any progress bar, with users' text made safe."""

    def emit(self, record: logging.LogRecord) -> None:
        print("\n".join(map(safe_text, self.format(record).split("\n"))), file=sys.stderr)
