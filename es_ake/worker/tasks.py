"""Units of work. A task and a span of one shard go to a worker process, and an outcome comes back."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from es_ake.cluster import writer
from es_ake.cluster.bulk import Item
from es_ake.cluster.indices import Index, all_of
from es_ake.cluster.reader import Hit, IndexReader, Span
from es_ake.cluster.rewriting import Change, Rewriter, VersionKeeper
from es_ake.cluster.state import Cursor, Job, State, cursor_key
from es_ake.cluster.transport import Cluster
from es_ake.cluster.versions import check_versions
from es_ake.worker.extractors import matching_extractor
from es_ake.worker.fields import Enricher, fingerprint, owners_field
from es_ake.worker.profiles import Profiles
from es_ake.worker.report import Counts, Failure

if TYPE_CHECKING:
    from es_ake.extractor import Extractor

UNREADABLE = "its _source is not standard JSON, or is too large to fetch"


class Outcome(Struct):
    """What one unit did."""

    reached: int
    counts: Counts
    failures: list[Failure] = []
    settled: bool = True
    """False where the span must be read again on a later run."""
    own_writes: list[int] = []
    """The sequence numbers that our writes took in the shard that was read."""
    source_bytes: int = 0
    seconds: float = 0.0

    def fail(self, index: Index, hit: Hit, reason: str) -> None:
        """Leave a document as it is."""
        self.counts.failed += 1
        self.failures.append(Failure(index.name, hit.id, reason, hit.routing))
        self.settled = False


Document = tuple[Hit, dict[str, Any]]
"""A hit, and those of its fields that are read or written."""


@dataclass
class Task:
    """Enrich an index in place."""

    cluster: Cluster
    index: Index
    job: Job
    home: str | None = None
    query: dict[str, Any] | None = None
    force: bool = False
    point_in_time: str | None = field(default=None, init=False)

    @property
    def cursor_key(self) -> str:
        return cursor_key(self.index, [self.index.filter, self.query])

    @property
    def cursor_basis(self) -> str:
        return f"{self.index.history}:{fingerprint(self.job)}"

    @property
    def written_index(self) -> Index:
        return self.index

    @property
    def reader(self) -> IndexReader:
        return IndexReader(self.cluster, self.index, all_of(self.index.filter, self.query), self.point_in_time)

    def cursor(self, saved: Cursor | None) -> Cursor:
        """The saved cursor if it still holds, else one at the start."""
        holds = saved and saved.basis == self.cursor_basis and not self.force
        return saved if saved and holds else Cursor(self.index.uuid, self.cursor_basis)

    def warm_up(self) -> None:
        """Load what the task needs, so that forked processes inherit it."""
        self.extractor().warm_up()

    def extractor(self) -> "Extractor":
        return matching_extractor(self.job, self.home, Profiles(State(self.cluster)).read)

    def run(self, span: Span, size: int) -> Outcome:
        """Deal with up to `size` documents from the start of a span."""
        started = time.monotonic()
        hits, reached = self.reader.bounded_page(span, size)
        outcome = Outcome(reached, Counts(read=len(hits)), source_bytes=sum(len(hit.source) for hit in hits))
        self._process(hits, span, outcome)
        outcome.seconds = time.monotonic() - started
        return outcome

    def _process(self, hits: list[Hit], span: Span, outcome: Outcome) -> None:
        if not (changes := self._changes(hits, outcome)):
            return
        if self.job.versions == "check":
            check_versions(self.index, hits, self.job.inherited_versions, one_shard=span.shard is not None)
        for (hit, _), item in zip(changes, self._write(changes), strict=True):
            if not item.error:
                outcome.counts.written += 1
                outcome.own_writes.append(item.seq_no)
            elif item.status in (404, 409):
                outcome.counts.conflicts += 1
            else:
                outcome.fail(self.index, hit, item.reason)

    def _documents(self, enricher: Enricher, hits: list[Hit], outcome: Outcome) -> Iterator[Document]:
        may_be_owners = self.index.hides_fields
        for hit in hits:
            try:
                source = enricher.parse(hit.source)
            except (ValueError, RecursionError):
                outcome.fail(self.index, hit, UNREADABLE)
                continue
            if may_be_owners and (name := owners_field(source, enricher.ours)):
                outcome.fail(self.index, hit, f"it has a value in {name!r} that es-ake did not write")
            else:
                yield hit, source

    def _changes(self, hits: list[Hit], outcome: Outcome) -> list[Change]:
        enricher = Enricher(self.job, self.written_index)
        stale, texts = [], []
        for hit, source in self._documents(enricher, hits, outcome):
            text = enricher.text(source)
            if text and not self.force and enricher.is_current(source, text):
                outcome.counts.unchanged += 1
            else:
                stale.append((hit, source))
                texts.append(text)
        changes: list[Change] = []
        for (hit, source), values in zip(stale, enricher.values(self.extractor, texts), strict=True):
            if isinstance(values, Exception):
                outcome.fail(self.index, hit, f"extraction failed ({type(values).__name__}: {values})")
            elif values := {name: None for name in enricher.ours if source.get(name) is not None} | values:
                changes.append((hit, values))
            else:
                outcome.counts.skipped += 1
        return changes

    def _write(self, changes: list[Change]) -> list[Item]:
        return self._rewriter(writer.updating).write(changes)

    def _rewriter(self, updating: Callable[[Hit, Mapping[str, Any]], bytes]) -> Rewriter:
        # A data stream's documents can only be created, so nobody chooses their versions.
        kind = VersionKeeper if self.job.versions == "keep" and not self.index.data_stream else Rewriter
        return kind(self.cluster, self.index, not self.point_in_time, updating)
