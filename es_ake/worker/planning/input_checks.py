"""Refusing input fields that hold no text, before a run finds nothing in every document."""

import logging
from collections.abc import Iterable, Sequence

from es_ake.cluster.connection.transport import Cluster
from es_ake.cluster.indices import Index
from es_ake.cluster.mappings import leaves, role_of
from es_ake.cluster.sample import sample_sources
from es_ake.cluster.state import Job
from es_ake.errors import RefusedError
from es_ake.files import field_parts
from es_ake.files.fields import closest_name

log = logging.getLogger(__name__)

_SAMPLED = 1000
_TEXT_TYPES = frozenset(
    {"text", "keyword", "match_only_text", "wildcard", "search_as_you_type", "annotated_text", "semantic_text"}
)


def check_inputs(cluster: Cluster, target: str, indices: Sequence[Index], job: Job, names: Iterable[str]) -> None:
    """Refuse any of these fields that has no text in a sample, unless it is simply unknown and others may have text."""
    mapped = [pair for index in indices for pair in leaves(index.mapping)]
    text_fields = sorted({name for name, field in mapped if field.get("type") in _TEXT_TYPES and not role_of(field)})
    # These are mapped as text, and yet are not in `_source`.
    copied_to = {name for _, field in mapped for name in field.get("copy_to", ())}
    if not (doubted := [name for name in names if name in copied_to or name not in text_fields]):
        return
    empty = _without_text(cluster, target, doubted)
    others = [other for other in text_fields if other not in job.inputs]
    for name in empty:
        problem = f"The field {name!r} holds no text in the _source of {indices[0].name}."
        if kind := dict(mapped).get(name, {}).get("type"):
            raise RefusedError(f"{problem} {'copy_to fills it' if kind in _TEXT_TYPES else f'Its type is {kind}'}.")
        if close := closest_name(name, others):
            raise RefusedError(f"{problem} Did you mean {close!r}?")
        if name == job.language_field or set(job.fields) <= set(empty):
            raise RefusedError(f"{problem} The text fields are: {', '.join(text_fields[:30]) or 'none'}.")
        log.warning("%s", problem)


def _without_text(cluster: Cluster, target: str, names: list[str]) -> list[str]:
    """Those that no document of a sample has text in. An empty index tells nothing."""
    empty = None
    for _, source in sample_sources(cluster, target, names, _SAMPLED):
        if not (empty := [name for name in empty or names if not field_parts(source, [name])]):
            break
    return empty or []
