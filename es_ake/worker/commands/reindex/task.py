"""The unit of work of `reindex`."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from es_ake.cluster.connection.errors import IndexStoppedError
from es_ake.cluster.indices import Index, confirm
from es_ake.cluster.reader import IndexReader
from es_ake.cluster.state import cursor_key
from es_ake.cluster.write.actions import replacing
from es_ake.cluster.write.in_place import Change
from es_ake.cluster.write.pins import PinnedWriter
from es_ake.worker.commands.reindex import copying
from es_ake.worker.execution.tasks import UNREADABLE, Outcome, Page, Task
from es_ake.worker.report import Counts


@dataclass
class CopyTask(Task):
    """Write each document to another index, with its stored bytes, its routing, its version and our fields."""

    dest: Index = field(kw_only=True)

    @property
    def cursor_key(self) -> str:
        return cursor_key(self.index, self.dest.uuid)

    @property
    def written_index(self) -> Index:
        return self.dest

    @property
    def keeps_old_hashes(self) -> bool:
        return False

    @property
    def reader(self) -> IndexReader:
        return replace(super().reader, with_vectors=self.index.hides_vectors)

    def compute(self, page: Page) -> list[Change]:
        """Every document that could be fetched. One that cannot be enriched is reported, and copied all the same."""
        enriching = Page(page.shard, [hit for hit in page.hits if hit.source], Outcome(0, Counts()))
        values = {id(hit): fields for hit, fields in super().compute(enriching)}
        page.outcome.failures += enriching.outcome.failures
        for hit in page.hits:
            if not hit.source:
                page.outcome.fail(self.index, hit, UNREADABLE)
        return [(hit, values.get(id(hit), {})) for hit in enriching.hits]

    def write(self, page: Page, changes: list[Change]) -> None:
        outcome, actions = page.outcome, [(hit, replacing(hit, values, keep_version=True)) for hit, values in changes]
        confirm(self.cluster, self.dest)
        copying.carry_over_mapping(self.cluster, self.index.name, self.dest.name, unless=self.index.mapping)
        for _ in self.cluster.attempts():
            items = PinnedWriter(self.cluster, self.dest).send([action for _, action in actions])
            answers = list(zip(actions, items, strict=True))
            for (hit, _), item in answers:
                if not item.error:
                    outcome.counts.written += 1
                elif item.status != 409:
                    outcome.fail(self.index, hit, item.reason)
            # The copy's version can be the higher only where the document was deleted and has started over.
            if not (actions := [pair for pair, item in answers if item.status == 409]):
                return
            copying.delete_now(self.cluster, self.dest, [hit for hit, _ in actions])
        raise IndexStoppedError(f"Something else is writing to {self.dest.name}.")
