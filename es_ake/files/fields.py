"""Reading named fields out of a JSON document, the way Elasticsearch resolves them."""

import difflib
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

_LEAST_LIKENESS = 0.75
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")


def field_parts(source: Mapping[str, Any], fields: Iterable[str]) -> list[str]:
    """The texts of `fields` in order, one part for each string. Empty strings and other values hold no text."""
    parts = []
    for field in fields:
        value = source.get(field)
        if type(value) is str and "." not in field:
            if value:
                parts.append(value)
        else:
            parts += [text for text in field_values(source, field) if isinstance(text, str) and text]
    return parts


def field_values(source: Mapping[str, Any], field: str) -> list[Any]:
    """Every value of a field but null, with arrays flattened.

    `a.b` finds `{"a.b": 1}`, `{"a": {"b": 1}}` and `{"a": [{"b": 1}]}` alike.
    """
    values: list[Any] = []
    pending: list[tuple[Any, str | None]] = [(source, field)]
    while pending:
        value, path = pending.pop()
        if isinstance(value, list):
            pending += [(item, path) for item in reversed(value)]
        elif path is None:
            if value is not None:
                values.append(value)
        elif isinstance(value, Mapping):
            dot = len(path)
            while (dot := path.rfind(".", 0, dot)) >= 0:
                if path[:dot] in value:
                    pending.append((value[path[:dot]], path[dot + 1 :]))
            if path in value:
                pending.append((value[path], None))
    return values


def dotted_names(source: Mapping[str, Any]) -> list[str]:
    """The dotted names of a document's fields, for messages."""
    names: dict[str, None] = {}
    for key, value in source.items():
        inner = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, Mapping)]
        names |= dict.fromkeys([f"{key}.{name}" for item in inner for name in dotted_names(item)] or [key])
    return list(names)


def closest_name(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that `name` looks like a misspelling of."""
    spellings = {other.lower(): other for other in names}
    close = difflib.get_close_matches(name.lower(), spellings, 1, _LEAST_LIKENESS)
    return spellings[close[0]] if close else None


def tag_list(source: Mapping[str, Any], field: str) -> list[str]:
    """The tags in a field: the items of a list, or the pieces of one separated string."""
    values = field_values(source, field)
    # An item of a real list is one tag even with a comma in it: "Leukemia, Myeloid".
    if len(values) == 1 and isinstance(values[0], str) and not _in_list(source, field):
        values = _split_tags(values[0].strip())
    return [tag for value in values if isinstance(value, str | int) and (tag := str(value).strip())]


def _in_list(source: Mapping[str, Any], field: str) -> bool:
    steps = field.split(".")
    value: Any = source
    if field in source:
        return isinstance(source[field], list)
    while steps and isinstance(value, Mapping):
        value = value.get(steps.pop(0))
    return isinstance(value, list)


def _split_tags(text: str) -> list[Any]:
    if text.startswith("[") and text.endswith("]"):  # A list that JSON or pandas wrote into a cell.
        with suppress(ValueError, RecursionError):
            return list(json.loads(text))
        if quoted := _QUOTED.findall(text):
            return [single or double for single, double in quoted]
    separator = next((mark for mark in "\n\t;；|，、" if mark in text), ",")
    return text.split(separator)
