"""Sending bulk actions until each has a final answer."""

import logging
import math
import time
from collections.abc import Sequence
from typing import Any

from msgspec import Struct, field

from es_ake.cluster.errors import INDEX_UNAVAILABLE, IndexStoppedError, ResponseError, UnreachableError, describe
from es_ake.cluster.transport import TRANSIENT, Cluster, decode, path
from es_ake.errors import AkeError

log = logging.getLogger(__name__)

_WANTED = "items.*.status,items.*._seq_no,items.*.result,items.*.error"


class Item(Struct, gc=False):
    """The answer to one action."""

    status: int
    seq_no: int = field(name="_seq_no", default=-1)
    result: str = ""
    error: Any = None

    @property
    def reason(self) -> str:
        return ": ".join(filter(None, describe(self.error))) or f"HTTP {self.status}"


class _Reply(Struct):
    items: list[dict[str, Item]]


class ExpiredError(AkeError):
    """Actions could not be sent while they were still safe to send."""


def send_bulk(
    cluster: Cluster, index: str, actions: Sequence[bytes], expires: float = math.inf, **params: Any
) -> list[Item]:
    """One item for each action, in order. An action is whole lines of NDJSON, and must be safe to repeat."""
    items = [Item(0)] * len(actions)
    waiting = list(range(len(actions)))
    failure: AkeError | None = None
    for _ in cluster.attempts():
        if time.monotonic() > expires:
            raise ExpiredError
        try:
            answers = _send(cluster, index, [actions[position] for position in waiting], expires, params)
        except (UnreachableError, ResponseError) as error:
            if isinstance(error, ResponseError) and error.status not in TRANSIENT:
                raise
            failure = error
            continue
        for position, item in zip(waiting, answers, strict=True):
            items[position] = item
        waiting = [position for position in waiting if items[position].error and _may_pass(index, items[position])]
        if not waiting:
            return items
        reason = items[waiting[0]].reason
        if not failure and reason.startswith("cluster_block_exception"):
            log.warning("Waiting for the cluster, whose disk may be full: %s", reason)
        failure = AkeError(f"The cluster keeps rejecting writes to {index}: {reason}")
    raise failure or ExpiredError


def _send(cluster: Cluster, index: str, actions: list[bytes], expires: float, params: dict[str, Any]) -> list[Item]:
    if not actions:
        return []
    try:
        reply = cluster.send("PUT", path(index, "_bulk"), b"".join(actions), resend=None, filter_path=_WANTED, **params)
    except ResponseError as error:
        # A batch above the size limit, or above the limit of indexing pressure, would never pass whole.
        if error.status in (413, 429) and (half := len(actions) // 2):
            time.sleep(0.05 if error.status == 429 else 0)
            halves = (actions[:half], actions[half:])
            return [item for part in halves for item in send_bulk(cluster, index, part, expires, **params)]
        if error.status == 413:
            return [Item(413, error="larger than the cluster or its proxy takes in one request")]
        raise
    return [item for entry in decode(reply, _Reply).items for item in entry.values()]


def _may_pass(index: str, item: Item) -> bool:
    kind, reason = describe(item.error)
    if item.status in TRANSIENT or kind == "node_closed_exception":
        return True
    if item.status == 403 or kind in INDEX_UNAVAILABLE:
        raise IndexStoppedError(f"{index} takes no writes: {reason}")
    return False
