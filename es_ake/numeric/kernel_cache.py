"""Where compiled kernels are kept. Unlike numba's own cache, it also reads a folder that it cannot write to."""

import logging
import re
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from numba.core import caching, config

_NAMES = re.compile(r"\w+").findall


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """Looks in NUMBA_CACHE_DIR or beside the source, and then in the user's cache folder. It saves where it can."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        # numba watches only a kernel's own file, but the helpers and constants that it imports are compiled in too.
        self._stamp = _sources_checksum(function.__module__)

    def load_overload(self, signature: Any, context: Any) -> Any:
        for folder in self._folders:
            with suppress(OSError):
                if compiled := folder.load_overload(signature, context):
                    return compiled
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        for folder in self._folders:
            with suppress(OSError):
                folder.save_overload(signature, compiled)
                return
        _advise()

    @cached_property
    def _folders(self) -> list[Any]:
        first = caching.UserProvidedCacheLocator if config.CACHE_DIR else caching.InTreeCacheLocator
        folders = [_cache_class(locator)(self._function) for locator in (first, caching.UserWideCacheLocator)]
        for folder in folders:
            folder._cache_file._source_stamp = self._stamp
        return folders


@cache
def _cache_class(locator: type) -> type:
    """numba's cache for one kind of folder, without the check that the folder is writable."""
    members = {"from_function": classmethod(lambda cls, *place: cls(*place)), "get_source_stamp": lambda _: None}
    implementation = type(
        "Impl", (caching.CompileResultCacheImpl,), {"_locator_classes": [type("At", (locator,), members)]}
    )
    return type("Cache", (caching.FunctionCache,), {"_impl_class": implementation})


@cache
def _advise() -> None:
    logging.getLogger(__name__).warning("The kernels cannot be kept. Set NUMBA_CACHE_DIR to a writable folder.")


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
