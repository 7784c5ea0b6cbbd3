"""Enriching documents on their way in, which needs no second write."""

import re
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from es_ake.batches import BATCH_CHARS, BATCH_DOCUMENTS
from es_ake.cluster.connection.transport import Cluster
from es_ake.cluster.indices import Index, create_if_missing, exists, template_mapping
from es_ake.cluster.mappings import own_fields
from es_ake.cluster.state import Job
from es_ake.errors import RefusedError
from es_ake.grouping import bounded_groups
from es_ake.processes import map_in_order
from es_ake.worker.enricher import Enricher, Values, field_names
from es_ake.worker.planning.extractors import matching_extractor
from es_ake.worker.planning.planner import Assignment, Planner
from es_ake.worker.planning.profiles import SAMPLE_DOCUMENTS
from es_ake.worker.settings import WorkerSettings

if TYPE_CHECKING:
    from es_ake.extractor import Extractor
    from es_ake.profile import Profile

REPLAN_SECONDS = 10.0
_MAX_BATCHES_HELD = 20
Item = TypeVar("Item")


class PendingDocument(Struct, Generic[Item]):
    """Something on its way to an index."""

    item: Item
    target: str | None
    """None where it is no document, and only keeps its place among them."""
    json: bytes
    values: Values = {}
    """The fields to set in it, with None for any to take out, or the error of its extraction."""


Batch = list[PendingDocument[Item]]


def in_batches(pending: Iterable[PendingDocument[Item]]) -> tuple[Batch[Item], Iterator[Batch[Item]]]:
    """The first documents, enough to learn a profile from, and then all of them in lists of bounded size."""
    batches = bounded_groups(pending, lambda each: len(each.json), BATCH_DOCUMENTS, BATCH_CHARS)
    held: list[Batch[Item]] = []
    for batch in islice(batches, _MAX_BATCHES_HELD):
        held.append(batch)
        if sum(map(len, held)) >= SAMPLE_DOCUMENTS:
            break
    return list(chain.from_iterable(held)), chain(held, batches)


def enriched(
    cluster: Cluster, settings: WorkerSettings, first: Batch[Item], batches: Iterable[Batch[Item]]
) -> Iterator[Batch[Item]]:
    """What `in_batches` gave, in order, with the `values` that `enrich` would write."""
    targets = {
        name: _Target(cluster, name, settings, [each.json for each in pending])
        for name, pending in _by_target(first).items()
    }
    under_way: deque[Batch[Item]] = deque()

    def units() -> Iterator[list[_Unit]]:
        for batch in batches:
            under_way.append(batch)
            documents = {name: [each.json for each in pending] for name, pending in _by_target(batch).items()}
            for name in documents.keys() - targets.keys():
                targets[name] = _Target(cluster, name, settings, documents[name])
            yield [targets[name].unit(documents[name]) for name in documents]

    for results in map_in_order(_run, units(), settings.workers):
        batch = under_way.popleft()
        for document, values in zip(chain.from_iterable(_by_target(batch).values()), results, strict=True):
            document.values = values
        yield batch


def _by_target(batch: Batch[Item]) -> dict[str, Batch[Item]]:
    groups = defaultdict(list)
    for document in batch:
        if document.target:
            groups[document.target].append(document)
    return groups


class _Unit(NamedTuple):
    """Some documents of one index, with all that another process needs for them. It needs no connection."""

    enricher: Enricher
    home: str | None
    profile: bytes
    documents: Sequence[bytes]

    def values(self) -> list[Values]:
        sources = [_parsed(self.enricher, json) for json in self.documents]
        return [values or {} for values in self.enricher.changes(self._extractor, sources, force=True)]

    def _extractor(self) -> "Extractor":
        return matching_extractor(self.enricher.job, self.home, self._read_profile)

    def _read_profile(self, _: str) -> "Profile":
        from es_ake.profile import Profile

        return Profile.from_bytes(self.profile)


def _run(units: list[_Unit]) -> list[Values]:
    return [values for unit in units for values in unit.values()]


def _parsed(enricher: Enricher, json: bytes) -> dict[str, Any]:
    try:
        return enricher.parse(json)
    except (ValueError, RecursionError):
        return {}  # What is not JSON has no text. It is left to the server to reject.


class _Target:
    """A name that documents are written to, with its index, its job and our mapping in place."""

    def __init__(self, cluster: Cluster, name: str, settings: WorkerSettings, sample: Sequence[bytes]) -> None:
        self._planner = planner = Planner(cluster, name, settings)
        if not exists(cluster, name):
            planner.jobs.wanted(name, Job())  # Bad settings must not leave an empty index behind.
            create_if_missing(cluster, name)
        assignment = self._assignment()
        self._check_template(assignment.index, field_names(assignment.job, assignment.index))
        self._commit(assignment, sample)

    def unit(self, documents: Sequence[bytes]) -> _Unit:
        if time.monotonic() - self._planned_at > REPLAN_SECONDS:
            self._commit(self._assignment(), documents)
        return _Unit(self._enricher, self._planner.settings.home, self._profile, documents)

    def _assignment(self) -> Assignment:
        """That of the index that takes the writes."""
        planner, target = self._planner, self._planner.target
        if not (assignments := planner.assign()):
            raise next(iter(planner.refused.values()), RefusedError(f"No index matches {target}."))
        written = [each for each in assignments if each.index.aliases.get(target, {}).get("is_write_index")]
        assignment = (written or assignments)[-1]
        assignment.check_fields()
        return assignment

    def _commit(self, assignment: Assignment, sample: Sequence[bytes]) -> None:
        jobs, job = self._planner.jobs, assignment.job
        if jobs.lacks_profile(job):
            if not job.sampled:
                enricher = Enricher(job, assignment.index)
                job = jobs.with_first_profile(job, (_parsed(enricher, json) for json in sample))
            # A profile that came unasked would have everything written here written again.
            assignment.job = job = replace(job, auto_profile=False)
        self._planner.commit([assignment])
        self._enricher, self._planned_at = Enricher(job, assignment.index), time.monotonic()
        self._profile = jobs.profiles.stored_bytes(job.profile) if job.profile else b""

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
