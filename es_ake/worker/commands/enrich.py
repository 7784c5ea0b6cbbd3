"""Enriching in place: everything that an index has now."""

from collections.abc import Sequence
from typing import Any

from es_ake.cluster.state import Cursor
from es_ake.errors import RefusedError
from es_ake.worker.execution.runner import Runner
from es_ake.worker.planning.planner import Planner
from es_ake.worker.report import Monitor, Report


def enrich(
    cluster: Any, index: str, fields: Sequence[str] = (), *, monitor: Monitor | None = None, **settings: Any
) -> Report:
    """Give every document of an index, alias, pattern or data stream its keywords, and return.

    `cluster` is anything that `connect` takes. `settings` are those of `[worker]` and of an `Extractor`.
    """
    planner = Planner.of(cluster, index, fields, settings)
    runner = Runner(planner, monitor)
    with runner.running() as report:
        if not (tasks := runner.plan_tasks(planner.settings.force)):
            raise RefusedError(f"No index matches {index}.")
        for name, refusal in planner.refused.items():
            runner.monitor.leave_out(name, refusal)
        runner.catch_up(tasks)
        # What a query matches can change with the clock, so its cursor serves only to resume.
        if planner.settings.query:
            planner.state.delete(Cursor, [task.cursor_key for task in tasks])
    return report
