"""One pass over everything that was written since the last: the loop behind backfill, resume, watch and copy."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

from es_ake.cluster.errors import IndexStoppedError, RejectedError, ResponseError, UnreachableError
from es_ake.cluster.indices import Index, Position, Positions, confirm, read_positions, refresh
from es_ake.cluster.pins import pins_of, unpin
from es_ake.cluster.reader import point_in_time
from es_ake.cluster.state import Cursor, State
from es_ake.cluster.transport import Cluster, path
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
        self._met: set[str] = set()
        self._patience = 0.0
        self.dispatcher = Dispatcher(self.pool, monitor, settings.max_rate)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.close()
        hasty = self._hasty()
        with suppress(UnreachableError):
            for name in self.dispatcher.written:
                with suppress(ResponseError):
                    unpin(hasty, name)

    def run_pass(self, tasks: Sequence[Task], retry: bool = False, patient: bool = True) -> bool:
        """Deal with every write made so far, and with `retry` the failures too. False if nothing is left to find."""
        self.stopped, self._patience = {}, self.cluster.settings.patience if patient else 0
        self._note_other_runs(tasks)
        positions = self._positions(tasks, patient) if tasks and not self.sweeps else None
        if positions is not None:
            tracks = self._tracks([task for task in tasks if task.index.name not in self.stopped], positions, retry)
            # In this order: the positions count writes that only a later refresh makes searchable.
            if refresh(self.cluster, [track.task.index.name for track in tracks]):
                self._follow(tracks)
                return bool(tracks)
        return bool(tasks) and self._sweep(tasks)

    def _note_other_runs(self, tasks: Sequence[Task]) -> None:
        for index in (task.written_index for task in tasks):
            if index.uuid not in self._met and pins_of(index):
                self.dispatcher.written.add(index.name)
                log.info("Another run is writing to %s, or one was killed. It is safe to go on.", index.name)
            self._met.add(index.uuid)

    def _positions(self, tasks: Sequence[Task], patient: bool) -> Positions | None:
        """Where the shards stand, once all answer and every write that they had at first is settled."""
        first: Positions = {}
        for _ in self.cluster.attempts():
            if (positions := read_positions(self.cluster, self.target)) is None:
                return None
            first = positions | first
            troubles = {
                task.index.name: trouble
                for task in tasks
                if task.index.name not in self.stopped
                and (trouble := self._trouble(task.index, positions, first, patient))
            }
            if not (patient and troubles):
                break
        self.stopped |= {name: IndexStoppedError(trouble) for name, trouble in troubles.items()}
        return positions

    def _trouble(self, index: Index, positions: Positions, first: Positions, patient: bool) -> str | None:
        shards, earlier = positions.get(index.uuid, {}), first.get(index.uuid, {})
        if len(shards) < index.shards:
            try:
                confirm(self.cluster, index)
            except IndexStoppedError as error:
                self.stopped[index.name] = error
                return None
            return f"Some shards of {index.name} are unavailable. Check the cluster's health."
        if patient and any(now.settled < min(now.latest, earlier.get(n, now).latest) for n, now in shards.items()):
            if index.settings.get("index.translog.durability", "").lower() == "async":
                self.cluster.if_offered("flush", self.cluster.request, "POST", path(index.name, "_flush"))
            return f"Some writes to {index.name} have not reached all its replicas. Check the cluster's health."
        return None

    def _tracks(self, tasks: Sequence[Task], positions: Positions, retry: bool) -> list[Track]:
        tracks = []
        for task, saved in zip(tasks, self._state.get_many(Cursor, [task.cursor_key for task in tasks]), strict=True):
            cursor, lanes = task.cursor(saved), []
            for shard, position in sorted(positions[task.index.uuid].items()):
                failures = [span for span in cursor.failures if span.shard == shard]
                start = cursor.start(shard, position)
                lanes.append(Lane(shard, start, position, failures, retry, cursor.doubts.get(shard)))
            if cursor.doubts or any(lane.has_more for lane in lanes):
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
        try:
            self._work(tracks)
        except BaseException:
            with suppress(AkeError):
                self._save(tracks, State(self._hasty()))
            raise
        now = None
        with suppress(RejectedError):  # The index has gone.
            now = read_positions(self.cluster, self.target)
        self._save(tracks, self._state, now)

    def _hasty(self) -> Cluster:
        """For tidying up, which must not keep a run from ending."""
        return self.cluster.with_patience(0, timeout=5)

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
        for _ in self.dispatcher.run(tracks, self.stopped, self._patience):
            if time.monotonic() - saved_at > SAVE_SECONDS:
                self._save(tracks, self._state)
                saved_at = time.monotonic()

    def _save(self, tracks: list[Track], state: State, now: Positions | None = None) -> None:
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
