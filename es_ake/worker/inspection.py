"""Looking at an index without changing it: its status, and what `enrich` would write."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec import Struct

from es_ake.batches import batches
from es_ake.cluster.indices import all_of, count, read_positions, refresh, resolve_some
from es_ake.cluster.reader import NO_END, Span
from es_ake.cluster.sample import sample_sources
from es_ake.cluster.state import Cursor, Job, State, newest_job
from es_ake.cluster.transport import connect
from es_ake.errors import RefusedError
from es_ake.worker.fields import Enricher
from es_ake.worker.lanes import PageSize
from es_ake.worker.plan import Planner
from es_ake.worker.settings import WorkerSettings
from es_ake.worker.tasks import Task

PREVIEWED = 300
SHOWN = 5
FACETS = 20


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


class Preview(Struct):
    """What `enrich` would write, for a sample."""

    read: int
    written: int
    documents: list[dict[str, Any]]
    facets: list[dict[str, Any]]


def index_status(cluster: Any, index: str) -> Status:
    """Count the documents that are done, stale, failed and skipped. It reads those that the cursor has not passed."""
    cluster = connect(cluster)
    indices = resolve_some(cluster, index)
    state, positions = State(cluster), read_positions(cluster, index)
    refresh(cluster, [each.name for each in indices])
    jobs = state.jobs(indices)
    status = Status([each.name for each in indices], lag=None if positions is None else 0, settings=newest_job(jobs))
    for each, job in zip(indices, jobs, strict=True):
        task = Task(cluster, each, job or Job())
        cursor = task.cursor(state.get(Cursor, task.cursor_key))
        unread = [Span(None, -1, NO_END)]
        if positions is not None:
            shards = positions.get(each.uuid, {}).items()
            unread = [Span(shard, cursor.start(shard, position), position.latest) for shard, position in shards]
            status.lag = (status.lag or 0) + sum(span.until - span.after for span in unread)
        _add(status, task, unread, cursor.failures)
    return status


def _add(status: Status, task: Task, unread: list[Span], failures: list[Span]) -> None:
    cluster, index = task.cluster, task.index
    documents = count(cluster, index.name, index.filter)
    status.documents += documents
    if not task.job.checksums:
        status.stale += documents
        return
    enricher = Enricher(task.job, index)
    starts = {span.shard: span.after for span in unread}
    failures = [Span(span.shard, span.after, min(span.until, starts.get(span.shard, -1))) for span in failures]
    stale, failed = _outdated(task, enricher, unread), _outdated(task, enricher, failures)
    hashed = count(cluster, index.name, all_of(index.filter, {"exists": {"field": enricher.names["hash"]}}))
    done = hashed - stale[True] - failed[True]
    status.done += done
    status.stale += stale.total()
    status.failed += failed.total()
    status.skipped += documents - done - stale.total() - failed.total()


def _outdated(task: Task, enricher: Enricher, spans: list[Span]) -> Counter[bool]:
    """How many documents need a write, by whether they have a hash."""
    outdated: Counter[bool] = Counter()
    size = PageSize(1000)
    for span in spans:
        while span.after < span.until:
            hits, reached = task.reader.bounded_page(span, size.value)
            span = Span(span.shard, reached, span.until)
            size.adapt(len(hits), sum(len(hit.source) for hit in hits))
            for hit in hits:
                try:
                    source = enricher.parse(hit.source)
                except (ValueError, RecursionError):
                    outdated[False] += 1
                    continue
                text, has_hash = enricher.text(source), source.get(enricher.names["hash"]) is not None
                outdated[has_hash] += not enricher.is_current(source, text) if text else has_hash
    return outdated


def preview(cluster: Any, index: str, fields: Sequence[str] = (), **settings: Any) -> Preview:
    """Run `enrich`'s checks, and extract from a sample. Nothing is written, and new settings may be tried freely."""
    cluster, chosen = connect(cluster), WorkerSettings.of({**settings, "fields": fields, "change_settings": True})
    planner = Planner(cluster, index, chosen)
    if not (assignments := planner.plan(planner.assign())):
        raise RefusedError(f"No index matches {index}.")
    job = assignments[-1].job
    enricher = Enricher(job, assignments[-1].index)
    sample = sample_sources(cluster, index, job.inputs, PREVIEWED, chosen.query_dsl())
    texts = ((key, text) for key, source in sample if (text := enricher.text(source)))
    documents: list[dict[str, Any]] = []
    for batch in batches(texts, lambda pair: pair[1].parts):
        extracted = enricher.values(partial(planner.jobs.extractor, job), [text for _, text in batch])
        for (key, _), values in zip(batch, extracted, strict=True):
            if values and isinstance(values, dict):
                documents.append({"id": key, "keywords": values[enricher.names["keywords"]]})
    facets = Counter(value for document in documents for value in document["keywords"]).most_common(FACETS)
    return Preview(len(documents), 0, documents[:SHOWN], [{"value": value, "count": n} for value, n in facets])
