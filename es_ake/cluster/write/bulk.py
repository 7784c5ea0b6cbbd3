"""Sending bulk actions until each has a final answer."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec import Struct, field

from es_ake.cluster.connection.errors import (
    INDEX_UNAVAILABLE,
    IndexStoppedError,
    ResponseError,
    UnreachableError,
    kind_and_reason,
)
from es_ake.cluster.connection.transport import TRANSIENT, Cluster, decode, path
from es_ake.errors import AkeError

log = logging.getLogger(__name__)

Entry = TypeVar("Entry")

_WANTED = ",".join(f"items.*.{name}" for name in "status _seq_no _primary_term result error failure_store".split())
_LARGE_BYTES = 1_000_000


class Item(Struct, gc=False):
    """The answer to one action."""

    status: int
    seq_no: int = field(name="_seq_no", default=-1)
    primary_term: int = field(name="_primary_term", default=0)
    result: str = ""
    error: Any = None
    failure_store: str = ""

    def __post_init__(self) -> None:
        if self.failure_store == "used":
            self.status, self.error = 400, "it was rejected, and the data stream's failure store says why"

    @property
    def kind(self) -> str:
        return kind_and_reason(self.error)[0]

    @property
    def reason(self) -> str:
        return ": ".join(filter(None, kind_and_reason(self.error))) or f"HTTP {self.status}"


class _Reply(Struct):
    items: list[dict[str, Item]]


CONFLICT = Item(409, error="the document has changed or gone since it was read")


def send_bulk(cluster: Cluster, index: str, actions: Sequence[bytes], **params: Any) -> list[Item]:
    """One item for each action, in order. An action is whole lines of NDJSON, and must be safe to repeat."""
    return until_answered(cluster, index, actions, partial(post_bulk, cluster, index, **params), len)


def post_bulk(cluster: Cluster, index: str, actions: Sequence[bytes], **params: Any) -> list[Item]:
    """Make one bulk request, once."""
    reply = cluster.send("PUT", path(index, "_bulk"), b"".join(actions), resend=None, filter_path=_WANTED, **params)
    return [item for entry in decode(reply, _Reply).items for item in entry.values()]


def until_answered(
    cluster: Cluster,
    index: str,
    entries: Sequence[Entry],
    attempt: Callable[[list[Entry]], list[Item]],
    bytes_of: Callable[[Entry], int],
) -> list[Item]:
    """One final item for each entry, in order. A request that fails is sent again in halves."""
    items = [CONFLICT] * len(entries)
    groups = [list(range(len(entries)))] if entries else []
    malformed = 0
    while groups:
        waiting, status, cause = groups.pop(), 0, ""
        for _ in cluster.attempts():
            try:
                answers = attempt([entries[position] for position in waiting])
            except (UnreachableError, ResponseError) as error:
                failure: AkeError = error
                status = error.status if isinstance(error, ResponseError) else 503
                malformed += status == 400 and len(waiting) == 1
                # What is wrong with every entry is wrong with the request.
                if status not in {*TRANSIENT, 400, 413} or malformed == len(entries) > 1:
                    raise
                if half := len(waiting) // 2:
                    groups.append(waiting[half:])
                    waiting = waiting[:half]
                if status in TRANSIENT:
                    continue
                if half:
                    groups.append(waiting)
                else:
                    too_large = "larger than the cluster or its proxy takes in one request"
                    items[waiting[0]] = Item(status, error=too_large if status == 413 else str(error))
                break
            for position, item in zip(waiting, answers, strict=True):
                items[position] = item
            if not (waiting := [each for each in waiting if items[each].error and _may_pass(index, items[each])]):
                break
            first = items[waiting[0]]
            if first.kind == "cluster_block_exception" != cause:
                log.warning("Waiting for the cluster, whose disk may be full: %s", first.reason)
            status, cause = first.status, first.kind
            failure = AkeError(f"The cluster keeps rejecting writes to {index}: {first.reason}")
        else:
            # One document can be more than a node ever has the memory for.
            if status != 429 or len(waiting) > 1 or bytes_of(entries[waiting[0]]) < _LARGE_BYTES:
                raise failure
            items[waiting[0]] = Item(status, error=str(failure))
    return items


def _may_pass(index: str, item: Item) -> bool:
    if item.status in TRANSIENT or item.kind == "node_closed_exception":
        return True
    if item.status == 403 or item.kind in INDEX_UNAVAILABLE:
        raise IndexStoppedError(f"{index} takes no writes: {kind_and_reason(item.error)[1]}")
    return False
