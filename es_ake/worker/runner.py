"""One pass over everything that was written since the last: the loop behind backfill, resume, watch and copy."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

from msgspec.structs import replace

from es_ake.cluster.errors import IndexStoppedError, RejectedError
from es_ake.cluster.indices import Position, confirm, read_positions, refresh
from es_ake.cluster.reader import point_in_time
from es_ake.cluster.state import Cursor, State
from es_ake.cluster.transport import Cluster
from es_ake.errors import AkeError, RefusedError
from es_ake.worker.dispatch import Dispatcher
from es_ake.worker.lanes import Lane, PageSize, Track
from es_ake.worker.pools import Pool, ProcessPool
from es_ake.worker.report import Monitor
from es_ake.worker.settings import WorkerSettings
from es_ake.worker.tasks import Task

log = logging.getLogger(__name__)

SAVE_SECONDS = 1.0


class Runner:
    """Finds what is new, has it worked through, and keeps the cursors."""

    def __init__(self, cluster: Cluster, target: str, settings: WorkerSettings, monitor: Monitor) -> None:
        self.cluster, self.target, self.settings, self.monitor = cluster, target, settings, monitor
        self.pool = _open_pool(cluster, settings)
        self.sweeps = False
        """Whether the cluster withholds what a cursor needs, so that each pass reads everything."""
        self.stopped: dict[str, AkeError] = {}
        """The indices on which the last pass gave up."""
        self._state = State(cluster)
        self._sizes: dict[str, PageSize] = {}
        self.dispatcher = Dispatcher(self.pool, monitor, settings.max_rate)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.close()

    def run_pass(self, tasks: Sequence[Task], retry: bool = False, patient: bool = True) -> bool:
        """Deal with every write made so far, and with `retry` the failures too. False if nothing is left to find."""
        self.stopped = {}
        positions = self._positions(tasks, patient) if tasks and not self.sweeps else None
        if positions is not None:
            tracks = self._tracks([task for task in tasks if task.index.name not in self.stopped], positions, retry)
            # In this order: the positions count writes that only a later refresh makes searchable.
            if refresh(self.cluster, [track.task.index.name for track in tracks]):
                self._follow(tracks)
                return bool(tracks)
        return bool(tasks) and self._sweep(tasks)

    def _positions(self, tasks: Sequence[Task], patient: bool) -> dict[str, dict[int, Position]] | None:
        for _ in self.cluster.attempts():
            if (positions := read_positions(self.cluster, self.target)) is None:
                return None
            missing = [task.index for task in tasks if len(positions.get(task.index.uuid, ())) < task.index.shards]
            for index in missing:
                try:
                    confirm(self.cluster, index)
                except IndexStoppedError as error:
                    self.stopped[index.name] = error
            if not patient or all(index.name in self.stopped for index in missing):
                break
        for index in missing:
            unavailable = IndexStoppedError(f"Some shards of {index.name} are unavailable. Check the cluster's health.")
            self.stopped.setdefault(index.name, unavailable)
        return positions

    def _tracks(self, tasks: Sequence[Task], positions: dict[str, dict[int, Position]], retry: bool) -> list[Track]:
        tracks = []
        for task, saved in zip(tasks, self._state.get_many(Cursor, [task.cursor_key for task in tasks]), strict=True):
            cursor, lanes = task.cursor(saved), []
            for shard, position in sorted(positions[task.index.uuid].items()):
                failures = [span for span in cursor.failures if span.shard == shard]
                lanes.append(Lane(shard, cursor.start(shard, position), position, failures, retry))
            if any(lane.has_more for lane in lanes):
                tracks.append(Track(task, lanes, self._size(task), saved))
        return tracks

    def _size(self, task: Task) -> PageSize:
        most = min(self.settings.batch_size, max(1, int((self.settings.max_rate or 1e9) / 4)))
        return self._sizes.setdefault(task.index.uuid, PageSize(most))

    def _follow(self, tracks: list[Track]) -> None:
        self.monitor.report.lag = 0
        if not tracks:
            return
        is_filtered = any(track.task.query or track.task.index.filter for track in tracks)
        documents = sum(min(lane.lag, lane.position.documents) for track in tracks for lane in track.lanes)
        self.monitor.expect(None if is_filtered else documents)
        written = self.monitor.report.written
        try:
            self._work(tracks)
        except BaseException:
            hasty = Cluster(replace(self.cluster.settings, patience=0, timeout=2), self.cluster.client)
            with suppress(AkeError):
                self._save(tracks, State(hasty))
            raise
        now = None
        if self.monitor.report.written > written:
            refresh(self.cluster, [track.task.index.name for track in tracks])
            with suppress(RejectedError):  # The index has gone.
                now = read_positions(self.cluster, self.target)
        self._save(tracks, self._state, now)

    def _sweep(self, tasks: Sequence[Task]) -> bool:
        if not self.sweeps:
            log.info("The cluster offers this user no shard statistics or no refresh, so each pass reads everything.")
        self.sweeps, conflicts = True, self.monitor.report.conflicts
        self.monitor.expect(None)
        for task in tasks:
            refresh(self.cluster, [task.index.name])
            with point_in_time(self.cluster, task.index) as task.point_in_time:
                last = task.reader.last_seq_no()
                self._work([Track(task, [Lane(None, -1, Position(last, last, 0))], self._size(task))])
            refresh(self.cluster, [task.index.name])
        return self.monitor.report.conflicts > conflicts

    def _work(self, tracks: list[Track]) -> None:
        saved_at = time.monotonic()
        for _ in self.dispatcher.run(tracks, self.stopped):
            if time.monotonic() - saved_at > SAVE_SECONDS:
                self._save(tracks, self._state)
                saved_at = time.monotonic()

    def _save(self, tracks: list[Track], state: State, now: dict[str, dict[int, Position]] | None = None) -> None:
        if self.sweeps:
            return
        cursors = [(track, track.cursor((now or {}).get(track.task.index.uuid))) for track in tracks]
        state.put({track.task.cursor_key: cursor for track, cursor in cursors if cursor != track.saved})
        for track, cursor in cursors:
            track.saved = cursor


def _open_pool(cluster: Cluster, settings: WorkerSettings) -> Pool:
    if not cluster.is_portable and (settings.scheduler or settings.workers > 1):
        raise RefusedError(
            "Other processes cannot share this client. Pass a URL or es_ake.connect(...), or one worker."
        )
    if settings.scheduler:
        from es_ake.worker.dask_pool import DaskPool

        return DaskPool(settings.scheduler, cluster)
    return ProcessPool(settings.workers) if settings.workers > 1 else Pool()
