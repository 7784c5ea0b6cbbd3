"""What workers remember, in an index of their own. A mapping's `_meta` belongs to the index's owner."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from es_ake.cluster.connection.errors import PartialResultError, RejectedError, kind_and_reason
from es_ake.cluster.connection.transport import Cluster, path
from es_ake.cluster.indices import Index, Position, create_if_missing, exists, refresh, resolve
from es_ake.cluster.mappings import shipped
from es_ake.cluster.reader import SeqNoRange
from es_ake.cluster.write.actions import action
from es_ake.cluster.write.bulk import send_bulk
from es_ake.errors import AkeError, RefusedError

FORMAT = 1

Versions: TypeAlias = Literal["check", "keep", "ignore"]


class Job(Struct, frozen=True):
    """How one index is enriched."""

    fields: tuple[str, ...] = ()
    language_field: str | None = None
    extract: dict[str, Any] = {}
    output: dict[str, Any] = {}
    checksums: dict[str, str] = {}
    """Of the engine, the classifier and the vocabularies. Empty until the first run."""
    earlier_checksums: tuple[dict[str, str], ...] = ()
    """Those that it had before a newer engine took over, under which some documents may still be written."""
    profile: str | None = None
    previous_profile: str | None = None
    auto_profile: bool = True
    sampled: int = 0
    """How many documents there were when they last proved too few for a profile."""
    versions: Versions = "check"
    inherited_versions: int = 0

    @property
    def engine(self) -> int:
        """The version of the results, or 0 before the first run."""
        return int(self.checksums.get("engine", 0))

    @property
    def inputs(self) -> list[str]:
        """Every field that is read."""
        return [*self.fields, *filter(None, [self.language_field])]


class Doubt(Struct, frozen=True):
    """A part of a shard that was read while a write may have been on the primary alone.

    Such a write hides the document that it replaces. If the primary fails, that comes back behind the cursor.
    """

    after: int
    node: str
    until: int | None = None
    """The doubt is over once the same primary has settled this far. None until the reading has ended."""

    def at(self, position: Position) -> "Doubt | None":
        """What is left of it."""
        is_over = position.node == self.node and self.until is not None and position.settled >= self.until
        return None if is_over else self


class Cursor(Struct):
    """How far one job, with one query, has got in one index."""

    index_uuid: str
    basis: str
    """Whatever else must stay the same for the positions to hold."""
    done: dict[int, int] = {}
    failures: list[SeqNoRange] = []
    """Where documents failed."""
    doubts: dict[int, Doubt] = {}
    term_limits: dict[str, int] = {}
    """Each field's `ignore_above` as it was, so that a lower one is noticed."""

    def start(self, shard: int, position: Position) -> int:
        """Where to go on in a shard. One that has lost its newest writes is read again whole."""
        done, doubt = self.done.get(shard, -1), self.doubts.get(shard)
        if doubt and doubt.node != position.node:
            done = min(done, doubt.after)
        return done if done <= position.latest else -1


class StoredProfile(Struct):
    data: bytes


class Copy(Struct):
    """How far `reindex` has got with one destination."""

    source: str
    source_uuid: str
    dest_uuid: str | None = None
    blocked: bool = False
    """Whether a write block on the source may be ours."""
    verified_at: int | None = None
    """How many writes the destination had taken when it was found complete."""
    token: str = ""
    """Tells one run's block from the next one's."""
    alias_due: str | None = None
    """The alias to point at the verified copy, until that is known to be done."""
    retires_source: bool = False
    """Whether that alias is the source's, so that all its aliases move and its block stays."""
    source_writes: int = 0
    """How many writes the source had taken when the copy was verified."""


Record = TypeVar("Record", Job, Cursor, StoredProfile, Copy)
_PREFIXES: dict[type, str] = {Job: "job", Cursor: "cursor", StoredProfile: "profile", Copy: "copy"}


class State:
    """The records of one cluster, each under its kind and a key."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._index = cluster.settings.state_index
        self._exists = False

    def get(self, kind: type[Record], key: str) -> Record | None:
        return self.get_many(kind, [key])[0]

    def get_many(self, kind: type[Record], keys: Sequence[str]) -> list[Record | None]:
        """The records under `keys`, with None where there is none."""
        if not keys:
            return []
        for _ in self._cluster.attempts():
            found = self._cluster.request("POST", path(self._index, "_mget"), {"ids": [_id(kind, k) for k in keys]})
            # A shard that is still recovering must not pass for an index that was never enriched.
            errors = {kind_and_reason(entry["error"])[0] for entry in found["docs"] if "error" in entry}
            if "security_exception" in errors:
                raise RejectedError(f"Reading {self._index} is not permitted. See docs/connections.md.", 403, "")
            if errors <= {"index_not_found_exception"}:
                self._exists = not errors
                return [_opened(kind, entry["_source"]) if entry.get("found") else None for entry in found["docs"]]
        raise PartialResultError(self._index)

    def jobs(self, indices: Sequence[Index]) -> list[Job | None]:
        return self.get_many(Job, [index.uuid for index in indices])

    def put(self, records: Mapping[str, Job | Cursor | StoredProfile | Copy]) -> None:
        """Store records by key."""
        lines = []
        for key, record in records.items():
            document = {"format": FORMAT, **msgspec.to_builtins(record, str_keys=True)}
            lines.append(action("index", {"_id": _id(type(record), key)}, msgspec.json.encode(document)))
        self._write(lines)

    def delete(self, kind: type[Record], keys: Iterable[str]) -> None:
        self._write([action("delete", {"_id": _id(kind, key)}) for key in keys])

    def keys_where(self, field: str, *values: str) -> list[str]:
        """The keys of the records in which an indexed field has one of some values."""
        return [key for _, key in self._ids({"terms": {field: values}})]

    def may_hold(self, field: str, value: str) -> bool:
        """Whether a record has a value in an indexed field. Without a refresh, a search cannot rule that out."""
        return not refresh(self._cluster, [self._index]) or bool(self.keys_where(field, value))

    def keys(self, kind: type[Record]) -> list[str]:
        """The keys of the records of a kind."""
        return [key for prefix, key in self._ids({"match_all": {}}) if prefix == _PREFIXES[kind]]

    def _ids(self, query: dict[str, Any]) -> list[tuple[str, str]]:
        if not exists(self._cluster, self._index):
            return []
        refresh(self._cluster, [self._index])
        reply = self._cluster.search(self._index, {"query": query, "_source": False, "size": 10_000})
        return [hit["_id"].partition(":")[::2] for hit in reply["hits"]["hits"]]

    def _write(self, lines: list[bytes]) -> None:
        if not lines:
            return
        if not self._exists:
            self._create()
        for item in send_bulk(self._cluster, self._index, lines, pipeline="_none"):
            if item.error:
                raise AkeError(f"Cannot save the worker's state in {self._index}: {item.reason}")

    def _create(self) -> None:
        body = shipped("state")
        try:
            create_if_missing(self._cluster, self._index, body)
        except RejectedError as error:
            if error.status != 400:
                raise
            # Serverless products choose such settings themselves.
            create_if_missing(self._cluster, self._index, {"mappings": body["mappings"]})
        self._exists = True


def newest_job(jobs: Sequence[Job | None]) -> Job | None:
    """The job that stands for several indices, given oldest first."""
    return next((job for job in reversed(jobs) if job and job.fields), None)


def cursor_key(index: Index, query: Any) -> str:
    """A cursor belongs to its query, so that a filtered run never makes a full one skip documents."""
    return f"{index.uuid}:{digest(query)}"


def digest(value: Any) -> str:
    """A short name for some plain data."""
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:32]


def remembered_job(cluster: Cluster, target: str) -> Job | None:
    """The job with which a target was enriched; None if it was not, or if we may not know."""
    try:
        return newest_job(State(cluster).jobs(resolve(cluster, target)))
    except RejectedError:
        return None


def remembered_fields(cluster: Cluster, target: str) -> list[str]:
    """That job's input fields."""
    return list(job.fields) if (job := remembered_job(cluster, target)) else []


def _id(kind: type, key: str) -> str:
    return f"{_PREFIXES[kind]}:{key}"


def _opened(kind: type[Record], document: dict[str, Any]) -> Record:
    if document.get("format") != FORMAT:
        raise RefusedError("The worker state in this cluster was written by a newer es-ake. Upgrade this one.")
    try:
        return msgspec.convert(document, kind, str_keys=True)
    except msgspec.ValidationError as error:
        raise RefusedError(f"The worker state in this cluster is damaged: {error}") from error
