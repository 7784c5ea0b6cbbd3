"""What `enrich` would write."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec import Struct

from es_ake.batches import batches
from es_ake.cluster.sample import sample_sources
from es_ake.errors import RefusedError
from es_ake.worker.enricher import Enricher
from es_ake.worker.planning.planner import Planner

PREVIEWED = 300
SHOWN = 5
FACETS = 20


class Preview(Struct):
    """What `enrich` would write, for a sample."""

    read: int
    written: int
    documents: list[dict[str, Any]]
    facets: list[dict[str, Any]]


def preview(cluster: Any, index: str, fields: Sequence[str] = (), **settings: Any) -> Preview:
    """Run `enrich`'s checks, and extract from a sample. Nothing is written, and new settings may be tried freely."""
    planner = Planner.of(cluster, index, fields, {**settings, "change_settings": True})
    if not (assignments := planner.plan(planner.assign())):
        raise RefusedError(f"No index matches {index}.")
    job = assignments[-1].job
    enricher = Enricher(job, assignments[-1].index)
    sample = sample_sources(planner.cluster, index, job.inputs, PREVIEWED, planner.settings.query_dsl())
    texts = ((key, text) for key, source in sample if (text := enricher.text(source)))
    documents: list[dict[str, Any]] = []
    for batch in batches(texts, lambda pair: pair[1].parts):
        extracted = enricher.values(partial(planner.jobs.extractor, job), [text for _, text in batch])
        for (key, _), values in zip(batch, extracted, strict=True):
            if values and isinstance(values, dict):
                documents.append({"id": key, "keywords": values[enricher.names["keywords"]]})
    facets = Counter(value for document in documents for value in document["keywords"]).most_common(FACETS)
    return Preview(len(documents), 0, documents[:SHOWN], [{"value": value, "count": n} for value, n in facets])
