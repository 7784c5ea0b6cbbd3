from hypothesis import given
from hypothesis import strategies as st

from es_ake.cluster.indices import Position
from es_ake.cluster.state import Cursor
from es_ake.worker.execution.progress import ShardProgress
from es_ake.worker.execution.tasks import Outcome
from es_ake.worker.report import Counts


@given(st.sets(st.integers(0, 10**9), min_size=1, max_size=300), st.integers(1, 40), st.randoms())
def test_every_document_is_read_once_and_the_cursor_never_passes_an_unread_one(numbers, size, chance):
    shard, unread, running = ShardProgress(0, -1, Position(max(numbers), max(numbers), len(numbers))), set(numbers), []
    for _ in range(100_000):
        if shard.has_more and (not running or (len(running) < 4 and chance.random() < 0.5)):
            running.append(shard.take(size))
        elif running:
            seq_nos = running.pop(chance.randrange(len(running)))
            inside = sorted(number for number in numbers if seq_nos.after < number <= seq_nos.until)
            assert unread >= set(inside[:size])
            unread -= set(inside[:size])
            reached = inside[size] - 1 if len(inside) > size else seq_nos.until
            shard.finish(seq_nos, size, Outcome(reached, Counts(read=len(inside[:size]))))
            assert all(number > shard.done for number in unread)
        else:
            break
    assert (unread, shard.done, shard.lag) == (set(), max(numbers), 0)


def test_a_pass_ends_at_the_global_checkpoint():
    shard = ShardProgress(0, -1, Position(4, 9, 10))
    assert (shard.take(100).until, shard.has_more) == (4, False)


def test_what_was_read_beside_unsettled_writes_is_read_again_only_after_a_failover():
    def read(after, position, now):
        shard = ShardProgress(0, after, position)
        shard.finish(shard.take(100), 100, Outcome(position.settled, Counts(read=1)))
        return Cursor("u", "", {0: shard.done}, [], {0: doubt} if (doubt := shard.doubt(now)) else {})

    unsettled = read(2, Position(6, 6, 5, "a"), Position(6, 8, 5, "a"))
    assert [unsettled.start(0, Position(9, 9, 5, node)) for node in "ab"] == [6, 2]
    assert unsettled.doubts[0].at(Position(8, 9, 5, "a")) is None
    assert read(2, Position(6, 6, 5, "a"), Position(8, 8, 5, "a")).start(0, Position(9, 9, 5, "b")) == 6


@given(st.sets(st.integers(0, 5000), max_size=900))
def test_however_many_documents_fail_each_is_read_again_and_the_list_stays_short(failed):
    shard = ShardProgress(0, -1, Position(5000, 5000, 5001))
    shard.finish(shard.take(6000), 6000, Outcome(5000, Counts(read=5001), to_retry=[*failed, *range(0, 5000, 20)]))
    assert len(shard.failures) <= 200
    assert failed <= {number for each in shard.failures for number in range(each.after + 1, each.until + 1)}


def test_own_writes_are_skipped_only_when_nobody_wrote_among_them():
    def done_after(own_writes):
        shard = ShardProgress(0, -1, Position(2, 2, 3))
        shard.finish(shard.take(10), 10, Outcome(2, Counts(read=3), own_writes=own_writes))
        return shard.done_with_own_writes(Position(9, 9, 3))

    assert (done_after([3, 4, 5]), done_after([3, 5, 6])) == (5, 2)
