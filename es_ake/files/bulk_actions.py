"""The bulk API's format: a line that names an action and, unless it is a delete, a line with its body."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from es_ake.files.record import Record
from es_ake.files.streams import FileError

_ACTIONS = (
    "index",
    "create",
    "update",
    "delete",
)
ACTION_OPENING = re.compile(rf'\{{\s*"(?:{"|".join(_ACTIONS)})"\s*:\s*\{{\s*(?:"_(?:id|index|type)"|\}})')
"""The start of an action line, by which even a broken one is known."""


class _Metadata(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """What can be passed on. The server would fail a whole request for one line that it does not understand."""

    id: str | int | None = field(name="_id", default=None)
    index: str | None = field(name="_index", default=None)
    type: str | None = field(name="_type", default=None)
    routing: str | int | None = None
    old_routing: str | int | None = field(name="_routing", default=None)
    pipeline: str | None = None
    dynamic_templates: dict[str, str] | None = None
    require_alias: bool | None = None
    retry_on_conflict: int | None = None
    version: int | None = None
    version_type: Literal["external", "external_gte"] | None = None


class _Update(Struct, forbid_unknown_fields=True):
    doc: dict[str, Any]
    upsert: dict[str, Any] | None = None
    doc_as_upsert: bool = False
    detect_noop: bool = True
    source: Any = field(name="_source", default=None)


_METADATA_NAMES = frozenset(_Metadata.__struct_encode_fields__)


def is_action(line: Record | FileError) -> bool:
    """Whether a line is an action, and not a document that has a field such as `index`."""
    if isinstance(line, FileError) or len(line.source) != 1:
        return False
    [(action, metadata)] = line.source.items()
    return action in _ACTIONS and isinstance(metadata, dict) and (not metadata or bool(_METADATA_NAMES & set(metadata)))


def bulk_records(lines: Iterable[Record | FileError]) -> Iterator[Record | FileError]:
    """One record for each action. After a fault, reading goes on at the next action line."""
    waiting: Record | None = None
    for line in lines:
        if isinstance(line, Record) and is_action(line):
            if waiting:
                yield _without_body(waiting)
            waiting = None if "delete" in line.source else line
            if not waiting:
                yield _record(line, Record(line.file, line.line, {}))
            continue
        if isinstance(line, FileError):
            yield line
        elif waiting:
            yield _record(waiting, line)
        else:
            yield FileError(line.file, line.line, "this is a bulk file, and no action line comes before this document")
        waiting = None
    if waiting:
        yield _without_body(waiting)


def exported(record: Record, action: str, metadata: dict[str, Any]) -> Record | FileError:
    """The record with the action and the metadata that stand beside it in its file."""
    try:
        given = msgspec.convert(metadata, _Metadata, strict=False)
    except msgspec.ValidationError as error:
        return FileError(record.file, record.line, f"the metadata of this {action} cannot be used ({error})")
    if given.id is None and action in ("update", "delete"):
        return FileError(record.file, record.line, f"this {action} names no _id")
    if given.version is not None or given.version_type:
        is_whole = given.id is not None and given.version_type and given.version is not None and given.version >= 0
        if not is_whole or action in ("create", "update"):
            cause = "a version needs an index or delete action, an _id and an external version_type"
            return FileError(record.file, record.line, cause)
    if given.id is not None:
        record.source["_id"] = given.id
    routing = given.old_routing if given.routing is None else given.routing
    passed = msgspec.structs.replace(given, id=None, type=None, old_routing=None, routing=routing, require_alias=None)
    record.action, record.metadata = action, msgspec.to_builtins(passed)
    return record


def _without_body(line: Record) -> FileError:
    return FileError(line.file, line.line, "no document follows this action line")


def _record(line: Record, body: Record) -> Record | FileError:
    [(action, metadata)] = line.source.items()
    if body.is_text:
        return FileError(body.file, body.line, "the line after an action must be a JSON object")
    if action == "update":
        if "script" in body.source:
            cause = "a script is not safe to send twice, as a retry would. Send this update to the _bulk API yourself"
            return FileError(body.file, body.line, cause)
        try:
            body.source = msgspec.convert(body.source, _Update).doc
        except msgspec.ValidationError as error:
            return FileError(body.file, body.line, f"this is not the body of an update ({error})")
    return exported(body, action, metadata)
