"""Enriching in place: once, or for as long as documents keep coming."""

import logging
import math
import threading
import time
from collections.abc import Sequence
from typing import Any

from es_ake.cluster.errors import ExternalVersionsError
from es_ake.cluster.indices import read_positions
from es_ake.cluster.state import Cursor
from es_ake.cluster.transport import connect
from es_ake.errors import AkeError, RefusedError
from es_ake.worker.extractors import MismatchError
from es_ake.worker.plan import Planner
from es_ake.worker.report import Monitor, Report
from es_ake.worker.runner import Runner
from es_ake.worker.settings import WorkerSettings
from es_ake.worker.tasks import Task

log = logging.getLogger(__name__)

MOST_PASSES = 4
"""Each pass catches up with what was written during the one before, which on a busy index would never end."""
REPLAN_SECONDS = 5.0
RETRY_SECONDS = 600.0


def enrich(
    cluster: Any, index: str, fields: Sequence[str] = (), *, monitor: Monitor | None = None, **settings: Any
) -> Report:
    """Give every document of an index, alias, pattern or data stream its keywords, and return.

    `cluster` is anything that `connect` takes. `settings` are those of `[worker]` and of an `Extractor`.
    """
    planner, runner = _open(cluster, index, WorkerSettings.of({**settings, "fields": fields}), monitor)
    with runner.monitor.running() as report, runner:
        if not (tasks := _tasks(planner, runner, planner.settings.force)):
            raise RefusedError(f"No index matches {index}.")
        for name, refusal in planner.refused.items():
            runner.monitor.leave_out(name, refusal)
        run_until_caught_up(runner, tasks)
        # What a query matches can change with the clock, so its cursor serves only to resume.
        if planner.settings.query:
            planner.state.delete(Cursor, [task.cursor_key for task in tasks])
    return report


def run_until_caught_up(runner: Runner, tasks: Sequence[Task]) -> None:
    """Run passes until one finds nothing new. It is an error if no index is left to work on."""
    for number in range(MOST_PASSES):
        found = runner.run_pass(tasks, retry=number == 0)
        if not (tasks := [task for task in tasks if task.index.name not in runner.stopped]):
            error = next(iter(runner.stopped.values()))
            raise error if runner.monitor.report.written else RefusedError(str(error))
        for name, error in runner.stopped.items():
            runner.monitor.leave_out(name, error)
        if not found:
            return
        for task in tasks:
            task.force = False


def watch(
    cluster: Any,
    index: str,
    fields: Sequence[str] = (),
    *,
    stop: threading.Event | None = None,
    monitor: Monitor | None = None,
    **settings: Any,
) -> Report:
    """Keep an index, alias, pattern or data stream enriched until `stop` is set. The arguments are `enrich`'s."""
    planner, runner = _open(cluster, index, WorkerSettings.of({**settings, "fields": fields}), monitor)
    stop = stop or threading.Event()
    with runner.monitor.running() as report, runner:
        watcher = _Watcher(planner, runner)
        tasks = _tasks(planner, runner, planner.settings.force)  # A mistake ends the command, but only at the start.
        if not (tasks or planner.settings.fields):
            raise RefusedError(f"No index matches {index} yet. To wait for one, name its text fields with --field.")
        log.info("Watching %s.", index)
        while not stop.wait(watcher.cycle(tasks)):
            tasks = []
    return report


class _Watcher:
    def __init__(self, planner: Planner, runner: Runner) -> None:
        self._planner, self._runner, self._monitor = planner, runner, runner.monitor
        self._positions: object = None
        self._planned_at = self._retried_at = -math.inf
        self._paused_until: dict[str, float] = {}
        self._last_error = ""

    def cycle(self, tasks: list[Task]) -> float:
        """Look once, at the given tasks or at newly planned ones, and say how long to wait before the next look."""
        settings = self._planner.settings
        try:
            self._look(tasks)
        except MismatchError:
            raise
        except AkeError as error:
            self._monitor.errors += 1
            if str(error) != self._last_error:
                log.error("%s Trying again.", error)
            self._last_error, self._positions = str(error), None
            return max(settings.interval, 2.0)
        if self._last_error:
            log.info("Working again.")
        self._last_error = ""
        return settings.sweep_interval if self._runner.sweeps else settings.interval

    def _look(self, tasks: list[Task]) -> None:
        planner, runner, now = self._planner, self._runner, time.monotonic()
        # One request while nothing happens. Now and then the whole plan, since a job can change with no write.
        positions = None if runner.sweeps else read_positions(planner.cluster, planner.target)
        if positions is None or positions != self._positions or now - self._planned_at > REPLAN_SECONDS:
            tasks = tasks or _tasks(planner, runner, force=False)
            paused = {task.index.name for task in tasks if self._paused_until.get(task.index.uuid, 0) > now}
            tasks = [task for task in tasks if task.index.name not in paused]
            retry = now - self._retried_at > RETRY_SECONDS
            runner.run_pass(tasks, retry, patient=False)
            self._positions, self._planned_at = positions, now
            self._retried_at = now if retry else self._retried_at
            self._note_stopped(tasks, paused)
        self._monitor.catch_up()

    def _note_stopped(self, tasks: list[Task], paused: set[str]) -> None:
        for task in tasks:
            if error := self._runner.stopped.get(task.index.name):
                # Other pages of such an index may not show what it is, and would be harmed.
                pause = math.inf if isinstance(error, ExternalVersionsError) else REPLAN_SECONDS / 2
                self._paused_until[task.index.uuid] = time.monotonic() + pause
        reasons, left_out = {**self._planner.refused, **self._runner.stopped}, self._monitor.report.left_out
        for name in left_out.keys() - reasons.keys() - paused:
            del left_out[name]
        for name, error in reasons.items():
            self._monitor.leave_out(name, error)


def _open(cluster: Any, target: str, settings: WorkerSettings, monitor: Monitor | None) -> tuple[Planner, Runner]:
    cluster = connect(cluster)
    return Planner(cluster, target, settings), Runner(cluster, target, settings, monitor or Monitor())


def _tasks(planner: Planner, runner: Runner, force: bool) -> list[Task]:
    settings, assignments = planner.settings, planner.plan(planner.assign())
    tasks = [
        Task(planner.cluster, each.index, each.job, settings.home, settings.query_dsl(), force) for each in assignments
    ]
    runner.pool.prepare(tasks)
    planner.commit(assignments)
    return tasks
