"""Taking our fields out of an index again."""

from collections.abc import Callable
from typing import Any

from es_ake.cluster.indices import Index, refresh, resolve
from es_ake.cluster.mappings import marked_names
from es_ake.cluster.state import Cursor, Job, State
from es_ake.cluster.write import preflight
from es_ake.cluster.write.actions import removing, updating
from es_ake.cluster.write.bulk import Item
from es_ake.cluster.write.in_place import Change
from es_ake.errors import RefusedError
from es_ake.worker.enricher import Enricher
from es_ake.worker.execution.runner import Runner
from es_ake.worker.execution.tasks import Page, Task
from es_ake.worker.planning.planner import Planner
from es_ake.worker.planning.profiles import Profiles
from es_ake.worker.report import Monitor, Report
from es_ake.worker.settings import OutputSettings


class StripTask(Task):
    """Remove every field that is marked as ours."""

    def warm_up(self) -> None:
        """It needs no extractor."""

    def compute(self, page: Page) -> list[Change]:
        enricher = Enricher(self.job, self.index)
        documents = [(hit, enricher.own_values(source)) for hit, source in self._documents(enricher, page)]
        page.outcome.counts.unchanged += sum(not ours for _, ours in documents)
        return [(hit, dict.fromkeys(ours)) for hit, ours in documents if ours]

    def _send(self, changes: list[Change]) -> list[Item]:
        # Elasticsearch takes no scripts where it has embeddings.
        if self.index.has_embeddings:
            return super()._send(changes)
        items = self._rewriter(removing).write(changes)
        # Without a script, only a whole write can take a field out. An update can set it to null.
        refused = [change for change, item in zip(changes, items, strict=True) if item.status == 400]
        again = iter(self._rewriter(updating, prefers_whole=True).write(refused))
        return [next(again) if item.status == 400 else item for item in items]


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
    planner = Planner.of(cluster, index, (), settings)
    cluster, chosen, state = planner.cluster, planner.settings, planner.state
    indices = resolve(cluster, index)
    if any(each.filter for each in indices):
        raise RefusedError(f"The alias {index} has a filter, and an index is stripped whole. Name the index itself.")
    if not (marked := [each for each in indices if marked_names(each.mapping)]):
        for each in indices:
            preflight.check_output_fields(each, OutputSettings().updated(chosen.output).names(chosen.extract).values())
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
    runner = Runner(planner, monitor)
    with runner.running() as report:
        runner.pool.prepare(tasks)
        state.put({task.index.uuid: task.job for task in tasks})
        _forget_cursors(state, marked)
        Profiles(state).drop_unused(stored)
        runner.catch_up(tasks)
        _forget_cursors(state, marked)
    return report


def _forget_cursors(state: State, indices: list[Index]) -> None:
    state.delete(Cursor, state.keys_where("index_uuid", *(index.uuid for index in indices)))
