"""How far a job is, on standard error."""

import logging
import sys
import time
from datetime import timedelta
from typing import TYPE_CHECKING, Self

from es_ake.cli.output import safe_text

if TYPE_CHECKING:
    from rich.live import Live

log = logging.getLogger(__name__)


class Progress:
    """A bar on a terminal, else a plain line now and then. Short jobs show nothing.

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
