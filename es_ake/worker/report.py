"""What a run has done so far."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

from es_ake.errors import AkeError, RefusedError

log = logging.getLogger(__name__)

FAILURES_LOGGED = 20


class Failure(Struct, omit_defaults=True):
    """A document that was left as it was."""

    index: str
    id: str
    error: str
    routing: str | None = None


class Counts(Struct):
    """What became of the documents that were read."""

    read: int = 0
    written: int = 0
    unchanged: int = 0
    skipped: int = 0
    """They have no text, or too much."""
    failed: int = 0
    conflicts: int = 0
    """They were changed or deleted between our read and our write. A changed one is read again."""

    def add(self, other: "Counts") -> None:
        for name in Counts.__struct_fields__:
            setattr(self, name, getattr(self, name) + getattr(other, name))


class Report(Counts):
    """The counts of a whole run."""

    lag: int = 0
    """Writes and deletes that have yet to be looked at."""
    seconds: float = 0.0
    left_out: dict[str, str] = {}
    """The indices that could not be worked on, and why."""


class Monitor:
    """Keeps a run's report. Subclass it to follow a run."""

    def __init__(self) -> None:
        self.report = Report()
        self.errors = 0
        self.caught_up_at = 0.0
        self._failures_logged = 0

    def expect(self, documents: int | None) -> None:
        """About this many more documents are going to be read."""

    def advance(self, counts: Counts) -> None:
        """Some documents are done with."""
        self.report.add(counts)

    def fail(self, failure: Failure) -> None:
        """One document failed."""
        self._failures_logged += 1
        if self._failures_logged <= FAILURES_LOGGED:
            log.warning("Document %r of %s failed: %s", failure.id, failure.index, failure.error)
        elif self._failures_logged == FAILURES_LOGGED + 1:
            log.warning("More documents failed. `--failed FILE` lists them all.")

    def leave_out(self, index: str, error: AkeError) -> None:
        """One index cannot be worked on."""
        if self.report.left_out.get(index) != str(error):
            self.report.left_out[index] = str(error)
            log.warning("Leaving out %s. %s", index, error)

    def catch_up(self) -> None:
        """Everything that was written before the last cycle has been dealt with."""
        self.caught_up_at = time.time()
        self._failures_logged = 0

    @contextmanager
    def running(self) -> Iterator[Report]:
        """Time a run. Once it has written, an error no longer means that nothing was changed."""
        started = time.monotonic()
        try:
            yield self.report
        except RefusedError as error:
            if not self.report.written:
                raise
            raise AkeError(str(error)) from error
        finally:
            self.report.seconds = round(time.monotonic() - started, 3)
