"""Writing to an index, and never to a later one of the same name.

A sequence number guards a document only within one index, and a write to a missing index creates it. So writes go
through a pin: a hidden alias with a name that is used once. It goes when its index does, and takes late writes with it.
"""

import re
import secrets
from collections.abc import Sequence
from typing import Any

import msgspec

from es_ake.cluster.connection.errors import RejectedError, ResponseError, UnreachableError
from es_ake.cluster.connection.transport import Cluster, path
from es_ake.cluster.indices import Index, confirm
from es_ake.cluster.write.actions import action
from es_ake.cluster.write.bulk import Item, post_bulk, until_answered

_PIN = re.compile(r".*\.es-ake-[0-9a-f]{12}")
_NAME_BYTES = 230
"""What a name's 255 bytes leave for the index's."""
_NO_CREATION = action("update", {"_id": "-", "require_alias": True}, b'{"doc":{}}')
"""It always fails. A bulk request creates no index that any of its actions takes for an alias."""


class PinnedWriter:
    """Sends bulk requests to one index: through a pin where the cluster allows one, and else by the index's name."""

    def __init__(self, cluster: Cluster, index: Index) -> None:
        self.cluster, self.index = cluster, index
        self.pin: str | None = None
        self._is_doubtful = False

    def send(self, actions: Sequence[bytes]) -> list[Item]:
        """One final item for each action."""

        def attempt(waiting: list[bytes]) -> list[Item]:
            self.renew(confirm(self.cluster, self.index))
            return self.post(waiting)

        return until_answered(self.cluster, self.index.name, actions, attempt, len)

    def renew(self, now: Index) -> None:
        """Find a pin on the index as it has just been confirmed, or make one."""
        pins = pins_of(now)
        if self._is_doubtful and self.pin and self.pin in pins:
            unpin(self.cluster, now.name, [self.pin])
            pins.remove(self.pin)
        self._is_doubtful = False
        self.pin = min(pins) if pins else None if now.data_stream else self._new_pin()

    def post(self, actions: Sequence[bytes], **params: Any) -> list[Item]:
        """Make one request, once."""
        if not self.pin:
            return post_bulk(self.cluster, self.index.name, [*actions, _NO_CREATION], **params)[: len(actions)]
        through_pin = b':{"_index":%b,' % msgspec.json.encode(self.pin)
        actions = [each.replace(b":{", through_pin, 1) for each in actions]
        try:
            items = post_bulk(self.cluster, self.index.name, actions, require_alias=True, **params)
        except (UnreachableError, ResponseError) as error:
            # With no answer, the request may still be on its way. Taking the pin away stops it.
            self._is_doubtful = not isinstance(error, ResponseError) or error.status >= 500
            raise
        for number, item in enumerate(items):
            # Another run has taken the pin away, or a restored snapshot has put it on a second index.
            if item.error and (item.kind == "index_not_found_exception" or "no write index" in item.reason):
                items[number], self._is_doubtful = Item(503, error=item.error), True
        return items

    def _new_pin(self) -> str | None:
        name = self.index.name
        pin = f"{name.encode()[:_NAME_BYTES].decode(errors='ignore')}.es-ake-{secrets.token_hex(6)}"
        body = {"actions": [{"add": {"index": name, "alias": pin, "is_hidden": True}}]}
        # Sent once, since a second request could put the same name on a later index.
        if not self.cluster.if_offered(f"pins on {name}", self.cluster.send, "POST", "/_aliases", body, resend=None):
            return None
        confirm(self.cluster, self.index)
        return pin


def pins_of(index: Index) -> list[str]:
    return list(filter(_PIN.fullmatch, index.aliases))


def owners_aliases(index: Index) -> dict[str, Any]:
    """An index's aliases without our pins."""
    return {name: options for name, options in index.aliases.items() if not _PIN.fullmatch(name)}


def unpin(cluster: Cluster, name: str, pins: Sequence[str] | None = None) -> None:
    """Take some pins, or all, from an index. Writes that are still on their way through them then fail."""
    if pins is None:
        found = (cluster.find(path(name, "_alias")) or {}).get(name, {})
        pins = list(filter(_PIN.fullmatch, found.get("aliases", ())))
    for pin in pins:
        try:
            cluster.send("DELETE", path(name, "_alias", pin))
        except RejectedError as error:
            if error.status != 404:
                raise
