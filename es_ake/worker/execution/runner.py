"""One pass over everything that was written since the last: the loop behind backfill, resume, watch and copy."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from es_ake.cluster.connection.errors import RejectedError, ResponseError, UnreachableError
from es_ake.cluster.connection.transport import Cluster
from es_ake.cluster.indices import Index, Position, Positions, read_positions, refresh
from es_ake.cluster.reader import point_in_time
from es_ake.cluster.state import Cursor, State
from es_ake.cluster.write.pins import pins_of, unpin
from es_ake.cluster.write.preflight import check_term_limits, term_limits
from es_ake.errors import AkeError, RefusedError
from es_ake.worker.execution.dispatch import Dispatcher
from es_ake.worker.execution.pools import Pool, ProcessPool
from es_ake.worker.execution.progress import IndexProgress, PageSize, ShardProgress
from es_ake.worker.execution.readiness import ready_positions
from es_ake.worker.execution.tasks import Task
from es_ake.worker.planning.cleanup import forget_deleted_indices
from es_ake.worker.planning.planner import Planner
from es_ake.worker.report import Monitor, Report
from es_ake.worker.settings import WorkerSettings

log = logging.getLogger(__name__)

SAVE_SECONDS = 1.0
MAX_PASSES = 4
"""Each pass catches up with what was written during the one before, which on a busy index would never end."""


class Runner:
    """Finds what is new, has it worked through, and keeps the cursors."""

    def __init__(self, planner: Planner, monitor: Monitor | None) -> None:
        self.planner, self.monitor = planner, monitor or Monitor()
        self.cluster, self.target, self.settings = planner.cluster, planner.target, planner.settings
        self.pool = _open_pool(self.cluster, self.settings)
        self.sweeps = False
        """Whether the cluster withholds what a cursor needs, so that each pass reads everything."""
        self.stopped: dict[str, AkeError] = {}
        """The indices on which the last pass gave up."""
        self._state = planner.state
        self._sizes: dict[str, PageSize] = {}
        self._met: set[str] = set()
        self._patience = 0.0
        self.dispatcher = Dispatcher(self.pool, self.monitor, self.settings.max_rate)

    @contextmanager
    def running(self) -> Iterator[Report]:
        """Time a run, and on every way out stop its workers and remove its pins."""
        try:
            with self.monitor.running() as report:
                yield report
        finally:
            self.pool.close()
            hasty = self._hasty()
            with suppress(UnreachableError):
                for name in self.dispatcher.written:
                    with suppress(ResponseError):
                        unpin(hasty, name)

    def plan_tasks(self, force: bool, only_new: bool = False) -> list[Task]:
        """A task for each index that is safe to write, with its job and our mapping in place."""
        assignments = self.planner.plan(self.planner.assign(), waits_for_disk=only_new)
        home, query = self.settings.home, self.settings.query_dsl()
        tasks = [Task(self.cluster, each.index, each.job, home, query, force, only_new) for each in assignments]
        self.pool.prepare(tasks)
        self.planner.commit(assignments)
        return [task for task in tasks if task.index.name not in self.planner.refused]

    def catch_up(self, tasks: Sequence[Task]) -> None:
        """Run passes until one finds nothing new. It is an error if no index is left to work on."""
        for number in range(MAX_PASSES):
            found = self.run_pass(tasks, retry=number == 0)
            if not (tasks := [task for task in tasks if task.index.name not in self.stopped]):
                error = next(iter(self.stopped.values()))
                raise error if self.monitor.report.written else RefusedError(str(error))
            for name, error in self.stopped.items():
                self.monitor.leave_out(name, error)
            if not found:
                break
            for task in tasks:
                task.force = False
        forget_deleted_indices(self.cluster, [task.index for task in tasks])

    def run_pass(self, tasks: Sequence[Task], retry: bool = False, patient: bool = True) -> bool:
        """Deal with every write made so far, and with `retry` the failures too. False if nothing is left to find."""
        self.stopped, self._patience = {}, self.cluster.settings.patience if patient else 0
        self._note_other_runs(tasks)
        indices, positions = [task.index for task in tasks], None
        if tasks and not self.sweeps:
            positions = ready_positions(self.cluster, self.target, indices, patient, self.stopped)
        if positions is not None:
            ready = [task for task in tasks if task.index.name not in self.stopped]
            progresses = self._progress(ready, positions, retry)
            # In this order: the positions count writes that only a later refresh makes searchable.
            if refresh(self.cluster, [progress.task.index.name for progress in progresses]):
                self._follow(progresses)
                return bool(progresses)
        return bool(tasks) and self._sweep(tasks)

    def _note_other_runs(self, tasks: Sequence[Task]) -> None:
        for index in (task.written_index for task in tasks):
            if index.uuid not in self._met and pins_of(index):
                self.dispatcher.written.add(index.name)
                log.info("Another run is writing to %s, or one was killed. It is safe to go on.", index.name)
            self._met.add(index.uuid)

    def _progress(self, tasks: Sequence[Task], positions: Positions, retry: bool) -> list[IndexProgress]:
        progresses = []
        for task, saved in zip(tasks, self._state.get_many(Cursor, [task.cursor_key for task in tasks]), strict=True):
            cursor, shards = task.cursor(saved, afresh=retry), []
            for number, position in sorted(positions[task.index.uuid].items()):
                failures = [seq_nos for seq_nos in cursor.failures if seq_nos.shard == number]
                start = cursor.start(number, position)
                shards.append(ShardProgress(number, start, position, failures, retry, cursor.doubts.get(number)))
            if (cursor.doubts or any(shard.has_more for shard in shards)) and self._keeps_terms(task.index, saved):
                progresses.append(IndexProgress(task, shards, self._size(task), cursor.basis, saved))
        return progresses

    def _keeps_terms(self, index: Index, saved: Cursor | None) -> bool:
        """Repeat a first run's check if a limit has been lowered since, and stop the index if it fails."""
        try:
            if saved and any(limit < saved.term_limits.get(name, 0) for name, limit in term_limits(index).items()):
                check_term_limits(self.cluster, index)
        except RefusedError as error:
            self.stopped[index.name] = error
        return index.name not in self.stopped

    def _size(self, task: Task) -> PageSize:
        most = min(self.settings.batch_size, max(1, int((self.settings.max_rate or 1e9) / 4)))
        return self._sizes.setdefault(task.index.uuid, PageSize(most))

    def _follow(self, progresses: list[IndexProgress]) -> None:
        self.monitor.report.lag = 0
        if not progresses:
            return
        is_filtered = any(progress.task.query or progress.task.index.filter for progress in progresses)
        documents = sum(
            min(shard.lag, shard.position.documents) for progress in progresses for shard in progress.shards
        )
        self.monitor.expect(None if is_filtered else documents)
        try:
            self._work(progresses)
        except BaseException:
            with suppress(AkeError):
                self._save(progresses, State(self._hasty()))
            raise
        now = None
        with suppress(RejectedError):  # The index has gone.
            now = read_positions(self.cluster, self.target)
        self._save(progresses, self._state, now)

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
                self._work([IndexProgress(task, [ShardProgress(None, -1, Position(last, last, 0))], self._size(task))])
            refresh(self.cluster, [task.index.name])
        return self.monitor.report.conflicts > conflicts

    def _work(self, progresses: list[IndexProgress]) -> None:
        saved_at = time.monotonic()
        for _ in self.dispatcher.run(progresses, self.stopped, self._patience):
            if time.monotonic() - saved_at > SAVE_SECONDS:
                self._save(progresses, self._state)
                saved_at = time.monotonic()

    def _save(self, progresses: list[IndexProgress], state: State, now: Positions | None = None) -> None:
        if self.sweeps:
            return
        cursors = [(progress, progress.cursor((now or {}).get(progress.task.index.uuid))) for progress in progresses]
        state.put({progress.task.cursor_key: cursor for progress, cursor in cursors if cursor != progress.saved})
        for progress, cursor in cursors:
            progress.saved = cursor


def _open_pool(cluster: Cluster, settings: WorkerSettings) -> Pool:
    if not cluster.is_portable and (settings.scheduler or settings.workers > 1):
        raise RefusedError(
            "Other processes cannot share this client. Pass a URL or es_ake.connect(...), or one worker."
        )
    if settings.scheduler:
        from es_ake.worker.execution.dask_pool import DaskPool

        return DaskPool(settings.scheduler, cluster)
    return ProcessPool(settings.workers) if settings.workers > 1 else Pool()
