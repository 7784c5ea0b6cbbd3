"""What must hold before an index is written to. Most of the harm that these prevent comes with status 200."""

from collections.abc import Iterable

from es_ake.cluster.connection.errors import BlockedError, ExternalVersionsError, FullDiskError
from es_ake.cluster.connection.transport import Cluster, path
from es_ake.cluster.indices import Index
from es_ake.cluster.mappings import all_fields, parents_of, role_of
from es_ake.cluster.state import Job
from es_ake.cluster.write.rebuilt_source import changed_field
from es_ake.cluster.write.versions import obstacle_to_keeping, probe_versions
from es_ake.errors import RefusedError

_AT_INGEST = "Add the keywords as the documents are written instead: `es-ake load --field`, or es_ake.enrich_actions."
_BLOCKS = ("index.blocks.write", "index.blocks.read_only", "index.blocks.read_only_allow_delete", "index.blocks.read")
_MAX_CHECKED_LENGTH = 2000
"""A regular expression for longer terms is more than the servers will compile."""


def check_source(index: Index) -> None:
    """Refuse an index whose documents cannot be rebuilt from `_source`, as an update or a copy does."""
    source = index.mapping.get("_source", {})
    if source.get("enabled") is False or index.source_mode == "disabled":
        raise RefusedError(f"{index.name} stores no _source, so its documents cannot be rewritten. {_AT_INGEST}")
    if source.get("excludes") or source.get("includes"):
        raise RefusedError(
            f"The mapping of {index.name} leaves fields out of _source (includes or excludes), and rewriting a "
            f"document would erase them from the index. {_AT_INGEST}"
        )
    if not index.has_sequence_numbers or index.settings.get("index.mode") == "time_series":
        raise RefusedError(f"{index.name} is a kind of index that takes no guarded writes. {_AT_INGEST}")
    if changed := changed_field(index):
        raise RefusedError(
            f"{index.name} rebuilds _source from indexed values, so rewriting a document could change the field "
            f"{changed}. {_AT_INGEST}"
        )


def check_rewritable(cluster: Cluster, index: Index, job: Job, probe: bool) -> None:
    """Refuse an index that cannot be written in place without harm. `probe` adds the checks of a first run."""
    check_source(index)
    if index.is_closed:
        raise BlockedError(f"{index.name} is closed. Open it first.")
    # On later runs a read-only index may need no write at all.
    if probe and (setting := next(filter(index.is_on, _BLOCKS), None)):
        kind = FullDiskError if setting.endswith("allow_delete") else BlockedError
        raise kind(f"{index.name} has {setting} set. Lift that, or make a copy with `es-ake reindex`.")
    if job.versions == "keep" and (obstacle := obstacle_to_keeping(index)):
        raise RefusedError(f"Versions cannot be kept in {index.name}: {obstacle}. Use `es-ake reindex`.")
    if probe:
        check_term_limits(cluster, index)
    if job.versions == "check" and probe:
        try:
            probe_versions(cluster, index, job.inherited_versions)
        except ExternalVersionsError as error:
            raise RefusedError(str(error)) from error


def term_limits(index: Index) -> dict[str, int]:
    """The `ignore_above` of each keyword field that has one."""
    fields = all_fields(index.mapping, with_sub_fields=True)
    return {
        name: field["ignore_above"]
        for name, field in fields
        if field.get("type") == "keyword" and "ignore_above" in field
    }


def check_term_limits(cluster: Cluster, index: Index) -> None:
    """Refuse an index in which `ignore_above` was lowered after longer terms were indexed."""
    fields, limits = dict(all_fields(index.mapping, with_sub_fields=True)), term_limits(index)
    # Older servers cannot search a field that is not indexed, which must not keep the others from being checked.
    for is_indexed in (True, False):
        too_long = [
            {"regexp": {name: {"value": f".{{{limit + 1},}}", "_name": name}}}
            for name, limit in limits.items()
            if limit < _MAX_CHECKED_LENGTH and fields[name].get("index", True) == is_indexed
            if is_indexed or fields[name].get("doc_values", True)
        ]
        body = {
            "query": {"bool": {"should": too_long}},
            "size": 1,
            "_source": False,
            "terminate_after": 1,
            "timeout": "20s",
        }
        feature, target = f"regexp on {index.name}, {is_indexed}", path(index.name, "_search")
        reply = cluster.if_offered(feature, cluster.request, "POST", target, body) if too_long else None
        for hit in reply["hits"]["hits"] if reply else ():
            raise RefusedError(
                f"The field {hit['matched_queries'][0]!r} of {index.name} has terms that are longer than its "
                "ignore_above now allows, and writing their documents would drop them. Raise the limit again."
            )


def check_output_fields(index: Index, names: Iterable[str]) -> None:
    """Refuse to write a field that is the owner's."""
    mapped = index.mapping.get("runtime", {}) | dict(all_fields(index.mapping))
    for name in names:
        if name in mapped and not role_of(mapped[name]):
            raise RefusedError(name_in_use(index, name))
        for parent in parents_of(name):
            field = mapped.get(parent, {})
            is_object = field.get("type", "object") == "object" and field.get("enabled", True)
            if not is_object or {field.get("subobjects"), index.mapping.get("subobjects")} - {None, True}:
                raise RefusedError(f"{name!r} cannot be written, since {parent!r} is no plain object in {index.name}.")


def name_in_use(index: Index, name: str) -> str:
    return (
        f"{index.name} already has a field {name!r} that es-ake did not make. "
        "Choose another name in the [output] table of a settings file."
    )
