"""Which fields survive a write in an index whose `_source` is derived or synthetic.

The server indexes what it rebuilds from doc values, and the original is stored nowhere. So this lists what is known to
come back the same, and everything else counts as changed.
"""

import re
from typing import Any

from es_ake.cluster.indices import Index
from es_ake.cluster.mappings import leaves, role_of

_EXACT_TYPES = frozenset(
    {"text", "keyword", "constant_keyword", "wildcard", "boolean", "ip", "geo_point", "object", "alias"}
    | {"long", "integer", "short", "byte", "unsigned_long", "double", "float", "half_float", "scaled_float"}
)
_EXACT_FORMATS = {
    # A date is printed in the first of its formats. That must hold milliseconds, or be the only one and have no zone.
    "date": re.compile(
        r"((strict_)?date(_optional)?_time(_nanos)?|epoch_millis)(\|\|.*)?"
        r"|epoch_second|(strict_)?(basic_date|date|year_month_day|date_time_no_millis|date_hour_minute_second)"
        r"|([yuMdHmsS:/., -]|'T')+"
    ),
    "date_nanos": re.compile(r"strict_date_optional_time_nanos(\|\|.*)?"),
}


def changed_field(index: Index) -> str | None:
    """The first field that a write might index differently, and why, in words."""
    for name, field in leaves(index.mapping) if index.rebuilds_source else ():
        if not role_of(field) and (reason := _reason(field, index.source_mode == "synthetic")):
            return f"{name!r}, {reason}"
    return None


def _reason(field: dict[str, Any], is_synthetic: bool) -> str | None:
    kind = field.get("type", "object")
    # Elasticsearch stores this type's text. OpenSearch drops it.
    if kind == "match_only_text" and is_synthetic:
        kind = "text"
    if kind != "text" and field.get("fields"):
        return "whose sub-fields were indexed from its original spelling"
    if option := next((each for each in ("copy_to", "print_format", "ignore_malformed") if field.get(each)), None):
        return f"which has {option}"
    if exact := _EXACT_FORMATS.get(kind):
        is_exact = exact.fullmatch(field.get("format", "strict_date_optional_time"))
        return None if is_exact else "whose first format may hold less than was indexed"
    return None if kind in _EXACT_TYPES else f"whose type {kind} is not known to come back the same"
