"""An enriched copy of an index, made with the same cursor, so that it catches up with writes and can be resumed."""

import logging
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from es_ake.cluster.connection.errors import ExternalVersionsError, HeldError, IndexStoppedError
from es_ake.cluster.connection.transport import Cluster, connect, path
from es_ake.cluster.indices import Index, confirm, count, create_if_missing, exists, resolve
from es_ake.cluster.state import Copy, Job, State
from es_ake.cluster.write import preflight
from es_ake.cluster.write.holds import check_no_tasks
from es_ake.cluster.write.in_place import check_sees_everything
from es_ake.cluster.write.pins import PinnedWriter, unpin
from es_ake.cluster.write.versions import probe_versions
from es_ake.errors import AkeError, RefusedError
from es_ake.worker.commands.reindex import copying
from es_ake.worker.commands.reindex.cut_over import CutOver
from es_ake.worker.commands.reindex.task import CopyTask
from es_ake.worker.execution.runner import Runner
from es_ake.worker.execution.tasks import Task
from es_ake.worker.planning.planner import Assignment, Planner
from es_ake.worker.report import Monitor, Report
from es_ake.worker.settings import WorkerSettings

log = logging.getLogger(__name__)


def reindex(
    cluster: Any,
    source: str,
    dest: str,
    fields: Sequence[str] = (),
    *,
    alias: str | None = None,
    monitor: Monitor | None = None,
    **settings: Any,
) -> Report:
    """Make an enriched copy of an index and, once it is complete, move an alias to it.

    The source is kept. If the alias was its own, all its aliases move, and it stays blocked for writes.

    The other arguments are `enrich`'s. Call it again to resume.
    """
    cluster, monitor = connect(cluster), monitor or Monitor()
    chosen = WorkerSettings.of({**settings, "fields": fields})
    if chosen.query:
        raise RefusedError("A copy takes every document, so it takes no query.")
    state = State(cluster)
    copy, made = _earlier_copy(cluster, state, dest)
    if copy and made and copy.verified_at is not None and alias in made.aliases:
        log.info("%s is complete, and %s points to it.", dest, alias)
        return monitor.report
    planner = Planner(cluster, _source_name(cluster, source, dest, alias), chosen)
    runner = Runner(planner, monitor)
    with runner.running() as report:
        task, copy = _begin(runner, dest, alias, copy, made)
        runner.catch_up([task])
        copying.carry_over_deletes(cluster, task.index, task.dest)
        _finish(runner, task, copy, alias)
    return report


def _earlier_copy(cluster: Cluster, state: State, dest: str) -> tuple[Copy | None, Index | None]:
    """What an earlier run left, once any cut-over that it began has been ended."""
    if copy := state.get(Copy, dest):
        copy = CutOver(cluster, dest, copy).end()
    if not exists(cluster, dest):
        return None, None
    made = next(iter(resolve(cluster, dest)), None)
    is_ours = copy and made and (copy.dest_uuid == made.uuid if copy.dest_uuid else not count(cluster, dest))
    if not is_ours or not made or made.name != dest:
        raise RefusedError(f"{dest} exists, and is not a copy that es-ake began. Choose another name.")
    return copy, made


def _source_name(cluster: Cluster, source: str, dest: str, alias: str | None) -> str:
    indices = resolve(cluster, source)
    if len(indices) != 1 or indices[0].data_stream or dest in (indices[0].name, alias):
        raise RefusedError(f"reindex copies one ordinary index to another name, and {source} to {dest} is not that.")
    (index,) = indices
    preflight.check_source(index)
    if index.has_embeddings:
        raise RefusedError(f"A copy of {source} would have its embeddings computed again. Enrich it in place.")
    if alias:
        copying.check_alias(cluster, alias, index)
    copying.make_searchable(cluster, index)
    preflight.check_term_limits(cluster, index)
    try:
        check_sees_everything(PinnedWriter(cluster, index))
    except IndexStoppedError as error:
        raise RefusedError(f"{error} docs/connections.md lists the privileges.") from error
    return index.name


def _begin(
    runner: Runner, dest: str, alias: str | None, copy: Copy | None, made: Index | None
) -> tuple[CopyTask, Copy]:
    """Create the copy or take it up again, with its job and our fields in place."""
    planner = runner.planner
    cluster, state, settings = planner.cluster, planner.state, planner.settings
    resumed = state.get(Job, made.uuid) if made else None
    (assignment,) = planner.plan([planner.assign_copy(resumed)], in_place=False)
    source, job = assignment.index, assignment.job
    if copy and made:
        if copy.source_uuid != source.uuid:
            raise RefusedError(f"{dest} is a copy of another index. Choose another name.")
        if copy.verified_at not in (None, copying.writes_taken(cluster, made)):
            raise RefusedError(f"{dest} has been written to since it was made, and copying again would undo that.")
    runner.pool.prepare([Task(cluster, source, job, settings.home)])
    state.put({dest: Copy(source.name, source.uuid, made.uuid if made else None)})
    if made:
        unpin(cluster, dest)  # A run that was killed may have writes on their way.
        cluster.request("PUT", path(dest, "_settings"), copying.copy_time_settings())
        copying.carry_over_mapping(cluster, source.name, dest)
    else:
        create_if_missing(cluster, dest, copying.creation_body(source))
    copying.set_gc_deletes(cluster, dest, "0s")
    (made,) = resolve(cluster, dest)
    copying.drop_early_aliases(cluster, source, made, alias)
    state.put({dest: (copy := Copy(source.name, source.uuid, made.uuid))})
    preflight.check_source(made)  # An index template may have had its say.
    planner.commit([Assignment(made, job, resumed)])
    return CopyTask(cluster, source, job, settings.home, force=settings.force, dest=made), copy


def _finish(runner: Runner, task: CopyTask, copy: Copy, alias: str | None) -> None:
    """Hold the source still for the last writes and deletes, verify the copy, and move the alias."""
    cluster, state, dest = runner.cluster, runner.planner.state, task.dest
    _wait_for_tasks(cluster, task.index)
    cut_over = CutOver(cluster, dest.name, copy)
    with cut_over.blocking(confirm(cluster, task.index)):
        source = confirm(cluster, task.index)
        copying.make_searchable(cluster, source)
        writes, uncopied = copying.writes_taken(cluster, source), runner.dispatcher.unsettled
        runner.run_pass([task], retry=True)
        for error in runner.stopped.values():
            raise error
        copying.carry_over_deletes(cluster, source, dest)
        unpin(cluster, dest.name)
        documents, copied = copying.count_exactly(cluster, source), copying.count_exactly(cluster, dest)
        is_outdated = runner.dispatcher.unsettled > uncopied or writes != copying.writes_taken(cluster, source)
        if copied != documents or is_outdated:
            raise AkeError(
                f"{dest.name} is not yet a full copy: it has {copied:,} of {documents:,} documents, or some are out "
                "of date. No alias was moved. Mend any failures named above, and run the command again."
            )
        copying.carry_over_mapping(cluster, source.name, dest.name)
        copying.restore_settings(cluster, source, dest.name)
        state.put({dest.uuid: replace(task.job, inherited_versions=_inherited_versions(cluster, source, writes))})
        cut_over.commit(source, writes, copying.writes_taken(cluster, dest), alias)


def _wait_for_tasks(cluster: Cluster, source: Index) -> None:
    """A by-query task stays with the index on which it began, and the write block would make it fail."""
    for number, _ in enumerate(cluster.attempts()):
        try:
            return check_no_tasks(cluster, confirm(cluster, source))
        except HeldError as error:
            held = error
            if not number:
                log.warning("%s Waiting for it to end.", held)
    raise AkeError(f"{held} The copy is not finished, and no alias was moved. Run the command again once it has ended.")


def _inherited_versions(cluster: Cluster, source: Index, writes: int) -> int:
    """The copy keeps its source's versions, which must not make it look externally versioned unless the source was."""
    stored = State(cluster).get(Job, source.uuid) or Job()
    try:
        probe_versions(cluster, source, stored.inherited_versions)
    except ExternalVersionsError:
        return 0
    return stored.inherited_versions + writes
