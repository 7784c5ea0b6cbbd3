"""Cutting what a shard has yet to have read into ranges, and knowing how far they are all done."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from msgspec.structs import replace

from es_ake.cluster.indices import Position
from es_ake.cluster.reader import PAGE_BYTES, SeqNoRange
from es_ake.cluster.state import Cursor, Doubt
from es_ake.cluster.write.preflight import term_limits
from es_ake.worker.execution.tasks import Outcome, Task

PAGE_SECONDS = 2.0
_GROWTH = 8
_MAX_FAILED_RANGES = 200


class PageSize:
    """How many documents to ask for. It starts small, and follows their size and the time that they take."""

    def __init__(self, most: int) -> None:
        self._most = most
        self.value = min(_GROWTH, most)

    def adapt(self, read: int, source_bytes: int, seconds: float = 0.0) -> None:
        """Follow a page that has been dealt with."""
        if read:
            by_bytes = read * PAGE_BYTES // max(source_bytes, 1)
            # A slow reply to a short page says more about the network than about the documents.
            by_time = max(_GROWTH, int(read * PAGE_SECONDS / max(seconds, 1e-6)))
            self.value = max(1, min(self._most, max(self.value, read * _GROWTH), by_bytes, by_time))


class ShardProgress:
    """One shard during one pass, which ends at its global checkpoint: a write above that can be taken back."""

    def __init__(
        self,
        number: int | None,
        done: int,
        position: Position,
        failures: Iterable[SeqNoRange] = (),
        retry: bool = False,
        doubt: Doubt | None = None,
    ) -> None:
        self.number, self.position = number, position
        self.failures = [each.up_to(done) for each in failures if each.after < done]
        self._waiting: list[SeqNoRange] = []
        if retry:
            self._waiting, self.failures = self.failures, []
        self._open: set[SeqNoRange] = set()
        self._frontier = done
        self._doubt = doubt and doubt.at(position)
        if self.has_more or (self._doubt and self._doubt.until is None):
            self._doubt = Doubt(min(self.done, self._doubt.after if self._doubt else done), position.node)
        self._spread = 1.0
        self._own_writes = 0
        self._last_own_write = position.latest

    @property
    def has_more(self) -> bool:
        return bool(self._waiting) or self._frontier < self.position.settled

    @property
    def lag(self) -> int:
        unfinished = sum(seq_nos.until - seq_nos.after for seq_nos in (*self._waiting, *self._open))
        return self.position.latest - self._frontier + unfinished

    @property
    def done(self) -> int:
        """Where a later pass may start."""
        return min([self._frontier, *(seq_nos.after for seq_nos in (*self._waiting, *self._open))])

    def take(self, size: int) -> SeqNoRange:
        """A range that should hold about `size` documents."""
        width = max(1, int(size * self._spread))
        if self._waiting:
            whole = self._waiting.pop()
            seq_nos = whole.up_to(whole.after + width)
            if seq_nos != whole:
                self._waiting.append(SeqNoRange(self.number, seq_nos.until, whole.until))
        else:
            seq_nos = SeqNoRange(self.number, self._frontier, min(self.position.settled, self._frontier + width))
            self._frontier = seq_nos.until
        self._open.add(seq_nos)
        return seq_nos

    def give_back(self, seq_nos: SeqNoRange) -> None:
        self._open.discard(seq_nos)
        self._waiting.append(seq_nos)

    def finish(self, seq_nos: SeqNoRange, size: int, outcome: Outcome) -> None:
        self._open.discard(seq_nos)
        if outcome.reached < seq_nos.until:
            self._waiting.append(SeqNoRange(self.number, outcome.reached, seq_nos.until))
        # Updates, deletes and a query leave gaps, often of millions.
        self._spread = max(1.0, (outcome.reached - seq_nos.after) / max(outcome.counts.read, size / _GROWTH))
        self.failures += [SeqNoRange(self.number, seq_no - 1, seq_no) for seq_no in set(outcome.to_retry)]
        while len(self.failures) > _MAX_FAILED_RANGES:
            self.failures = _closest_joined(self.failures)
        self._own_writes += len(outcome.own_writes)
        self._last_own_write = max([self._last_own_write, *outcome.own_writes])

    def done_with_own_writes(self, now: Position) -> int:
        """Like `done`, but past our own writes where nobody else wrote among them, so they need not be read back."""
        were_all_ours = self._own_writes == self._last_own_write - self.position.latest
        if were_all_ours and self.done == self.position.latest and now.node == self.position.node:
            return max(self.done, min(self._last_own_write, now.settled))
        return self.done

    def doubt(self, now: Position | None) -> Doubt | None:
        """What a failover could bring back, given the position after the reading if that is known."""
        if self._doubt and self._doubt.until is None and now and now.node == self._doubt.node:
            return replace(self._doubt, until=now.latest).at(now)
        return self._doubt


def _closest_joined(ranges: list[SeqNoRange]) -> list[SeqNoRange]:
    """About half as many ranges, which cover these and as little else as they can."""
    ranges = sorted(ranges, key=lambda each: each.after)
    widest = median(later.after - earlier.until for earlier, later in pairwise(ranges))
    joined = ranges[:1]
    for each in ranges[1:]:
        if each.after - joined[-1].until <= widest:
            joined[-1] = replace(joined[-1], until=max(joined[-1].until, each.until))
        else:
            joined.append(each)
    return joined


@dataclass
class IndexProgress:
    """One index during one pass."""

    task: Task
    shards: list[ShardProgress]
    size: PageSize
    basis: str = ""
    saved: Cursor | None = None

    def cursor(self, now: dict[int, Position] | None = None) -> Cursor:
        now = now or {}
        done = {
            shard.number: shard.done_with_own_writes(now[shard.number]) if shard.number in now else shard.done
            for shard in self.shards
            if shard.number is not None
        }
        failures = [seq_nos for shard in self.shards for seq_nos in shard.failures]
        doubts = {
            shard.number: doubt
            for shard in self.shards
            if shard.number is not None and (doubt := shard.doubt(now.get(shard.number)))
        }
        return Cursor(self.task.index.uuid, self.basis, done, failures, doubts, term_limits(self.task.index))
