"""A cluster and a network that misbehave, and processes that die."""

import gc
import os
import random
import signal
import threading

import msgspec
import psutil
import pytest

from es_ake import AkeError, connect, enrich, index_status
from es_ake.cluster.indices import count
from es_ake.cluster.write.actions import action
from es_ake.cluster.write.bulk import send_bulk
from tests.proxy import RESET, Proxy, error
from tests.server import Indices
from tests.worker.support import command, documents, eventually, last_line, owners_parts, sentence, wrong_documents

TEXT = ["text"]
ENRICHED = {"exists": {"field": "ake_hash"}}


def reject_items(request, kind="rejected_execution_exception"):
    """Pass on every other action of a bulk request, and answer 429 for the rest."""
    lines = request.body.splitlines(keepends=True)
    actions = [b"".join(lines[start : start + 2]) for start in range(0, len(lines), 2)]
    request.body = b"".join(actions[1::2])
    status, reply = request.forward() if request.body else (200, b'{"items": []}')
    if status != 200:
        return status, reply
    items = [{"update": error(429, kind)[1]}] * len(actions)
    items[1::2] = msgspec.json.decode(reply)["items"]
    return 200, {"items": items}


def partial_result(**shards):
    def answer(_):
        return 200, {"timed_out": False, "_shards": {"total": 1, "failed": 0, **shards}, "hits": {"hits": []}}

    return answer


ANY_FAULTS = [
    lambda _: error(429, "rejected_execution_exception"),
    lambda _: (502, b"<html>Bad Gateway</html>"),
    lambda _: RESET,
    lambda request: request.forward() and RESET,
]
READ_FAULTS = [
    partial_result(successful=0),
    partial_result(successful=0, failed=1),
    partial_result(total=0, successful=0),
]
WRITE_FAULTS = [
    reject_items,
    lambda request: reject_items(request, "cluster_block_exception"),
    lambda request: (413, b"") if request.body.count(b"\n") > 2 else None,
]


@pytest.mark.parametrize(
    ("kind", "fault"),
    [("reads_documents", fault) for fault in ANY_FAULTS + READ_FAULTS]
    + [("writes_documents", fault) for fault in ANY_FAULTS + WRITE_FAULTS],
)
@pytest.mark.parametrize("versions", ["check", "keep"])
def test_each_fault_is_ridden_out(indices, proxy, kind, fault, versions):
    index = indices.create(documents(6))
    proxy.once(lambda request: getattr(request, kind), fault)
    assert enrich(proxy.url, index, TEXT, versions=versions).failed == 0
    assert not wrong_documents(indices, index)
    assert max(hit["_seq_no"] for hit in indices.hits(index).values()) == 11  # Each was written once.


def test_a_cluster_that_keeps_rejecting_ends_the_run_and_loses_nothing(cluster, indices, proxy):
    index = indices.create(documents(6))
    proxy.intercept = lambda request: reject_items(request) if request.writes_documents else None
    with pytest.raises(AkeError, match="keeps rejecting"):
        enrich(connect(proxy.url, patience=0.2), index, TEXT)
    enrich(cluster, index)
    assert not wrong_documents(indices, index)


@pytest.mark.parametrize("withheld", ["_stats", "_refresh"])
@pytest.mark.parametrize("workers", [1, 2])
def test_a_cluster_without_statistics_is_swept_at_a_point_in_time(indices, proxy, withheld, workers):
    index = indices.create(documents(300), shards=3)
    proxy.intercept = lambda request: error(410, "api_not_available_exception") if withheld in request.path else None
    assert enrich(proxy.url, index, TEXT, batch_size=40, workers=workers).written == 300
    assert not wrong_documents(indices, index)
    assert enrich(proxy.url, index).unchanged == 300
    pits = [each.method for each in proxy.requests if each.path.endswith(("point_in_time", "_pit"))]
    assert pits == ["POST", "DELETE"] * 2


def test_a_sent_page_is_freed_without_the_collector_which_commands_seldom_run(cluster, indices):
    index = indices.create(documents(20))
    enrich(cluster, index, TEXT)
    gc.collect()
    gc.disable()
    try:
        enrich(cluster, index, force=True)
        held = [each for each in gc.get_objects() if type(each) is list and each and type(each[0]) is bytes]
    finally:
        gc.enable()
    assert not any(b"if_seq_no" in each[0] for each in held)


def test_ctrl_c_stops_the_run_and_the_next_resumes(cluster, server_url, indices):
    index = indices.create(documents(2000), settings={"refresh_interval": "100ms"})
    with command(
        server_url, "enrich", index, "--field", "text", "--workers", 2, "--max-rate", 200, "--json"
    ) as process:
        eventually(lambda: count(cluster, index, ENRICHED) > 150)
        os.killpg(process.pid, signal.SIGINT)
        assert 0 < last_line(process)["written"] < 2000
        assert process.returncode == 130
    lag = index_status(cluster, index).stale
    assert 0 < enrich(cluster, index).written == lag < 2000
    assert not wrong_documents(indices, index)


class Writers:
    """Two threads of writes, partial updates and deletes, and what the index must hold after them."""

    def __init__(self, cluster, index, operations):
        self.expected, self.done = {}, 0
        arguments = [(cluster, index, seed, operations // 2) for seed in range(2)]
        self.threads = [threading.Thread(target=self._write, args=each, daemon=True) for each in arguments]
        self.allowed = threading.Semaphore(0)
        for thread in self.threads:
            thread.start()

    def _write(self, cluster, index, seed, operations):
        chance = random.Random(seed)
        for _ in range(operations // 50):
            self.allowed.acquire()
            keys = [f"{seed}-{number}" for number in chance.sample(range(700), 50)]
            items = send_bulk(cluster, index, [self._action(key, chance) for key in keys])
            assert not any(item.error for item in items if item.status != 409), items
            self.done += len(keys)

    def _action(self, key, chance):
        address, text, roll = {"_id": key, "routing": key[-1]}, sentence(chance.randrange(10**6)), chance.random()
        if roll < 0.2:
            self.expected.pop(key, None)
            return action("delete", address)
        if roll < 0.5 and key in self.expected:
            self.expected[key] = {**self.expected[key], "text": text}
            body = msgspec.json.encode({"doc": {"text": text}})
            return action("update", {**address, "retry_on_conflict": 20}, body)
        self.expected[key] = {"text": text, "n": chance.randrange(99)}
        return action("index", address, msgspec.json.encode(self.expected[key]))

    def go_on(self, operations):
        """Allow more operations, and return when half of them are done, so that the rest overlap what comes next."""
        goal = self.done + operations // 2
        self.allowed.release(operations // 50)
        eventually(lambda: self.done >= goal, 180)


def test_no_document_is_wrong_after_faults_kills_and_a_restart_under_load(own_servers):
    (url,) = own_servers("start")
    indices, chance = Indices(connect(url, patience=300)), random.Random(0)
    cluster, index = indices.cluster, indices.create(shards=3)
    writers = Writers(cluster, index, 10_000)

    def misbehave(request):
        faults = ANY_FAULTS + READ_FAULTS * request.reads_documents + WRITE_FAULTS * request.writes_documents
        return chance.choice(faults)(request) if chance.random() < 0.15 else None

    def keeps_up():
        sent = sum(each.writes_documents for each in proxy.requests)
        writers.go_on(2000)
        eventually(lambda: sum(each.writes_documents for each in proxy.requests) > sent + 3, 180)

    watch = ("watch", index, "--field", "text", "--workers", 2, "--batch-size", 50, "--interval", 0.05)
    with Proxy(url) as proxy:
        proxy.intercept = misbehave
        with command(proxy.url, *watch) as process:
            keeps_up()
            psutil.Process(process.pid).children()[-1].kill()
            keeps_up()
            children = psutil.Process(process.pid).children()
            process.kill()
        eventually(lambda: not any(map(is_alive, children)))
        with command(proxy.url, *watch) as process:
            keeps_up()
            writers.go_on(2000)
            own_servers("stop", "--keep-data")
            own_servers("start")
            keeps_up()
            eventually(lambda: writers.done == 10_000, 180)
            eventually(lambda: index_status(cluster, index).lag == 0, 180)
            assert process.poll() is None
    assert owners_parts(indices, index) == writers.expected
    assert not wrong_documents(indices, index)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
