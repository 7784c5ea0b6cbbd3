"""Writing the records of files to an index."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import cached_property, partial
from typing import Any

from msgspec.structs import replace

from es_ake.cluster.connection.transport import Cluster, connect
from es_ake.cluster.indices import create_if_missing, refresh, resolve
from es_ake.cluster.write.actions import action, with_fields
from es_ake.cluster.write.bulk import Item, send_bulk
from es_ake.errors import RefusedError
from es_ake.files import FileError, Record, field_values
from es_ake.files.documents import DocumentReader
from es_ake.files.fields import dotted_names
from es_ake.files.record_ids import RecordIds
from es_ake.worker.execution.ingest import Batch, PendingDocument, enriched, in_batches
from es_ake.worker.report import Counts, Failure, Monitor, Report
from es_ake.worker.settings import WorkerSettings

log = logging.getLogger(__name__)

MAX_ID_BYTES = 512


def load(
    cluster: Any,
    index: str,
    records: Iterable[Record | FileError],
    fields: Sequence[str] = (),
    *,
    id_field: str | None = None,
    monitor: Monitor | None = None,
    **settings: Any,
) -> Report:
    """Write records to an index, which is created if need be. With `fields`, they get their keywords on the way.

    Loading the same records again doubles none of them.
    """
    monitor = monitor or Monitor()
    chosen = WorkerSettings.of({**settings, "fields": fields})
    with closing(RecordIds()) as ids, monitor.running() as report:
        _Loader(connect(cluster), index, id_field, ids, chosen, monitor).run(records)
    return report


class _Loader:
    def __init__(
        self,
        cluster: Cluster,
        index: str,
        id_field: str | None,
        ids: RecordIds,
        settings: WorkerSettings,
        monitor: Monitor,
    ) -> None:
        self._cluster, self._index, self._id_field, self._ids = cluster, index, id_field, ids
        self._settings, self._monitor = settings, monitor
        self._replaced = self._already_there = 0
        self._source_indices: set[str] = set()

    def run(self, records: Iterable[Record | FileError]) -> None:
        first, batches = in_batches(map(self._pending, self._good(records)))
        if not first:
            raise RefusedError("The input holds no documents.")
        documents = [each.item for each in first if each.target]
        if documents:
            self._check_id_field([each.source for each in documents])
        if fields := self._settings.fields:
            # Bare text is stored under the name `text`, so here it does not stand for any field.
            DocumentReader((replace(each, is_text=False) for each in documents), fields).check()
            batches = enriched(self._cluster, self._settings, first, batches)
        self._send(map(self._actions, batches))
        refresh(self._cluster, [self._index])
        if self._replaced:
            log.warning("%s documents replaced others of the same id.", f"{self._replaced:,}")
        if self._already_there:
            log.info("%s documents were already there, and were left as they were.", f"{self._already_there:,}")

    def _pending(self, record: Record) -> PendingDocument[Record]:
        target = self._index if record.is_document else None
        return PendingDocument(record, target, record.raw or json.dumps(record.source).encode())

    def _send(self, batches: Iterator[tuple[list[Record], list[bytes]]]) -> None:
        send = partial(send_bulk, self._cluster, self._index)
        # The first goes without a thread, which would keep worker processes from being forked.
        records, actions = next(batches)
        self._count(records, send(actions))
        # One batch is on its way while the next is read, and no more, so that the last record of an id wins.
        sender = ThreadPoolExecutor(1)
        sent: tuple[list[Record], Future[list[Item]]] | None = None
        try:
            for records, actions in batches:
                if sent:
                    self._count(sent[0], sent[1].result())
                sent = records, sender.submit(send, actions)
            if sent:
                self._count(sent[0], sent[1].result())
        finally:
            sender.shutdown(wait=False)

    @cached_property
    def _is_data_stream(self) -> bool:
        """Asked only once the first batch has passed every check, since it makes the index."""
        create_if_missing(self._cluster, self._index)
        return any(each.data_stream for each in resolve(self._cluster, self._index))

    def _good(self, records: Iterable[Record | FileError]) -> Iterator[Record]:
        for record in records:
            if isinstance(record, FileError):
                self._fail(record.place, record.cause)
                continue
            if (name := (record.metadata or {}).get("_index")) and len(self._source_indices) < 2:
                self._source_indices.add(name)
                if len(self._source_indices) == 2:
                    log.warning("The input names several indices, and all of it goes to %s.", self._index)
            yield record

    def _actions(self, batch: Batch[Record]) -> tuple[list[Record], list[bytes]]:
        kept, actions = [], []
        for document in batch:
            record, values = document.item, document.values
            if (key := self._id_of(record, document.json)) is None:
                self._fail(record.place, f"{self._id_name(record)!r} holds no single id of up to 512 bytes")
                continue
            if isinstance(values, Exception):
                self._monitor.fail(Failure(self._index, record.place, f"loaded without keywords ({values!r})"))
                self._monitor.advance(Counts(failed=1))
                values = {}
            # The server takes `_id` beside a document, and not in it.
            if "_id" in record.source and b'"_id"' in document.json:
                values = {**values, "_id": None}
            try:
                body = None if record.action == "delete" else with_fields(document.json, values)
            except ValueError:
                self._fail(record.place, "it holds NaN or Infinity, which JSON does not allow")
                continue
            kept.append(record)
            metadata = {name: value for name, value in (record.metadata or {}).items() if name != "_index"}
            actions.append(action(self._action_of(record), {**metadata, "_id": key}, body))
        return kept, actions

    def _action_of(self, record: Record) -> str:
        # A document under an id of our making may have been edited since, so it is never replaced.
        only_adds = self._is_data_stream or not self._id_name(record)
        return "create" if record.is_document and only_adds else record.action

    def _check_id_field(self, sources: list[dict[str, Any]]) -> None:
        if self._id_field and not any(field_values(source, self._id_field) for source in sources):
            names = ", ".join(dotted_names(sources[0])[:30])
            raise RefusedError(f"None of the first records has a field {self._id_field!r}. The first has: {names}.")

    def _id_name(self, record: Record) -> str | None:
        """The field that holds the record's own id."""
        if self._id_field and record.is_document:
            return self._id_field
        return "_id" if "_id" in record.source else None

    def _id_of(self, record: Record, content: bytes) -> str | None:
        if not (name := self._id_name(record)):
            return self._ids.next(record.file, content)
        match field_values(record.source, name):
            case [str() | int() as value] if (
                0 < len(key := str(value).encode(errors="backslashreplace")) <= MAX_ID_BYTES
            ):
                return key.decode()
        return None

    def _count(self, records: list[Record], items: list[Item]) -> None:
        written = unchanged = 0
        for record, item in zip(records, items, strict=True):
            if item.status == 409 and self._may_be_there(record):
                unchanged += 1
                self._already_there += 1
            elif item.error:
                self._fail(record.place, item.reason)
            elif item.result in ("noop", "not_found"):
                unchanged += 1
            else:
                written += 1
                self._replaced += record.is_document and item.result == "updated"
        self._monitor.advance(Counts(read=written + unchanged, written=written, unchanged=unchanged))

    def _may_be_there(self, record: Record) -> bool:
        """Whether a conflict only says that the work is done: it was to add a document, or to write an old version."""
        return record.action == "create" or not self._id_name(record) or "version" in (record.metadata or {})

    def _fail(self, where: str, reason: str) -> None:
        self._monitor.fail(Failure(self._index, where, reason))
        self._monitor.advance(Counts(read=1, failed=1))
