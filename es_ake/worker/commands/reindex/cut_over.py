"""The end of a copy: a write block on the source, and the move of its aliases. Neither is left half done."""

import logging
import pickle
import secrets
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from msgspec.structs import replace

from es_ake.cluster.connection.errors import RejectedError
from es_ake.cluster.connection.transport import Cluster, path
from es_ake.cluster.indices import Index, exists, resolve
from es_ake.cluster.state import Copy, State
from es_ake.cluster.write.pins import owners_aliases
from es_ake.errors import AkeError
from es_ake.worker.commands.reindex.copying import writes_taken

log = logging.getLogger(__name__)

GUARDIAN_SECONDS = 1800


class CutOver:
    """Each step is recorded before it is taken, so that another process can end what this one began."""

    def __init__(self, cluster: Cluster, dest: str, copy: Copy) -> None:
        self._cluster, self._dest, self._copy = cluster, dest, copy
        self._how_to_lift = f'PUT /{copy.source}/_settings {{"index.blocks.write": null}}'

    @contextmanager
    def blocking(self, source: Index) -> Iterator[None]:
        """Reject writes to the source, once those under way are done, and `end` on every way out."""
        self._record(blocked=not source.is_read_only, token=secrets.token_hex(8))
        with self._guardian():
            try:
                block = path(source.name, "_block", "write")
                if self._copy.blocked and not self._cluster.request("PUT", block).get("acknowledged"):
                    raise AkeError(f"Not every shard of {source.name} confirmed the block. Run the command again.")
                yield
            finally:
                self.end()

    def commit(self, source: Index, source_writes: int, dest_writes: int, alias: str | None) -> None:
        """Declare the copy complete. From here on the cut-over is finished, and not undone."""
        aliases = owners_aliases(source)
        self._record(
            verified_at=dest_writes, source_writes=source_writes, alias_due=alias, retires_source=alias in aliases
        )
        if aliases and alias not in aliases:
            log.warning(
                "These aliases stay on %s, whose later writes are not copied: %s.", source.name, ", ".join(aliases)
            )

    def end(self) -> Copy:
        """Move the aliases if that is due, and lift our block unless the copy has taken the source's place."""
        copy, refusal, is_retired = self._copy, None, False
        if not (copy.blocked or copy.alias_due):
            return copy
        try:
            try:
                is_retired = bool(copy.alias_due and self._move_aliases(copy.alias_due) and copy.retires_source)
            except RejectedError as error:
                refusal = error
            if copy.blocked and not is_retired:
                settings = {"index.blocks.write": None}
                self._cluster.request("PUT", path(copy.source, "_settings"), settings, ignore_unavailable=True)
        except AkeError as error:
            raise AkeError(
                f"{error} The write block on {copy.source} may still stand. Run the command again to finish or, if "
                f"its aliases have not moved to {self._dest}, lift the block with: {self._how_to_lift}"
            ) from error
        self._record(blocked=False, alias_due=None)
        if refusal:
            raise AkeError(f"{self._dest} is complete, but no alias was moved to it. {refusal}")
        if is_retired and copy.blocked:
            log.warning(
                "%s stays blocked for writes, so that none can miss the copy. To lift the block: %s",
                *(copy.source, self._how_to_lift),
            )
        return self._copy

    def _move_aliases(self, alias: str) -> bool:
        """Point the alias at the copy, in one step with any others that go along. False if it is too late for that."""
        cluster, copy = self._cluster, self._copy
        if not (exists(cluster, self._dest) and exists(cluster, copy.source)):
            return False
        (source,), (dest,) = resolve(cluster, copy.source), resolve(cluster, self._dest)
        if alias in dest.aliases and alias not in source.aliases:
            return True
        is_still = source.is_read_only and writes_taken(cluster, source) == copy.source_writes
        if not (is_still and (source.uuid, dest.uuid) == (copy.source_uuid, copy.dest_uuid)):
            raise RejectedError(f"{source.name} has changed or lost its block. Run the command again.", 409, "")
        moved = owners_aliases(source) if copy.retires_source else {}
        added: dict[str, Any] = moved or {alias: {}}
        actions = [{"add": {"index": dest.name, "alias": name, **options}} for name, options in added.items()]
        actions += [{"remove": {"index": source.name, "alias": name}} for name in moved]
        cluster.request("POST", "/_aliases", {"actions": actions})
        log.info("These aliases now point to %s: %s.", dest.name, ", ".join(added))
        return True

    def _record(self, **changes: object) -> None:
        copy = replace(self._copy, **changes)
        State(self._cluster).put({self._dest: copy})
        self._copy = copy

    @contextmanager
    def _guardian(self) -> Iterator[None]:
        """A process that ends the cut-over if this one dies or gives up, which closes its standard input."""
        if not self._cluster.is_portable:
            yield
            return
        command, nowhere = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
        process = subprocess.Popen(
            command, bufsize=0, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, start_new_session=True
        )
        assert process.stdin
        try:
            pickle.dump((self._cluster, self._dest, self._copy.token), process.stdin)
            yield
        finally:
            process.stdin.close()
            if self._copy.blocked or self._copy.alias_due:
                threading.Thread(target=process.wait, daemon=True).start()
            else:
                process.kill()
                process.wait()


def _guard() -> None:
    cluster, dest, token = pickle.load(sys.stdin.buffer)
    sys.stdin.buffer.read()
    for _ in cluster.with_patience(GUARDIAN_SECONDS).attempts():
        with suppress(AkeError):
            if (copy := State(cluster).get(Copy, dest)) and copy.token == token:
                CutOver(cluster, dest, copy).end()
            return


if __name__ == "__main__":
    _guard()
