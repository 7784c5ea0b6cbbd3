"""Clearing the state of indices that have been deleted."""

from collections.abc import Sequence
from contextlib import suppress

from es_ake.cluster.connection.transport import Cluster
from es_ake.cluster.indices import Index
from es_ake.cluster.state import Copy, Cursor, Job, State
from es_ake.errors import AkeError
from es_ake.worker.planning.profiles import Profiles


def forget_deleted_indices(cluster: Cluster, present: Sequence[Index]) -> None:
    """Delete their jobs, cursors and profiles, and the records of copies. What fails is left to the next run."""
    state = State(cluster.with_patience(0))
    with suppress(AkeError):
        others = set(state.keys(Job)) - {index.uuid for index in present}
        if not (others and (gone := sorted(others & _tombstones(cluster)))):
            return
        jobs, names = state.get_many(Job, gone), state.keys(Copy)
        copies = zip(names, state.get_many(Copy, names), strict=True)
        state.delete(Copy, [name for name, copy in copies if copy and copy.dest_uuid in gone and not copy.blocked])
        state.delete(Cursor, state.keys_where("index_uuid", *gone))
        state.delete(Job, gone)
        Profiles(state).drop_unused(jobs)


def _tombstones(cluster: Cluster) -> set[str]:
    """The UUIDs of the indices that were deleted last. An index that we cannot see may only be hidden from us."""
    target, wanted = "/_cluster/state/metadata", "metadata.index-graveyard.tombstones.index.index_uuid"
    reply = cluster.if_offered("graveyard", cluster.request, "GET", target, filter_path=wanted, resend=None)
    tombstones = (reply or {}).get("metadata", {}).get("index-graveyard", {}).get("tombstones", ())
    return {each["index"]["index_uuid"] for each in tombstones}
