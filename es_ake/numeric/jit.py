"""Kernels: hot loops that numba compiles, and keeps on disk."""

import logging
import re
import sys
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, ParamSpec, TypeAlias, TypeVar, cast

import numba
from numba.core import event
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

_NAMES = re.compile(r"\w+").findall
_P = ParamSpec("_P")
_R = TypeVar("_R")


@cache
def _source(module: str) -> tuple[int, list[str]]:
    """The checksum of a loaded module's file, and the names that it imports from its own package."""
    text = Path(sys.modules[module].__file__ or "").read_text(encoding="utf-8")
    imports = re.findall(rf"^from ({module.partition('.')[0]}\S*) import (.*)", text, re.MULTILINE)
    names = [name for source, listed in imports for name in (source, *(f"{source}.{n}" for n in _NAMES(listed)))]
    return zlib.crc32(text.encode()), names


@cache
def _sources_checksum(module: str) -> tuple[int, ...]:
    modules = [module]
    for known in modules:
        modules += [name for name in dict.fromkeys(_source(known)[1]) if name in sys.modules and name not in modules]
    return tuple(_source(name)[0] for name in modules)


def _compiled(function: Callable[_P, _R], **options: Any) -> Callable[_P, _R]:
    dispatcher = numba.njit(error_model="numpy", nogil=True, no_cfunc_wrapper=True, **options)(function)
    try:
        dispatcher.enable_caching()
        # numba watches only a kernel's own file, but the helpers and constants that it imports are compiled in too.
        dispatcher._cache._cache_file._source_stamp = _sources_checksum(function.__module__)
    except RuntimeError:
        # Neither the package nor the user's cache folder is writable, so each process compiles for itself.
        _Announcement.message = "Compiling the kernels. Set NUMBA_CACHE_DIR to a writable folder to keep them."
    return cast(Callable[_P, _R], dispatcher)


def kernel(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Compile a function on its first call, and keep the machine code on disk."""
    return _compiled(function)


def vector_kernel(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """A kernel whose floating-point sums may be reordered, so that they run on vector units."""
    return _compiled(function, fastmath={"reassoc", "contract", "nsz"})


def inlined(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """A small helper, compiled into each kernel that calls it and with that kernel's options. It cannot allocate."""
    return cast(Callable[_P, _R], numba.njit(error_model="numpy", forceinline=True, _nrt=False)(function))


class _Announcement(event.Listener):  # type: ignore[misc]
    """Explains the pause when the first kernel has to be compiled."""

    message = "Compiling the kernels that this job needs. It takes under a minute, and they are kept for later runs."

    def on_start(self, compilation: Any) -> None:
        if self.message and compilation.data["dispatcher"].py_func.__module__.startswith("es_ake."):
            logging.getLogger(__name__).warning(self.message)
            self.message = ""

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Announcement())
