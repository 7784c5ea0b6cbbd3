"""Limits for pyoxigraph, which expands XML entities without bound, and slows or crashes on deep nesting."""

import re
from xml.parsers import expat

from es_ake.files import FileError, Stream

MAX_XML_DEPTH = 100
MAX_TURTLE_DEPTH = 10_000
"""Generous, since brackets that a label leaves open count too."""
_MAX_PROLOG_BYTES = 1_000_000
_OWN_ENTITY = re.compile(rb"&(?!#|amp;|lt;|gt;|quot;|apos;)[^\s;&]+;")


class GuardedTurtle:
    """A binary file whose open brackets are counted before its bytes are handed on."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._depth = 0

    def read(self, size: int) -> bytes:
        """The next bytes. Raises `FileError` past the limit."""
        data = self._stream.data.read(min(size, MAX_TURTLE_DEPTH))
        self._depth = max(self._depth + sum(map(data.count, b"[(")) - sum(map(data.count, b"])")), 0)
        if self._depth > MAX_TURTLE_DEPTH:
            raise FileError(self._stream.name, None, f"brackets are nested more than {MAX_TURTLE_DEPTH:,} deep")
        return data


class GuardedXml:
    """A binary file whose bytes expat has checked before they are handed on."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._depth = 0
        self._prolog: bytearray | None = bytearray()
        self._parser = expat.ParserCreate("utf-8")
        self._parser.StartElementHandler = self._enter
        self._parser.EndElementHandler = self._leave
        self._parser.EndDoctypeDeclHandler = self._check_entities

    def read(self, size: int = -1) -> bytes:
        """The next bytes. Raises `FileError` where the XML is malformed, cut short or past a limit."""
        data = self._stream.data.read(size)
        if self._prolog is not None:
            if len(self._prolog) > _MAX_PROLOG_BYTES:
                raise self._error(f"over {_MAX_PROLOG_BYTES:,} bytes stand before the first element")
            self._prolog += data
        try:
            self._parser.Parse(data, not data)
        except expat.ExpatError as error:
            raise self._error(f"this is not valid XML in UTF-8 ({expat.ErrorString(error.code)})") from error
        return data

    def _check_entities(self) -> None:
        if self._prolog and _OWN_ENTITY.search(self._prolog[: self._parser.CurrentByteIndex]):
            raise self._error("its entities are made of other entities. Expand them first, as `xmllint --noent` does")

    def _enter(self, *_: object) -> None:
        self._prolog = None
        self._depth += 1
        if self._depth > MAX_XML_DEPTH:
            raise self._error(f"the XML is nested more than {MAX_XML_DEPTH} deep")

    def _leave(self, *_: object) -> None:
        self._depth -= 1

    def _error(self, cause: str) -> FileError:
        return FileError(self._stream.name, self._parser.CurrentLineNumber, cause)
