"""Writing fields back into the documents that were read, in whichever way harms them least."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from msgspec.structs import replace

from es_ake.cluster.connection.errors import HeldError, IndexStoppedError, ResponseError, UnreachableError
from es_ake.cluster.connection.transport import TRANSIENT, Cluster
from es_ake.cluster.indices import Index, confirm
from es_ake.cluster.reader import Hit, read_versions
from es_ake.cluster.write import preflight
from es_ake.cluster.write.actions import action, deleting, replacing, updating
from es_ake.cluster.write.bulk import CONFLICT, Item, until_answered
from es_ake.cluster.write.holds import check_not_held
from es_ake.cluster.write.pins import PinnedWriter
from es_ake.cluster.write.update_safety import UpdateCheck
from es_ake.cluster.write.versions import obstacle_to_keeping, obstacle_to_replacing
from es_ake.errors import RefusedError

Change: TypeAlias = tuple[Hit, Mapping[str, Any]]
"""A document and the fields to set in it; a value of None clears one."""

_SHARD_WAIT = "10s"
"""A version guards against a deletion only while the server remembers it, so a write must not wait for long."""


class Rewriter:
    """Writes by partial updates, guarded by the sequence number and primary term that were read."""

    def __init__(
        self,
        cluster: Cluster,
        index: Index,
        refresh: bool,
        updating: Callable[[Hit, Mapping[str, Any]], bytes] = updating,
        prefers_whole: bool = False,
    ) -> None:
        """With `prefers_whole`, a document is updated only where it cannot be written whole."""
        self._cluster, self._index, self._updating, self._prefers_whole = cluster, index, updating, prefers_whole
        self._writer = PinnedWriter(cluster, index)
        # A by-query task works from what searches see, and skips a document that has a newer write.
        self._params: dict[str, Any] = {"refresh": refresh or None}

    def write(self, changes: Sequence[Change]) -> list[Item]:
        """One item for each change."""
        return until_answered(self._cluster, self._index.name, changes, self._attempt, lambda each: len(each[0].source))

    def _attempt(self, changes: list[Change]) -> list[Item]:
        now = confirm(self._cluster, self._index)
        try:
            preflight.check_source(now)
        except RefusedError as error:
            raise IndexStoppedError(str(error)) from error
        if now.has_search_pipeline and not self._index.has_search_pipeline:
            raise self._changed("a search pipeline may have altered what was read")
        check_not_held(self._cluster, now)
        self._writer.renew(now)
        planned = self._plan(now, changes)
        actions = [each for each in planned if isinstance(each, bytes)]
        if any(each.startswith(b'{"index"') for each in actions):
            check_sees_everything(self._writer)
        items = self._post(actions) if actions else []
        for item in items:
            if item.status == 429 and item.kind == "cluster_block_exception":
                raise HeldError(f"{now.name} takes no writes for now: {item.reason}")
        answers = iter(items)
        return [next(answers) if isinstance(each, bytes) else each for each in planned]

    def _post(self, actions: list[bytes]) -> list[Item]:
        # To a user who sees only a part, OpenSearch refuses the request and Elasticsearch each update in it.
        try:
            items = self._writer.post(actions, pipeline="_none", **self._params)
        except ResponseError as error:
            if "security" in error.kind:
                check_sees_everything(self._writer)
            raise
        if items[0].error and "security" in items[0].kind:
            check_sees_everything(self._writer)
        return items

    def _plan(self, now: Index, changes: list[Change]) -> list[bytes | Item]:
        """For each change, its action, or why it gets none."""
        numbers, obstacle = UpdateCheck(now.mapping, now.respells_numbers), obstacle_to_replacing(now)
        if not (obstacle or self._writer.pin):
            obstacle = "a data stream takes no alias" if now.data_stream else "this user may not add an alias"
            obstacle += ", which a whole write needs as its guard"
        planned: list[bytes | Item] = []
        for hit, values in changes:
            harmed = None if now.rebuilds_source else numbers.harmed_part(hit.source)
            if harmed and (obstacle or now.respells_numbers):
                cause = "the server has not kept its spelling" if now.respells_numbers else obstacle
                reason = f"an update would change {harmed}, and it cannot be written whole: {cause}"
                planned.append(Item(400, error=reason))
            elif harmed or (self._prefers_whole and not obstacle):
                planned.append(replacing(hit, values, keep_version=False))
            else:
                planned.append(self._updating(hit, values))
        return planned

    def _changed(self, how: str) -> IndexStoppedError:
        return IndexStoppedError(f"{self._index.name} was changed during the run: {how}. Run the command again.")


class VersionKeeper(Rewriter):
    """Writes each document whole at its own version, for an index whose writers choose the versions."""

    def write(self, changes: Sequence[Change]) -> list[Item]:
        self._params["timeout"] = _SHARD_WAIT
        items = super().write(changes)
        # A deletion at the very same version, or one that a restart has made the server forget, does not stop a write.
        revived = [
            replace(hit, seq_no=item.seq_no, primary_term=item.primary_term)
            for (hit, _), item in zip(changes, items, strict=True)
            if item.result == "created"
        ]
        self._writer.send([deleting(hit) for hit in revived])
        return [CONFLICT if item.result == "created" else item for item in items]

    def _plan(self, now: Index, changes: list[Change]) -> list[bytes | Item]:
        if obstacle := obstacle_to_keeping(now):
            raise self._changed(obstacle)
        # A search may show a document that was deleted so long ago that the server has forgotten its version.
        versions = read_versions(self._cluster, now.name, [hit for hit, _ in changes])
        return [
            replacing(hit, values, keep_version=True)
            if (found.seq_no, found.primary_term, found.version) == (hit.seq_no, hit.primary_term, hit.version)
            else CONFLICT
            for (hit, values), found in zip(changes, versions, strict=True)
        ]


def check_sees_everything(sender: PinnedWriter) -> None:
    """Stop a user from whom security hides fields or documents, which a whole write or a copy would lose.

    The servers forbid such a user any update, so this tries one on a document that does not exist.
    """
    probe = action("update", {"_id": secrets.token_hex(16), "routing": "-"}, b'{"doc":{},"detect_noop":true}')
    for _ in sender.cluster.attempts():
        try:
            (item,) = sender.post([probe])
        except (UnreachableError, ResponseError) as error:
            item = Item(getattr(error, "status", 503), error=str(error))
        # Security has its say before a block does.
        if item.kind in ("document_missing_exception", "cluster_block_exception"):
            return
        if item.status not in TRANSIENT or sender.pin:
            break
    if item.status in TRANSIENT:
        raise ResponseError(item.reason, item.status, item.kind)
    name = sender.index.name
    raise IndexStoppedError(f"{name} takes no updates from this user, who may not see all of it: {item.reason}")
