import json
import signal
import socket
import time
import urllib.request

import pytest

from es_ake import RefusedError, enrich, reindex, strip, watch
from es_ake.cluster.connection.transport import path
from tests.worker.support import command, documents, eventually, sentence, watching, wrong_documents

TEXT = ["text"]


def test_new_edited_and_reindexed_documents_are_enriched(cluster, indices):
    index = indices.create(documents(3), shards=2)
    enrich(cluster, index, TEXT, top=3)
    with watching(cluster, index) as monitor:
        indices.put(index, documents(1, start=3) | {"0": {"text": sentence(0)}})
        indices.put(index, {"1": {"doc": {"text": "Tidal energy."}}}, "update")
        eventually(lambda: monitor.report.written == 3)
    assert not wrong_documents(indices, index, top=3)


def test_an_idle_watcher_only_asks_for_statistics(indices, proxy, monkeypatch):
    monkeypatch.setattr("es_ake.worker.commands.watch.REPLAN_SECONDS", 600)
    with watching(proxy.url, indices.create(documents(3)), TEXT):
        eventually(lambda: all("_stats" in each.path for each in proxy.requests[-5:]))
        proxy.requests.clear()
        eventually(lambda: len(proxy.requests) > 5)
        assert all("_stats" in each.path for each in proxy.requests)


def test_a_data_stream_is_followed_through_a_rollover(cluster, indices, data_stream):
    stream = data_stream()
    dated = {key: {**each, "@timestamp": 1} for key, each in documents(4).items()}
    indices.put(stream, {key: dated[key] for key in "01"}, "create")
    with watching(cluster, stream, TEXT, top=2) as monitor:
        cluster.request("POST", path(stream, "_rollover"))
        indices.put(stream, {key: dated[key] for key in "23"}, "create")
        eventually(lambda: monitor.report.written == 4)
    assert not wrong_documents(indices, stream, top=2)


def test_a_pattern_gains_and_loses_indices_and_an_unsafe_one_is_left_out(cluster, indices):
    with watching(cluster, f"{indices.prefix}-*", TEXT) as monitor:
        first = indices.create(documents(2))
        eventually(lambda: monitor.report.written == 2)
        cluster.request("DELETE", path(first))
        unsafe = indices.create(documents(2), mappings={"_source": {"excludes": ["n"]}})
        indices.create(documents(3), name=first)
        eventually(lambda: monitor.report.written == 5 and list(monitor.report.left_out) == [unsafe])
    assert {hit["_seq_no"] for hit in indices.hits(unsafe).values()} == {0, 1}


def test_a_watcher_follows_new_settings_and_does_not_undo_a_strip(cluster, indices):
    index = indices.create(documents(3))
    with watching(cluster, index, TEXT, top=1) as monitor:
        enrich(cluster, index, top=2, change_settings=True)
        indices.put(index, documents(1, start=3))
        eventually(lambda: not wrong_documents(indices, index, top=2))
        strip(cluster, index)
        eventually(lambda: index in monitor.report.left_out)
        time.sleep(0.2)
    assert indices.sources(index) == documents(4)


@pytest.mark.parametrize(
    "unfit", [{"mappings": {"_source": {"excludes": ["n"]}}}, {"settings": {"mapping.total_fields.limit": 3}}]
)
def test_an_unfit_index_that_comes_first_starves_no_other(cluster, indices, unfit):
    with watching(cluster, f"{indices.prefix}-*", TEXT) as monitor:
        bad = indices.create(documents(2), **unfit)
        eventually(lambda: monitor.errors or monitor.report.left_out)
        indices.create(documents(3))
        eventually(lambda: monitor.report.written == 3 and list(monitor.report.left_out) == [bad])


def test_a_closed_member_of_an_alias_starves_no_other(cluster, indices):
    alias = indices.name()
    closed, _ = (indices.create(documents(2, start), aliases={alias: {}}) for start in (0, 2))
    cluster.request("POST", path(closed, "_close"))
    assert enrich(cluster, alias, TEXT).written == 2


def test_a_watcher_follows_an_alias_to_a_copy_with_other_settings(cluster, indices):
    alias, copy = indices.name(), indices.name()
    indices.create(documents(2), aliases={alias: {}})
    with watching(cluster, alias, TEXT, top=1):
        reindex(cluster, alias, copy, alias=alias, top=2)
        indices.put(alias, documents(1, start=2))
        eventually(lambda: not wrong_documents(indices, copy, top=2))


def test_a_watcher_that_starts_on_a_full_disk_waits(cluster, indices):
    index = indices.create(documents(2))
    cluster.request("PUT", path(index, "_settings"), {"index.blocks.read_only_allow_delete": True})
    with watching(cluster, index, TEXT) as monitor:
        cluster.request("PUT", path(index, "_settings"), {"index.blocks.read_only_allow_delete": None})
        eventually(lambda: monitor.report.written == 2)


def test_watching_needs_settings(cluster, indices):
    with pytest.raises(RefusedError, match="--field"):
        watch(cluster, indices.create(documents(1)))


def test_the_command_logs_json_serves_metrics_and_stops_cleanly(server_url, indices):
    index = indices.create(documents(3))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    options = ("--field", "text", "--workers", 1, "--log-json", "--metrics-port", port)
    with command(server_url, "watch", index, *options) as process:
        entries = map(json.loads, process.stderr)
        assert next(entry for entry in entries if "written" in entry)["written"] == 3
        metrics = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://127.0.0.1:{port}").read()
        process.send_signal(signal.SIGTERM)
        assert process.wait(30) == 0
    assert b'es_ake_documents_total{outcome="written"} 3.0' in metrics
    assert b"es_ake_lag_operations 0.0" in metrics
