"""Writing fields back into the documents that were read, in whichever way harms them least."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from es_ake.cluster import writer
from es_ake.cluster.bulk import OVERTAKEN, Item, send_bulk
from es_ake.cluster.errors import IndexStoppedError
from es_ake.cluster.indices import Index, confirm
from es_ake.cluster.numbers import NumberCheck
from es_ake.cluster.reader import Hit, read_stamps
from es_ake.cluster.transport import Cluster
from es_ake.cluster.versions import obstacle_to_keeping, obstacle_to_replacing

Change: TypeAlias = tuple[Hit, Mapping[str, Any]]
"""A document and the fields to set in it; a value of None clears one."""

_SHARD_WAIT = "10s"
"""A version guards against a deletion only while the server remembers it, so a write must not wait for long."""


def rewrite(
    cluster: Cluster,
    index: Index,
    changes: Sequence[Change],
    keep_versions: bool,
    updating: Callable[[Hit, Mapping[str, Any]], bytes] = writer.updating,
) -> list[Item]:
    """One item for each change. Versions are kept if that is asked for and the index allows it."""
    # A data stream's documents can only be created, so nobody chooses their versions.
    if keep_versions and not (index.data_stream or obstacle_to_keeping(index)):
        return _replace_at_own_versions(cluster, index, changes)
    numbers, obstacle = NumberCheck(index.mapping), obstacle_to_replacing(index)
    actions, replaced, refused = [], [], {}
    for position, (hit, values) in enumerate(changes):
        if index.rebuilds_source or not (name := numbers.harmed_field(hit.source)):
            actions.append(updating(hit, values))
        elif obstacle:
            reason = f"an update would change the number in {name!r}, and {obstacle} if it were written whole"
            refused[position] = Item(400, error=f"{reason}. `es-ake reindex` does neither")
        else:
            actions.append(writer.replacing(hit, values, keep_version=False))
            replaced.append(hit)

    def still_due(positions: list[int]) -> list[int]:
        _confirm(cluster, index, replaced, obstacle_to_replacing)
        return positions

    items = iter(send_bulk(cluster, index.name, actions, still_due, pipeline="_none" if replaced else None))
    return [refused.get(position) or next(items) for position in range(len(changes))]


def _replace_at_own_versions(cluster: Cluster, index: Index, changes: Sequence[Change]) -> list[Item]:
    def still_due(positions: list[int]) -> list[int]:
        # A search may show a document that was deleted so long ago that the server has forgotten its version.
        hits = [changes[position][0] for position in positions]
        _confirm(cluster, index, hits, obstacle_to_keeping)
        compared = zip(positions, hits, read_stamps(cluster, index.name, hits), strict=True)
        return [position for position, hit, now in compared if (now.seq_no, now.version) == (hit.seq_no, hit.version)]

    actions = [writer.replacing(hit, values, keep_version=True) for hit, values in changes]
    items = send_bulk(cluster, index.name, actions, still_due, pipeline="_none", timeout=_SHARD_WAIT)
    # A deletion at the very same version, or one that a restart has made the server forget, does not stop a write.
    revived = [hit for (hit, _), item in zip(changes, items, strict=True) if item.result == "created"]
    send_bulk(cluster, index.name, [writer.deleting(hit, unless_newer=True) for hit in revived])
    return [OVERTAKEN if item.result == "created" else item for item in items]


def _confirm(
    cluster: Cluster, index: Index, replaced: Sequence[Hit], obstacle_in: Callable[[Index], str | None]
) -> None:
    """Stop unless the index is still there, and writing these documents whole loses nothing."""
    now = confirm(cluster, index)
    if not replaced:
        return
    has_new_pipeline = now.has_search_pipeline and not index.has_search_pipeline
    if obstacle := "a search pipeline may have altered what was read" if has_new_pipeline else obstacle_in(now):
        raise IndexStoppedError(f"{index.name} was changed during the run: {obstacle}. Run the command again.")
    # Field-level security would hide fields that a whole write erases. It also forbids updates, so try an empty one.
    smallest = min(replaced, key=lambda hit: len(hit.source))
    (item,) = send_bulk(cluster, index.name, [writer.updating(smallest, {}, detect_noop=True)])
    if item.error and item.status not in (404, 409):
        raise IndexStoppedError(f"{index.name} takes no updates from this user: {item.reason}")
