"""Bulk actions that change some fields of a document and nothing else."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from msgspec import Raw

from es_ake.cluster.connection.surrogates import decode_leniently, encode_fields, unmasked
from es_ake.cluster.reader import Hit

_encode = msgspec.json.Encoder().encode
_REMOVING = (
    "for (path in params.paths) { def at = ctx._source; int last = path.size() - 1;"
    " for (int step = 0; step < last && at instanceof Map; step++) { at = at[path[step]] }"
    " if (at instanceof Map) { at.remove(path[last]) } }"
)
_LINE_BREAKS = bytes.maketrans(b"\r\n", b"  ")


def updating(hit: Hit, values: Mapping[str, Any]) -> bytes:
    """Set fields, unless the document has changed or gone since it was read. It runs no ingest pipeline."""
    return action("update", _guarded(hit), _encode({"doc": nested(values), "detect_noop": False}))


def removing(hit: Hit, names: Iterable[str]) -> bytes:
    """Like `updating`, but take fields out, which only a script can."""
    script = {"source": _REMOVING, "params": {"paths": [name.split(".") for name in names]}}
    return action("update", _guarded(hit), _encode({"script": script}))


def replacing(hit: Hit, values: Mapping[str, Any], keep_version: bool) -> bytes:
    """Write the document whole, with the stored bytes of every other field. A value of None takes a field out.

    A version and a sequence-number guard cannot go together, so with `keep_version` the version is the guard.
    """
    return action("index", _versioned(hit) if keep_version else _guarded(hit), with_fields(hit.source, values))


def deleting(hit: Hit) -> bytes:
    """Delete the document, unless it has changed since it was read."""
    return action("delete", _guarded(hit))


def with_fields(json: Raw | bytes, values: Mapping[str, Any]) -> bytes:
    """A JSON object on one line, with fields set or, for None, taken out."""
    return unmasked(_merged(json, nested(values)) if values else bytes(json)).translate(_LINE_BREAKS)


def nested(values: Mapping[str, Any]) -> dict[str, Any]:
    """Dotted names as objects. None of our values is an object itself."""
    tree: dict[str, Any] = {}
    for name, value in values.items():
        branch = tree
        while "." in name:
            parent, name = name.split(".", 1)
            branch = branch.setdefault(parent, {})
        branch[name] = value
    return tree


def _merged(json: Raw | bytes, tree: dict[str, Any]) -> bytes:
    fields = decode_leniently(json, dict[str, Raw] | None) or {}
    for name, value in tree.items():
        fields[name] = Raw(_merged(fields.get(name, b"{}"), value)) if type(value) is dict else value
    return encode_fields({name: value for name, value in fields.items() if value is not None})


def action(kind: str, metadata: Mapping[str, Any], body: bytes | None = None) -> bytes:
    """The lines of one bulk action."""
    line = _encode({kind: metadata})
    return line + b"\n" if body is None else b"%b\n%b\n" % (line, body)


def _guarded(hit: Hit) -> dict[str, Any]:
    return {**hit.address, "if_seq_no": hit.seq_no, "if_primary_term": hit.primary_term}


def _versioned(hit: Hit) -> dict[str, Any]:
    return {**hit.address, "version": hit.version, "version_type": "external_gte"}
