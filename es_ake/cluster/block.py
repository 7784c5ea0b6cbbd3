"""A write block that does not outlive the process that set it."""

import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from es_ake.cluster.transport import Cluster, path
from es_ake.errors import AkeError


@contextmanager
def write_block(cluster: Cluster, index: str) -> Iterator[None]:
    """Reject writes to an index for a while. Those under way are finished first."""
    with _guardian(cluster, index):
        try:
            if not cluster.request("PUT", path(index, "_block", "write")).get("acknowledged"):
                raise AkeError(f"Not every shard of {index} confirmed the write block. Run the command again.")
            yield
        finally:
            lift(cluster, index)


def lift(cluster: Cluster, index: str) -> None:
    cluster.request("PUT", path(index, "_settings"), {"index.blocks.write": None}, ignore_unavailable=True)


@contextmanager
def _guardian(cluster: Cluster, index: str) -> Iterator[None]:
    """A process that lifts the block if this one dies: its standard input then ends without a word of dismissal."""
    if not cluster.is_portable:
        yield
        return
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, start_new_session=True) as process:
        assert process.stdin
        pickle.dump((cluster, index), process.stdin)
        try:
            yield
        finally:
            with suppress(BrokenPipeError):
                process.stdin.write(b"dismissed")


if __name__ == "__main__":
    orders = pickle.load(sys.stdin.buffer)
    if not sys.stdin.buffer.read(1):
        lift(*orders)
