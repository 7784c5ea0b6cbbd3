"""Taking our fields out of an index again."""

from collections.abc import Callable
from typing import Any

from es_ake.cluster import preflight, writer
from es_ake.cluster.bulk import Item
from es_ake.cluster.indices import Index, refresh, resolve
from es_ake.cluster.mappings import marked_names
from es_ake.cluster.reader import Hit
from es_ake.cluster.rewriting import Change
from es_ake.cluster.state import Cursor, Job, State
from es_ake.cluster.transport import connect
from es_ake.errors import RefusedError
from es_ake.worker.enrichment import run_until_caught_up
from es_ake.worker.fields import Enricher
from es_ake.worker.profiles import Profiles
from es_ake.worker.report import Monitor, Report
from es_ake.worker.runner import Runner
from es_ake.worker.settings import OutputSettings, WorkerSettings
from es_ake.worker.tasks import Outcome, Task


class StripTask(Task):
    """Remove every field that is marked as ours."""

    def warm_up(self) -> None:
        """It needs no extractor."""

    def _changes(self, hits: list[Hit], outcome: Outcome) -> list[Change]:
        documents = list(self._documents(Enricher(self.job, self.index), hits, outcome))
        outcome.counts.unchanged += sum(not ours for _, ours in documents)
        return [(hit, dict.fromkeys(ours)) for hit, ours in documents if ours]

    def _write(self, changes: list[Change]) -> list[Item]:
        items = self._rewriter(writer.removing).write(changes)
        # Where the cluster or the index takes no scripts, the fields can only be set to null.
        refused = [change for change, item in zip(changes, items, strict=True) if item.status == 400]
        nulled = iter(super()._write(refused))
        return [next(nulled) if item.status == 400 else item for item in items]


def strip(
    cluster: Any,
    index: str,
    *,
    confirm: Callable[[dict[str, list[str]]], None] | None = None,
    monitor: Monitor | None = None,
    **settings: Any,
) -> Report:
    """Remove our fields from every document, and forget the index's settings and profile.

    `confirm` is given the fields by index before anything is changed, and may raise.
    """
    cluster, chosen = connect(cluster), WorkerSettings.of(settings)
    state, indices = State(cluster), resolve(cluster, index)
    if not (marked := [each for each in indices if marked_names(each.mapping)]):
        for each in indices:
            preflight.check_output_fields(each, OutputSettings().updated(chosen.output).names().values())
        raise RefusedError(f"{index} has no fields that es-ake made.")
    stored = state.jobs(marked)
    # What is known of an index's versions stays true, and a strip that is cut short needs it again.
    jobs = [
        Job(versions=chosen.versions or job.versions, inherited_versions=job.inherited_versions)
        for job in (job or Job() for job in stored)
    ]
    tasks = [StripTask(cluster, each, job) for each, job in zip(marked, jobs, strict=True)]
    refresh(cluster, [each.name for each in marked])
    for task in tasks:
        preflight.check_rewritable(cluster, task.index, task.job, probe=True)
    if confirm:
        confirm({each.name: marked_names(each.mapping) for each in marked})
    with Runner(cluster, index, chosen, monitor or Monitor()) as runner, runner.monitor.running() as report:
        runner.pool.prepare(tasks)
        state.put({task.index.uuid: task.job for task in tasks})
        _forget_cursors(state, marked)
        Profiles(state).drop_unused(stored)
        run_until_caught_up(runner, tasks)
        _forget_cursors(state, marked)
    return report


def _forget_cursors(state: State, indices: list[Index]) -> None:
    state.delete(Cursor, state.keys_where("index_uuid", *(index.uuid for index in indices)))
