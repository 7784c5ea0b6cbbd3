"""A new index that is ready for keywords."""

from collections.abc import Sequence
from typing import Any

from es_ake.cluster.analysers import create_analysed
from es_ake.cluster.indices import exists
from es_ake.cluster.mappings import marked_properties
from es_ake.cluster.state import Job
from es_ake.errors import RefusedError
from es_ake.worker.planning.planner import Planner
from es_ake.worker.settings import OutputSettings


def create_index(
    cluster: Any, index: str, fields: Sequence[str] = (), *, shards: int | None = None, **settings: Any
) -> None:
    """Make an index from mappings/. With `fields`, they are mapped as text and the settings are remembered."""
    planner = Planner.of(cluster, index, fields, settings)
    cluster, chosen = planner.cluster, planner.settings
    if exists(cluster, index):
        raise RefusedError(f"{index} exists already. `es-ake enrich` adds our fields to an index.")
    if chosen.fields:
        planner.jobs.wanted(index, Job())  # Bad settings must not leave an empty index behind.
    ours = marked_properties(OutputSettings().updated(chosen.output).names(chosen.extract))
    create_analysed(cluster, index, chosen.fields, ours, {"number_of_shards": shards} if shards else {})
    if chosen.fields:
        planner.commit(planner.assign())
