"""What must hold before an index is written to. Most of the harm that these prevent comes with status 200."""

import difflib
import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from es_ake.cluster.errors import BlockedError, ExternalVersionsError
from es_ake.cluster.indices import Index, read_positions
from es_ake.cluster.mappings import leaves, role_of
from es_ake.cluster.reader import NO_END, Hit, Reader, Span
from es_ake.cluster.state import Job
from es_ake.cluster.transport import Cluster
from es_ake.errors import RefusedError
from es_ake.files import field_parts

log = logging.getLogger(__name__)

VERSIONS_PROBED = 1000
_AT_INGEST = "Add the keywords as the documents are written instead: `es-ake load --field`, or es_ake.enrich_actions."
_TEXT_TYPES = frozenset(
    {"text", "keyword", "match_only_text", "wildcard", "search_as_you_type", "annotated_text", "semantic_text"}
)
_VECTOR_TYPES = frozenset({"dense_vector", "sparse_vector", "rank_vectors"})
_BLOCKS = ("index.blocks.write", "index.blocks.read_only", "index.blocks.read")


def check_source(index: Index) -> None:
    """Refuse an index whose documents cannot be rebuilt from `_source`, as an update or a copy does."""
    source = index.mapping.get("_source", {})
    mode = str(index.settings.get("index.mapping.source.mode") or source.get("mode")).lower()
    if source.get("enabled") is False or mode == "disabled":
        raise RefusedError(f"{index.name} stores no _source, so its documents cannot be rewritten. {_AT_INGEST}")
    if source.get("excludes") or source.get("includes"):
        raise RefusedError(
            f"The mapping of {index.name} leaves fields out of _source (includes or excludes), and rewriting a "
            f"document would erase them from the index. {_AT_INGEST}"
        )
    if index.is_on("index.disable_sequence_numbers") or index.settings.get("index.mode") == "time_series":
        raise RefusedError(f"{index.name} is a kind of index that takes no guarded updates. {_AT_INGEST}")


def check_rewritable(cluster: Cluster, index: Index, job: Job, probe: bool) -> None:
    """Refuse an index that cannot be written in place without harm. `probe` adds the checks of a first run."""
    check_source(index)
    if index.is_closed:
        raise BlockedError(f"{index.name} is closed. Open it first.")
    # On later runs a read-only index may need no write at all.
    if probe and (setting := next(filter(index.is_on, _BLOCKS), None)):
        raise BlockedError(f"{index.name} has {setting} set. Lift that, or make a copy with `es-ake reindex`.")
    if job.versions == "keep":
        _check_keeping_versions(index)
    elif job.versions == "check" and probe:
        try:
            probe_versions(cluster, index, job.inherited_versions)
        except ExternalVersionsError as error:
            raise RefusedError(str(error)) from error


def hides_vectors(index: Index) -> bool:
    """Whether search hits may lack the vectors, as they do by default from Elasticsearch 9.2 on."""
    kinds = {field.get("type") for _, field in leaves(index.mapping)}
    is_version_9 = str(index.settings.get("index.version.created")).startswith("9")
    is_left_out = is_version_9 and index.settings.get("index.mapping.exclude_source_vectors") != "false"
    return "semantic_text" in kinds or (is_left_out and bool(kinds & _VECTOR_TYPES))


def obstacle_to_replacing(index: Index) -> str | None:
    """Why a document cannot be written back whole, if it cannot."""
    if index.settings.get("index.final_pipeline", "_none") != "_none":
        return "its final ingest pipeline would run again"
    return "its vectors are not returned by searches" if hides_vectors(index) else None


def _check_keeping_versions(index: Index) -> None:
    """Refuse to write at a document's own version where that is unsafe."""
    obstacle = obstacle_to_replacing(index)
    if re.fullmatch(r"-1|0\w*|\d+(ms|micros|nanos)|[1-5]?\ds", index.settings.get("index.gc_deletes", "60s")):
        obstacle = "index.gc_deletes is under 60s, so a deleted document could come back"
    if obstacle:
        raise RefusedError(f"Versions cannot be kept in {index.name}: {obstacle}. Use `es-ake reindex`.")


def check_versions(index: Index, hits: Sequence[Hit], inherited: int, one_shard: bool = True) -> None:
    """Stop at versions that the server's own counting cannot have reached. `hits` are in sequence order.

    Each write raises one version by one and uses up one sequence number, so the versions of any documents of a shard
    add up to no more than the numbers used so far. `inherited` allows for writes made before an index was copied.
    """
    was_merged = "index.resize.source.uuid" in index.settings or any(a.seq_no == b.seq_no for a, b in pairwise(hits))
    total = 0
    for hit in hits:
        total = hit.version + (total if one_shard and not was_merged else 0)
        if total > hit.seq_no + 1 + inherited:
            raise ExternalVersionsError(
                f"{index.name} has external versions (document {hit.id!r} is at version {hit.version}). An update "
                "would raise them, and their writer's next write would fail. Pass `--versions keep` to write without "
                "raising them, or `--versions ignore` if no writer sets versions any more."
            )


def probe_versions(cluster: Cluster, index: Index, inherited: int) -> None:
    """Look for external versions where they show best: among the oldest writes of each shard."""
    by_shard = read_positions(cluster, index.name) is not None
    for shard in range(index.shards) if by_shard else [None]:
        hits, _ = Reader(cluster, index).page(Span(shard, -1, NO_END), VERSIONS_PROBED, with_source=False)
        check_versions(index, hits, inherited, one_shard=by_shard)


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


def hides_fields(index: Index) -> bool:
    """Whether a document can hold a top-level field that the mapping does not show."""
    return str(index.mapping.get("dynamic")).lower().startswith("false")


def unconfirmed_inputs(indices: Sequence[Index], fields: Iterable[str]) -> list[str]:
    """The input fields that no mapping vouches for. Aliases and `copy_to` targets are not in `_source`."""
    mapped = [pair for index in indices for pair in leaves(index.mapping)]
    targets = {target for _, field in mapped for target in field.get("copy_to", ())}
    return [name for name in fields if name in targets or name not in _text_fields(mapped)]


def check_inputs(
    indices: Sequence[Index], job: Job, doubted: Iterable[str], sample: Sequence[Mapping[str, Any]]
) -> None:
    """Refuse an input field with no text in a sample, unless it is simply unknown and others may have text."""
    mapped = [pair for index in indices for pair in leaves(index.mapping)]
    others = {other.lower(): other for other in _text_fields(mapped) if other not in job.inputs}
    empty = [name for name in doubted if sample and not any(field_parts(source, [name]) for source in sample)]
    for name in empty:
        problem = f"The field {name!r} holds no text in the _source of {indices[0].name}."
        if kind := dict(mapped).get(name, {}).get("type"):
            raise RefusedError(f"{problem} {'copy_to fills it' if kind in _TEXT_TYPES else f'Its type is {kind}'}.")
        if close := difflib.get_close_matches(name.lower(), others, n=1, cutoff=0.7):
            raise RefusedError(f"{problem} Did you mean {others[close[0]]!r}?")
        if name == job.language_field or set(job.fields) <= set(empty):
            raise RefusedError(f"{problem} The text fields are: {', '.join(_text_fields(mapped)[:30]) or 'none'}.")
        log.warning("%s", problem)


def _text_fields(mapped: Iterable[tuple[str, Mapping[str, Any]]]) -> list[str]:
    return sorted({name for name, field in mapped if field.get("type") in _TEXT_TYPES and not role_of(field)})
