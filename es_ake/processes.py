"""Worker processes on this machine, which never outlive their parent."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from es_ake.errors import AkeError

Item = TypeVar("Item")
T = TypeVar("T")

_MAX_DEFAULT_WORKERS = 8


def default_workers() -> int:
    """One for each core that this process may use, within reason."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MAX_DEFAULT_WORKERS)


class Processes:
    """They start at the first `submit`. Warm the extractor up before that, so that they inherit it."""

    def __init__(self, workers: int) -> None:
        # A fork saves each process from loading the engine again, but is safe only where no other thread runs.
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        context = multiprocessing.get_context("fork" if can_fork else "spawn")
        listening, self._telling = multiprocessing.Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(workers, context, _become_worker, (listening,))

    def submit(self, function: Callable[..., T], *arguments: Any) -> "Future[T]":
        """Call a function in one of them. Raises `BrokenExecutor` once any has died."""
        return self._executor.submit(function, *arguments)

    def close(self) -> None:
        """Stop them at once, in the middle of any work."""
        self._telling.send_bytes(b"stop")
        # While this end is open too, the executor would wait for ever for the rest of a half-sent result.
        self._executor._result_queue._writer.close()  # type: ignore[attr-defined]
        self._executor.shutdown()


def map_in_order(
    function: Callable[[Item], T], items: Iterable[Item], workers: int, is_waiting: Callable[[], bool] = lambda: False
) -> Iterator[T]:
    """Like `map`, over several processes, and reading only a few items ahead.

    The first item is done here, so a small job starts no process and a large one's start warm. While the source
    `is_waiting`, no result is held back for the sake of the next item.
    """
    pending: deque[Future[T]] = deque()
    processes = None
    try:
        for number, item in enumerate(items):
            if workers == 1 or not number or (not pending and is_waiting()):
                yield function(item)
                continue
            processes = processes or Processes(workers)
            pending.append(processes.submit(function, item))
            while pending and (pending[0].done() or len(pending) > 2 * workers or is_waiting()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor as error:
        raise AkeError("A worker process died, perhaps for lack of memory. Try fewer --workers.") from error
    finally:
        if processes:
            processes.close()


def _become_worker(stop: Connection) -> None:
    # Ctrl-C reaches the whole process group, and is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.freeze()
    threading.Thread(target=_exit_when_told_or_orphaned, args=(stop,), daemon=True).start()


def _exit_when_told_or_orphaned(stop: Connection) -> None:
    parent = multiprocessing.parent_process()
    wait([stop, parent.sentinel] if parent else [stop])
    os._exit(0)
