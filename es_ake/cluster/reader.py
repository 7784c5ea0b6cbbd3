"""Reading a range of sequence numbers, which holds no context on the server and is safe to repeat."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import accumulate
from typing import Any

import msgspec
from msgspec import Raw, Struct, field

from es_ake.cluster.connection.errors import PartialResultError, ResponseError, UnreachableError
from es_ake.cluster.connection.surrogates import decode_leniently
from es_ake.cluster.connection.transport import TRANSIENT, Cluster, decode, is_complete, path
from es_ake.cluster.indices import Index, all_of
from es_ake.errors import AkeError

KEEP_ALIVE = "5m"
NO_END = 2**62
PAGE_BYTES = 8_000_000
_MAX_UNMEASURED = 16
"""How many documents to ask for at once where the cluster runs no scripts, so that nothing tells their size."""
_SIZE_SCRIPT = f"try {{ return params._source.toString().length() }} catch (Exception e) {{ return {PAGE_BYTES} }}"
_IDS_ONLY = {"_source": False}
_WITH_SIZE = {"_source": False, "script_fields": {"size": {"script": {"source": _SIZE_SCRIPT}}}}
_TOO_LARGE = frozenset({413, 429, 500})


class _MalformedError(AkeError):
    """The server stores JSON with comments in it, and one such document spoils a whole reply."""


class _TooLargeError(AkeError):
    """Even the smallest search keeps failing, as it does for a document that is more than a node can send."""


class SeqNoRange(Struct, frozen=True):
    """The documents with `after` < `_seq_no` <= `until`, in one shard or, with None, in all."""

    shard: int | None
    after: int
    until: int

    def up_to(self, end: int) -> "SeqNoRange":
        return SeqNoRange(self.shard, self.after, min(self.until, end))


class _Measures(Struct, gc=False):
    size: tuple[int] = (0,)


class Hit(Struct, gc=False):
    """A document, with its `_source` as the bytes that are stored."""

    id: str = field(name="_id")
    seq_no: int = field(name="_seq_no")
    primary_term: int = field(name="_primary_term")
    version: int = field(name="_version")
    routing: str | None = field(name="_routing", default=None)
    source: Raw = field(name="_source", default=Raw())
    fields: _Measures | None = None

    @property
    def address(self) -> dict[str, Any]:
        """What finds the document in its index. Without its routing, it would seem deleted."""
        return {"_id": self.id} if self.routing is None else {"_id": self.id, "routing": self.routing}


class DocVersion(Struct, gc=False):
    """A document as it is this instant, whether or not searches see that yet."""

    found: bool | None = None
    seq_no: int = field(name="_seq_no", default=-1)
    primary_term: int = field(name="_primary_term", default=0)
    version: int = field(name="_version", default=-1)


class _DocVersions(Struct):
    docs: list[DocVersion]


class _Hits(Struct):
    hits: list[Hit]


class _Reply(Struct):
    shards: dict[str, Any] = field(name="_shards")
    timed_out: bool
    hits: _Hits


class IndexReader(Struct):
    """Reads one index, or the part of it that matches a query, perhaps at a point in time."""

    cluster: Cluster
    index: Index
    query: Mapping[str, Any] | None = None
    point_in_time: str | None = None
    with_vectors: bool = False
    """Whether to ask for the vectors that Elasticsearch leaves out of hits."""

    @property
    def _with_source(self) -> dict[str, Any]:
        # OpenSearch can hide its vectors too, but not from a request that says `true`.
        return {"_source": {"exclude_vectors": False} if self.with_vectors else True}

    def page(self, seq_nos: SeqNoRange, size: int, with_source: bool = True) -> tuple[list[Hit], int]:
        """The first documents of a range, and the sequence number up to which they are all that it has."""
        try:
            hits, asked = self._search(seq_nos, size + 1, self._with_source if with_source else _IDS_ONLY)
        except (_MalformedError, _TooLargeError) as error:
            if not with_source:
                raise
            hits, reached = self.page(seq_nos, size if isinstance(error, _MalformedError) else 1, with_source=False)
            return [whole for hit in hits for whole in self._alone(seq_nos, hit)], reached
        if len(hits) < asked:
            return hits, seq_nos.until
        return _cut_before(hits, asked - 1) or self.page(seq_nos, size * 2, with_source)

    def bounded_page(self, seq_nos: SeqNoRange, size: int) -> tuple[list[Hit], int]:
        """Like `page`, but it ends at about `PAGE_BYTES`. The server measures the documents before it sends them."""
        measuring = None
        with suppress(_MalformedError, _TooLargeError):
            measuring = self.cluster.if_offered("scripts", self._search, seq_nos, size + 1, _WITH_SIZE)
        if not measuring:
            return self._page_in_steps(seq_nos, size)
        measured, asked = measuring
        totals = accumulate(hit.fields.size[0] if hit.fields else 0 for hit in measured[: asked - 1])
        fitting = max(1, sum(total <= PAGE_BYTES for total in totals))
        if fitting < len(measured):
            seq_nos = seq_nos.up_to(measured[fitting - 1].seq_no)
        return self.page(seq_nos, fitting) if measured else ([], seq_nos.until)

    def pages(self, seq_nos: SeqNoRange, size: int, with_source: bool = True) -> Iterator[list[Hit]]:
        """All the documents of a range."""
        while seq_nos.after < seq_nos.until:
            hits, reached = self.page(seq_nos, size, with_source)
            seq_nos = SeqNoRange(seq_nos.shard, reached, seq_nos.until)
            yield hits

    def last_seq_no(self) -> int:
        """The highest sequence number of any matching document."""
        hits, _ = self._search(SeqNoRange(None, -1, NO_END), 1, _IDS_ONLY, order="desc")
        return hits[0].seq_no if hits else -1

    def _page_in_steps(self, seq_nos: SeqNoRange, size: int) -> tuple[list[Hit], int]:
        hits: list[Hit] = []
        reached, room, step = seq_nos.after, PAGE_BYTES, 1
        while reached < seq_nos.until and len(hits) < size and room > 0:
            more, reached = self.page(SeqNoRange(seq_nos.shard, reached, seq_nos.until), min(size - len(hits), step))
            room -= sum(len(hit.source) for hit in more)
            step = min(step * 2, _MAX_UNMEASURED)
            hits += more
        return hits, reached

    def _alone(self, seq_nos: SeqNoRange, hit: Hit) -> list[Hit]:
        """A document with its source, or without where that cannot be had."""
        reader = msgspec.structs.replace(self, query={"ids": {"values": [hit.id]}})
        try:
            return reader._search(SeqNoRange(seq_nos.shard, hit.seq_no - 1, hit.seq_no), 1, self._with_source)[0]
        except (_MalformedError, _TooLargeError):
            return [hit]

    def _search(
        self, seq_nos: SeqNoRange, size: int, wanted: dict[str, Any], order: str = "asc"
    ) -> tuple[list[Hit], int]:
        """The hits, and how many were asked for. Each failure halves that, since it may have been the cause."""
        size = min(size, int(self.index.settings.get("index.max_result_window", size)))
        # Neither `filter_path` nor source filtering: both would pass the document's numbers through a double.
        body: dict[str, Any] = {
            "query": all_of({"range": {"_seq_no": {"gt": seq_nos.after, "lte": seq_nos.until}}}, self.query),
            "sort": [by_seq_no(order)],
            "size": size,
            **wanted,
            "seq_no_primary_term": True,
            "version": True,
            "track_total_hits": False,
        }
        target, params = path(self.index.name, "_search"), self._parameters(seq_nos)
        if self.point_in_time:
            target, body["pit"] = "/_search", {"id": self.point_in_time, "keep_alive": KEEP_ALIVE}
        for _ in self.cluster.attempts():
            failure: AkeError = PartialResultError(self.index.name)
            try:
                reply = decode_leniently(self.cluster.send("POST", target, body, resend=None, **params), _Reply)
                if is_complete({"_shards": reply.shards, "timed_out": reply.timed_out}) and reply.shards["total"]:
                    return reply.hits.hits, body["size"]
            except UnreachableError as error:
                failure = error
            except ResponseError as error:
                if error.status not in TRANSIENT | _TOO_LARGE:
                    raise
                failure = _TooLargeError(str(error)) if error.status in _TOO_LARGE else error
            except (ValueError, RecursionError) as error:
                raise _MalformedError(f"The reply to a search of {self.index.name} cannot be read: {error}") from error
            body["size"] = max(min(size, 2), body["size"] // 2)
        raise failure

    def _parameters(self, seq_nos: SeqNoRange) -> dict[str, Any]:
        params: dict[str, Any] = {"allow_partial_search_results": False}
        if seq_nos.shard is not None:
            params["preference"] = f"_shards:{seq_nos.shard}{'|_primary' if self.index.replicas_trail else ''}"
        elif self.index.replicas_trail and not self.point_in_time:
            params["preference"] = "_primary"
        if self.index.has_search_pipeline:
            params["search_pipeline"] = "_none"
        return params


def _cut_before(hits: list[Hit], number: int) -> tuple[list[Hit], int] | None:
    """A shorter page. Shrinking an index makes sequence numbers repeat, and a page must not end among equals."""
    following = hits[number].seq_no
    kept = [hit for hit in hits if hit.seq_no < following]
    return (kept, following - 1) if kept else None


def read_versions(cluster: Cluster, index: str, hits: Sequence[Hit]) -> list[DocVersion]:
    """What has become of some documents since they were read."""
    body = {"docs": [hit.address for hit in hits]}
    for _ in cluster.attempts():
        versions: list[DocVersion] = decode(
            cluster.send("POST", path(index, "_mget"), body, _source=False), _DocVersions
        ).docs
        if all(now.found is not None for now in versions):
            return versions
    raise PartialResultError(index)


def by_seq_no(order: str) -> dict[str, Any]:
    """A sort that also works in an index with no mapping yet."""
    return {"_seq_no": {"order": order, "unmapped_type": "long"}}


@contextmanager
def point_in_time(cluster: Cluster, index: Index) -> Iterator[str]:
    """A frozen view of an index, released on every way out."""
    closing: dict[str, Any]
    if index.is_made_by_opensearch or cluster.is_opensearch:
        target = path(index.name, "_search", "point_in_time")
        opened = cluster.request("POST", target, keep_alive=KEEP_ALIVE, allow_partial_pit_creation=False)["pit_id"]
        target, closing = "/_search/point_in_time", {"pit_id": [opened]}
    else:
        opened = cluster.request("POST", path(index.name, "_pit"), keep_alive=KEEP_ALIVE)["id"]
        target, closing = "/_pit", {"id": opened}
    try:
        yield opened
    finally:
        with suppress(AkeError):  # It expires by itself.
            cluster.send("DELETE", target, closing, resend=None)
