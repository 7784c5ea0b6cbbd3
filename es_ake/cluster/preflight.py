"""What must hold before an index is written to. Most of the harm that these prevent comes with status 200."""

from collections.abc import Iterable

from es_ake.cluster.errors import BlockedError, ExternalVersionsError
from es_ake.cluster.indices import Index
from es_ake.cluster.mappings import role_of
from es_ake.cluster.state import Job
from es_ake.cluster.transport import Cluster
from es_ake.cluster.versions import obstacle_to_keeping, probe_versions
from es_ake.errors import RefusedError

_AT_INGEST = "Add the keywords as the documents are written instead: `es-ake load --field`, or es_ake.enrich_actions."
_BLOCKS = ("index.blocks.write", "index.blocks.read_only", "index.blocks.read")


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
    if index.is_on("index.disable_sequence_numbers") or index.settings.get("index.mode") == "time_series":
        raise RefusedError(f"{index.name} is a kind of index that takes no guarded writes. {_AT_INGEST}")


def check_rewritable(cluster: Cluster, index: Index, job: Job, probe: bool) -> None:
    """Refuse an index that cannot be written in place without harm. `probe` adds the checks of a first run."""
    check_source(index)
    if index.is_closed:
        raise BlockedError(f"{index.name} is closed. Open it first.")
    # On later runs a read-only index may need no write at all.
    if probe and (setting := next(filter(index.is_on, _BLOCKS), None)):
        raise BlockedError(f"{index.name} has {setting} set. Lift that, or make a copy with `es-ake reindex`.")
    if job.versions == "keep" and (obstacle := obstacle_to_keeping(index)):
        raise RefusedError(f"Versions cannot be kept in {index.name}: {obstacle}. Use `es-ake reindex`.")
    if job.versions == "check" and probe:
        try:
            probe_versions(cluster, index, job.inherited_versions)
        except ExternalVersionsError as error:
            raise RefusedError(str(error)) from error


def check_output_fields(index: Index, names: Iterable[str]) -> None:
    """Refuse to write a field that is the owner's."""
    mapped = {**index.mapping.get("runtime", {}), **index.mapping.get("properties", {})}
    for name in names:
        if name in mapped and not role_of(mapped[name]):
            raise RefusedError(name_in_use(index, name))


def name_in_use(index: Index, name: str) -> str:
    return (
        f"{index.name} already has a field {name!r} that es-ake did not make. "
        "Choose another name in the [output] table of a settings file."
    )
