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
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

from es_ake.errors import RefusedError

log = logging.getLogger(__name__)

MAX_RECORD_CHARS = 64_000_000
"""The longest line, row, JSON value or text file."""
MAX_PACKING_LAYERS = 3
MAX_UNPACKING_RATIO = 500
"""Unpacked bytes for each packed byte, after the first `FREE_UNPACKED_BYTES`. Real text stays under 50."""
FREE_UNPACKED_BYTES = 8_000_000

STANDARD_INPUT = Path("-")
HEAD_BYTES = 4096

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_PACKED_SUFFIXES = re.compile(r"(\.(gz|bz2|xz|zip))+$")
# zipfile raises RuntimeError for a password or a compression method that it lacks.
_UNPACKING_ERRORS = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
_UNDECODED = re.compile("[\udc80-\udcff]")
_ENCODING_REMEDY = "Save the file as UTF-8, or name its encoding, as in --encoding cp1252 or --encoding utf-16"


def place(file: str, line: int | None) -> str:
    """A file and a line, as messages name them."""
    return f"{file}, line {line}" if line else file


class FileError(RefusedError):
    """A file cannot be read, or cannot be read further."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = file, line, cause

    def __str__(self) -> str:
        return f"{place(self.file, self.line)}: {self.cause}."


def check_encoding(encoding: str | None) -> None:
    """Refuse a name that is not a text encoding's."""
    try:
        b" ".decode(encoding or "utf-8", "replace")
    except (LookupError, ValueError) as error:
        raise RefusedError(f"There is no encoding {encoding!r}. Usual ones are utf-8, cp1252 and utf-16.") from error


def is_undecoded(text: str) -> bool:
    """Whether text from `Stream.text` holds bytes that its encoding does not allow."""
    return not text.isascii() and _UNDECODED.search(text) is not None


@dataclass
class Stream:
    """The unpacked bytes of one file, to be read once."""

    name: str
    data: BinaryIO
    head: bytes
    """The first bytes, which `data` gives too."""
    encoding: str

    @property
    def suffix(self) -> str:
        """The name's ending, in lower case and without any compression's."""
        return PurePosixPath(_PACKED_SUFFIXES.sub("", self.name.lower())).suffix

    @property
    def opening(self) -> str:
        """The start of the text, to tell formats apart."""
        return self.head.decode(self.encoding, "replace").lstrip("\ufeff \t\r\n")

    @property
    def undecoded(self) -> str:
        """What to say of text that `is_undecoded`."""
        return f"this is not {self.encoding.removesuffix('-sig')} text. {_ENCODING_REMEDY}"

    def text(self) -> io.TextIOWrapper:
        """The text with its line ends as they are. Check each record with `is_undecoded`, to name a bad line."""
        opening = self.opening
        # Exports leave a stray NUL in good text, so one alone proves nothing.
        if opening.startswith("%PDF-") or opening.count("\0") > (0 if "\ufffd" in opening else len(opening) / 4):
            raise FileError(self.name, None, f"this is a binary file, or text in another encoding. {_ENCODING_REMEDY}")
        return io.TextIOWrapper(self.data, self.encoding, errors="surrogateescape", newline="")

    def lines(self) -> Iterator[str]:
        """The lines of `text`, with their ends."""
        lines = iter(partial(self.text().readline, MAX_RECORD_CHARS + 1), "")
        try:
            for number, line in enumerate(lines, 1):
                if len(line) > MAX_RECORD_CHARS:
                    raise self.too_long(number)
                yield line.lstrip("\ufeff")  # Files that were joined keep their byte order marks.
        except UnicodeError as error:  # UTF-16 has faults that cannot be escaped.
            raise FileError(self.name, None, self.undecoded) from error

    def too_long(self, line: int | None) -> FileError:
        """The error for a record past the size limit."""
        return FileError(self.name, line, f"a record is over the limit of {MAX_RECORD_CHARS:,} characters. Split it")


def open_streams(
    path: Path, encoding: str | None = None, on_read: Callable[[int], None] | None = None
) -> Iterator[Stream]:
    """The one stream of a file, or one for each file in an archive. Packing is told by content, not by name.

    `on_read` is told the number of bytes each time that some are read from the file itself.
    """
    check_encoding(encoding)
    name = "standard input" if path == STANDARD_INPUT else str(path)
    with _reading(name), nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as file:
        yield from _Unpacker(encoding or "utf-8-sig", on_read).streams(name, file, layer=0)


def is_hidden(name: str) -> bool:
    """Whether a file or folder is one that tools and operating systems leave behind."""
    return (name.startswith(".") and name != "..") or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except _UNPACKING_ERRORS as error:
        cause = getattr(error, "strerror", None) or f"it is damaged, cut short or locked ({error}). Get a fresh copy"
        raise FileError(name, None, cause) from error


class _Metered(io.RawIOBase):
    """Reports the bytes that pass, and keeps the first for a second reading."""

    def __init__(self, name: str, file: Any, on_read: Callable[[int], None]) -> None:
        self._name, self._file, self._on_read = name, file, on_read
        self.head = self._unread = self._take(file.read, HEAD_BYTES)

    def _take(self, read: Callable[[int], bytes], size: int) -> bytes:
        with _reading(self._name):
            data = read(size)
        self._on_read(len(data))
        return data

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = min(len(buffer), 1 << 20)
        data = self._unread[:size] or self._take(self._file.read1, size)
        self._unread = self._unread[size:]
        buffer[: len(data)] = data
        return len(data)


class _Unpacker:
    """Unpacks one file, with one allowance of bytes for all its layers and members."""

    def __init__(self, encoding: str, on_read: Callable[[int], None] | None) -> None:
        self._encoding = encoding
        self._on_read = on_read
        self._allowance = FREE_UNPACKED_BYTES

    def _count(self, name: str, layer: int, size: int) -> None:
        self._allowance += -size if layer else size * MAX_UNPACKING_RATIO
        if not layer and self._on_read:
            self._on_read(size)
        if self._allowance < 0:
            cause = f"it unpacks to over {MAX_UNPACKING_RATIO} times its size. If you trust it, unpack it first"
            raise FileError(name, None, cause)

    def streams(self, name: str, file: Any, layer: int) -> Iterator[Stream]:
        if layer > MAX_PACKING_LAYERS:
            raise FileError(name, None, f"it is packed more than {MAX_PACKING_LAYERS} times over. Unpack it first")
        metered = _Metered(name, file, lambda size: self._count(name, layer, size))
        head, data = metered.head, io.BufferedReader(metered, 1 << 13)
        if decompress := next((opener for magic, opener in _DECOMPRESSORS.items() if re.match(magic, head)), None):
            yield from self.streams(name, decompress(data), layer + 1)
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


def _wanted(archive: str, member: str, is_file: bool = True) -> bool:
    if is_file and not any(map(is_hidden, PurePosixPath(member).parts)):
        return True
    log.info("Leaving out %s/%s, which is hidden or is not a plain file.", archive, member)
    return False
