"""The mappings that we ship, and what an index's own mapping says."""

from collections.abc import Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import Any

import msgspec

from es_ake.cluster.connection.transport import Cluster, path

MARK = "es_ake"
"""The key in a field's `meta` that makes the field ours. Its value is the field's role, such as `keywords`."""
FORMER = "former"


def shipped(name: str) -> dict[str, Any]:
    """A file of mappings/, which lies inside the package in a wheel and beside it in a checkout."""
    package = Path(__file__).parent.parent
    folder = package / "mappings" if (package / "mappings").is_dir() else package.parent / "mappings"
    return msgspec.json.decode((folder / f"{name}.json").read_bytes(), type=dict[str, Any])


def marked_properties(names: Mapping[str, str]) -> dict[str, Any]:
    """The mappings of our fields, given their names by role."""
    by_role = shipped("fields")
    return {name: {**by_role[role], "meta": {MARK: role}} for role, name in names.items()}


def role_of(field: Mapping[str, Any]) -> str | None:
    """The role of a mapped field, or None where it is not ours."""
    role: str | None = field.get("meta", {}).get(MARK)
    return role


def read_mappings(cluster: Cluster, target: str) -> dict[str, dict[str, Any]]:
    """The mapping of each index behind a name."""
    return {name: entry["mappings"] for name, entry in cluster.request("GET", path(target, "_mapping")).items()}


def own_fields(mapping: Mapping[str, Any]) -> dict[str, str]:
    """The names of our fields in a mapping, by role."""
    return {role: name for name, field in dict(leaves(mapping)).items() if (role := role_of(field))}


def all_fields(
    mapping: Mapping[str, Any], prefix: str = "", with_sub_fields: bool = False
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The dotted name and the mapping of every field and object."""
    for part in ("properties", "fields") if with_sub_fields else ("properties",):
        for name, field in mapping.get(part, {}).items():
            yield prefix + name, field
            yield from all_fields(field, f"{prefix}{name}.", with_sub_fields)


def leaves(mapping: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """The same for the fields that hold no others."""
    return ((name, field) for name, field in all_fields(mapping) if "properties" not in field)


def parents_of(name: str) -> list[str]:
    """The objects that hold a field, outermost first: `a` and `a.b` for `a.b.c`."""
    return list(accumulate(name.split(".")[:-1], "{}.{}".format))


def without_own_fields(mapping: Mapping[str, Any]) -> dict[str, Any]:
    kept = {name: field for name, field in mapping.get("properties", {}).items() if not role_of(field)}
    inner = {name: without_own_fields(field) for name, field in kept.items() if "properties" in field}
    return {**mapping, "properties": kept | inner}


def changes_for(mapping: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    """The properties to put so that a mapping has our fields under `names`, and no others pass for current."""
    current = dict(leaves(mapping))
    wanted = marked_properties(names)
    # A field cannot be unmapped, and it stays ours so that it can be cleared.
    for name, field in current.items():
        if role_of(field) and name not in wanted:
            wanted[name] = {**field, "meta": {MARK: FORMER}}
    return {name: field for name, field in wanted.items() if role_of(current.get(name, {})) != role_of(field)}


def marked_names(mapping: Mapping[str, Any]) -> list[str]:
    """The names of all our fields in a mapping, former ones included."""
    return [name for name, field in dict(leaves(mapping)).items() if role_of(field)]
