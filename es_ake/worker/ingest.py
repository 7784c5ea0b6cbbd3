"""Enriching documents on their way in, which needs no second write."""

import json
import logging
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

from msgspec.structs import replace

from es_ake.batches import batches
from es_ake.cluster import writer
from es_ake.cluster.indices import Index, create_if_missing, template_mapping
from es_ake.cluster.mappings import marked_names, own_fields
from es_ake.cluster.state import Job
from es_ake.cluster.transport import Cluster, connect, path
from es_ake.errors import RefusedError
from es_ake.files import field_parts
from es_ake.worker.extractors import matching_extractor
from es_ake.worker.fields import Enricher, field_names
from es_ake.worker.plan import Assignment, Planner
from es_ake.worker.profiles import SAMPLE_DOCUMENTS
from es_ake.worker.settings import WorkerSettings

log = logging.getLogger(__name__)

REPLAN_SECONDS = 10.0
_MOST_BATCHES_HELD = 20
Action = TypeVar("Action")
Item = TypeVar("Item")


class Ingest:
    """Gives documents the fields that `enrich` would give them in one index."""

    def __init__(self, cluster: Cluster, target: str, settings: WorkerSettings) -> None:
        self._planner = Planner(cluster, target, settings)
        self._assignment: Assignment | None = None
        self._planned_at = 0.0

    def values(self, sources: Sequence[Mapping[str, Any]]) -> list[dict[str, Any] | Exception]:
        """The fields to set in each document, with None for any to take out, or the error of its extraction."""
        if not self._assignment or time.monotonic() - self._planned_at > REPLAN_SECONDS:
            self._assignment, self._planned_at = self.prepare(sources), time.monotonic()
        index, job = self._assignment.index, self._assignment.job
        enricher, ours = Enricher(job, index), marked_names(index.mapping)
        extractor = matching_extractor(job, self._planner.settings.home, self._planner.jobs.profiles.read)
        texts = [enricher.text(source) for source in sources]
        extracted = iter(enricher.values(extractor, [text for text in texts if text]))
        results = [next(extracted) if text else None for text in texts]
        return [
            result
            if isinstance(result, Exception)
            else {name: None for name in ours if name in source} | (result or {})
            for source, result in zip(sources, results, strict=True)
        ]

    def prepare(self, sources: Sequence[Mapping[str, Any]]) -> Assignment:
        """Put the index, its job and our mapping in place. Returns the index that takes the writes."""
        planner = self._planner
        cluster, target = planner.cluster, planner.target
        if not self._assignment and cluster.find(path(target, "_settings")) is None:
            planner.jobs.wanted(target, Job())  # Bad settings must not leave an empty index behind.
            create_if_missing(cluster, target)
        if not (assignments := planner.assign()):
            raise next(iter(planner.refused.values()), RefusedError(f"No index matches {target}."))
        written = [each for each in assignments if each.index.aliases.get(target, {}).get("is_write_index")]
        assignment = (written or assignments)[-1]
        assignment.check_fields()
        if not self._assignment:
            self._check_template(assignment.index, field_names(assignment.job, assignment.index))
        if sources and planner.jobs.lacks_profile(job := assignment.job):
            if not job.sampled:
                job = planner.jobs.with_first_profile(job, (field_parts(each, job.fields) for each in sources))
            # A profile that came unasked would have everything written here written again.
            assignment.job = replace(job, auto_profile=False)
        planner.commit([assignment])
        return assignment

    def _check_template(self, index: Index, names: dict[str, str]) -> None:
        """After a rollover our fields would arrive before their mapping, and become text for good."""
        cluster, target = self._planner.cluster, self._planner.target
        if index.name == target or not (index.data_stream or re.search(r"-\d{6}$", index.name)):
            return
        # Where the template cannot be seen, an index that already has our fields must do as the sign.
        if not names.items() <= own_fields(template_mapping(cluster, index) or index.mapping).items():
            raise RefusedError(
                f"{target} rolls over, and its index template does not map our fields. Add what `es-ake index mapping` "
                "prints to the template, or write without keywords and run `es-ake watch`."
            )


def enrich_actions(
    cluster: Any, actions: Iterable[Action], index: str | None = None, fields: Sequence[str] = (), **settings: Any
) -> Iterator[Action]:
    """Add keywords to the actions given to `elasticsearch.helpers.bulk`, or to its OpenSearch twin.

    `index` is for actions that name none. Updates and deletes pass unchanged, and so does a document whose extraction
    fails. The other arguments are `enrich`'s.
    """
    cluster, chosen = connect(cluster), WorkerSettings.of({**settings, "fields": fields})
    ingests: dict[str, Ingest] = {}
    for batch in ingest_batches(((action, _source_of(action)) for action in actions), lambda pair: str(pair[1])):
        by_index = defaultdict(list)
        for position, (action, source) in enumerate(batch):
            if source is not None:
                by_index[action.get("_index", index) if isinstance(action, Mapping) else index].append(position)
        enriched = [action for action, _ in batch]
        for name, positions in by_index.items():
            if not name:
                raise RefusedError("An action names no _index. Pass index= to enrich_actions as well as to bulk.")
            if name not in ingests:
                ingests[name] = Ingest(cluster, name, chosen)
            values = ingests[name].values([batch[position][1] or {} for position in positions])
            for position, fields_or_error in zip(positions, values, strict=True):
                if isinstance(fields_or_error, Exception):
                    log.warning("A document goes to %s without keywords: %r", name, fields_or_error)
                else:
                    enriched[position] = _with_fields(enriched[position], fields_or_error)
        yield from enriched


def ingest_batches(items: Iterable[Item], whole_text: Callable[[Item], str]) -> Iterator[list[Item]]:
    """Lists of bounded size, the first of them large enough to learn a profile from."""
    lists = batches(items, lambda item: [whole_text(item)])
    first: list[Item] = []
    for batch in islice(lists, _MOST_BATCHES_HELD):
        first += batch
        if len(first) >= SAMPLE_DOCUMENTS:
            break
    if first:
        yield first
    yield from lists


def _source_of(action: Any) -> Mapping[str, Any] | None:
    if isinstance(action, Mapping):
        if action.get("_op_type", "index") not in ("index", "create"):
            return None
        action = action.get("_source", action)
    source = json.loads(action) if isinstance(action, str | bytes) else action
    return source if isinstance(source, Mapping) else None


def _with_fields(action: Any, values: dict[str, Any]) -> Any:
    """A copy, since the caller may use its own again."""
    if isinstance(action, str):
        return _with_fields(action.encode(errors="backslashreplace"), values).decode()
    if isinstance(action, bytes):
        return writer.with_fields(action, values)
    if "_source" in action:
        return {**action, "_source": _with_fields(action["_source"], values)}
    return {name: value for name, value in {**action, **values}.items() if value is not None or name not in values}
