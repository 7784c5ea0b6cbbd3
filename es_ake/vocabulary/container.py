"""The vocabulary file: a trie, arrays, a JSON manifest and a trailer, in that order.

It is one file so that one rename publishes all of it. The trie comes first because marisa maps a file from its start.
"""

import mmap
import os
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO, Literal

import marisa_trie
import msgspec
import numpy as np
from numpy.typing import NDArray

from es_ake.errors import RefusedError
from es_ake.files import atomic_write

FORMAT_VERSION = 1

_MAGIC = b"ESAKEVOC"
# The manifest's length, the CRC-32 of all that is before the trailer, the format version and the magic.
_TRAILER = struct.Struct("<III8s")
_ALIGNMENT = 8


class Manifest(msgspec.Struct):
    """What a vocabulary file says of itself."""

    kind: Literal["wikipedia", "thesaurus"]
    language: str
    contexts: tuple[str, ...]
    key_version: int
    checksum: str
    """Of the content, not of the bytes, which may differ with the marisa build."""
    arrays: dict[str, tuple[str, int, int]] = {}
    """Each array's type, length and offset."""


def write_container(path: Path, manifest: Manifest, trie: marisa_trie.Trie, arrays: Mapping[str, NDArray[Any]]) -> None:
    """Publish a vocabulary. Processes that have the old one open keep it."""
    with atomic_write(path) as file:
        file.write(trie.tobytes())
        places = {}
        for name, array in arrays.items():
            file.write(bytes(-file.tell() % _ALIGNMENT))
            places[name] = (array.dtype.str, len(array), file.tell())
            file.write(array.tobytes())
        length = file.write(msgspec.json.encode(msgspec.structs.replace(manifest, arrays=places)))
        file.write(_TRAILER.pack(length, _crc(file, file.tell()), FORMAT_VERSION, _MAGIC))


def open_container(path: Path) -> tuple[Manifest, marisa_trie.Trie, dict[str, NDArray[Any]]]:
    """Check a vocabulary and map it. marisa has no check of its own, and loses keys silently when damaged."""
    while True:
        with path.open("rb") as file:
            try:
                manifest = _checked_manifest(path, file)
                trie = marisa_trie.Trie().mmap(str(path))
                mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                arrays = {name: np.frombuffer(mapped, *place) for name, place in manifest.arrays.items()}
            except (ValueError, TypeError, RuntimeError) as error:
                raise _unusable(path, "is damaged") from error
            # The trie was mapped by name, which a rebuild may just have given to another file.
            if os.path.samestat(os.fstat(file.fileno()), path.stat()):
                return manifest, trie, arrays


def _checked_manifest(path: Path, file: BinaryIO) -> Manifest:
    size = max(file.seek(0, os.SEEK_END) - _TRAILER.size, 0)
    file.seek(size)
    length, crc, version, magic = _TRAILER.unpack(file.read().rjust(_TRAILER.size))
    if magic != _MAGIC or length > size:
        raise _unusable(path, "is cut short, or was not made by es-ake")
    if version > FORMAT_VERSION:
        raise _unusable(path, f"has format {version}, from a later es-ake")
    if _crc(file, size) != crc:
        raise _unusable(path, "is damaged: its checksum does not match")
    file.seek(size - length)
    return msgspec.json.decode(file.read(length), type=Manifest)


def _crc(file: BinaryIO, size: int) -> int:
    """Of the first `size` bytes. They pass through a small buffer, so that checking takes no memory."""
    file.seek(0)
    crc = 0
    while block := file.read(min(1 << 18, size - file.tell())):
        crc = zlib.crc32(block, crc)
    return crc


def _unusable(path: Path, cause: str) -> RefusedError:
    return RefusedError(
        f"The vocabulary {path} {cause}. Run `es-ake vocab remove {path.stem}`, then install or build it again."
    )
