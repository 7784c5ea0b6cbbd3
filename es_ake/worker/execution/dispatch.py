"""Keeping a pool busy with ranges, within a rate, through the deaths of its workers."""

import logging
import time
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import NamedTuple

from es_ake.cluster.connection.errors import INDEX_UNAVAILABLE, HeldError, IndexStoppedError, RejectedError
from es_ake.cluster.reader import SeqNoRange
from es_ake.errors import AkeError
from es_ake.worker.execution.held_indices import POLL_SECONDS, Holds
from es_ake.worker.execution.pools import Pool
from es_ake.worker.execution.progress import IndexProgress, ShardProgress
from es_ake.worker.execution.tasks import Outcome
from es_ake.worker.report import Monitor

log = logging.getLogger(__name__)

MAX_CRASHES = 5


class Unit(NamedTuple):
    progress: IndexProgress
    shard: ShardProgress
    seq_nos: SeqNoRange
    size: int


class Dispatcher:
    """Works through shards."""

    def __init__(self, pool: Pool, monitor: Monitor, max_rate: float | None) -> None:
        self._pool, self._monitor = pool, monitor
        self.unsettled = 0
        """How many units have left documents behind."""
        self.written: set[str] = set()
        """The indices that may have been written to."""
        self._seconds_per_document = 1 / max_rate if max_rate else 0.0
        self._not_before = 0.0
        self._crashes: Counter[tuple[ShardProgress, int]] = Counter()
        self._holds = Holds()

    def run(self, progresses: Sequence[IndexProgress], stopped: dict[str, AkeError], patience: float) -> Iterator[None]:
        """Finish every shard, but for the indices that get into `stopped`. Yields whenever a unit ends.

        An index that is held waits for up to `patience` seconds, while the others go on.
        """
        # Shards take turns, to spread the load over the cluster's nodes.
        ready = deque((progress, shard) for progress in progresses for shard in progress.shards if shard.has_more)
        parked: list[tuple[IndexProgress, ShardProgress]] = []
        unpark_at = 0.0
        running: dict[Future[Outcome], Unit] = {}
        self._crashes.clear()
        self._monitor.report.lag = sum(shard.lag for _, shard in ready)
        while ready or running or parked:
            now = time.monotonic()
            if parked and now >= unpark_at:
                ready, parked, unpark_at = deque([*parked, *ready]), [], now + POLL_SECONDS
            has_room = ready and len(running) < self._pool.capacity
            if has_room and now >= self._not_before:
                progress, shard = ready.popleft()
                if self._must_wait(progress, patience, stopped):
                    parked.append((progress, shard))
                elif progress.task.index.name not in stopped:
                    unit = Unit(progress, shard, shard.take(progress.size.value), progress.size.value)
                    self._not_before = now + unit.size * self._seconds_per_document
                    self.written.add(progress.task.written_index.name)
                    running[self._pool.submit(progress.task, unit.seq_nos, unit.size)] = unit
                    ready += [(progress, shard)] if shard.has_more else []
                continue
            alarms = [at for at, is_set in ((self._not_before, has_room), (unpark_at, parked)) if is_set]
            pause = min(alarms) - now if alarms else None
            if not running:
                time.sleep(pause or 0)
            for future in wait(running, pause, FIRST_COMPLETED).done:
                unit = running.pop(future)
                was_ready = unit.shard.has_more
                self._settle(unit, future, stopped)
                ready += [(unit.progress, unit.shard)] if unit.shard.has_more and not was_ready else []
            yield

    def _must_wait(self, progress: IndexProgress, patience: float, stopped: dict[str, AkeError]) -> bool:
        try:
            return progress.task.index.name not in stopped and self._holds.must_wait(progress.task, patience)
        except IndexStoppedError as error:
            stopped[progress.task.index.name] = error
            return False

    def _settle(self, unit: Unit, future: "Future[Outcome]", stopped: dict[str, AkeError]) -> None:
        if error := future.exception():
            unit.shard.give_back(unit.seq_nos)
            if reason := self._reason_to_stop(unit, error):
                stopped[unit.progress.task.index.name] = reason
            return
        outcome = future.result()
        self._holds.note_progress(unit.progress.task)
        unit.shard.finish(unit.seq_nos, unit.size, outcome)
        self.unsettled += bool(outcome.to_retry)
        unit.progress.size.adapt(outcome.counts.read, outcome.source_bytes, outcome.seconds)
        self._not_before -= (unit.size - outcome.counts.read) * self._seconds_per_document
        self._monitor.report.lag -= outcome.reached - unit.seq_nos.after
        for failure in outcome.failures:
            self._monitor.fail(failure)
        self._monitor.advance(outcome.counts)

    def _reason_to_stop(self, unit: Unit, error: BaseException) -> AkeError | None:
        """Why a unit's index must be given up, or None to try again. An error that concerns all is raised."""
        name = unit.progress.task.index.name
        if isinstance(error, HeldError):
            self._holds.add(unit.progress.task, error)
            return None
        if isinstance(error, IndexStoppedError):
            return error
        if isinstance(error, RejectedError) and error.kind in INDEX_UNAVAILABLE:
            return IndexStoppedError(f"{name} was deleted, closed or blocked during the run.")
        if not self._pool.is_crash(error):
            raise error
        if not self._crashes:
            log.warning("A worker process died. Its documents will be read again.")
        self._crashes[unit.shard, unit.seq_nos.after] += 1
        if self._crashes[unit.shard, unit.seq_nos.after] < MAX_CRASHES:
            return None
        return IndexStoppedError(
            f"Worker processes keep dying on {name}. They may be out of memory: lower --workers or --batch-size."
        )
