"""Text cut in the middle of an emoji leaves half a surrogate pair, which the server takes and msgspec does not.

Such an escape is read as a replacement mark, oddly spelt, and a private character that remembers it.
"""

import re
from typing import Any

import msgspec

_ESCAPE = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|\\u(d)([89a-f]..)", re.IGNORECASE)
_MASK = re.compile(rb"\\\\|\\uFfFd\\u([eE])")
_PARSED_MASK = re.compile("\ufffd([\ue800-\uefff])")


def decode_leniently(json: bytes | msgspec.Raw, shape: Any) -> Any:
    """Parse JSON, with any lone surrogates masked, and infinity for a number such as 1e400."""
    try:
        return msgspec.json.decode(json, type=shape)
    except ValueError:
        return msgspec.json.Decoder(shape, float_hook=float).decode(_ESCAPE.sub(_mask, bytes(json)))


def encode_fields(fields: dict[str, Any]) -> bytes:
    """A JSON object. Unlike its raw values, its names have been parsed, so a mask in one needs spelling again."""
    if "\ufffd" not in "".join(fields):
        return msgspec.json.encode(fields)
    names = (_PARSED_MASK.sub(_spell_mask, msgspec.json.encode(name).decode()).encode() for name in fields)
    return b"{%b}" % b",".join(map(b":".join, zip(names, map(msgspec.json.encode, fields.values()), strict=True)))


def is_masked(json: bytes) -> bool:
    return b"uFfFd" in json


def unmasked(json: bytes) -> bytes:
    """JSON that was kept raw by `decode_leniently`, exactly as it was before."""
    if not is_masked(json):
        return json
    return _MASK.sub(lambda found: rb"\u%c" % (found[1][0] - 1) if found[1] else found[0], json)


def _mask(found: re.Match[bytes]) -> bytes:
    return rb"\uFfFd\u%c%b" % (found[1][0] + 1, found[2]) if found[1] else found[0]


def _spell_mask(found: re.Match[str]) -> str:
    return rf"\uFfFd\u{ord(found[1]):x}"
