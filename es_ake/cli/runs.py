"""What the commands that write to an index share: their options, their progress and their last line."""

import dataclasses
import logging
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import IO, Annotated, Any

import msgspec
from typer import Exit, Option

from es_ake.cli.options import ConfigFile, ExtractOptions, Fields, Workers, given
from es_ake.cli.output import print_json
from es_ake.cli.progress import Progress
from es_ake.settings import read_section
from es_ake.worker.report import Counts, Failure, Monitor

log = logging.getLogger(__name__)

INTERRUPTED = 130

Failed = Annotated[Path | None, Option(help="List failed documents in this JSON Lines file.")]
Query = Annotated[str | None, Option(envvar="ES_AKE_QUERY", help="Only these documents: a query string or JSON.")]


class OptionalField(StrEnum):
    SCORES = "scores"
    CONCEPTS = "concepts"
    LANGUAGE = "language"


class Versions(StrEnum):
    CHECK = "check"
    KEEP = "keep"
    IGNORE = "ignore"


@dataclasses.dataclass
class JobOptions:
    """What is read and written. An index remembers these."""

    fields: Fields = None
    language_field: Annotated[str | None, Option(help="A field that holds each document's language code.")] = None
    store: Annotated[list[OptionalField] | None, Option(help="Also write this field. Repeat it for more.")] = None
    auto_profile: Annotated[
        bool | None, Option("--auto-profile/--no-auto-profile", help="Learn boilerplate on the first run.")
    ] = None
    change_settings: Annotated[
        bool | None, Option("--change-settings", help="Replace the settings that the index remembers.")
    ] = None
    config: ConfigFile = None

    def flags(self, extract: ExtractOptions) -> dict[str, Any]:
        output = read_section(self.config, "output")
        output |= {role.value: output.get(role) or True for role in self.store or ()}
        return given(
            fields=self.fields or None,
            language_field=self.language_field,
            auto_profile=self.auto_profile,
            change_settings=self.change_settings,
            profile=extract.profile,
            extract=extract.changes(),
            output=output,
        )


@dataclasses.dataclass
class RunOptions:
    """How the work is done."""

    workers: Workers = None
    scheduler: Annotated[str | None, Option(envvar="ES_AKE_SCHEDULER", help="Run on this Dask scheduler.")] = None
    batch_size: Annotated[int | None, Option(envvar="ES_AKE_BATCH_SIZE", help="Documents a request.")] = None
    max_rate: Annotated[float | None, Option(envvar="ES_AKE_MAX_RATE", help="Most documents a second.")] = None
    versions: Annotated[
        Versions | None, Option(envvar="ES_AKE_VERSIONS", help="Refuse, keep or ignore external versions.")
    ] = None


def worker_settings(config: Path | None, **flags: Any) -> dict[str, Any]:
    """Flags and the environment, over the settings file."""
    from es_ake.processes import default_workers

    return {"workers": default_workers()} | read_section(config, "worker") | given(**flags)


class TerminalMonitor(Monitor):
    """Shows a run's progress, and lists its failures in a file."""

    def __init__(self, progress: Progress | None, failures: IO[bytes] | None) -> None:
        super().__init__()
        self.progress, self._failures = progress, failures
        self._is_list_old = True

    def start_list(self) -> None:
        """Empty the file of failures, but not for a run that is refused: it may be the list to retry."""
        if self._failures and self._is_list_old:
            self._is_list_old = False
            with suppress(OSError):  # It may be a pipe or a terminal.
                self._failures.truncate(0)

    def expect(self, documents: int | None) -> None:
        if self.progress:
            self.progress.total = documents and self.progress.done + documents

    def advance(self, counts: Counts) -> None:
        super().advance(counts)
        if self.progress:
            self.progress.advance(counts.read)
        elif counts.written or counts.failed:
            log.info("%s", summary(counts), extra={"counts": counts})

    def fail(self, failure: Failure) -> None:
        super().fail(failure)
        self.start_list()
        if self._failures:
            self._failures.write(msgspec.json.encode(failure) + b"\n")


@contextmanager
def monitored(label: str | None, json: bool, failed: Path | None = None) -> Iterator[TerminalMonitor]:
    """Follow a run to its last line and exit status. With no label it has no end, so stopping it is no failure."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with ExitStack() as stack:
        progress = stack.enter_context(Progress(label)) if label else None
        monitor = TerminalMonitor(progress, stack.enter_context(failed.open("ab", buffering=0)) if failed else None)
        try:
            yield monitor
            monitor.start_list()
            status = int(bool(monitor.report.failed or monitor.report.left_out))
        except KeyboardInterrupt:
            log.info("Stopped.")
            status = INTERRUPTED if label else 0
    if json:
        print_json(monitor.report)
    else:
        print(f"{summary(monitor.report)} in {monitor.report.seconds:.1f} s")
    if status:
        raise Exit(status)


def summary(counts: Counts) -> str:
    numbers = {name: getattr(counts, name) for name in Counts.__struct_fields__}
    return ", ".join(f"{n:,} {name}" for name, n in numbers.items() if n or name in ("read", "written"))
