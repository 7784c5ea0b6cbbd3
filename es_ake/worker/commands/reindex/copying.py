"""The parts of copying an index that lie outside its documents' contents."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from es_ake.cluster.connection.transport import Cluster, path
from es_ake.cluster.indices import Index, count, read_positions, refresh
from es_ake.cluster.mappings import read_mappings, without_own_fields
from es_ake.cluster.reader import NO_END, Hit, IndexReader, SeqNoRange, read_versions
from es_ake.cluster.write.actions import deleting
from es_ake.cluster.write.pins import PinnedWriter
from es_ake.errors import AkeError, RefusedError

_SET_BY_THE_SERVER = (
    *("uuid", "creation_date", "provided_name", "version.", "history.", "resize.", "shrink.", "blocks."),
    *("verified_", "routing.allocation.initial_recovery.", "remote_store.", "store.snapshot.", "downsample."),
    *("logsdb.sort_on_host_name", "logsdb.add_host_name_field"),
)
_DURING_THE_COPY: dict[str, str | None] = {
    # The documents have been through the pipelines once already.
    "index.default_pipeline": "_none",
    "index.final_pipeline": "_none",
    # A lifecycle policy could roll over or delete a half-made copy.
    "index.lifecycle.name": None,
}
_IDS_PER_PAGE = 5000
_IS_ROUTED = {"exists": {"field": "_routing"}}


def creation_body(source: Index) -> dict[str, Any]:
    """The settings and mappings with which to create a copy."""
    settings = {
        name: value
        for name, value in source.settings.items()
        if not name.removeprefix("index.").startswith(_SET_BY_THE_SERVER) and name not in _DURING_THE_COPY
    }
    return {"settings": settings | copy_time_settings(), "mappings": source.mapping}


def copy_time_settings() -> dict[str, str]:
    return {name: value for name, value in _DURING_THE_COPY.items() if value}


def set_gc_deletes(cluster: Cluster, dest: str, value: str | None) -> None:
    """With "0s", a document that starts over at a lower version need not wait. Serverless products lack the setting."""
    cluster.if_offered("gc_deletes", cluster.request, "PUT", path(dest, "_settings"), {"index.gc_deletes": value})


def restore_settings(cluster: Cluster, source: Index, dest: str) -> None:
    """Give the finished copy the settings that were held back."""
    names = [name for name, value in _DURING_THE_COPY.items() if value or name in source.settings]
    cluster.request("PUT", path(dest, "_settings"), {name: source.settings.get(name) for name in names})
    set_gc_deletes(cluster, dest, source.settings.get("index.gc_deletes"))


def carry_over_mapping(cluster: Cluster, source: str, dest: str, unless: dict[str, Any] | None = None) -> None:
    """Add what the source's mapping has gained, before the copy can guess otherwise or reject a document."""
    mapping = read_mappings(cluster, source)[source]
    if mapping != unless:
        cluster.request("PUT", path(dest, "_mapping"), without_own_fields(mapping))


def delete_now(cluster: Cluster, dest: Index, hits: Sequence[Hit]) -> None:
    """Delete whatever the copy holds under the ids of some documents."""
    found = zip(hits, read_versions(cluster, dest.name, hits), strict=True)
    current = [replace(hit, seq_no=now.seq_no, primary_term=now.primary_term) for hit, now in found if now.found]
    PinnedWriter(cluster, dest).send([deleting(hit) for hit in current])


def make_searchable(cluster: Cluster, *indices: Index) -> None:
    """Refresh, or refuse to go on: an edit that searches do not see yet would be missing from the copy."""
    for index in indices:
        if not refresh(cluster, [index.name]):
            raise RefusedError(f"A copy needs to refresh {index.name}, and the cluster does not let this user do so.")


def drop_early_aliases(cluster: Cluster, source: Index, dest: Index, alias: str | None) -> None:
    """An index template can give a new copy the aliases that it should get only once it is complete."""
    if early := dest.aliases.keys() & {*source.aliases, alias}:
        actions = [{"remove": {"index": dest.name, "alias": name}} for name in sorted(early)]
        cluster.request("POST", "/_aliases", {"actions": actions})
        if writes_taken(cluster, dest):
            raise AkeError(f"{dest.name} took writes through an alias of its template. Move them to {source.name}.")


def count_exactly(cluster: Cluster, index: Index, query: dict[str, Any] | None = None) -> int:
    """Like `count`, but with every write up to the last refresh."""
    return count(cluster, index.name, query, preference="_primary" if index.replicas_trail else None)


def carry_over_deletes(cluster: Cluster, source: Index, dest: Index) -> None:
    """Delete from the copy what has gone from the source. A deletion leaves nothing to read, so ids are compared."""
    make_searchable(cluster, source, dest)
    surplus = count_exactly(cluster, dest) - count_exactly(cluster, source)
    if surplus <= 0:
        return
    for hits in IndexReader(cluster, dest).pages(SeqNoRange(None, -1, NO_END), _IDS_PER_PAGE, with_source=False):
        gone = _missing_from(cluster, source, hits)
        PinnedWriter(cluster, dest).send([deleting(hit) for hit in gone])
        if (surplus := surplus - len(gone)) <= 0:
            break
    make_searchable(cluster, dest)


def _missing_from(cluster: Cluster, index: Index, hits: Sequence[Hit]) -> list[Hit]:
    if not hits:
        return []
    # Counting is much faster than fetching, but with routing one id can stand for several documents.
    ids = {"bool": {"filter": {"ids": {"values": [hit.id for hit in hits]}}, "must_not": _IS_ROUTED}}
    if all(hit.routing is None for hit in hits) and count_exactly(cluster, index, ids) == len(hits):
        return []
    return [hit for hit, now in zip(hits, read_versions(cluster, index.name, hits), strict=True) if not now.found]


def check_alias(cluster: Cluster, alias: str, source: Index) -> None:
    """Refuse a name that cannot be moved from the source."""
    holders = cluster.find(path(alias, "_settings"))
    if holders and alias not in source.aliases:
        what = "the name of an index" if alias in holders else f"in use, and not as an alias of {source.name}"
        raise RefusedError(f"{alias} is {what}. Choose another alias: es-ake never deletes an index to free its name.")


def writes_taken(cluster: Cluster, index: Index) -> int:
    """A number that grows with every write to an index."""
    if positions := read_positions(cluster, index.name):
        return sum(position.latest + 1 for position in positions.get(index.uuid, {}).values())
    return (IndexReader(cluster, index).last_seq_no() + 1) * index.shards
