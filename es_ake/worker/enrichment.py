"""Enriching in place: everything that an index has now."""

from collections.abc import Sequence
from typing import Any

from es_ake.cluster.state import Cursor
from es_ake.cluster.transport import connect
from es_ake.errors import RefusedError
from es_ake.worker.forgetting import forget_deleted_indices
from es_ake.worker.plan import Planner
from es_ake.worker.report import Monitor, Report
from es_ake.worker.runner import Runner
from es_ake.worker.settings import WorkerSettings
from es_ake.worker.tasks import Task

MOST_PASSES = 4
"""Each pass catches up with what was written during the one before, which on a busy index would never end."""


def enrich(
    cluster: Any, index: str, fields: Sequence[str] = (), *, monitor: Monitor | None = None, **settings: Any
) -> Report:
    """Give every document of an index, alias, pattern or data stream its keywords, and return.

    `cluster` is anything that `connect` takes. `settings` are those of `[worker]` and of an `Extractor`.
    """
    cluster, chosen = connect(cluster), WorkerSettings.of({**settings, "fields": fields})
    planner, runner = Planner(cluster, index, chosen), Runner(cluster, index, chosen, monitor or Monitor())
    with runner.monitor.running() as report, runner:
        if not (tasks := planned_tasks(planner, runner, chosen.force)):
            raise RefusedError(f"No index matches {index}.")
        for name, refusal in planner.refused.items():
            runner.monitor.leave_out(name, refusal)
        run_until_caught_up(runner, tasks)
        # What a query matches can change with the clock, so its cursor serves only to resume.
        if chosen.query:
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
            break
        for task in tasks:
            task.force = False
    forget_deleted_indices(runner.cluster, tasks)


def planned_tasks(planner: Planner, runner: Runner, force: bool) -> list[Task]:
    """A task for each index that is safe to write, with its job and our mapping in place."""
    settings, assignments = planner.settings, planner.plan(planner.assign())
    tasks = [
        Task(planner.cluster, each.index, each.job, settings.home, settings.query_dsl(), force) for each in assignments
    ]
    runner.pool.prepare(tasks)
    planner.commit(assignments)
    return tasks
