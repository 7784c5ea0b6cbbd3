"""Indices that store no `_source`, and put one together from what they have indexed."""

import pytest

from es_ake import RefusedError, enrich, reindex
from es_ake.cluster.connection.errors import ResponseError
from tests.worker.support import documents, owners_part, refused

TEXT = ["text"]
RAW = {"raw": {"type": "keyword"}}


@pytest.fixture
def derived(indices, opensearch_only):
    def create(sources, **properties):
        mappings = {"properties": {"text": {"type": "text", "store": True}, "n": {"type": "long"}, **properties}}
        try:
            return indices.create(sources, settings={"derived_source.enabled": True}, mappings=mappings)
        except ResponseError:
            pytest.skip("This version has no derived source.")

    return create


def test_it_gets_no_lists_that_depend_on_order(cluster, indices, derived):
    index = derived(documents(5))
    assert enrich(cluster, index, TEXT).written == 5
    indices.put(index, {"0": {"doc": {"n": 7}}}, "update")
    assert enrich(cluster, index).written == 0
    source = indices.sources(index)["1"]
    assert source["ake_keywords"]
    assert "ake_labels" not in source
    assert owners_part(source) == documents(2)["1"]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ({"type": "integer", "fields": RAW}, "007"),
        ({"type": "date", "fields": RAW}, "2021-06-05"),
        ({"type": "date", "format": "dd.MM.yyyy||epoch_second"}, 1622900000),
        ({"type": "date_nanos"}, "2021-06-05T01:02:03.123456789Z"),
        ({"type": "match_only_text"}, "some words"),
    ],
)
def test_a_field_that_would_change_is_named(cluster, indices, derived, field, value):
    index = derived([{"text": "Tidal energy", "part": {"odd": value}}], part={"properties": {"odd": field}})
    refused(cluster, indices, index, "'part.odd'")
    with pytest.raises(RefusedError, match=r"'part\.odd'"):
        reindex(cluster, index, indices.name(), TEXT)


def test_fields_that_come_back_the_same_are_no_obstacle(cluster, indices, derived):
    fields = {
        "title": ({"type": "text", "fields": RAW}, "007 Returns"),
        "tags": ({"type": "keyword"}, ["b", "a", "b"]),
        "at": ({"type": "date"}, "2021-06-05T01:02:03.456+02:00"),
        "day": ({"type": "date", "format": "dd.MM.yyyy"}, "05.06.2021"),
        "price": ({"type": "scaled_float", "scaling_factor": 100}, 1.239),
        "host": ({"type": "ip"}, "2001:db8:0:0:0:0:0:1"),
        "is_new": ({"type": "boolean"}, "true"),
    }
    source = {"text": "Tidal energy"} | {name: value for name, (_, value) in fields.items()}
    index = derived([source], **{name: field for name, (field, _) in fields.items()})

    def indexed():
        return indices.hits(index, docvalue_fields=["title.raw", *list(fields)[1:]])["0"]["fields"]

    before = indexed()
    assert enrich(cluster, index, TEXT).written == 1
    assert indexed() == before
