"""Every request that we make is one that Elastic's own client makes, so OpenSearch can stand in for Elasticsearch."""

import inspect
import re
from urllib.parse import parse_qsl, unquote, urlsplit

import msgspec
import pytest
from elastic_transport import ApiResponseMeta, BaseNode, HttpHeaders
from elastic_transport._node import NodeApiResponse
from elasticsearch import Elasticsearch

from es_ake import Query, Searcher, connect, enrich, index_status, reindex, strip
from es_ake.cluster.mappings import marked_properties
from es_ake.files import Record
from es_ake.worker.commands.create import create_index
from es_ake.worker.commands.load import load
from es_ake.worker.settings import OutputSettings
from tests.proxy import error
from tests.worker.conftest import data_stream as data_stream
from tests.worker.support import documents

INDEX = "/(?P<index>[^/_][^/]*)"
ENDPOINTS = {
    "GET /": "info",
    f"GET {INDEX}": "indices.get",
    f"PUT {INDEX}": "indices.create",
    f"GET {INDEX}/_settings": "indices.get_settings",
    f"PUT {INDEX}/_settings": "indices.put_settings",
    f"GET {INDEX}/_mapping": "indices.get_mapping",
    f"PUT {INDEX}/_mapping": "indices.put_mapping",
    f"GET {INDEX}/_stats/(?P<metric>docs)": "indices.stats",
    f"POST {INDEX}/_refresh": "indices.refresh",
    f"PUT {INDEX}/_block/(?P<block>write)": "indices.add_block",
    f"GET {INDEX}/_alias": "indices.get_alias",
    f"DELETE {INDEX}/_alias/(?P<name>[^/]+)": "indices.delete_alias",
    f"POST {INDEX}/_flush": "indices.flush",
    "GET /_tasks": "tasks.list",
    "GET /_cluster/state/(?P<metric>metadata)": "cluster.state",
    "POST /_aliases": "indices.update_aliases",
    "PUT /_data_stream/(?P<name>[^/]+)": "indices.create_data_stream",
    "GET /_data_stream/(?P<name>[^/]+)": "indices.get_data_stream",
    "POST /_index_template/_simulate/(?P<name>[^/]+)": "indices.simulate_template",
    "POST /_index_template/_simulate_index/(?P<name>[^/]+)": "indices.simulate_index_template",
    f"POST (?:{INDEX})?/_search": "search",
    f"POST (?:{INDEX})?/_mget": "mget",
    f"POST {INDEX}/_msearch": "msearch",
    f"PUT {INDEX}/_bulk": "bulk",
    f"POST {INDEX}/_pit": "open_point_in_time",
    "DELETE /_pit": "close_point_in_time",
}


class Recorder(BaseNode):
    def perform_request(self, method, target, body=None, headers=None, request_timeout=None):
        Recorder.last = method, unquote(urlsplit(target).path), dict(parse_qsl(urlsplit(target).query))
        headers = HttpHeaders({"x-elastic-product": "Elasticsearch", "content-type": "application/json"})
        return NodeApiResponse(ApiResponseMeta(200, "1.1", headers, 0.0, self.config), b"{}")


def replay(request):
    """Ask the official client for the same thing. It has no argument for what Elasticsearch does not know."""
    line = f"{request.method} {unquote(request.path)}"
    found = [(name, match) for pattern, name in ENDPOINTS.items() if (match := re.fullmatch(pattern, line))]
    assert found, f"no endpoint for {line}"
    ((name, match),) = found
    method = Elasticsearch("http://127.0.0.1:1", node_class=Recorder)
    for part in name.split("."):
        method = getattr(method, part)
    arguments = {key: value for key, value in match.groupdict().items() if value}
    arguments |= {key.lstrip("_"): value for key, value in request.params.items()}
    if name in ("bulk", "msearch"):
        arguments["body"] = request.body
    elif request.body:
        arguments["body"] = msgspec.json.decode(request.body)
        if name != "indices.put_settings":
            known = {each.rstrip("_") for each in inspect.signature(method).parameters}
            assert {key.lstrip("_") for key in arguments["body"]} <= known
    method(**arguments)
    assert Recorder.last == (request.method, unquote(request.path), request.params)
    return name


def as_elasticsearch(request):
    """Make OpenSearch look like Elasticsearch where the two differ, and like a serverless one."""
    if request.path == "/":
        return 200, {"version": {"number": "9.0.0"}}
    if "flat_settings" in request.params:
        status, reply = request.forward()
        return status, re.sub(rb'(?<="index.version.created":")\d+', b"8536000", reply)
    if request.path.endswith("/_pit") and request.method == "POST":
        reply = request.forward(request.target.replace("_pit", "_search/point_in_time"))[1]
        return 200, {"id": msgspec.json.decode(reply)["pit_id"]}
    if request.path == "/_pit":
        return 200, {}
    return without_statistics(request)


def without_statistics(request):
    return error(410, "api_not_available_exception") if "_stats" in request.path else None


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_every_request_is_the_official_clients(indices, proxy, modules, request):
    cluster, source, dest, alias = connect(proxy.url), indices.name(), indices.name(), indices.name()
    records = [Record("file", 1, {**each, "@timestamp": 1}) for each in documents(60).values()]
    records.append(Record("file", 2, {"n": 60}, b'{"text": "Exact sums", "n": 60, "sum": 0.12345678901234567890}'))
    ours = {"properties": marked_properties(OutputSettings().names({}))}
    create_index(cluster, source, output={"labels": False})
    load(cluster, source, records, id_field="n")
    unused = (
        set()
        if "data-streams" in modules
        else {"indices.create_data_stream", "indices.get_data_stream", "indices.simulate_template"}
    )
    if not unused:
        load(cluster, request.getfixturevalue("data_stream")(**ours), records[:2], ["text"])
    rolling = indices.name()
    indices.create(name=f"{rolling}-000001", aliases={rolling: {}}, mappings=ours)
    load(cluster, rolling, records[:2], ["text"])
    enrich(cluster, source, ["text"])
    index_status(cluster, source)
    searcher = Searcher(source, cluster)
    searcher.facets(Query("siet C++", closest=True))
    searcher.similar(searcher.document("0").hit.id)
    reindex(cluster, source, dest, alias=alias)
    strip(cluster, dest)
    lazy = indices.create(documents(1), settings={"translog.durability": "async", "translog.sync_interval": "1h"})
    enrich(cluster, lazy, ["text"])
    proxy.intercept = as_elasticsearch if indices.cluster.is_opensearch else without_statistics
    enrich(cluster, source, force=True)
    assert {replay(each) for each in proxy.requests} == set(ENDPOINTS.values()) - unused
