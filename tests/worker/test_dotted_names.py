"""Our fields inside an object of the owner's."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake import RefusedError, Searcher, enrich, enrich_actions, index_status, reindex, strip
from es_ake.cluster.write.actions import with_fields
from es_ake.worker.commands.enrich_actions import _with_fields
from tests.worker.support import matches, refused, stored_bytes

TEXT = ["text"]
OUTPUT = {"keywords": "meta.ake.keywords", "hash": "meta.ake.hash", "labels": "meta.labels", "context": False}
WIND = {"text": "Wind farms"}
FOUND = {"term": {"meta.ake.keywords": "wind farm"}}


@pytest.mark.parametrize("versions", ["check", "keep"])
def test_the_rest_of_the_object_stays_as_it_was_and_an_array_fails_alone(cluster, indices, versions, caplog):
    exact = b'{"text":"Wind farms","meta":{"sum":0.12345678901234567890}}'
    sources = [WIND | {"meta": {"page": 3, "tags": ["a"]}}, WIND, WIND | {"meta": [{"page": 1}, {"page": 2}]}, exact]
    index = indices.create(sources)
    report = enrich(cluster, index, TEXT, output=OUTPUT, versions=versions)
    assert (report.written, report.failed, matches(indices, index, FOUND)) == (3, 1, ["0", "1", "3"])
    assert "'meta' holds an array" in caplog.text
    assert (index_status(cluster, index).done, enrich(cluster, index).written) == (3, 0)
    assert "Wind farms" in [bucket.label for bucket in Searcher(index, cluster).facets().buckets]
    strip(cluster, index)
    after = indices.sources(index)
    assert (after["0"]["meta"], after["2"]) == ({"page": 3, "tags": ["a"], "ake": {}}, sources[2])
    assert b'"sum":0.12345678901234567890' in stored_bytes(cluster, index, "3")


def test_ingest_and_a_copy_write_them_too(cluster, indices):
    index, copy, source = indices.name(), indices.name(), WIND | {"meta": {"page": 3}}
    (action,) = enrich_actions(cluster, [source], index, TEXT, output=OUTPUT)
    assert source == WIND | {"meta": {"page": 3}}
    indices.put(index, [action])
    assert enrich(cluster, index).unchanged == 1
    reindex(cluster, index, copy)
    assert (matches(indices, copy, FOUND), indices.sources(copy)["0"]["meta"]["page"]) == (["0"], 3)


@pytest.mark.parametrize("field", [{"type": "keyword"}, {"type": "nested"}, {"type": "object", "enabled": False}])
def test_a_parent_that_is_no_plain_object_is_refused(cluster, indices, field):
    index = indices.create([WIND], mappings={"properties": {"meta": field}})
    refused(cluster, indices, index, "'meta' is no plain object", output=OUTPUT)


@pytest.mark.parametrize("dynamic", [True, False])
def test_the_owners_field_of_that_name_is_left_alone(cluster, indices, dynamic):
    mappings = {"properties": {"meta": {"type": "object", "dynamic": dynamic}}}
    index = indices.create([WIND | {"meta": {"labels": ["mine"]}}], mappings=mappings)
    refused(cluster, indices, index, "did not make", output=OUTPUT)


@pytest.mark.parametrize("output", [{"keywords": "a..b"}, {"keywords": "_id"}, {"keywords": "a", "hash": "a.b"}])
def test_a_bad_name_is_refused_in_words(output):
    with pytest.raises(RefusedError, match=r"cannot name a field|same name"):
        enrich("http://127.0.0.1:1", "any", TEXT, output=output)


@given(st.dictionaries(st.sampled_from("abc"), st.integers()), st.none() | st.lists(st.text(), max_size=2))
def test_bytes_and_dictionaries_get_the_same_fields(inner, value):
    source, values = {"meta": inner, "n": 1}, {"meta.a": value, "top": value}
    assert json.loads(with_fields(json.dumps(source).encode(), values)) == _with_fields(source, values)
    assert _with_fields(source, values)["meta"].get("b") == inner.get("b")
