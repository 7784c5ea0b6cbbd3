"""Splitting JSON Lines, JSON arrays and indented JSON into values, without holding the whole file."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from es_ake.files.streams import FileError, Stream

MAX_DEPTH = 100
"""The deepest nesting of objects and arrays in a record."""

_TOO_DEEP = f"the JSON is nested more than {MAX_DEPTH} deep"
# An array, or an object whose first line is left open and whose next line does not start another.
_SPANS_LINES = re.compile(r"\[|\{([^\r\n]*[,\[{])?[ \t]*[\r\n]+[^{\r\n]")
_NOT_SPACE = re.compile(r"[^ \t\r\n]")
_decoder = json.JSONDecoder()


def json_values(stream: Stream) -> Iterator[tuple[int, str, Any]]:
    """Each value's line, its text and the value. In JSON Lines a bad line's value is a `FileError`."""
    if _SPANS_LINES.match(stream.opening):
        yield from _Scanner(stream).values()
        return
    for number, line in stream.filled_lines():
        if text := line.removesuffix(","):
            try:
                yield number, text, _within_depth(_decoder.decode(text), text)
            except (ValueError, RecursionError) as error:
                yield number, text, FileError(stream.name, number, _cause(error))


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return _TOO_DEEP
    if isinstance(error, json.JSONDecodeError):
        return f"this is not valid JSON ({error.msg.removesuffix(' at')}: {error.doc[error.pos : error.pos + 30]!r})"
    return "a number has too many digits"


def _within_depth(value: Any, text: str) -> Any:
    if text.count("{") + text.count("[") > MAX_DEPTH:
        level = [value]
        for _ in range(MAX_DEPTH):
            members = chain.from_iterable(item.values() if isinstance(item, dict) else item for item in level)
            if isinstance(value, str) or not (level := [item for item in members if isinstance(item, dict | list)]):
                return value
        raise RecursionError
    return value


class _Scanner:
    """Takes values one at a time from a window of the text."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._window = ""
        self._at = 0
        self._line = 1

    def values(self) -> Iterator[tuple[int, str, Any]]:
        while self._next_mark():
            if self._skip("["):
                yield from self._items()
            else:
                yield self._value()
                self._skip(",")

    def _items(self) -> Iterator[tuple[int, str, Any]]:
        while not self._skip("]"):
            yield self._value()
            if not self._skip(",") and self._next_mark() != "]":
                cause = "a comma is missing" if self._next_mark() else "the file ends before its array does"
                raise FileError(self._stream.name, self._line, f"this is not valid JSON ({cause})")

    def _read_more(self) -> bool:
        # Doubling keeps the repeated parsing of one long value linear.
        rest = len(self._window) - self._at
        self._stream.check_size(rest, self._line)
        more = self._stream.read(max(1 << 16, rest))
        self._window, self._at = self._window[self._at :] + more, 0
        return bool(more)

    def _move(self, to: int) -> None:
        self._line += self._window.count("\n", self._at, to)
        self._at = to

    def _next_mark(self) -> str:
        while not (mark := _NOT_SPACE.search(self._window, self._at)):
            self._move(len(self._window))
            if not self._read_more():
                return ""
        self._move(mark.start())
        return mark[0]

    def _skip(self, mark: str) -> bool:
        found = self._next_mark() == mark
        self._at += found
        return found

    def _value(self) -> tuple[int, str, Any]:
        self._next_mark()
        while True:
            try:
                value, end = _decoder.raw_decode(self._window, self._at)
                line, text = self._line, self._window[self._at : end]
                self._move(end)
                # Inside JSON a line break is only ever white space.
                return line, text.replace("\r", "").replace("\n", " "), _within_depth(value, text)
            except json.JSONDecodeError as error:
                line = self._line + self._window.count("\n", self._at, error.pos)
                cut_short = error.msg.startswith("Unterminated") or len(self._window) - error.pos < 16
                if not (cut_short and self._read_more()):
                    raise FileError(self._stream.name, line, _cause(error)) from error
            except (ValueError, RecursionError) as error:
                raise FileError(self._stream.name, self._line, _cause(error)) from error
