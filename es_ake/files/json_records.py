"""Documents in JSON: plain ones, bulk files, search hits as elasticdump writes them, and mongoexport's."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import msgspec

from es_ake.files.bulk_actions import ACTION_OPENING, bulk_records, exported, is_action
from es_ake.files.extended_json import plain_json
from es_ake.files.json_values import json_values
from es_ake.files.record import Record
from es_ake.files.streams import FileError, Stream

_raw_fields = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


def json_records(stream: Stream) -> Iterator[Record | FileError]:
    """The records of a file. Its first readable line says whether it is a bulk file."""
    values = (_record(stream, *found) for found in json_values(stream))
    is_damaged = False
    for first in values:
        if isinstance(first, Record):
            break
        is_damaged = True
        yield first
    else:
        return
    if is_action(first) or (is_damaged and ACTION_OPENING.match(stream.opening)):
        yield from bulk_records(chain([first], values))
    else:
        yield from (each if isinstance(each, FileError) else _document(each) for each in chain([first], values))


def _record(stream: Stream, line: int, text: str, value: Any) -> Record | FileError:
    if fault := stream.decoding_fault(text):
        return FileError(stream.name, line, fault)
    if isinstance(value, FileError):
        return value
    if isinstance(value, dict) and (plain := plain_json(text)) != text:
        with suppress(ValueError):  # A number with too many digits stays wrapped.
            text, value = plain, json.loads(plain)
    if isinstance(value, str):
        return Record(stream.name, line, {"text": value}, is_text=True)
    if not isinstance(value, dict):
        return FileError(stream.name, line, 'a document must be a JSON object, such as {"text": "..."}')
    return Record(stream.name, line, value, text.encode())


def _document(record: Record) -> Record | FileError:
    if is_action(record):
        cause = "this is a bulk action, but the file does not start with one. Put the actions in a file of their own"
        return FileError(record.file, record.line, cause)
    hit = record.source
    if not isinstance(hit.get("_source"), dict):
        return record
    raw = None
    with suppress(ValueError):  # NaN and lone surrogates are beyond this decoder, and cost only the spelling.
        raw = bytes(_raw_fields(record.raw or b"")["_source"])
    # Older servers return the routing among the stored fields.
    beside = {**hit["fields"], **hit} if isinstance(hit.get("fields"), dict) else hit
    metadata = {name: beside.get(name) for name in ("_id", "_index", "_routing")}
    return exported(Record(record.file, record.line, hit["_source"], raw), "index", metadata)
