"""Limits for the parsers, which fill the memory with XML entities, and slow down or crash on deep nesting."""

import re
from xml.parsers import expat

from es_ake.files import FileError, Stream

MAX_XML_DEPTH = 100
MAX_TURTLE_DEPTH = 10_000
"""Generous, since brackets that a label leaves open count too."""
MAX_TRIPLE_TERMS = 10_000
"""In a whole file. Nested ones crash the parser, and brackets inside addresses or comments can hide their depth."""
MAX_ENTITY_CHARS = 200
"""Entities serve to shorten the addresses of namespaces."""
MAX_ELEMENT_BYTES = 1_000_000
MAX_ENTITY_GROWTH = 5
_OWN_ENTITY = re.compile(r"&(?!#|amp;|lt;|gt;|quot;|apos;)[^\s;&]+;")
_EXPAND = "If you trust the file, expand them first, as `xmllint --noent` does"


class GuardedTurtle:
    """A binary file whose open brackets are counted before its bytes are handed on."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._depth = self._triple_terms = 0
        self._last_bytes = b""

    def read(self, size: int) -> bytes:
        """The next bytes. Raises `FileError` past the limit."""
        data = self._stream.data.read(min(size, MAX_TURTLE_DEPTH))
        self._depth = max(self._depth + sum(map(data.count, b"[(")) - sum(map(data.count, b"])")), 0)
        if self._depth > MAX_TURTLE_DEPTH:
            raise FileError(self._stream.name, None, f"brackets are nested more than {MAX_TURTLE_DEPTH:,} deep")
        joined = self._last_bytes + data
        self._triple_terms, self._last_bytes = self._triple_terms + joined.count(b"<<("), joined[-2:]
        if self._triple_terms > MAX_TRIPLE_TERMS:
            cause = f"it has more than {MAX_TRIPLE_TERMS:,} triple terms, which no thesaurus needs. Take them out"
            raise FileError(self._stream.name, None, cause)
        return data


class GuardedXml:
    """A binary file whose bytes expat has checked before they are handed on."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._depth = self._element_start = self._size = self._added = 0
        self._entity_lengths: dict[str, int] = {}
        self._parser = expat.ParserCreate("utf-8")
        self._parser.StartElementHandler = self._enter
        self._parser.EndElementHandler = self._leave
        self._parser.EntityDeclHandler = self._declare

    def read(self, size: int = MAX_ELEMENT_BYTES) -> bytes:
        """The next bytes. Raises `FileError` where the XML is malformed, cut short or past a limit."""
        data = self._stream.data.read(min(size, MAX_ELEMENT_BYTES // 10))
        try:
            self._parser.Parse(data, not data)
        except expat.ExpatError as error:
            raise self._error(f"this is not valid XML in UTF-8 ({expat.ErrorString(error.code)})") from error
        self._size += len(data)
        if self._entity_lengths:
            mentions = _OWN_ENTITY.findall(data.decode(errors="ignore"))
            self._added += sum(self._entity_lengths.get(name, 0) for name in mentions)
        if self._added > MAX_ENTITY_GROWTH * self._size + MAX_ELEMENT_BYTES:
            raise self._error(f"its entities make it over {MAX_ENTITY_GROWTH} times as long. {_EXPAND}")
        if self._size - self._element_start > MAX_ELEMENT_BYTES:
            raise self._error(f"no element starts for over {MAX_ELEMENT_BYTES:,} bytes")
        return data

    def _declare(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value and (len(value) > MAX_ENTITY_CHARS or _OWN_ENTITY.search(value)):
            raise self._error(f"an entity has over {MAX_ENTITY_CHARS} characters, or holds other entities. {_EXPAND}")
        self._entity_lengths.setdefault(f"&{name};", len(value or ""))

    def _enter(self, *_: object) -> None:
        self._element_start = self._size
        self._depth += 1
        if self._depth > MAX_XML_DEPTH:
            raise self._error(f"the XML is nested more than {MAX_XML_DEPTH} deep")

    def _leave(self, *_: object) -> None:
        self._depth -= 1

    def _error(self, cause: str) -> FileError:
        return FileError(self._stream.name, self._parser.CurrentLineNumber, cause)
