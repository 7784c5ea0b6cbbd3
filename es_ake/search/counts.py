"""Counts of a field's values that are right on several shards.

Each shard reports only its own top values, so a plain `terms` aggregation can miss a value or count it short.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from msgspec import Struct

Search: TypeAlias = Callable[[dict[str, Any]], dict[str, Any]]
"""Runs a request body against the documents of one query."""

_RUNNERS_UP = 100
_FIRST_SHARD_SIZE = 1000
_GROWTH = 20
_RAREST_TYPICAL = 0.005
# What all shards together may send to the coordinating node, which holds it in memory.
_MOST_BUCKETS = 500_000


class ValueCounts(Struct):
    """Documents by value, in the order to show them."""

    by_value: dict[str, int]
    total: int
    exact: bool = True


def commonest(search: Search, field: str, size: int, include: str | list[str] | None = None) -> ValueCounts:
    """The values in most documents. The shards are asked for more until the error bounds prove the list right."""
    terms: dict[str, Any] = {"field": field, "size": size + _RUNNERS_UP, "show_term_doc_count_error": True}
    if include is not None:
        terms["include"] = include
    shard_size = _FIRST_SHARD_SIZE + 2 * size
    while True:
        reply, found = _aggregate(search, {"terms": {**terms, "shard_size": shard_size}})
        counts = _counts(found)
        if _is_certain(found, size):
            return ValueCounts(dict(list(counts.items())[:size]), total_of(reply))
        largest = _MOST_BUCKETS // reply["_shards"]["total"]
        if shard_size >= largest:
            recounted = list(_recount(search, field, list(counts)).items())
            return ValueCounts(dict(recounted[:size]), total_of(reply), exact=False)
        shard_size = min(shard_size * _GROWTH, largest)


def by_year(search: Search, field: str, size: int) -> ValueCounts:
    """The latest years of a date."""
    years = {"field": field, "calendar_interval": "year", "format": "yyyy", "min_doc_count": 1}
    reply, found = _aggregate(search, {"date_histogram": years})
    return ValueCounts(dict(list(_counts(found).items())[::-1][:size]), total_of(reply))


def most_typical(search: Search, field: str, size: int, without: Sequence[str]) -> ValueCounts:
    """The values that are most over-represented in these documents, against the whole index."""
    terms = {"field": field, "size": size + len(without), "shard_size": _FIRST_SHARD_SIZE + size, "min_doc_count": 2}
    # Each candidate costs a look-up of its frequency in the index, so those too rare to be typical are left out.
    reply = search({"size": 0, "track_total_hits": True})
    terms["shard_min_doc_count"] = 1 + int(_RAREST_TYPICAL * total_of(reply) / max(reply["_shards"]["total"], 1))
    reply, found = _aggregate(search, {"significant_terms": terms})
    values = [bucket["key"] for bucket in found.get("buckets", ()) if bucket["key"] not in without][:size]
    counts = _recount(search, field, values)
    return ValueCounts({value: counts[value] for value in values if value in counts}, total_of(reply))


def _is_certain(found: dict[str, Any], size: int) -> bool:
    """Whether the first `size` counts are whole, and no other value can have a higher one."""
    if not (unseen := found.get("doc_count_error_upper_bound")):
        return True
    buckets = [(bucket["doc_count"], bucket["doc_count_error_upper_bound"]) for bucket in found["buckets"]]
    shown, rest = buckets[:size], buckets[size:]
    if not rest or any(error for _, error in shown):
        return False
    return bool(max(rest[-1][0] + unseen, *(count + error for count, error in rest)) <= shown[-1][0])


def _recount(search: Search, field: str, values: list[str]) -> dict[str, int]:
    if not values:
        return {}
    _, found = _aggregate(search, {"terms": {"field": field, "include": values, "size": len(values)}})
    return _counts(found)


def _counts(found: dict[str, Any]) -> dict[str, int]:
    return {str(each.get("key_as_string", each["key"])): each["doc_count"] for each in found.get("buckets", ())}


def _aggregate(search: Search, aggregation: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    reply = search({"size": 0, "track_total_hits": True, "aggs": {"values": aggregation}})
    return reply, reply.get("aggregations", {}).get("values", {})


def total_of(reply: dict[str, Any]) -> int:
    """How many documents a search found."""
    return int(reply["hits"]["total"]["value"])
