"""Sending bulk actions until each has a final answer."""

import logging
import time
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct, field

from es_ake.cluster.errors import INDEX_UNAVAILABLE, IndexStoppedError, ResponseError, UnreachableError, kind_and_reason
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
        return ": ".join(filter(None, kind_and_reason(self.error))) or f"HTTP {self.status}"


class _Reply(Struct):
    items: list[dict[str, Item]]


OVERTAKEN = Item(409, error="the document has changed or gone since it was read")


def send_bulk(
    cluster: Cluster,
    index: str,
    actions: Sequence[bytes],
    still_due: Callable[[list[int]], list[int]] = list,
    **params: Any,
) -> list[Item]:
    """One item for each action, in order. An action is whole lines of NDJSON, and must be safe to repeat.

    Before every request, `still_due` picks among the positions of its actions. The others are `OVERTAKEN`.
    """
    items = [OVERTAKEN] * len(actions)
    groups = [list(range(len(actions)))] if actions else []
    while groups:
        waiting = groups.pop()
        failure: AkeError | None = None
        for _ in cluster.attempts():
            if not (waiting := still_due(waiting)):
                break
            try:
                answers = _send(cluster, index, [actions[position] for position in waiting], params)
            except (UnreachableError, ResponseError) as error:
                status = error.status if isinstance(error, ResponseError) else None
                # A batch above the size limit, or above the limit of indexing pressure, would never pass whole.
                if status in (413, 429) and (half := len(waiting) // 2):
                    time.sleep(0.05 if status == 429 else 0)
                    groups += waiting[half:], waiting[:half]
                    break
                if status and status not in TRANSIENT:
                    raise
                failure = error
                continue
            rejected = {}
            for position, item in zip(waiting, answers, strict=True):
                if item.error and _may_pass(index, item):
                    rejected[position] = item.reason
                else:
                    items[position] = item
            if not (waiting := list(rejected)):
                break
            if (reason := rejected[waiting[0]]).startswith("cluster_block_exception") and not failure:
                log.warning("Waiting for the cluster, whose disk may be full: %s", reason)
            failure = AkeError(f"The cluster keeps rejecting writes to {index}: {reason}")
        else:
            assert failure
            raise failure
    return items


def _send(cluster: Cluster, index: str, actions: list[bytes], params: dict[str, Any]) -> list[Item]:
    try:
        reply = cluster.send("PUT", path(index, "_bulk"), b"".join(actions), resend=None, filter_path=_WANTED, **params)
    except ResponseError as error:
        if error.status == 413 and len(actions) == 1:
            return [Item(413, error="larger than the cluster or its proxy takes in one request")]
        raise
    return [item for entry in decode(reply, _Reply).items for item in entry.values()]


def _may_pass(index: str, item: Item) -> bool:
    kind, reason = kind_and_reason(item.error)
    if item.status in TRANSIENT or kind == "node_closed_exception":
        return True
    if item.status == 403 or kind in INDEX_UNAVAILABLE:
        raise IndexStoppedError(f"{index} takes no writes: {reason}")
    return False
