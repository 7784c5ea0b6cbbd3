"""A seeded sample of an index's documents."""

import random
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from es_ake.cluster.connection.errors import RejectedError, ResponseError, UnreachableError
from es_ake.cluster.connection.surrogates import decode_leniently
from es_ake.cluster.connection.transport import Cluster
from es_ake.cluster.indices import all_of, count
from es_ake.cluster.reader import PAGE_BYTES, by_seq_no

_IDS_PER_PAGE = 2500
_MAX_TERMS = 60_000


def sample_sources(
    cluster: Cluster,
    target: str,
    fields: Sequence[str],
    size: int,
    query: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The ids and `fields` of up to `size` documents, shuffled, so that any first part is a fair sample too."""
    addresses = _addresses(cluster, target, size, query, seed) if size > 0 else []
    addresses.sort(key=lambda address: (zlib.crc32(f"{seed}:{address['_id']}".encode()), address["_id"]))
    del addresses[size:]
    start, step = 0, 4
    while chosen := addresses[start : start + step]:
        found, size = _fetch(cluster, chosen, fields)
        start += step
        # The order is random, so the documents so far tell the size of the next.
        step = max(1, min(step * 4, 1000, step * PAGE_BYTES // max(size, 1)))
        yield from ((each["_id"], each.get("_source", {})) for each in found if each.get("found"))


def _fetch(cluster: Cluster, addresses: list[dict[str, str]], fields: Sequence[str]) -> tuple[list[Any], int]:
    """Some documents, and their bytes. A request that fails is halved, and a document that fails alone is left out."""
    params: dict[str, Any] = {"resend": None} if len(addresses) > 1 else {}
    try:
        reply = cluster.send("POST", "/_mget", {"docs": addresses}, _source_includes=",".join(fields), **params)
        return decode_leniently(reply, dict[str, Any])["docs"], len(reply)
    except (UnreachableError, ResponseError, ValueError, RecursionError) as error:
        if not (half := len(addresses) // 2):
            if isinstance(error, UnreachableError) or getattr(error, "status", 400) not in (400, 413, 500):
                raise
            return [], 0
    first, second = _fetch(cluster, addresses[:half], fields), _fetch(cluster, addresses[half:], fields)
    return first[0] + second[0], first[1] + second[1]


def _addresses(
    cluster: Cluster, target: str, size: int, query: Mapping[str, Any] | None, seed: int
) -> list[dict[str, str]]:
    try:
        hits = _seeded_hits(cluster, target, size, query, seed)
    except RejectedError:  # The index has no sequence numbers to seed an order with, or allows only small pages.
        hits = _unseeded_hits(cluster, target, min(size, 10_000), query)
    names = {"_index": "_index", "_id": "_id", "_routing": "routing"}
    return [{name: hit[key] for key, name in names.items() if key in hit} for hit in hits]


def _unseeded_hits(cluster: Cluster, target: str, size: int, query: Mapping[str, Any] | None) -> list[dict[str, Any]]:
    shuffled = {"function_score": {"query": all_of(query), "random_score": {}, "boost_mode": "replace"}}
    try:
        return list(cluster.search(target, {"query": shuffled, "size": size, "_source": False})["hits"]["hits"])
    except RejectedError as error:
        if "max_result_window" not in str(error):
            raise
        return _unseeded_hits(cluster, target, size // 2, query)


def _seeded_hits(
    cluster: Cluster, target: str, size: int, query: Mapping[str, Any] | None, seed: int
) -> list[dict[str, Any]]:
    total = count(cluster, target, query)
    if total > size:
        query = all_of(query, _lots(cluster, target, size / total, seed))
    order = {"query": all_of(query), "random_score": {"seed": seed, "field": "_seq_no"}, "boost_mode": "replace"}
    body = {"query": {"function_score": order}, "sort": ["_score", by_seq_no("asc")], "_source": False}
    hits: list[dict[str, Any]] = []
    while len(hits) < 2 * size:
        after = {"search_after": hits[-1]["sort"]} if hits else {}
        page = cluster.search(target, {**body, **after, "size": _IDS_PER_PAGE})["hits"]["hits"]
        hits += page
        if len(page) < _IDS_PER_PAGE:
            break
    return hits


def _lots(cluster: Cluster, target: str, share: float, seed: int) -> dict[str, Any] | None:
    """A query for a little more than `share` of all sequence numbers, where they are few enough to list.

    `random_score` alone visits every document, and is salted with the index's name, so equal indices would differ.
    """
    last = cluster.search(target, {"size": 1, "sort": [by_seq_no("desc")], "_source": False})["hits"]["hits"]
    numbers = last[0]["sort"][0] + 1 if last else 0
    drawn = round(numbers * share * 1.15)
    if not 100 <= drawn <= min(numbers, _MAX_TERMS):
        return None
    return {"terms": {"_seq_no": random.Random(seed).sample(range(numbers), drawn)}}
