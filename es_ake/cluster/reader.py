"""Reading a range of sequence numbers, which holds no context on the server and is safe to repeat."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import msgspec
from msgspec import Raw, Struct, field

from es_ake.cluster.errors import PartialResultError
from es_ake.cluster.indices import Index, all_of
from es_ake.cluster.surrogates import decode_leniently
from es_ake.cluster.transport import TRANSIENT, Cluster, decode, is_complete, path
from es_ake.errors import AkeError

KEEP_ALIVE = "5m"
NO_END = 2**62
PAGE_BYTES = 8_000_000
_SOURCES_A_SEARCH = 100


class Span(Struct, frozen=True):
    """The documents with `after` < `_seq_no` <= `until`, in one shard or, with None, in all."""

    shard: int | None
    after: int
    until: int


class Hit(Struct, gc=False):
    """A document, with its `_source` as the bytes that are stored."""

    id: str = field(name="_id")
    seq_no: int = field(name="_seq_no")
    primary_term: int = field(name="_primary_term")
    version: int = field(name="_version")
    routing: str | None = field(name="_routing", default=None)
    source: Raw = field(name="_source", default=Raw())

    @property
    def address(self) -> dict[str, Any]:
        """What finds the document in its index. Without its routing, it would seem deleted."""
        return {"_id": self.id} if self.routing is None else {"_id": self.id, "routing": self.routing}


class Stamp(Struct, gc=False):
    """A document as it is this instant, whether or not searches see that yet."""

    found: bool | None = None
    seq_no: int = field(name="_seq_no", default=-1)
    version: int = field(name="_version", default=-1)


class _Stamps(Struct):
    docs: list[Stamp]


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

    def page(self, span: Span, size: int, with_source: bool = True) -> tuple[list[Hit], int]:
        """The first documents of a span, and the sequence number up to which they are all that it has."""
        try:
            hits = self._search(span, size + 1, with_source)
        except (ValueError, RecursionError) as error:
            if not with_source:
                raise AkeError(f"The reply to a search of {self.index.name} cannot be read: {error}") from error
            # The server stores JSON with comments in it, and one such document spoils the whole reply.
            hits, reached = self.page(span, size, with_source=False)
            return [whole for hit in hits for whole in self._alone(span, hit)], reached
        if len(hits) <= size:
            return hits, span.until
        return _cut_before(hits, size) or self.page(span, size * 2, with_source)

    def bounded_page(self, span: Span, size: int) -> tuple[list[Hit], int]:
        """Like `page`, but it ends at about `PAGE_BYTES`.

        Nothing tells a document's size beforehand, so it asks for a few at a time.
        """
        hits: list[Hit] = []
        reached, room = span.after, PAGE_BYTES
        while reached < span.until and len(hits) < size and room > 0:
            more, reached = self.page(Span(span.shard, reached, span.until), min(size - len(hits), _SOURCES_A_SEARCH))
            for number, hit in enumerate(more):
                if room <= 0 and (cut := _cut_before(more, number)):
                    more, reached = cut
                    break
                room -= len(hit.source)
            hits += more
        return hits, reached

    def pages(self, span: Span, size: int, with_source: bool = True) -> Iterator[list[Hit]]:
        """All the documents of a span."""
        while span.after < span.until:
            hits, reached = self.page(span, size, with_source)
            span = Span(span.shard, reached, span.until)
            yield hits

    def last_seq_no(self) -> int:
        """The highest sequence number of any matching document."""
        hits = self._search(Span(None, -1, NO_END), 1, with_source=False, order="desc")
        return hits[0].seq_no if hits else -1

    def _alone(self, span: Span, hit: Hit) -> list[Hit]:
        reader = msgspec.structs.replace(self, query={"ids": {"values": [hit.id]}})
        try:
            return reader._search(Span(span.shard, hit.seq_no - 1, hit.seq_no), 1, with_source=True)
        except (ValueError, RecursionError):
            return [hit]

    def _search(self, span: Span, size: int, with_source: bool, order: str = "asc") -> list[Hit]:
        # Neither `filter_path` nor source filtering: both would pass the document's numbers through a double.
        body: dict[str, Any] = {
            "query": all_of({"range": {"_seq_no": {"gt": span.after, "lte": span.until}}}, self.query),
            "sort": [by_seq_no(order)],
            "size": size,
            "_source": with_source,
            "seq_no_primary_term": True,
            "version": True,
            "track_total_hits": False,
        }
        target, params = path(self.index.name, "_search"), self._parameters(span)
        if self.point_in_time:
            target, body["pit"] = "/_search", {"id": self.point_in_time, "keep_alive": KEEP_ALIVE}
        for _ in self.cluster.attempts():
            # A node that is shutting down answers 500.
            reply = decode_leniently(
                self.cluster.send("POST", target, body, resend=TRANSIENT | {500}, **params), _Reply
            )
            if is_complete({"_shards": reply.shards, "timed_out": reply.timed_out}) and reply.shards["total"]:
                return list(reply.hits.hits)
        raise PartialResultError(self.index.name)

    def _parameters(self, span: Span) -> dict[str, Any]:
        params: dict[str, Any] = {"allow_partial_search_results": False}
        if span.shard is not None:
            replicas_trail = self.index.settings.get("index.replication.type") == "SEGMENT"
            params["preference"] = f"_shards:{span.shard}{'|_primary' if replicas_trail else ''}"
        if self.index.has_search_pipeline:
            params["search_pipeline"] = "_none"
        return params


def _cut_before(hits: list[Hit], number: int) -> tuple[list[Hit], int] | None:
    """A shorter page. Shrinking an index makes sequence numbers repeat, and a page must not end among equals."""
    following = hits[number].seq_no
    kept = [hit for hit in hits if hit.seq_no < following]
    return (kept, following - 1) if kept else None


def read_stamps(cluster: Cluster, index: str, hits: Sequence[Hit]) -> list[Stamp]:
    """What has become of some documents since they were read."""
    body = {"docs": [hit.address for hit in hits]}
    for _ in cluster.attempts():
        stamps: list[Stamp] = decode(cluster.send("POST", path(index, "_mget"), body, _source=False), _Stamps).docs
        if all(stamp.found is not None for stamp in stamps):
            return stamps
    raise PartialResultError(index)


def by_seq_no(order: str) -> dict[str, Any]:
    """A sort that also works in an index with no mapping yet."""
    return {"_seq_no": {"order": order, "unmapped_type": "long"}}


@contextmanager
def point_in_time(cluster: Cluster, index: Index) -> Iterator[str]:
    """A frozen view of an index, released on every way out."""
    closing: dict[str, Any]
    if cluster.is_opensearch:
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
