"""Where units of work run: in this process, or in several on this machine."""

from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Future

from es_ake.cluster.reader import SeqNoRange
from es_ake.processes import Processes
from es_ake.worker.execution.tasks import Outcome, Task


class Pool:
    """Runs each unit at once, in this process."""

    capacity = 1
    """How many units to have under way."""

    def prepare(self, tasks: Sequence[Task]) -> None:
        """Make sure that every worker can do these tasks, before anything is written."""

    def submit(self, task: Task, seq_nos: SeqNoRange, size: int) -> "Future[Outcome]":
        future: Future[Outcome] = Future()
        try:
            future.set_result(task.run(seq_nos, size))
        except Exception as error:
            future.set_exception(error)
        return future

    def is_crash(self, error: BaseException) -> bool:
        """Whether a unit failed because its worker died."""
        return False

    def close(self) -> None:
        """Stop the workers at once. A unit that is cut short is simply done again."""


class ProcessPool(Pool):
    """Worker processes, started when first needed and again after one has died."""

    def __init__(self, workers: int) -> None:
        self.capacity = workers * 2
        self._workers = workers
        self._running: Processes | None = None

    def submit(self, task: Task, seq_nos: SeqNoRange, size: int) -> "Future[Outcome]":
        if self._running:
            try:
                return self._running.submit(task.run, seq_nos, size)
            except BrokenExecutor:
                self.close()
        task.warm_up()
        self._running = Processes(self._workers)
        return self._running.submit(task.run, seq_nos, size)

    def is_crash(self, error: BaseException) -> bool:
        return isinstance(error, BrokenExecutor)

    def close(self) -> None:
        if self._running:
            running, self._running = self._running, None
            running.close()
