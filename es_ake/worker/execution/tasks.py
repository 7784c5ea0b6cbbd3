"""Units of work. A task and a range of one shard go to a worker process, and an outcome comes back."""

import re
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from es_ake.cluster.connection.transport import Cluster
from es_ake.cluster.indices import Index, all_of
from es_ake.cluster.reader import Hit, IndexReader, SeqNoRange
from es_ake.cluster.state import Cursor, Job, State, cursor_key
from es_ake.cluster.write.actions import updating
from es_ake.cluster.write.bulk import Item
from es_ake.cluster.write.in_place import Change, Rewriter, VersionKeeper
from es_ake.cluster.write.versions import check_versions
from es_ake.errors import AkeError
from es_ake.worker.enricher import Enricher, fingerprint, owners_field
from es_ake.worker.planning.extractors import matching_extractor
from es_ake.worker.planning.profiles import Profiles
from es_ake.worker.report import Counts, Failure

if TYPE_CHECKING:
    from es_ake.extractor import Extractor

UNREADABLE = "its _source is not standard JSON, or is too large to fetch"


class Outcome(Struct):
    """What one unit did."""

    reached: int
    counts: Counts
    failures: list[Failure] = []
    to_retry: list[int] = []
    """The sequence numbers of the documents that must be read again on a later run."""
    own_writes: list[int] = []
    """The sequence numbers that our writes took in the shard that was read."""
    source_bytes: int = 0
    seconds: float = 0.0

    def fail(self, index: Index, hit: Hit, reason: str) -> None:
        """Leave a document as it is."""
        self.failures.append(Failure(index.name, hit.id, reason, hit.routing))
        self.to_retry.append(hit.seq_no)


class Page(Struct):
    """Some documents that were read together, and what has become of them so far."""

    shard: int | None
    hits: list[Hit]
    outcome: Outcome


@dataclass
class Task:
    """Enrich an index in place."""

    cluster: Cluster
    index: Index
    job: Job
    home: str | None = None
    query: dict[str, Any] | None = None
    force: bool = False
    only_new: bool = False
    """Whether to leave alone the documents that an earlier release has dealt with."""
    point_in_time: str | None = field(default=None, init=False)

    @property
    def cursor_key(self) -> str:
        return cursor_key(self.index, [self.index.filter, self.query])

    @property
    def written_index(self) -> Index:
        return self.index

    @property
    def keeps_old_hashes(self) -> bool:
        """Whether to leave a document whose fields come out the same. Only a lasting cursor records that it is done."""
        return not (self.point_in_time or self.query or self._follows_the_clock)

    @property
    def _follows_the_clock(self) -> bool:
        """Whether a document can come to match the filter or the query without being written."""
        return bool(re.search(r"\bnow\b", str([self.index.filter, self.query])))

    @property
    def reader(self) -> IndexReader:
        return IndexReader(self.cluster, self.index, all_of(self.index.filter, self.query), self.point_in_time)

    def cursor(self, saved: Cursor | None, afresh: bool) -> Cursor:
        """The saved cursor if it still holds, else one at the start. With `afresh`, time that has passed counts too."""
        saved = None if afresh and self._follows_the_clock else saved
        earlier = [replace(self.job, checksums=each) for each in self.job.earlier_checksums if self.only_new]
        holds = saved and saved.basis in map(self._basis, [self.job, *earlier]) and not self.force
        return saved if saved and holds else Cursor(self.index.uuid, self._basis(self.job))

    def _basis(self, job: Job) -> str:
        return f"{self.index.history}:{fingerprint(job)}"

    def warm_up(self) -> None:
        """Load what the task needs, so that forked processes inherit it."""
        self.extractor().warm_up()

    def extractor(self) -> "Extractor":
        return matching_extractor(self.job, self.home, Profiles(State(self.cluster)).read)

    def run(self, seq_nos: SeqNoRange, size: int) -> Outcome:
        """Deal with up to `size` documents from the start of a range."""
        started = time.monotonic()
        page = self.read(seq_nos, size)
        if changes := self.compute(page):
            self.write(page, changes)
        # A document of a copy can fail twice: to be enriched, and to be written.
        page.outcome.failures = list({(each.id, each.routing): each for each in page.outcome.failures}.values())
        page.outcome.counts.failed = len(page.outcome.failures)
        page.outcome.seconds = time.monotonic() - started
        return page.outcome

    def read(self, seq_nos: SeqNoRange, size: int) -> Page:
        hits, reached = self.reader.bounded_page(seq_nos, size)
        outcome = Outcome(reached, Counts(read=len(hits)), source_bytes=sum(len(hit.source) for hit in hits))
        return Page(seq_nos.shard, hits, outcome)

    def compute(self, page: Page) -> list[Change]:
        """What to write. The documents that get nothing are counted."""
        enricher, outcome = Enricher(self.job, self.written_index), page.outcome
        documents = list(self._documents(enricher, page))
        sources = [source for _, source in documents]
        changed = enricher.changes(self.extractor, sources, self.force, self.keeps_old_hashes)
        changes: list[Change] = []
        for (hit, _), values in zip(documents, changed, strict=True):
            if isinstance(values, AkeError):
                outcome.fail(self.index, hit, str(values))
            elif isinstance(values, Exception):
                outcome.fail(self.index, hit, f"extraction failed ({type(values).__name__}: {values})")
            elif values:
                changes.append((hit, values))
            elif values is None:
                outcome.counts.unchanged += 1
            else:
                outcome.counts.skipped += 1
        return changes

    def write(self, page: Page, changes: list[Change]) -> None:
        if self.job.versions == "check":
            check_versions(self.index, page.hits, self.job.inherited_versions, one_shard=page.shard is not None)
        outcome = page.outcome
        for (hit, _), item in zip(changes, self._send(changes), strict=True):
            if not item.error:
                outcome.counts.written += 1
                outcome.own_writes.append(item.seq_no)
            elif item.status in (404, 409):
                outcome.counts.conflicts += 1
            else:
                outcome.fail(self.index, hit, item.reason)

    def _documents(self, enricher: Enricher, page: Page) -> Iterator[tuple[Hit, dict[str, Any]]]:
        """Each hit that can be worked on, and those of its fields that are read or written."""
        may_be_owners = self.index.may_hide(enricher.ours)
        for hit in page.hits:
            try:
                source = enricher.parse(hit.source)
            except (ValueError, RecursionError):
                page.outcome.fail(self.index, hit, UNREADABLE)
                continue
            if may_be_owners and (name := owners_field(source, enricher.ours)):
                page.outcome.fail(self.index, hit, f"it has a value in {name!r} that es-ake did not write")
            else:
                yield hit, source

    def _send(self, changes: list[Change]) -> list[Item]:
        return self._rewriter(updating).write(changes)

    def _rewriter(self, updating: Callable[[Hit, Mapping[str, Any]], bytes], prefers_whole: bool = False) -> Rewriter:
        # A data stream's documents can only be created, so nobody chooses their versions.
        kind = VersionKeeper if self.job.versions == "keep" and not self.index.data_stream else Rewriter
        return kind(self.cluster, self.index, not self.point_in_time, updating, prefers_whole)
