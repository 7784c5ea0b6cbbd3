"""Writing the records of files to an index."""

import itertools
import json
import logging
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property, partial
from typing import Any

from msgspec.structs import replace

from es_ake.cluster import writer
from es_ake.cluster.bulk import Item, send_bulk
from es_ake.cluster.indices import create_if_missing, refresh, resolve
from es_ake.cluster.transport import Cluster, connect
from es_ake.errors import RefusedError
from es_ake.files import FileError, Record, field_values
from es_ake.files.documents import DocumentReader
from es_ake.files.fields import dotted_names
from es_ake.worker.ingest import Arrival, Batch, enriched, in_batches
from es_ake.worker.report import Counts, Failure, Monitor, Report
from es_ake.worker.settings import WorkerSettings

log = logging.getLogger(__name__)

MOST_ID_BYTES = 512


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
    """Write records to an index, which is created if need be. With `fields`, they get their keywords on the way."""
    monitor = monitor or Monitor()
    loader = _Loader(connect(cluster), index, id_field, WorkerSettings.of({**settings, "fields": fields}), monitor)
    with monitor.running() as report:
        loader.run(records)
    return report


class _Loader:
    def __init__(
        self, cluster: Cluster, index: str, id_field: str | None, settings: WorkerSettings, monitor: Monitor
    ) -> None:
        self._cluster, self._index, self._id_field = cluster, index, id_field
        self._settings, self._monitor = settings, monitor
        # The server's own ids would double a batch whose reply was lost.
        self._new_ids = map(f"{secrets.token_hex(8)}-{{:08d}}".format, itertools.count())
        self._replaced = 0

    def run(self, records: Iterable[Record | FileError]) -> None:
        good = self._good(records)
        first, batches = in_batches(
            Arrival(record, self._index, record.raw or json.dumps(record.source).encode()) for record in good
        )
        if not first:
            raise RefusedError("The input holds no documents.")
        self._check_id_field([each.item.source for each in first])
        if fields := self._settings.fields:
            # Bare text is stored under the name `text`, so here it does not stand for any field.
            DocumentReader((replace(each.item, is_text=False) for each in first), fields).check()
            batches = enriched(self._cluster, self._settings, first, batches)
        self._send(map(self._actions, batches))
        refresh(self._cluster, [self._index])
        if self._replaced:
            log.warning("%s documents replaced others of the same id.", f"{self._replaced:,}")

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
    def _action_kind(self) -> str:
        """Asked for only once the first batch has passed every check, since it makes the index."""
        create_if_missing(self._cluster, self._index)
        return "create" if any(each.data_stream for each in resolve(self._cluster, self._index)) else "index"

    def _good(self, records: Iterable[Record | FileError]) -> Iterator[Record]:
        for record in records:
            if isinstance(record, Record):
                yield record
            else:
                self._fail(record.place, record.cause)

    def _actions(self, batch: Batch[Record]) -> tuple[list[Record], list[bytes]]:
        kept, actions = [], []
        for arrival in batch:
            record, values = arrival.item, arrival.values
            if (key := self._id_of(record.source)) is None:
                self._fail(record.place, f"{self._id_field or '_id'!r} holds no single id of up to 512 bytes")
                continue
            if isinstance(values, Exception):
                self._monitor.fail(Failure(self._index, record.place, f"loaded without keywords ({values!r})"))
                self._monitor.advance(Counts(failed=1))
                values = {}
            # The server takes `_id` beside a document, and not in it.
            values = {**values, "_id": None} if "_id" in record.source else values
            try:
                body = writer.with_fields(arrival.json, values)
            except ValueError:
                self._fail(record.place, "it holds NaN or Infinity, which JSON does not allow")
                continue
            kept.append(record)
            actions.append(writer.action(self._action_kind, {"_id": key}, body))
        return kept, actions

    def _check_id_field(self, sources: list[dict[str, Any]]) -> None:
        if self._id_field and not any(field_values(source, self._id_field) for source in sources):
            names = ", ".join(dotted_names(sources[0])[:30])
            raise RefusedError(f"None of the first records has a field {self._id_field!r}. The first has: {names}.")

    def _id_of(self, source: Mapping[str, Any]) -> str | None:
        if not self._id_field and "_id" not in source:
            return next(self._new_ids)
        match field_values(source, self._id_field or "_id"):
            case [str() | int() as value] if (
                0 < len(key := str(value).encode(errors="backslashreplace")) <= MOST_ID_BYTES
            ):
                return key.decode()
        return None

    def _count(self, records: list[Record], items: list[Item]) -> None:
        written = 0
        for record, item in zip(records, items, strict=True):
            has_own_id = self._id_field or "_id" in record.source
            # An id of our making can be taken only by our own resending.
            if item.error and (has_own_id or item.status != 409):
                self._fail(record.place, item.reason)
            else:
                written += 1
                self._replaced += bool(has_own_id and item.result == "updated")
        self._monitor.advance(Counts(read=written, written=written))

    def _fail(self, where: str, reason: str) -> None:
        self._monitor.fail(Failure(self._index, where, reason))
        self._monitor.advance(Counts(read=1, failed=1))
