"""What a run asks of the cluster, and of the others who use it."""

import threading

import msgspec
import pytest

from es_ake import connect, enrich, index_status, reindex
from es_ake.cluster.connection.transport import path
from es_ake.cluster.indices import resolve
from es_ake.cluster.state import Copy, Job, State, StoredProfile
from es_ake.worker.planning.profiles import index_profile
from tests.proxy import RESET, error
from tests.worker.support import documents, eventually, slow_deletion, watching, wrong_documents

TEXT = ["text"]
FLOOD = "index.blocks.read_only_allow_delete"


def size_of(request):
    return msgspec.json.decode(request.body)["size"]


@pytest.mark.parametrize(("has_scripts", "most_bytes"), [(True, 120_000), (False, 200_000)])
def test_a_sudden_run_of_large_documents_makes_no_large_reply(
    indices, proxy, monkeypatch, needs, has_scripts, most_bytes
):
    if has_scripts:
        needs("lang-painless")
    monkeypatch.setattr("es_ake.cluster.reader.PAGE_BYTES", 60_000)
    large = {key: {**each, "padding": "x" * 10_000} for key, each in documents(100, start=150).items()}
    index, replies = indices.create(documents(150) | large), []

    def measure(request):
        if b"script_fields" in request.body and not has_scripts:
            return error(400, "illegal_argument_exception", "cannot execute [inline] scripts")
        answer = request.forward()
        replies.append(len(answer[1]))
        return answer

    proxy.intercept = measure
    assert index_status(proxy.url, index).stale == enrich(proxy.url, index, TEXT).written == 250
    assert max(replies) < most_bytes


@pytest.mark.parametrize("failure", [error(429, "circuit_breaking_exception"), error(500, "node_gone"), RESET])
def test_a_search_that_fails_is_not_sent_again_at_its_size(indices, proxy, failure):
    index = indices.create(documents(80))
    proxy.intercept = lambda request: failure if request.reads_documents and size_of(request) > 20 else None
    assert enrich(connect(proxy.url, patience=5), index, TEXT).written == 80


def test_a_write_that_times_out_is_sent_again_in_halves(indices, proxy):
    index = indices.create(documents(8))
    proxy.intercept = lambda each: (504, b"") if each.writes_documents and each.body.count(b"\n") > 4 else None
    assert enrich(connect(proxy.url, patience=5), index, TEXT).written == 8


@pytest.mark.parametrize("named", ["{index}", "{alias}", "{alias}*"])
def test_writes_wait_for_the_owners_by_query_task_while_other_indices_go_on(cluster, server_url, indices, named, needs):
    needs("reindex")
    alias = f"{indices.prefix}.alias"
    index, other = indices.create(documents(9), aliases={alias: {}}), indices.create(documents(2))
    with slow_deletion(cluster, named.format(index=index, alias=alias), {"range": {"n": {"lt": 6}}}) as finish:
        report = enrich(connect(server_url, patience=0.6), f"{indices.prefix}-*", TEXT)
        assert (report.written, wrong_documents(indices, other)) == (2, [])
        assert "delete-by-query" in report.left_out[index]
        assert finish()["deleted"] == 6


def test_a_held_run_goes_on_when_the_task_ends(cluster, indices, caplog, needs):
    needs("reindex")
    index = indices.create(documents(9))
    with slow_deletion(cluster, index, {"range": {"n": {"lt": 6}}}) as finish:
        threading.Thread(target=lambda: eventually(lambda: "Holding writes" in caplog.text) and finish()).start()
        assert enrich(cluster, index, TEXT).written == 3


def test_a_task_that_begins_between_two_of_our_writes_sees_the_first(cluster, indices, proxy, needs):
    needs("reindex")
    index, deleted = indices.create(documents(20), settings={"refresh_interval": -1}), []

    def write_then_delete(request):
        reply = request.forward()
        deleted.append(cluster.request("POST", path(index, "_delete_by_query"), {"query": {"match_all": {}}}))
        return reply

    proxy.once(lambda request: request.writes_documents, write_then_delete)
    enrich(proxy.url, index, TEXT)
    assert deleted[0]["deleted"] == 20


@pytest.mark.parametrize("was_enriched", [True, False])
def test_an_index_on_a_full_disk_does_not_starve_the_others(cluster, indices, proxy, was_enriched):
    full, other = indices.create(documents(1)), indices.create(documents(1))
    enrich(cluster, f"{full},{other}" if was_enriched else other, TEXT)
    indices.put(full, documents(1, start=1))
    cluster.request("PUT", path(full, "_settings"), {FLOOD: True})
    with watching(cluster, f"{indices.prefix}-*") as monitor:
        indices.put(other, documents(1, start=1))
        eventually(lambda: monitor.report.written == 1 and full in monitor.report.left_out, 10)
        cluster.request("PUT", path(full, "_settings"), {FLOOD: None})
        eventually(lambda: not wrong_documents(indices, full))


def test_the_state_of_a_deleted_index_is_cleared(cluster, indices):
    gone, copy, kept = indices.create(documents(300, start=7000)), indices.name(), indices.create(documents(1))
    enrich(cluster, gone, TEXT)
    reindex(cluster, gone, copy)
    state, uuids = State(cluster), [each.uuid for each in resolve(cluster, f"{gone},{copy}")]
    profile = state.get(Job, uuids[0]).profile
    assert state.get(StoredProfile, profile)
    assert state.keys_where("index_uuid", *uuids)
    cluster.request("DELETE", path(f"{gone},{copy}"))
    enrich(cluster, kept, TEXT)
    assert (state.get_many(Job, uuids), state.keys_where("index_uuid", *uuids)) == ([None, None], [])
    assert (state.get(Copy, copy), state.get(StoredProfile, profile)) == (None, None)
    assert index_status(cluster, kept).done == 1


def test_a_watcher_gives_a_rebuilt_index_the_profile_of_the_one_before(cluster, indices):
    index = indices.create(documents(300, start=9000))
    with watching(cluster, f"{index}*", TEXT) as monitor:
        uuid, profile = resolve(cluster, index)[0].uuid, index_profile(cluster, index).checksum
        cluster.request("DELETE", path(index))
        eventually(lambda: not State(cluster).get(StoredProfile, profile))
        indices.create(documents(2), name=index)
        eventually(lambda: monitor.report.written == 302)
    assert (State(cluster).get(Job, uuid), index_profile(cluster, index).checksum) == (None, profile)


def test_a_refresh_is_never_allowed_to_leave_an_index_out(indices, proxy):
    enrich(proxy.url, indices.create(documents(1)), TEXT)
    refreshes = [each.params for each in proxy.requests if each.path.endswith("/_refresh")]
    assert refreshes
    assert not any("ignore_unavailable" in each for each in refreshes)
