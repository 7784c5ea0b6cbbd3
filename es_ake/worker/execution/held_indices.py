"""The indices whose writes wait for a while, and for how long they have."""

import logging
import time

from msgspec import Struct

from es_ake.cluster.connection.errors import HeldError
from es_ake.cluster.indices import confirm
from es_ake.cluster.write.holds import check_not_held
from es_ake.worker.execution.tasks import Task

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5


class _Hold(Struct):
    since: float
    error: HeldError | None = None
    """None once the index seems free, until a write shows that it is."""
    checked_at: float = 0.0
    is_logged: bool = False


class Holds:
    """Asks now and then whether a held index is free, which is much cheaper than trying its next page."""

    def __init__(self) -> None:
        self._holds: dict[str, _Hold] = {}

    def add(self, task: Task, error: HeldError) -> None:
        hold = self._holds.setdefault(task.index.uuid, _Hold(time.monotonic()))
        hold.error, hold.checked_at = error, time.monotonic()

    def note_progress(self, task: Task) -> None:
        self._holds.pop(task.index.uuid, None)

    def must_wait(self, task: Task, patience: float) -> bool:
        """Whether an index is held. Raises `IndexStoppedError` once it has been for longer than `patience`."""
        if not (hold := self._holds.get(task.index.uuid)) or not hold.error:
            return False
        if time.monotonic() - hold.checked_at >= POLL_SECONDS:
            try:
                check_not_held(task.cluster, confirm(task.cluster, task.index))
                hold.error = None
                return False
            except HeldError as error:
                self.add(task, error)
        if time.monotonic() - hold.since >= patience:
            raise HeldError(f"{hold.error} Writes to it are held until that is over.")
        if not hold.is_logged:
            hold.is_logged = True
            log.warning("%s Holding writes to it for up to %.0f s.", hold.error, patience)
        return True
