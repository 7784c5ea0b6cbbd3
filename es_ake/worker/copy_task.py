"""The unit of work of `reindex`."""

from dataclasses import dataclass, field

from es_ake.cluster import copying, writer
from es_ake.cluster.errors import IndexStoppedError
from es_ake.cluster.indices import Index, confirm
from es_ake.cluster.pins import PinnedWriter
from es_ake.cluster.reader import Hit, Span
from es_ake.cluster.state import cursor_key
from es_ake.worker.report import Counts
from es_ake.worker.tasks import UNREADABLE, Outcome, Task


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

    def _process(self, hits: list[Hit], span: Span, outcome: Outcome) -> None:
        # A document that cannot be enriched is reported, and is copied all the same.
        enriching = Outcome(outcome.reached, Counts())
        values = {id(hit): fields for hit, fields in self._changes(hits, enriching)}
        actions = []
        for hit in hits:
            if hit.source:
                actions.append((hit, writer.replacing(hit, values.get(id(hit), {}), keep_version=True)))
            else:
                outcome.fail(self.index, hit, UNREADABLE)
        if actions:
            self._copy(actions, outcome)
        reported = {failure.id for failure in outcome.failures}
        outcome.failures += [failure for failure in enriching.failures if failure.id not in reported]
        outcome.counts.failed = len(outcome.failures)

    def _copy(self, actions: list[tuple[Hit, bytes]], outcome: Outcome) -> None:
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
