"""Enriching in place for as long as documents keep coming."""

import logging
import math
import threading
import time
from collections.abc import Sequence
from typing import Any

from es_ake.cluster.connection.errors import ExternalVersionsError
from es_ake.cluster.indices import read_positions
from es_ake.errors import AkeError, RefusedError
from es_ake.worker.execution.runner import Runner
from es_ake.worker.execution.tasks import Task
from es_ake.worker.planning.cleanup import forget_deleted_indices
from es_ake.worker.planning.extractors import MismatchError
from es_ake.worker.planning.planner import Planner
from es_ake.worker.report import Monitor, Report

log = logging.getLogger(__name__)

REPLAN_SECONDS = 5.0
RETRY_SECONDS = 600.0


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
    runner, stop = Runner(Planner.of(cluster, index, fields, settings), monitor), stop or threading.Event()
    with runner.running() as report:
        watcher = _Watcher(runner)
        tasks = runner.plan_tasks(runner.settings.force, only_new=True)  # A mistake ends the command only at the start.
        if not (tasks or runner.settings.fields or runner.planner.refused):
            raise RefusedError(f"No index matches {index} yet. To wait for one, name its text fields with --field.")
        log.info("Watching %s.", index)
        while not stop.wait(watcher.cycle(tasks)):
            tasks = []
    return report


class _Watcher:
    def __init__(self, runner: Runner) -> None:
        self._planner, self._runner, self._monitor = runner.planner, runner, runner.monitor
        self._positions: object = None
        self._planned_at = self._retried_at = -math.inf
        self._paused_until: dict[str, float] = {}
        self._uuids: set[str] = set()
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
            tasks = tasks or runner.plan_tasks(force=False, only_new=True)
            if (uuids := {task.index.uuid for task in tasks}) != self._uuids:
                self._uuids = uuids
                forget_deleted_indices(planner.cluster, [task.index for task in tasks])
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
