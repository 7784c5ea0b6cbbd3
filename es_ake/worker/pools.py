"""Where units of work run: in this process, or in several on this machine."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from multiprocessing.connection import Connection, wait

from es_ake.cluster.reader import Span
from es_ake.worker.tasks import Outcome, Task


class Pool:
    """Runs each unit at once, in this process."""

    capacity = 1
    """How many units to have under way."""

    def prepare(self, tasks: Sequence[Task]) -> None:
        """Make sure that every worker can do these tasks, before anything is written."""

    def submit(self, task: Task, span: Span, size: int) -> "Future[Outcome]":
        future: Future[Outcome] = Future()
        try:
            future.set_result(task.run(span, size))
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
        self._running: tuple[ProcessPoolExecutor, Connection] | None = None

    def submit(self, task: Task, span: Span, size: int) -> "Future[Outcome]":
        if self._running:
            try:
                return self._running[0].submit(task.run, span, size)
            except BrokenExecutor:
                self.close()
        if extractor := task.extractor():
            extractor.warm_up()
        # A fork saves each process from loading the engine again, but is safe only where no other thread runs.
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        context = multiprocessing.get_context("fork" if can_fork else "spawn")
        listening, telling = multiprocessing.Pipe(duplex=False)
        self._running = ProcessPoolExecutor(self._workers, context, _become_worker, (listening,)), telling
        return self._running[0].submit(task.run, span, size)

    def is_crash(self, error: BaseException) -> bool:
        return isinstance(error, BrokenExecutor)

    def close(self) -> None:
        if self._running:
            (executor, telling), self._running = self._running, None
            telling.send_bytes(b"stop")
            executor.shutdown()


def _become_worker(stop: Connection) -> None:
    signal.signal(
        signal.SIGINT, signal.SIG_IGN
    )  # Ctrl-C reaches the whole process group, and is the parent's to handle.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.freeze()
    threading.Thread(target=_exit_when_told_or_orphaned, args=(stop,), daemon=True).start()


def _exit_when_told_or_orphaned(stop: Connection) -> None:
    parent = multiprocessing.parent_process()
    wait([stop, parent.sentinel] if parent else [stop])
    os._exit(0)
