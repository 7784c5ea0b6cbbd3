"""What an index's writes have to wait for: a full disk, or a by-query task of its owner's."""

import re
from fnmatch import fnmatchcase

from es_ake.cluster.connection.errors import HeldError
from es_ake.cluster.connection.transport import Cluster
from es_ake.cluster.indices import Index

_BY_QUERY = re.compile(r"([\w-]+) \[([^]]*)]")
"""A task's description, such as `delete-by-query [logs-*, news]`."""


def check_not_held(cluster: Cluster, index: Index) -> None:
    """Raise `HeldError` unless the index, as it has just been confirmed, can be written now."""
    if index.is_on("index.blocks.read_only_allow_delete"):
        raise HeldError(f"{index.name} takes no writes for now: its disk may be full (read_only_allow_delete).")
    check_no_tasks(cluster, index)


def check_no_tasks(cluster: Cluster, index: Index) -> None:
    """Raise `HeldError` while a by-query task runs on the index, since it skips or stops at any newer write."""
    params = {"actions": "*byquery", "detailed": True, "group_by": "none"}
    reply = cluster.if_offered("tasks", cluster.request, "GET", "/_tasks", **params)
    names = ["_all", index.name, *index.aliases, *filter(None, [index.data_stream])]
    for task in (reply or {}).get("tasks", ()):
        if found := _BY_QUERY.match(task.get("description", "")):
            # Date math could stand for any index.
            patterns = ["*" if each[:1] in "<" else each for each in found[2].split(", ")]
            if any(fnmatchcase(name, pattern) for name in names for pattern in patterns):
                raise HeldError(f"The {found[1]} task {task['node']}:{task['id']} is running on {index.name}.")
