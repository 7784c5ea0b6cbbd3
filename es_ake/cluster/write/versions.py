"""Documents' versions, which an outside writer may choose: where they can be kept, and how such a writer shows."""

import re
from collections.abc import Sequence
from itertools import pairwise

from es_ake.cluster.connection.errors import ExternalVersionsError
from es_ake.cluster.connection.transport import Cluster
from es_ake.cluster.indices import Index, read_positions
from es_ake.cluster.reader import NO_END, Hit, IndexReader, SeqNoRange

_PROBED = 1000
_UNDER_A_MINUTE = re.compile(r"-1|0\w*|\d+(micros|nanos)|[1-5]?\d{1,4}ms|[1-5]?\ds")


def obstacle_to_replacing(index: Index) -> str | None:
    """Why a document cannot be written back whole, if it cannot."""
    if index.settings.get("index.final_pipeline", "_none") != "_none":
        return "the final ingest pipeline would run again"
    if index.has_embeddings:
        return "the server would compute the embeddings again"
    return "searches leave out the vectors" if index.hides_vectors else None


def obstacle_to_keeping(index: Index) -> str | None:
    """Why a document cannot be written back at its own version, if it cannot."""
    if _UNDER_A_MINUTE.fullmatch(index.settings.get("index.gc_deletes", "60s").lower()):
        return "index.gc_deletes is under 60s, so a deleted document could come back"
    return obstacle_to_replacing(index)


def check_versions(index: Index, hits: Sequence[Hit], inherited: int, one_shard: bool) -> None:
    """Stop at versions that the server's own counting cannot have reached. `hits` are in sequence order.

    Each write raises one version by one and uses up one sequence number, so the versions of any documents of a shard
    add up to no more than the numbers used so far. `inherited` allows for writes made before an index was copied.
    """
    was_merged = "index.resize.source.uuid" in index.settings or any(a.seq_no == b.seq_no for a, b in pairwise(hits))
    total = 0
    for hit in hits:
        total = hit.version + (total if one_shard and not was_merged else 0)
        if total > hit.seq_no + 1 + inherited or not hit.version:
            raise ExternalVersionsError(
                f"{index.name} has external versions (document {hit.id!r} is at version {hit.version}). Pass "
                "`--versions keep` if their writer never sends different contents under one version, or "
                "`--versions ignore` if no writer sets versions any more. Otherwise use `es-ake reindex`."
            )


def probe_versions(cluster: Cluster, index: Index, inherited: int) -> None:
    """Look for external versions where they show best: among the oldest writes of each shard."""
    by_shard = read_positions(cluster, index.name) is not None
    for shard in range(index.shards) if by_shard else [None]:
        hits, _ = IndexReader(cluster, index).page(SeqNoRange(shard, -1, NO_END), _PROBED, with_source=False)
        check_versions(index, hits, inherited, one_shard=by_shard)
