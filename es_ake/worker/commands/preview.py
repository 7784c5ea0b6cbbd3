"""What `enrich` would write."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from msgspec import Struct

from es_ake.batches import batches
from es_ake.cluster.indices import count
from es_ake.cluster.mappings import own_fields
from es_ake.cluster.sample import sample_sources
from es_ake.errors import RefusedError
from es_ake.files import field_parts, field_values
from es_ake.worker.enricher import Enricher
from es_ake.worker.planning.differences import described_changes
from es_ake.worker.planning.planner import Planner

PREVIEWED = 2000
SHOWN = 5
FACETS = 50
EXAMPLES = 3
_TITLE_CHARS = 60


class Facet(Struct):
    value: str
    count: int
    examples: list[str]
    """The titles, or the first words, of some documents that have it."""


class Preview(Struct):
    """What `enrich` would write, for a sample."""

    read: int
    written: int
    documents: list[dict[str, Any]]
    facets: list[Facet]
    total: int
    """How many documents the sample stands for."""
    would_write: int
    """How many of those would be written. It is an estimate unless the sample holds them all."""
    is_exact: bool
    changed_settings: list[str]
    gained: list[Facet]
    """The values that documents with keywords would gain, counted by those documents."""
    lost: list[Facet]


class _FacetCounts:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._examples: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, values: Iterable[str], title: str) -> None:
        for value in values:
            self._counts[value] += 1
            if len(examples := self._examples[value]) < EXAMPLES and title not in examples:
                examples.append(title)

    def largest(self) -> list[Facet]:
        return [Facet(value, number, self._examples[value]) for value, number in self._counts.most_common(FACETS)]


def preview(cluster: Any, index: str, fields: Sequence[str] = (), **settings: Any) -> Preview:
    """Run `enrich`'s checks, and extract from a sample. Nothing is written, and new settings may be tried freely."""
    planner = Planner.of(cluster, index, fields, settings)
    planner.jobs.is_trial, query = True, planner.settings.query_dsl()
    if not (assignments := planner.plan(planner.assign())):
        raise RefusedError(f"No index matches {index}.")
    newest, job = assignments[-1], assignments[-1].job
    enricher, extractor = Enricher(job, newest.index), partial(planner.jobs.extractor, job)
    keywords, earlier = enricher.names["keywords"], own_fields(newest.index.mapping).get("keywords")
    sample = sample_sources(planner.cluster, index, ["title", *job.inputs, *enricher.ours], PREVIEWED, query)
    documents: list[dict[str, Any]] = []
    facets, gained, lost, sampled, differing = _FacetCounts(), _FacetCounts(), _FacetCounts(), 0, 0
    for batch in batches(sample, lambda pair: field_parts(pair[1], job.fields)):
        sampled += len(batch)
        changes = enricher.changes(extractor, [source for _, source in batch], planner.settings.force, not query)
        for (key, source), values in zip(batch, changes, strict=True):
            if isinstance(values, Exception) or values == {}:
                continue
            old = field_values(source, earlier) if earlier else []
            new = old if values is None else values.get(keywords) or []
            title = " ".join("".join(field_parts(source, ["title", *job.fields])[:1])[:_TITLE_CHARS].split())
            documents.append({"id": key, "keywords": new})
            differing += values is not None
            facets.add(new, title)
            gained.add((value for value in new if old and value not in old), title)
            lost.add((value for value in old if value not in new), title)
    total = count(planner.cluster, index, query)
    return Preview(
        read=len(documents),
        written=0,
        documents=documents[:SHOWN],
        facets=facets.largest(),
        total=total,
        would_write=round(differing * total / max(sampled, 1)),
        is_exact=sampled >= total,
        changed_settings=described_changes(newest.stored, job) if newest.stored and newest.stored.checksums else [],
        gained=gained.largest(),
        lost=lost.largest(),
    )
