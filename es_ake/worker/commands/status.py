"""How far an index is enriched."""

from collections import Counter
from typing import Any

from msgspec import Struct

from es_ake.cluster.connection.transport import connect
from es_ake.cluster.indices import all_of, count, read_positions, refresh, resolve_some
from es_ake.cluster.reader import NO_END, SeqNoRange
from es_ake.cluster.state import Cursor, Job, State, newest_job
from es_ake.results import RESULTS_VERSION
from es_ake.worker.commands.profile_advice import profile_advice
from es_ake.worker.enricher import Enricher
from es_ake.worker.execution.progress import PageSize
from es_ake.worker.execution.tasks import Task


class Status(Struct):
    """Where the indices behind a name stand."""

    indices: list[str]
    documents: int = 0
    done: int = 0
    stale: int = 0
    """Not enriched yet, or not since their text or the settings changed."""
    failed: int = 0
    skipped: int = 0
    lag: int | None = 0
    """Writes and deletes that have yet to be looked at; None where the cluster does not tell."""
    settings: Job | None = None
    advice: str | None = None
    """Why a new profile would give better keywords, if it would."""


def index_status(cluster: Any, index: str) -> Status:
    """Count the documents that are done, stale, failed and skipped. It reads those that the cursor has not passed."""
    cluster = connect(cluster)
    indices = resolve_some(cluster, index)
    state, positions = State(cluster), read_positions(cluster, index, indices)
    refresh(cluster, [each.name for each in indices])
    jobs = state.jobs(indices)
    status = Status([each.name for each in indices], lag=None if positions is None else 0, settings=newest_job(jobs))
    for each, job in zip(indices, jobs, strict=True):
        if job and 0 < job.engine < RESULTS_VERSION:
            job = None  # Whatever an earlier engine wrote is stale.
        task = Task(cluster, each, job or Job())
        cursor = task.cursor(state.get(Cursor, task.cursor_key), afresh=True)
        unread = [SeqNoRange(None, -1, NO_END)]
        if positions is not None and each.has_sequence_numbers:
            shards = positions.get(each.uuid, {}).items()
            unread = [SeqNoRange(shard, cursor.start(shard, position), position.latest) for shard, position in shards]
            status.lag = (status.lag or 0) + sum(seq_nos.until - seq_nos.after for seq_nos in unread)
        _add(status, task, unread, cursor.failures)
    status.advice = profile_advice(cluster, index, status.settings, status.documents - status.skipped)
    return status


def _add(status: Status, task: Task, unread: list[SeqNoRange], failures: list[SeqNoRange]) -> None:
    cluster, index = task.cluster, task.index
    documents = count(cluster, index.name, index.filter)
    status.documents += documents
    if not task.job.checksums:
        status.stale += documents
        return
    enricher = Enricher(task.job, index)
    starts = {seq_nos.shard: seq_nos.after for seq_nos in unread}
    failures = [each.up_to(starts.get(each.shard, -1)) for each in failures]
    hashed = count(cluster, index.name, all_of(index.filter, {"exists": {"field": enricher.names["hash"]}}))
    if not index.has_sequence_numbers:  # It cannot be read in order, so only a missing hash shows.
        status.done += hashed
        status.stale += documents - hashed
        return
    stale, failed = _outdated(task, enricher, unread), _outdated(task, enricher, failures)
    done = hashed - stale[True] - failed[True]
    status.done += done
    status.stale += stale.total()
    status.failed += failed.total()
    status.skipped += documents - done - stale.total() - failed.total()


def _outdated(task: Task, enricher: Enricher, ranges: list[SeqNoRange]) -> Counter[bool]:
    """How many documents need a write, by whether they have a hash."""
    outdated: Counter[bool] = Counter()
    size = PageSize(1000)
    for seq_nos in ranges:
        while seq_nos.after < seq_nos.until:
            hits, reached = task.reader.bounded_page(seq_nos, size.value)
            seq_nos = SeqNoRange(seq_nos.shard, reached, seq_nos.until)
            size.adapt(len(hits), sum(len(hit.source) for hit in hits))
            for hit in hits:
                try:
                    source = enricher.parse(hit.source)
                except (ValueError, RecursionError):
                    outdated[False] += 1
                    continue
                text, has_hash = (
                    enricher.text(source),
                    enricher.own_values(source).get(enricher.names["hash"]) is not None,
                )
                outdated[has_hash] += not enricher.is_current(source, text) if text else has_hash
    return outdated
