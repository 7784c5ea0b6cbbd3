"""Keywords for the actions that a program gives to a client's bulk helpers."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

import msgspec
from elasticsearch.helpers import expand_action
from elasticsearch.serializer import JsonSerializer

from es_ake.cluster.connection.transport import connect
from es_ake.cluster.write.actions import nested, with_fields
from es_ake.errors import RefusedError
from es_ake.worker.execution.ingest import PendingDocument, enriched, in_batches
from es_ake.worker.settings import WorkerSettings

log = logging.getLogger(__name__)

Action = TypeVar("Action")
_encode = msgspec.json.Encoder(decimal_format="number").encode


def enrich_actions(
    cluster: Any, actions: Iterable[Action], index: str | None = None, fields: Sequence[str] = (), **settings: Any
) -> Iterator[Action]:
    """Add keywords to the actions given to `elasticsearch.helpers.bulk`, or to its OpenSearch twin.

    `index` is for actions that name none. Updates and deletes pass unchanged, and so does a document whose extraction
    fails. The other arguments are `enrich`'s.
    """
    cluster, chosen = connect(cluster), WorkerSettings.of({**settings, "fields": fields})
    for batch in enriched(cluster, chosen, *in_batches(_pending(action, index) for action in actions)):
        for document in batch:
            if isinstance(document.values, Exception):
                log.warning("A document goes to %s without keywords: %r", document.target, document.values)
                yield document.item
            else:
                yield _with_fields(document.item, document.values) if document.values else document.item


def _pending(action: Any, index: str | None) -> PendingDocument[Any]:
    """The action's document as the server will get it, so that `enrich` finds the same text there."""
    header, source = expand_action(action) if isinstance(action, dict | str | bytes) else ({}, None)
    if (metadata := header.get("index", header.get("create"))) is None:
        return PendingDocument(action, None, b"")
    if not (target := metadata.get("_index", index)):
        raise RefusedError("An action names no _index. Pass index= to enrich_actions as well as to bulk.")
    return PendingDocument(action, target, _as_json(source))


def _as_json(source: Any) -> bytes:
    if isinstance(source, str | bytes):
        return source if isinstance(source, bytes) else source.encode(errors="backslashreplace")
    try:
        return _encode(source)  # Many times faster on vectors.
    except (TypeError, UnicodeEncodeError):
        return json.dumps(source, default=_as_clients_send_it).encode()


def _as_clients_send_it(value: Any) -> Any:
    """Such as the types of numpy and pandas. What only a custom serialiser knows holds no text."""
    try:
        return JsonSerializer().default(value)
    except TypeError:
        return None


def _with_fields(action: Any, values: dict[str, Any]) -> Any:
    """A copy, since the caller may use its own again."""
    if isinstance(action, str):
        return _with_fields(action.encode(errors="backslashreplace"), values).decode()
    if isinstance(action, bytes):
        return with_fields(action, values)
    if "_source" in action:
        return {**action, "_source": _with_fields(action["_source"], values)}
    return _merged(action, nested(values))


def _merged(source: Any, tree: dict[str, Any]) -> dict[str, Any]:
    inner = {name: _merged(source.get(name) or {}, value) for name, value in tree.items() if type(value) is dict}
    return {name: value for name, value in {**source, **tree, **inner}.items() if value is not None or name not in tree}
