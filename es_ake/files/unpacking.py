"""Opening plain files, compressed files, archives and standard input as streams, within limits."""

import bz2
import gzip
import io
import logging
import lzma
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path, PurePosixPath
from typing import Any

from es_ake.files.streams import FileError, Stream, check_encoding

log = logging.getLogger(__name__)

MAX_PACKING_LAYERS = 3
MAX_UNPACKING_RATIO = 500
"""Unpacked bytes for each packed byte, after the first `FREE_UNPACKED_BYTES`. Real text stays under 50."""
FREE_UNPACKED_BYTES = 8_000_000

STANDARD_INPUT = Path("-")

_HEAD_BYTES = 4096
_COMPRESSED = re.compile(rb"(?P<gzip>\x1f\x8b)|(?P<bzip2>BZh[1-9](?:1AY&SY|\x17rE8P))|(?P<xz>\xfd7zXZ\x00)")
_DECOMPRESSORS: dict[str | None, Callable[[Any], Any]] = {"gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open}
# zipfile raises RuntimeError for a password, UnicodeError for a broken name, and MemoryError for a broken header.
_ARCHIVE_ERRORS = (zipfile.BadZipFile, tarfile.TarError, RuntimeError, UnicodeError, MemoryError)
_UNPACKING_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, *_ARCHIVE_ERRORS)


def open_streams(
    path: Path,
    encoding: str | None = None,
    on_read: Callable[[int], None] = lambda size: None,
    is_telling: Callable[[bytes], object] = lambda line: False,
) -> Iterator[Stream]:
    """The one stream of a file, or one for each file in an archive. Packing is told by content, not by name.

    `on_read` is told the number of bytes each time that some are read from the file itself. Where the first line
    `is_telling` enough of the format, a stream's head is that line alone, so that a slow pipe is not waited for.
    """
    check_encoding(encoding)
    is_input = path == STANDARD_INPUT
    name = "standard input" if is_input else str(path)
    try:
        with nullcontext(sys.stdin.buffer) if is_input else path.open("rb") as file:
            yield from _Unpacker(encoding or "utf-8-sig", on_read, is_telling).streams(name, file, layer=0)
    except _UNPACKING_ERRORS as error:
        raise _unreadable(name, error) from error


def is_hidden(name: str) -> bool:
    """Whether a file or folder is one that tools and operating systems leave behind."""
    return (name.startswith(".") and name != "..") or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def _unreadable(name: str, error: Exception) -> FileError:
    cause = getattr(error, "strerror", None) or f"it is damaged, cut short or locked ({error}). Get a fresh copy"
    return FileError(name, None, cause)


class _Metered(io.RawIOBase):
    """Gives the head that was read from a file, then the rest. It reports the bytes that pass."""

    def __init__(self, name: str, head: bytes, file: Any, on_read: Callable[[int], None]) -> None:
        self._name, self._head, self._file, self._on_read = name, head, file, on_read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = min(len(buffer), 1 << 20)
        try:
            data = self._head[:size] or self._file.read1(size)
        except _UNPACKING_ERRORS as error:
            raise _unreadable(self._name, error) from error
        self._on_read(len(data))
        self._head = self._head[size:]
        buffer[: len(data)] = data
        return len(data)


class _Unpacker:
    """Unpacks one file, with one allowance of bytes for all its layers and members."""

    def __init__(self, encoding: str, on_read: Callable[[int], None], is_telling: Callable[[bytes], object]) -> None:
        self._encoding, self._on_read, self._is_telling = encoding, on_read, is_telling
        self._allowance = FREE_UNPACKED_BYTES

    def streams(self, name: str, file: Any, layer: int) -> Iterator[Stream]:
        if layer > MAX_PACKING_LAYERS:
            raise FileError(name, None, f"it is packed more than {MAX_PACKING_LAYERS} times over. Unpack it first")
        head = file.readline(_HEAD_BYTES)
        if not self._is_telling(head):
            head += file.read(_HEAD_BYTES - len(head))
        data = io.BufferedReader(_Metered(name, head, file, lambda size: self._count(name, layer, size)), 1 << 13)
        if compressed := _COMPRESSED.match(head):
            yield from self.streams(name, _DECOMPRESSORS[compressed.lastgroup](data), layer + 1)
        elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            if layer or not file.seekable():
                raise FileError(name, None, "a zip archive cannot be read from a pipe or an archive. Unpack it first")
            yield from self._zip_members(name, file)
        elif head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]:
            with tarfile.open(fileobj=data, mode="r|") as archive:
                for member in archive:
                    if not member.isdir() and _wanted(name, member.name, is_file=member.isfile()):
                        yield from self.streams(f"{name}/{member.name}", archive.extractfile(member), layer + 1)
        else:
            yield Stream(name, data, head, self._encoding)

    def _zip_members(self, name: str, file: Any) -> Iterator[Stream]:
        size = file.seek(0, io.SEEK_END)
        with zipfile.ZipFile(file) as archive:
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                raise FileError(name, None, "this is an office document. Save it as CSV or as plain text")
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                # Members of a crafted archive can overlap, so together they earn no more than the file's size.
                packed = min(member.compress_size, size)
                size -= packed
                self._count(name, 0, packed)
                if not member.filename.endswith("/") and _wanted(name, member.filename):
                    with archive.open(member) as content:
                        yield from self.streams(f"{name}/{member.filename}", content, layer=1)

    def _count(self, name: str, layer: int, size: int) -> None:
        self._allowance += -size if layer else size * MAX_UNPACKING_RATIO
        if not layer:
            self._on_read(size)
        if self._allowance < 0:
            cause = f"it unpacks to over {MAX_UNPACKING_RATIO} times its size. If you trust it, unpack it first"
            raise FileError(name, None, cause)


def _wanted(archive: str, member: str, is_file: bool = True) -> bool:
    if is_file and not any(map(is_hidden, PurePosixPath(member).parts)):
        return True
    log.info("Leaving out %s/%s, which is hidden or is not a plain file.", archive, member)
    return False
