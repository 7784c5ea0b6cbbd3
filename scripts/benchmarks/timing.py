"""How benchmarks take the time. It is CPU time, which other work on the machine disturbs least."""

import multiprocessing
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def seconds_to_exhaust(results: Iterable[object]) -> float:
    """How long a lazy stream, such as that of `extract_many` or `map`, takes to give everything."""
    start = time.process_time()
    deque(results, maxlen=0)
    return time.process_time() - start


def in_new_process(function: Callable[..., T], *arguments: object) -> T:
    """Call a module's function in a process that has met no document yet."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        return fresh.submit(function, *arguments).result()
