"""Units of work. A task and a span of one shard go to a worker process, and an outcome comes back."""

import math
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from es_ake.cluster import preflight, writer
from es_ake.cluster.bulk import ExpiredError, Item, send_bulk
from es_ake.cluster.errors import IndexStoppedError
from es_ake.cluster.indices import Index, all_of, confirm
from es_ake.cluster.mappings import marked_names
from es_ake.cluster.numbers import SourceParser
from es_ake.cluster.reader import Hit, Reader, Span
from es_ake.cluster.state import Cursor, Job, State, cursor_key
from es_ake.cluster.transport import Cluster
from es_ake.worker.extractors import matching_extractor
from es_ake.worker.fields import Enricher, fingerprint, owners_field
from es_ake.worker.profiles import Profiles
from es_ake.worker.report import Counts, Failure

if TYPE_CHECKING:
    from es_ake.extractor import Extractor

VERSIONED_WRITE_SECONDS = 30
"""A version guards against a deletion only while the server remembers it, which is for 60 seconds."""


class Outcome(Struct):
    """What one unit did."""

    reached: int
    counts: Counts
    failures: list[Failure] = []
    settled: bool = True
    """False where the span must be read again on a later run."""
    own_writes: list[int] = []
    """The sequence numbers that our writes took in the shard that was read."""
    expired: bool = False
    """The documents were read too long ago to be written safely, so nothing counts as done."""
    source_bytes: int = 0
    seconds: float = 0.0


class Document(Struct, gc=False):
    hit: Hit
    source: dict[str, Any]
    fragile_field: str | None
    """A field with a number that an update would change."""


Change = tuple[Document, dict[str, Any]]
"""A document and the fields to set in it; a value of None clears one."""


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
    def reader(self) -> Reader:
        return Reader(self.cluster, self.index, all_of(self.index.filter, self.query), self.point_in_time)

    def cursor(self, saved: Cursor | None) -> Cursor:
        """The saved cursor if it still holds, else one at the start."""
        holds = saved and saved.basis == self.cursor_basis and not self.force
        return saved if saved and holds else Cursor(self.index.uuid, self.cursor_basis)

    def extractor(self) -> "Extractor | None":
        """The extractor that the task needs, if it needs one."""
        return matching_extractor(self.job, self.home, Profiles(State(self.cluster)).read)

    def run(self, span: Span, size: int) -> Outcome:
        """Deal with up to `size` documents from the start of a span."""
        started = time.monotonic()
        hits, reached = self.reader.page(span, size)
        outcome = Outcome(reached, Counts(read=len(hits)), source_bytes=sum(len(hit.source) for hit in hits))
        try:
            self._process(hits, span, outcome, self._deadline(started))
        except ExpiredError:
            outcome = Outcome(span.after, Counts(), expired=True)
            if size == 1:
                outcome = Outcome(reached, Counts(read=len(hits)))
                for hit in hits:
                    self._fail(outcome, hit, f"it could not be written within {VERSIONED_WRITE_SECONDS} s of its read")
        outcome.seconds = time.monotonic() - started
        return outcome

    def _deadline(self, read_at: float) -> float:
        return read_at + VERSIONED_WRITE_SECONDS if self._keeps_versions else math.inf

    def _process(self, hits: list[Hit], span: Span, outcome: Outcome, expires: float) -> None:
        if changes := self._changes(self._parsed(hits, outcome), outcome):
            if self.job.versions == "check":
                preflight.check_versions(self.index, hits, self.job.inherited_versions, span.shard is not None)
            self._write(changes, outcome, expires)

    def _parsed(self, hits: list[Hit], outcome: Outcome) -> list[Document]:
        parser, ours = SourceParser(self.index.mapping), marked_names(self.written_index.mapping)
        may_be_owners = preflight.hides_fields(self.index)
        documents = []
        for hit in hits:
            try:
                document = Document(hit, *parser.parse(hit.source))
            except (ValueError, RecursionError) as error:
                self._fail(outcome, hit, f"its _source is not standard JSON ({error})")
                continue
            if may_be_owners and (name := owners_field(document.source, ours)):
                self._fail(outcome, hit, f"it has a value in {name!r} that es-ake did not write")
            else:
                documents.append(document)
        return documents

    def _changes(self, documents: list[Document], outcome: Outcome) -> list[Change]:
        enricher, ours = Enricher(self.job, self.written_index), marked_names(self.written_index.mapping)
        stale, texts = [], []
        results: list[tuple[Document, dict[str, Any] | Exception | None]] = []
        for document in documents:
            if (text := enricher.text(document.source)) is None:
                results.append((document, None))
            elif self.force or not enricher.is_current(document.source, text):
                stale.append(document)
                texts.append(text)
            else:
                outcome.counts.unchanged += 1
        if texts and (extractor := self.extractor()):
            results += zip(stale, enricher.values(extractor, texts), strict=True)
        changes = []
        for document, values in results:
            if isinstance(values, Exception):
                self._fail(outcome, document.hit, f"extraction failed ({type(values).__name__}: {values})")
                continue
            cleared = {name: None for name in ours if document.source.get(name) is not None}
            if values or cleared:
                changes.append((document, cleared | (values or {})))
            else:
                outcome.counts.skipped += 1
        return changes

    @property
    def _keeps_versions(self) -> bool:
        # A data stream's documents can only be created, so nobody chooses their versions.
        return self.job.versions == "keep" and not self.index.data_stream

    def _write(self, changes: list[Change], outcome: Outcome, expires: float) -> None:
        obstacle, keeps_versions = preflight.obstacle_to_replacing(self.index), self._keeps_versions
        hits, actions, replaced = [], [], None
        for document, values in changes:
            hit = document.hit
            if not keeps_versions and (not document.fragile_field or self.index.rebuilds_source):
                actions.append(self._updating(hit, values))
            elif obstacle:
                reason = f"an update would change the number in {document.fragile_field!r}, and {obstacle}"
                self._fail(outcome, hit, f"{reason} if it were written whole. `es-ake reindex` does neither")
                continue
            else:
                actions.append(writer.replacing(hit, values, keeps_versions))
                replaced = hit
            hits.append(hit)
        confirm(self.cluster, self.index)
        if replaced:
            self._check_sees_all_fields(replaced)
        items = send_bulk(self.cluster, self.index.name, actions, expires, pipeline="_none" if replaced else None)
        for hit, item in zip(hits, items, strict=True):
            self._count(hit, item, outcome)

    def _updating(self, hit: Hit, values: dict[str, Any]) -> bytes:
        return writer.updating(hit, values)

    def _check_sees_all_fields(self, hit: Hit) -> None:
        """Field-level security would hide fields that a whole write erases. It also forbids updates, so try one."""
        (item,) = send_bulk(self.cluster, self.index.name, [writer.updating(hit, {}, detect_noop=True)])
        if item.error and item.status not in (404, 409):
            raise IndexStoppedError(f"{self.index.name} takes no updates from this user: {item.reason}")

    def _count(self, hit: Hit, item: Item, outcome: Outcome) -> None:
        if not item.error:
            outcome.counts.written += 1
            outcome.own_writes.append(item.seq_no)
        elif item.status in (404, 409):
            outcome.counts.conflicts += 1
        else:
            self._fail(outcome, hit, item.reason)

    def _fail(self, outcome: Outcome, hit: Hit, reason: str) -> None:
        outcome.counts.failed += 1
        outcome.failures.append(Failure(self.index.name, hit.id, reason, hit.routing))
        outcome.settled = False
