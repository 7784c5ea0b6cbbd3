"""MongoDB's Extended JSON as plain JSON, which an index can map."""

import json
import re
from base64 import b64decode
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from uuid import UUID

# No string can hold this, since it would escape the quotation marks. So every other byte stays as it is.
_WRAPPER = re.compile(r'\{\s*+"\$\w++"\s*+:\s*+(?:\{[^{}]*+\}\s*+|[^{}]*+)\}')
_NUMBER = re.compile(r"-?(?:(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|Infinity)|NaN", re.ASCII)
_NUMBER_TYPES = (
    "$numberInt",
    "$numberLong",
    "$numberDouble",
    "$numberDecimal",
)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def plain_json(text: str) -> str:
    """Unwrap ids, dates, numbers and binary data. Any other type stays an object."""
    return _WRAPPER.sub(_unwrapped, text) if '"$' in text else text


def _unwrapped(wrapper: re.Match[str]) -> str:
    with suppress(ValueError, OverflowError):
        match list(json.loads(wrapper[0]).items()):
            case [("$oid" | "$uuid" | "$symbol" | "$date", str(text))]:
                return json.dumps(text)
            case [(kind, str(number))] if kind in _NUMBER_TYPES and _NUMBER.fullmatch(number):
                return number
            case [("$date", {"$numberLong": str(milliseconds)} | int(milliseconds))]:
                date = _EPOCH + timedelta(milliseconds=int(milliseconds))
                return json.dumps(date.isoformat(timespec="milliseconds").replace("+00:00", "Z"))
            case [("$binary", {"base64": str(data), "subType": kind})] | [("$binary", str(data)), ("$type", kind)]:
                return json.dumps(str(UUID(bytes=b64decode(data))) if kind == "04" else data)
    return wrapper[0]
