"""A document that the server stores, and that something on the way cannot take."""

from contextlib import suppress

import pytest

from es_ake import AkeError, connect, enrich, index_status, reindex, strip
from es_ake.cluster.connection.errors import ResponseError
from es_ake.cluster.indices import count
from es_ake.cluster.write.actions import action
from es_ake.cluster.write.bulk import send_bulk
from tests.proxy import error
from tests.worker.support import documents, stored_bytes

TEXT = ["text"]
JAVA_EMOJI = b"\xed\xa0\xbd\xed\xb8\x80"
ODD = {
    "half an emoji": (rb'"text":"Solar panels \ud83d and more"', 0),
    "modified UTF-8 elsewhere": (b'"text":"Solar panels","raw":"%b"' % JAVA_EMOJI, 0),
    "modified UTF-8 in the text": (b'"text":"Solar panels %b"' % JAVA_EMOJI, 1),
    "modified UTF-8 in a name": (b'"text":"Solar panels","%b":1' % JAVA_EMOJI, 1),
    "a comment": (b'"text":"Wind farms" /* two */', 1),
    "minus zero": (b'"text":"Wind farms","raw":-0', 0),
    "deep nesting": (b'"text":"Wind farms","raw":%b1%b' % (b"[" * 900, b"]" * 900), 0),
}
MAPPINGS = {"dynamic": False, "properties": {"text": {"type": "text"}, "raw": {"type": "object", "enabled": False}}}


def with_odd_document(indices, part):
    index = indices.create(documents(300), mappings=MAPPINGS)
    try:
        indices.put(index, {"odd": b"{%b}" % part})
    except (AssertionError, ResponseError):
        pytest.skip("This server does not store it.")
    return index


@pytest.mark.parametrize("versions", ["check", "keep"])
@pytest.mark.parametrize("kind", ODD)
def test_it_fails_alone_or_keeps_its_bytes_in_place(cluster, indices, kind, versions):
    part, failures = ODD[kind]
    index = with_odd_document(indices, part)
    report = enrich(cluster, index, TEXT, versions=versions)
    assert (report.written, report.failed) == (301 - failures, failures)
    assert index_status(cluster, index).failed == failures
    assert part in stored_bytes(cluster, index, "odd")
    assert strip(cluster, index).written == 301 - failures
    assert part in stored_bytes(cluster, index, "odd")


@pytest.mark.parametrize("kind", ODD)
def test_a_copy_has_its_bytes_or_is_not_declared_complete(cluster, indices, kind):
    part, dest = ODD[kind][0], indices.name()
    source = with_odd_document(indices, part)
    if kind == "a comment":
        with pytest.raises(AkeError, match="300 of 301"):
            reindex(cluster, source, dest, TEXT)
    else:
        reindex(cluster, source, dest, TEXT)
        assert part in stored_bytes(cluster, dest, "odd")


def test_in_a_data_stream_it_fails_alone(cluster, indices, data_stream):
    stream, dated = data_stream(**MAPPINGS), [{**each, "@timestamp": 1} for each in documents(3).values()]
    indices.put(stream, [*dated, b'{"@timestamp":1,%b}' % ODD["modified UTF-8 elsewhere"][0]], "create")
    report = enrich(cluster, stream, TEXT)
    assert (report.written, report.failed) == (3, 1)


def test_one_too_long_for_the_servers_own_parser_stops_no_other(cluster, indices):
    index = indices.create(mappings=MAPPINGS)
    with suppress(AssertionError):  # Elasticsearch 9 has no room for it in a heap of this size.
        indices.put(index, {"long": {"text": "Wind farms", "raw": "x" * 50_000_001}})
    indices.put(index, documents(3) | {"exact": b'{"text": "Heat pumps", "sum": 0.12345678901234567890}'})
    report = enrich(cluster, index, TEXT, auto_profile=False)
    assert report.written + report.failed == count(cluster, index)
    assert report.written >= 4


def test_one_that_no_node_can_send_fails_alone(indices, proxy):
    index = indices.create(documents(5) | {"huge": {"text": "Too much"}} | documents(5, start=5))

    def trip(request):
        answer = request.forward()
        return (
            error(429, "circuit_breaking_exception") if b"Too much" in answer[1] and request.reads_documents else answer
        )

    proxy.intercept = trip
    report = enrich(connect(proxy.url, patience=0.3), index, TEXT)
    assert (report.written, report.failed) == (10, 1)


@pytest.mark.parametrize("status", [400, 413, 429])
def test_an_action_that_spoils_its_request_fails_alone(indices, proxy, status):
    index, bodies = indices.create(), [b"{}"] * 5 + [b'{"bad":"%b"}' % (b"x" * 1_000_000)] + [b"{}"] * 2
    proxy.intercept = lambda request: error(status, "made_up") if b'"bad"' in request.body else None
    actions = [action("index", {"_id": str(number)}, body) for number, body in enumerate(bodies)]
    items = send_bulk(connect(proxy.url, patience=0.5), index, actions)
    assert [item.status for item in items] == [201] * 5 + [status] + [201] * 2


def test_a_request_that_fails_for_every_action_is_an_error(cluster, indices):
    with pytest.raises(ResponseError, match="nonsense"):
        send_bulk(cluster, indices.create(), [action("delete", {"_id": key}) for key in "abc"], nonsense=1)
