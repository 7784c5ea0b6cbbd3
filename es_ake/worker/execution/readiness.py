"""Waiting until the shards of some indices can be read."""

from collections.abc import Sequence

from es_ake.cluster.connection.errors import IndexStoppedError
from es_ake.cluster.connection.transport import Cluster, path
from es_ake.cluster.indices import Index, Positions, confirm, read_positions
from es_ake.errors import AkeError


def ready_positions(
    cluster: Cluster, target: str, indices: Sequence[Index], patient: bool, stopped: dict[str, AkeError]
) -> Positions | None:
    """Like `read_positions`, with the indices that are not ready put into `stopped`.

    If `patient`, it waits until all shards answer, and until the writes that they had at first are settled.
    """
    first: Positions = {}
    for _ in cluster.attempts():
        if (positions := read_positions(cluster, target, indices)) is None:
            return None
        first, troubles = positions | first, {}
        for index in indices:
            shards, earlier = positions.get(index.uuid, {}), first.get(index.uuid, {})
            if len(shards) < index.shards:
                try:
                    confirm(cluster, index)
                    troubles[index.name] = f"Some shards of {index.name} are unavailable."
                except IndexStoppedError as error:
                    stopped[index.name] = error
            elif patient and any(at.settled < min(at.latest, earlier.get(n, at).latest) for n, at in shards.items()):
                troubles[index.name] = f"Some writes to {index.name} have not reached all its replicas."
                if index.settings.get("index.translog.durability", "").lower() == "async":
                    cluster.if_offered("flush", cluster.request, "POST", path(index.name, "_flush"))
        if not (patient and troubles):
            break
    stopped |= {name: IndexStoppedError(f"{text} Check the cluster's health.") for name, text in troubles.items()}
    return positions
