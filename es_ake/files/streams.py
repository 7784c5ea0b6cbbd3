"""One file's bytes as text, and the error that names a place in it."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import BinaryIO

from es_ake.errors import RefusedError

MAX_RECORD_CHARS = 64_000_000
"""The longest line, row, JSON value or text file."""

_SUFFIX = re.compile(r"(\.\w+?)(?:\.(?:gz|bz2|xz|zip))*$")


def place(file: str, line: int | None) -> str:
    """A file and a line, as messages name them."""
    return f"{file}, line {line}" if line else file


class FileError(RefusedError):
    """A record, a file or the rest of a file cannot be read."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = file, line, cause
        self.place = place(file, line)

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}."


def check_encoding(encoding: str | None) -> None:
    """Refuse a name that is not a text encoding's."""
    try:
        b" ".decode(encoding or "utf-8", "replace")
    except (LookupError, ValueError) as error:
        raise RefusedError(f"There is no encoding {encoding!r}. Usual ones are utf-8, cp1252 and utf-16.") from error


class Stream:
    """The unpacked content of one file, to be read once, as bytes or as text.

    A byte that is not text spoils only its own record, so give each record's text to `decoding_fault`.
    """

    def __init__(self, name: str, data: BinaryIO, head: bytes, encoding: str) -> None:
        self.name, self.data, self._encoding = name, data, encoding
        self.head = head
        """The first bytes, which `data` gives too."""
        self.opening = head.decode(encoding, "replace").lstrip("\ufeff \t\r\n")
        """The start of the text, to tell formats apart."""
        self.suffix = found[1] if (found := _SUFFIX.search(name.lower())) else ""
        """The name's ending, in lower case and without any compression's."""

    def read(self, size: int) -> str:
        """The next `size` characters, with their line ends as they are."""
        with self._decoding():
            return self._text.read(size)

    def whole_text(self) -> str:
        """All the text, as one record."""
        pieces, size = [], 0
        while piece := self.read(1 << 16):
            pieces.append(piece)
            self.check_size(size := size + len(piece), None)
        return "".join(pieces)

    def lines(self) -> Iterator[str]:
        """The lines, with their ends."""
        with self._decoding():
            for number, line in enumerate(iter(partial(self._text.readline, MAX_RECORD_CHARS + 1), ""), 1):
                self.check_size(len(line), number)
                yield line.lstrip("\ufeff")  # Files that were joined keep their byte order marks.

    def filled_lines(self) -> Iterator[tuple[int, str]]:
        """Each line that is not empty, stripped, with its number."""
        return ((number, text) for number, line in enumerate(self.lines(), 1) if (text := line.strip()))

    def check_size(self, characters: int, line: int | None) -> None:
        """Refuse a record that is past the limit."""
        if characters > MAX_RECORD_CHARS:
            raise FileError(self.name, line, f"a record is over the limit of {MAX_RECORD_CHARS:,} characters. Split it")

    def decoding_fault(self, text: str) -> str | None:
        """What is wrong with a record's text, if it had bytes that the encoding does not allow."""
        try:
            text.encode()
        except UnicodeError:
            return self._not_text()
        return None

    @cached_property
    def _text(self) -> io.TextIOWrapper:
        # Without this, each line of a binary file would get a message of its own. Exports leave a stray NUL in text.
        if self.opening.count("\0") > len(self.opening) / 4:
            raise FileError(self.name, None, self._not_text())
        return io.TextIOWrapper(self.data, self._encoding, errors="surrogateescape", newline="")

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:  # UTF-16 has faults that no record can carry.
            raise FileError(self.name, None, self._not_text()) from error

    def _not_text(self) -> str:
        return (
            f"this is not {self._encoding.removesuffix('-sig')} text. "
            "Save the file as UTF-8 text, or name its encoding, as in --encoding cp1252 or --encoding utf-16"
        )
