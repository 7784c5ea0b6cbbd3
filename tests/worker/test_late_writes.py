"""A request of ours that arrives after the index has moved on."""

import logging
import time
from contextlib import suppress

import pytest

from es_ake import AkeError, enrich
from es_ake.cluster.connection.transport import path
from tests.proxy import RESET, error
from tests.worker.support import documents, eventually, owners_parts, stored_bytes, watching

TEXT = ["text"]
EXACT = b'{"text": "Solar panels", "sum": 0.12345678901234567890, "@timestamp": 1, "load": %d}'
EVERY_WAY = pytest.mark.parametrize("versions", ["check", "keep", "ignore"])


def enrich_while(proxy, index, change, **settings):
    """Make a change between the last check and the arrival of the first write."""
    changed = []
    proxy.once(lambda request: request.writes_documents, lambda _: changed.append(change()))
    with suppress(AkeError):
        enrich(proxy.url, index, TEXT, **settings)
    assert changed


def without_aliases(proxy):
    inner = proxy.intercept
    return lambda request: error(403, "security_exception") if request.path == "/_aliases" else inner(request)


@EVERY_WAY
def test_a_rebuilt_index_keeps_its_new_documents(cluster, indices, proxy, versions):
    index = indices.create([EXACT % 1, {"text": "Wind farms"}])

    def rebuild():
        cluster.request("DELETE", path(index))
        indices.create([EXACT % 2, {"text": "Heat pumps"}], name=index)

    enrich_while(proxy, index, rebuild, versions=versions)
    assert stored_bytes(cluster, index, "0") == EXACT % 2
    assert indices.sources(index)["1"] == {"text": "Heat pumps"}


@pytest.mark.parametrize("may_add_aliases", [True, False])
def test_a_deleted_index_stays_deleted(cluster, indices, proxy, may_add_aliases):
    index = indices.create(documents(2))
    proxy.once(lambda request: request.writes_documents, lambda _: cluster.send("DELETE", path(index)) and None)
    if not may_add_aliases:
        proxy.intercept = without_aliases(proxy)
    with pytest.raises(AkeError, match=r"deleted|no such index"):
        enrich(proxy.url, index, TEXT)
    assert cluster.request("GET", path(f"{index}*"), expand_wildcards="all") == {}


def test_with_no_pin_no_document_is_written_whole(cluster, indices, proxy, caplog):
    index = indices.create([EXACT % 1, {"text": "Wind farms"}])
    proxy.intercept = without_aliases(proxy)
    report = enrich(proxy.url, index, TEXT)
    assert (report.written, report.failed, stored_bytes(cluster, index, "0")) == (1, 1, EXACT % 1)
    assert "may not add an alias" in caplog.text


@EVERY_WAY
def test_a_request_that_outlasts_the_memory_of_a_deletion_changes_nothing(cluster, indices, proxy, versions):
    index, held = indices.create([EXACT % 1] * 3), []
    proxy.once(lambda request: request.writes_documents, lambda request: held.append(request) or RESET)
    with watching(proxy.url, index, TEXT, versions=versions) as monitor:
        eventually(lambda: monitor.report.written == 3)
        cluster.request("PUT", path(index, "_settings"), {"gc_deletes": "0s"})
        for key in "01":
            cluster.request("DELETE", path(index, "_doc", key))
        time.sleep(0.6)
        indices.put(index, {"1": {"load": 2}}, "create")
        held[0].forward()
    assert {key: each["load"] for key, each in indices.sources(index).items()} == {"1": 2, "2": 1}


@EVERY_WAY
def test_a_restore_is_not_undone(indices, proxy, snapshots, versions):
    index = indices.create(documents(3))
    snapshots.take(index)
    indices.put(index, [EXACT % 2, {"text": "A mistake"}])
    enrich_while(proxy, index, lambda: snapshots.restore(index), versions=versions)
    assert owners_parts(indices, index) == documents(3)


def test_runs_that_overlap_say_so_and_leave_no_alias(cluster, indices, caplog):
    index = indices.create(documents(2))
    with watching(cluster, index, TEXT) as monitor, caplog.at_level(logging.INFO, "es_ake"):
        enrich(cluster, index)
        assert "Another run is writing" in caplog.text
        indices.put(index, documents(1, start=2))
        eventually(lambda: monitor.report.written == 3)
    assert cluster.request("GET", path(index))[index]["aliases"] == {}
