"""What only a cluster shows: a node that stands still, a shard that moves, and a primary that dies."""

import re
import threading
from contextlib import suppress

import psutil
import pytest

from es_ake import AkeError, connect, enrich
from es_ake.cluster.connection.transport import path
from es_ake.cluster.indices import read_positions
from es_ake.cluster.write.actions import action
from tests.proxy import Proxy
from tests.server import Indices
from tests.worker.support import documents, eventually, owners_parts, watching, wrong_documents

TEXT = ["text"]
NEW = {"text": "Tidal energy."}


@pytest.fixture(scope="module")
def urls(own_servers):
    """Three nodes. The second has so little room for writes that it pushes back a large one."""
    started = own_servers("start", "--heap=400m", nodes=3)
    own_servers("stop", "--keep-data", node=2)
    own_servers("start", "--setting=indexing_pressure.memory.limit=100kb", node=2)
    return started


@pytest.fixture
def indices(urls):
    return Indices(connect(urls[2]))


def name_of(url):
    return next(iter(connect(url).request("GET", "/_nodes/_local/process")["nodes"].values()))["name"]


def place(cluster, index, *urls):
    """Have the index's one shard on these nodes and no other."""
    names = [name_of(url) for url in urls]
    settings = {"routing.allocation.include._name": ",".join(names), "number_of_replicas": len(names) - 1}
    cluster.request("PUT", path(index, "_settings"), settings)

    def copies():
        return {(each["node"], each["state"]) for each in cluster.request("GET", path("_cat", "shards", index))}

    eventually(lambda: copies() == {(name, "STARTED") for name in names})


def delete_two_and_reuse_one(indices, index, between):
    for key in "01":
        indices.cluster.request("DELETE", path(index, "_doc", key))
    between()
    indices.put(index, {"1": NEW}, "create")


def test_a_write_that_arrives_after_its_shard_has_moved_changes_nothing(urls, indices):
    index = indices.create(documents(3))
    place(indices.cluster, index, urls[0])

    def move():
        indices.cluster.request("POST", path(index, "_flush"))
        place(indices.cluster, index, urls[2])

    with Proxy(urls[2]) as proxy:
        proxy.once(lambda request: request.writes_documents, lambda _: delete_two_and_reuse_one(indices, index, move))
        enrich(proxy.url, index, TEXT)
    assert owners_parts(indices, index) == {"1": NEW} | documents(1, start=2)
    assert not wrong_documents(indices, index)


def test_a_write_that_waits_in_a_frozen_node_changes_nothing(urls, indices):
    cluster, index = indices.cluster, indices.create(documents(3), settings={"gc_deletes": "0s"})
    place(cluster, index, urls[2])
    nodes = cluster.request("GET", "/_nodes/process")["nodes"].values()
    (frozen,) = [psutil.Process(each["process"]["id"]) for each in nodes if each["name"] == name_of(urls[0])]

    def freeze(request):
        frozen.suspend()
        try:
            waiting = threading.Thread(target=request.forward)
            waiting.start()
            delete_two_and_reuse_one(indices, index, lambda: waiting.join(0.6))
        finally:
            frozen.resume()
        waiting.join()
        return 504, b""

    with Proxy(urls[0]) as proxy:
        proxy.once(lambda request: request.writes_documents, freeze)
        enrich(proxy.url, index, TEXT)
    assert owners_parts(indices, index) == {"1": NEW} | documents(1, start=2)


def test_a_write_that_a_failover_takes_back_is_never_used_and_hides_no_document(own_servers, urls, indices):
    cluster, index = indices.cluster, indices.create(documents(5), mappings={"dynamic": False})
    place(cluster, index, urls[0])
    place(cluster, index, urls[0], urls[1])
    unacknowledged = [
        action("index", {"_id": key}, b'{"text": "Lost words.", "pad": "%b"}' % (b"x" * 99_000)) for key in "01"
    ]

    def write_to_the_primary_alone():
        with suppress(AkeError):
            connect(urls[0]).send("PUT", path(index, "_bulk"), b"".join(unacknowledged), resend=None)

    def position():
        (shards,) = read_positions(cluster, index).values()
        return shards[0].settled, shards[0].latest

    threading.Thread(target=write_to_the_primary_alone, daemon=True).start()
    eventually(lambda: position() == (4, 6))
    with Proxy(urls[2]) as proxy, watching(proxy.url, index, TEXT) as monitor:
        eventually(lambda: monitor.report.written == 3)
        sent = b"".join(each.body for each in proxy.requests if each.writes_documents)
        assert max(map(int, re.findall(rb'"if_seq_no":(\d+)', sent))) == 4
        own_servers("stop", "--keep-data", node=1)
        indices.put(index, {"0": NEW})
        eventually(lambda: not wrong_documents(indices, index))
    assert owners_parts(indices, index) == documents(5) | {"0": NEW}
