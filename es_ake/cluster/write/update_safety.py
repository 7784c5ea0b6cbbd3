"""Finding the documents that an update would change. It reads each decimal as a double and prints it anew."""

import re
from decimal import Decimal, InvalidOperation
from typing import Any

import msgspec

from es_ake.cluster.connection.surrogates import is_masked
from es_ake.cluster.mappings import leaves

_INDEXED_BY_VALUE = frozenset(
    {"double", "float", "half_float", "scaled_float", "long", "integer", "short", "byte", "unsigned_long", "object"}
    | {"geo_point", "geo_shape", "double_range", "float_range", "rank_feature", "rank_features"}
    | {"dense_vector", "sparse_vector", "knn_vector"}
)
_MINUS_ZERO = re.compile(rb"-0\s*[,}\]]")
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"')


class UpdateCheck:
    """Checks the documents of one index."""

    def __init__(self, mapping: dict[str, Any], is_respelt: bool = False) -> None:
        """With `is_respelt`, the server no longer knows how any decimal was spelt when it was indexed."""
        self._is_respelt = is_respelt
        self._decoder = msgspec.json.Decoder(dict[str, Any], float_hook=self._decimal)
        self._indexed_as_spelt = {name for name, field in leaves(mapping) if not _is_indexed_by_value(field)}
        self._met_respelt = False

    def harmed_part(self, json: msgspec.Raw) -> str | None:
        """In words, the first thing whose value or indexed term an update would change, if any."""
        self._met_respelt, data = False, bytes(json)
        try:
            source = self._decoder.decode(data)
        except (ValueError, RecursionError):
            return "a value that is not standard JSON"
        if is_masked(data):
            return "half a surrogate pair"
        # No parser keeps the sign of this integer, so it is looked for outside the strings.
        if _MINUS_ZERO.search(data) and _MINUS_ZERO.search(_STRING.sub(b"", data)):
            return "the number -0"
        name = self._first_harmed(source) if self._met_respelt else None
        return None if name is None else f"the number in {name!r}"

    def _decimal(self, spelling: str) -> float | bytes:
        """The number or, where Java would spell it otherwise, its spelling as bytes: no other JSON value is bytes."""
        number = float(spelling)
        if (1e-3 <= abs(number) < 1e7 or number == 0) and repr(number) == spelling and not self._is_respelt:
            return number
        self._met_respelt = True
        return spelling.encode()

    def _first_harmed(self, source: dict[str, Any]) -> str | None:
        pending: list[tuple[str, Any]] = list(source.items())
        while pending:
            name, value = pending.pop()
            if type(value) is dict:
                pending += [(f"{name}.{key}", item) for key, item in value.items()]
            elif type(value) is list:
                pending += [(name, item) for item in value if type(item) is not float]
            elif type(value) is bytes and (self._is_indexed_as_spelt(name) or _is_rounded(value.decode())):
                return name
        return None

    def _is_indexed_as_spelt(self, name: str) -> bool:
        # The keys inside a flattened field have no mapping of their own.
        while name and name not in self._indexed_as_spelt:
            name = name.rpartition(".")[0]
        return bool(name)


def _is_indexed_by_value(field: dict[str, Any]) -> bool:
    kinds = {part.get("type", "object") for part in (field, *field.get("fields", {}).values())}
    return kinds <= _INDEXED_BY_VALUE and "copy_to" not in field


def _is_rounded(spelling: str) -> bool:
    try:
        return Decimal(spelling) != Decimal(repr(float(spelling)))
    except InvalidOperation:
        return True
