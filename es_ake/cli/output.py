"""Writing to terminals, pipes and spreadsheets so that users' text stays text."""

import csv
import io
import json
import logging
import re
import sys
import time
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Self

import msgspec

if TYPE_CHECKING:
    from rich.live import Live

log = logging.getLogger(__name__)

# Control characters, line separators, the marks that reorder text, and lone surrogates.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def safe_text(value: object) -> str:
    """One line that a terminal only displays: line breaks and tabs become spaces, other controls `�`."""
    return _UNSAFE.sub(lambda match: " " if match[0] in "\t\n\r\u2028\u2029" else "\ufffd", str(value))


def write_utf8() -> None:
    """Make results UTF-8 whatever the locale, where another encoding would fail on the first word it lacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")


def print_json(value: Any) -> None:
    """Print one line of JSON. Structs and dataclasses are accepted."""
    try:
        line = msgspec.json.encode(value).decode()
    except UnicodeEncodeError:  # A lone surrogate, which JSON input can carry.
        line = json.dumps(msgspec.to_builtins(value), separators=(",", ":"))
    if not line.isprintable():
        line = _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
    sys.stdout.write(line + "\n")


def csv_cell(value: object) -> object:
    """A cell that no spreadsheet runs as a formula."""
    if value is None or isinstance(value, int | float):
        return value
    text = safe_text(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_SIGNS) else text


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print rows as CSV, as they come."""
    # Quoted text stays in one cell even where the spreadsheet splits at semicolons.
    writer = csv.writer(sys.stdout, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(csv_cell, header))
    writer.writerows(map(csv_cell, row) for row in rows)


def print_table(header: Sequence[str] | None, rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns. Numbers go to the right, floats with two decimals."""
    from rich.cells import cell_len

    body = list(rows)
    numeric = {column for row in body for column, value in enumerate(row) if type(value) in (int, float)}
    lines = [[_table_cell(value) for value in row] for row in ([header, *body] if header else body)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        cells = (
            gap + cell if column in numeric else cell + gap
            for column, (cell, gap) in enumerate(zip(line, gaps, strict=True))
        )
        print("  ".join(cells).rstrip())


def _table_cell(value: object) -> str:
    if type(value) in (int, float):
        return format(value, "," if isinstance(value, int) else ",.2f")
    return "" if value is None else safe_text(value)


class MessageHandler(logging.Handler):
    """Shows log messages on standard error, above any progress bar, with users' text made safe."""

    def emit(self, record: logging.LogRecord) -> None:
        print("\n".join(map(safe_text, self.format(record).split("\n"))), file=sys.stderr)


class Progress:
    """Progress on standard error: a bar on a terminal, else a plain line now and then. Short jobs show nothing.

    `total` and `note` may be set at any time. Where the total is not in the unit that is counted (documents
    from a file of known size), set `fraction` instead.
    """

    def __init__(self, label: str, total: int | None = None, unit: str = "documents", *, bar: bool = True) -> None:
        self.label = label
        self.total = total
        self.unit = unit
        self.done = 0
        self.fraction: float | None = None
        self.note = ""
        self._bar = bar and sys.stderr.isatty()
        self._interval = 0.25 if self._bar else 10.0
        self._started = self._shown = time.monotonic()
        self._live: Live | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Take the bar off the screen."""
        if self._live:
            self._live.stop()

    def advance(self, count: int = 1) -> None:
        """Count finished work. Cheap enough to call for every document."""
        if count and not self.done:
            # The wait for the first result, such as compiling, says nothing of the pace.
            self._started = self._shown = time.monotonic()
        self.done += count
        if (now := time.monotonic()) - self._shown >= self._interval:
            self._shown = now
            self._show(now - self._started)

    def _show(self, elapsed: float) -> None:
        fraction = min(self.done / self.total, 1.0) if self.total else self.fraction
        count = f"{self.done:,} of {self.total:,}" if self.total else f"{self.done:,}"
        facts = [f"{count} {self.unit}", f"{self.done / elapsed:,.0f} a second"]
        if fraction:
            facts.append(f"{timedelta(seconds=round(elapsed / fraction - elapsed))} left")
        status = safe_text(", ".join(filter(None, [*facts, self.note])))
        if self._bar:
            self._draw(fraction, status)
        else:
            log.info("%s: %s", self.label, status)

    def _draw(self, fraction: float | None, status: str) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        if self._live is None:
            self._live = Live(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False)
            self._live.start()
        room = self._live.console.width - len(self.label) - len(status) - 2
        bar = ProgressBar(total=None if fraction is None else 1, completed=fraction or 0, width=min(max(room, 8), 30))
        line = Table.grid(padding=(0, 1))
        line.add_row(Text(safe_text(self.label)), bar, Text(status))
        self._live.update(line, refresh=True)
