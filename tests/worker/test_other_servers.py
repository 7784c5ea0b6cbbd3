"""Servers and features that cannot be run here. A proxy gives the answers that their makers document."""

import msgspec
import pytest

from es_ake import RefusedError, Searcher, enrich, enrich_actions, index_status, reindex, strip
from es_ake.cluster.connection.errors import response_error
from es_ake.cluster.indices import Index
from es_ake.files import Record
from es_ake.worker.commands.load import load
from es_ake.worker.commands.reindex.copying import creation_body
from tests.proxy import error
from tests.worker.support import documents, matches, owners_parts

TEXT = ["text"]


def describing(index, settings=None, properties=None):
    """An interceptor that adds to what the server says of an index."""

    def intercept(request):
        if (request.method, request.path) != ("GET", f"/{index}"):
            return None
        reply = msgspec.json.decode(request.forward()[1])
        reply[index]["settings"] |= settings or {}
        reply[index]["mappings"].setdefault("properties", {}).update(properties or {})
        return 200, reply

    return intercept


@pytest.mark.parametrize(
    "field",
    [
        {"type": "semantic_text"},
        {"type": "semantic"},
        {"type": "text", "fields": {"meaning": {"type": "semantic_text"}}},
    ],
)
def test_no_run_has_an_embedding_computed_again(indices, proxy, field):
    index = indices.create(documents(2) | {"exact": b'{"text": "Wind farms", "sum": 0.12345678901234567890}'})
    proxy.intercept = describing(index, properties={"summary": field})
    report = enrich(proxy.url, index, TEXT)
    assert (report.written, report.failed) == (2, 1)
    with pytest.raises(RefusedError, match="embeddings"):
        enrich(proxy.url, index, versions="keep")
    with pytest.raises(RefusedError, match="embeddings"):
        reindex(proxy.url, index, indices.name())
    assert strip(proxy.url, index).written == 2
    sent = b"".join(each.body for each in proxy.requests if each.writes_documents)
    assert not any(part in sent for part in (b'{"index"', b'"script"', b'"text"'))
    assert matches(indices, index, {"exists": {"field": "ake_keywords"}}) == []


def test_documents_are_asked_for_in_the_way_that_makes_opensearch_send_their_vectors(indices, proxy):
    enrich(proxy.url, indices.create(documents(1)), TEXT)
    assert {msgspec.json.decode(each.body)["_source"] for each in proxy.requests if each.reads_documents} == {True}


def test_a_copy_is_verified_on_primaries_where_replicas_trail(indices, proxy, opensearch_only):
    source, dest = indices.create(documents(3), settings={"replication.type": "SEGMENT"}), indices.name()
    reindex(proxy.url, source, dest, TEXT)
    blocked = next(number for number, each in enumerate(proxy.requests) if each.path.endswith("/_block/write"))
    searches = [each for each in proxy.requests[blocked:] if each.path in (f"/{source}/_search", f"/{dest}/_search")]
    assert len(searches) >= 4
    assert all("_primary" in each.params.get("preference", "") for each in searches)


def test_a_document_that_goes_to_the_failure_store_has_failed(indices, proxy):
    items = [{"create": {"status": 201, "failure_store": "used"}}, {"create": {"status": 201}}]
    proxy.intercept = lambda each: (
        (200, {"items": items}) if each.writes_documents and "failure_store" in each.params["filter_path"] else None
    )
    report = load(proxy.url, indices.name(), [Record("file", 1, each) for each in documents(2).values()])
    assert (report.written, report.failed) == (1, 1)


def test_a_server_with_no_refresh_can_strip(cluster, indices, proxy):
    index = indices.create(documents(300), settings={"refresh_interval": "50ms"})
    enrich(cluster, index, TEXT)
    proxy.intercept = lambda request: (404, b"") if request.path.endswith("/_refresh") else None
    assert strip(proxy.url, index).written == 300
    assert not any("refresh" in each.params for each in proxy.requests)


def test_a_server_that_takes_no_gc_deletes_can_copy(indices, proxy):
    source, dest = indices.create(documents(3)), indices.name()
    proxy.intercept = lambda request: (
        error(400, "illegal_argument_exception") if b"gc_deletes" in request.body else None
    )
    reindex(proxy.url, source, dest, TEXT)
    assert owners_parts(indices, dest) == documents(3)


@pytest.mark.parametrize("settings", [{"index.mode": "columnar"}, {"index.disable_sequence_numbers": "true"}])
def test_an_index_with_no_sequence_numbers_is_enriched_at_ingest_and_can_be_searched(indices, proxy, settings):
    index = indices.create(mappings={"dynamic": False, "properties": {"text": {"type": "text"}}})
    described = describing(index, settings)
    proxy.intercept = lambda each: (
        error(400, "illegal_argument_exception") if b"_seq_no" in each.body else described(each)
    )
    with pytest.raises(RefusedError, match="enrich_actions"):
        enrich(proxy.url, index, TEXT)
    indices.put(index, list(enrich_actions(proxy.url, documents(3).values(), index, TEXT)))
    assert (index_status(proxy.url, index).done, Searcher(index, proxy.url).search("Site").total) == (3, 3)
    if "index.mode" in settings:
        assert not any(b"doc_values" in each.body for each in proxy.requests)


def test_a_copy_sends_no_setting_that_is_private_to_logsdb():
    settings = {
        f"index.logsdb.{name}": "true" for name in "sort_on_host_name add_host_name_field route_on_sort_fields".split()
    }
    sent = creation_body(Index("logs", settings, {}))["settings"]
    assert [name for name in sent if "logsdb" in name] == ["index.logsdb.route_on_sort_fields"]


@pytest.mark.parametrize("key", ["Message", "message"])
def test_what_amazons_gateway_says_is_passed_on(key):
    assert "is not authorized" in str(response_error(403, msgspec.json.encode({key: "User x is not authorized"})))
