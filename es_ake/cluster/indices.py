"""The concrete indices behind a name, and how far their shards have been written."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from es_ake.cluster.analysers import create_analysed
from es_ake.cluster.connection.errors import INDEX_UNAVAILABLE, IndexStoppedError, PartialResultError, RejectedError
from es_ake.cluster.connection.transport import Cluster, name_lists, path
from es_ake.cluster.mappings import all_fields, parents_of
from es_ake.errors import RefusedError

_VECTOR_TYPES = frozenset({"dense_vector", "sparse_vector", "rank_vectors"})
_SEMANTIC_TYPES = frozenset({"semantic_text", "semantic"})
_COLUMNAR_MODES = ("columnar", "logsdb_columnar")
_ELASTICSEARCH_9 = 9_000_000
_OPENSEARCH_VERSIONS = 0x08000000
"""OpenSearch sets this bit in the numbers of its versions."""
_SHARD_STATISTICS = ("routing", "docs.count", "seq_no")


class Index(Struct):
    """One concrete index, as it was when it was looked up."""

    name: str
    settings: dict[str, Any]
    mapping: dict[str, Any]
    aliases: dict[str, Any] = {}
    data_stream: str | None = None
    filter: dict[str, Any] | None = None
    """The filter of the alias through which it was named."""

    @property
    def uuid(self) -> str:
        """What tells it from an earlier index of the same name."""
        return str(self.settings.get("index.uuid") or f"{self.name}@{self.created}")

    @property
    def history(self) -> str:
        """Changes when a snapshot is restored over it, which keeps the UUID and rewinds the sequence numbers."""
        return str(self.settings.get("index.history.uuid", ""))

    @property
    def created(self) -> int:
        return int(self.settings.get("index.creation_date", 0))

    @property
    def shards(self) -> int:
        return int(self.settings.get("index.number_of_shards", 1))

    @property
    def is_closed(self) -> bool:
        return self.is_on("index.verified_before_close")

    @property
    def is_read_only(self) -> bool:
        return self.is_on("index.blocks.write") or self.is_on("index.blocks.read_only")

    @property
    def has_search_pipeline(self) -> bool:
        return "index.search.default_pipeline" in self.settings

    @property
    def replicas_trail(self) -> bool:
        """Whether a refresh can return before the replicas show what the primary does."""
        return self.settings.get("index.replication.type") == "SEGMENT"

    @property
    def is_made_by_opensearch(self) -> bool:
        return int(self.settings.get("index.version.created") or 0) >= _OPENSEARCH_VERSIONS

    @property
    def has_sequence_numbers(self) -> bool:
        by_default = "true" if self.settings.get("index.mode") in _COLUMNAR_MODES else "false"
        return bool(self.settings.get("index.disable_sequence_numbers", by_default) != "true")

    @property
    def source_mode(self) -> str:
        mode = self.settings.get("index.mapping.source.mode") or self.mapping.get("_source", {}).get("mode")
        is_rebuilt = self.settings.get("index.mode") in ("logsdb", "time_series", *_COLUMNAR_MODES)
        return str(mode or ("synthetic" if is_rebuilt else "stored")).lower()

    @property
    def rebuilds_source(self) -> bool:
        """Whether `_source` is put together from doc values, with its lists sorted and deduplicated."""
        return self.source_mode == "synthetic" or self.is_on("index.derived_source.enabled")

    @property
    def has_embeddings(self) -> bool:
        """Whether the server runs a model on some field each time that a document is written whole."""
        return bool(self._types() & _SEMANTIC_TYPES)

    @property
    def hides_vectors(self) -> bool:
        """Whether search hits may lack the vectors, as they do by default from Elasticsearch 9.2 on."""
        # Serverless products may show no version.
        version = int(self.settings.get("index.version.created") or _ELASTICSEARCH_9)
        by_default = "true" if _ELASTICSEARCH_9 <= version < _OPENSEARCH_VERSIONS else "false"
        excludes = self.settings.get("index.mapping.exclude_source_vectors", by_default) == "true"
        return excludes and bool(self._types() & _VECTOR_TYPES)

    @property
    def respells_numbers(self) -> bool:
        """Whether the server prints `_source` anew, to store the vectors apart, so that 1.10 comes back as 1.1."""
        derives = self.is_on("index.knn.derived_source.enabled") and "knn_vector" in self._types()
        return derives or self.hides_vectors

    def may_hide(self, names: Iterable[str]) -> bool:
        """Whether a document can hold a field of one of these names that the mapping does not show."""
        fields = dict(all_fields(self.mapping))
        holders = [self.mapping, *(fields.get(parent, {}) for name in names for parent in parents_of(name))]
        return any(str(holder.get("dynamic")).lower().startswith("false") for holder in holders)

    def _types(self) -> set[str | None]:
        return {field.get("type") for _, field in all_fields(self.mapping, with_sub_fields=True)}

    def is_on(self, setting: str) -> bool:
        return bool(self.settings.get(setting) == "true")


class Position(Struct, frozen=True):
    """How far one shard has been written."""

    settled: int
    """The global checkpoint: every copy has the writes up to it, so none can still turn up or be taken back."""
    latest: int
    documents: int
    node: str = ""
    """The one that holds the primary."""


Positions = dict[str, dict[int, Position]]
"""By index UUID and shard."""


def resolve(cluster: Cluster, target: str) -> list[Index]:
    """The indices behind an index name, alias, pattern or data stream, oldest first."""
    indices = []
    for name, entry in cluster.request("GET", path(target), flat_settings=True).items():
        aliases, stream = entry.get("aliases", {}), entry.get("data_stream")
        is_internal = name.startswith(".") and not stream and "*" in target and not target.startswith(".")
        if not is_internal and name != cluster.settings.state_index:
            alias_filter = aliases.get(target, {}).get("filter")
            indices.append(Index(name, entry["settings"], entry["mappings"], aliases, stream, alias_filter))
    return sorted(indices, key=lambda index: (index.created, index.name))


def exists(cluster: Cluster, name: str) -> bool:
    return cluster.find(path(name, "_settings")) is not None


def resolve_some(cluster: Cluster, target: str) -> list[Index]:
    """Like `resolve`, but refuse a pattern that matches nothing."""
    if indices := resolve(cluster, target):
        return indices
    raise RefusedError(f"No index matches {target}.")


def confirm(cluster: Cluster, index: Index) -> Index:
    """The index as it is now. Stop if it has gone or been replaced: a write would create it, or pass by coincidence."""
    if entry := (cluster.find(path(index.name), flat_settings=True) or {}).get(index.name):
        now = replace(index, settings=entry["settings"], mapping=entry["mappings"], aliases=entry.get("aliases", {}))
        if (now.uuid, now.history) == (index.uuid, index.history):
            return now
    raise IndexStoppedError(f"{index.name} was deleted or replaced during the run.")


def read_positions(cluster: Cluster, target: str, expected: Iterable[Index] = ()) -> Positions | None:
    """The position of each started primary shard, or None where statistics are not offered for all `expected`."""
    wanted = ",".join(f"indices.*.{part}" for part in ("uuid", *(f"shards.*.{name}" for name in _SHARD_STATISTICS)))
    try:
        reply = cluster.request(
            "GET", path(target, "_stats", "docs"), level="shards", forbid_closed_indices=False, filter_path=wanted
        )
    except RejectedError as error:
        if error.status == 401 or error.kind == "index_not_found_exception":
            raise
        return None
    positions = {
        entry["uuid"]: {
            int(shard): Position(
                numbers["global_checkpoint"], numbers["max_seq_no"], copy["docs"]["count"], copy["routing"]["node"]
            )
            for shard, copies in entry.get("shards", {}).items()
            for copy in copies
            if copy["routing"]["primary"] and copy["routing"]["state"] in ("STARTED", "RELOCATING")
            if "docs" in copy and (numbers := copy.get("seq_no"))
        }
        for entry in reply.get("indices", {}).values()
    }
    # Security leaves an index out of a pattern without a word, and says so only when it is asked for by name.
    for index in expected:
        with suppress(RejectedError):
            if index.uuid not in positions and index.name != target and read_positions(cluster, index.name) is None:
                return None
    return positions


def refresh(cluster: Cluster, names: Iterable[str]) -> bool:
    """Make every write so far searchable. False where the cluster does not let us."""
    for listed in name_lists(names):
        for _ in cluster.attempts():
            try:
                # With `ignore_unavailable`, security would leave out an index without a word.
                reply = cluster.request("POST", path(listed, "_refresh"))
            except RejectedError as error:
                each = listed.split(",") if "," in listed else []  # One that has gone must not stop the others.
                if error.kind in INDEX_UNAVAILABLE and all(refresh(cluster, [name]) for name in each):
                    break
                return False
            if not reply["_shards"]["total"]:
                return False
            # Unassigned replicas keep `successful` below `total` on a cluster that is otherwise well.
            if not reply["_shards"]["failed"]:
                break
        else:
            raise PartialResultError(listed)
    return True


def count(cluster: Cluster, target: str, query: Mapping[str, Any] | None = None, **params: Any) -> int:
    """How many documents match, on every shard."""
    reply = cluster.search(target, {"size": 0, "track_total_hits": True, "query": all_of(query)}, **params)
    return int(reply["hits"]["total"]["value"])


def all_of(*queries: Mapping[str, Any] | None) -> dict[str, Any]:
    """A query for the documents that match each of those given."""
    return {"bool": {"filter": [query for query in queries if query]}}


def create_if_missing(cluster: Cluster, name: str, body: Mapping[str, Any] | None = None) -> None:
    """Make an index from mappings/index.json or `body`, or a data stream where a template claims the name."""
    if exists(cluster, name):
        return
    try:
        if body:
            cluster.request("PUT", path(name), body)
        else:
            create_analysed(cluster, name)
    except RejectedError as error:
        if "data stream" in str(error):
            cluster.request("PUT", path("_data_stream", name))
        elif error.kind != "resource_already_exists_exception":
            raise


def template_mapping(cluster: Cluster, index: Index) -> dict[str, Any] | None:
    """The mapping that an index's successor will get, or None where no composable template can be seen."""
    try:
        target = path("_index_template", "_simulate_index", index.name)
        if index.data_stream:
            (stream,) = cluster.request("GET", path("_data_stream", index.data_stream))["data_streams"]
            target = path("_index_template", "_simulate", stream["template"])
        template = cluster.request("POST", target).get("template")
    except RejectedError:
        return None
    return template and {"properties": {}, **template.get("mappings", {})}
