"""Kernels: hot loops that numba compiles, and keeps on disk."""

import logging
from collections.abc import Callable
from typing import Any, ParamSpec, TypeAlias, TypeVar, cast

import numba
from numba.core import event
from numpy.typing import NDArray

from es_ake.numeric.kernel_cache import KernelCache

Array: TypeAlias = NDArray[Any]

_P = ParamSpec("_P")
_R = TypeVar("_R")


def _compiled(function: Callable[_P, _R], **options: Any) -> Callable[_P, _R]:
    dispatcher = numba.njit(error_model="numpy", nogil=True, no_cfunc_wrapper=True, **options)(function)
    dispatcher._cache = KernelCache(function)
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
