"""What is shown of a document, on every kind of target, and while the index changes."""

import pytest

from es_ake import Query, RefusedError, Searcher
from es_ake.cluster.connection.transport import path
from es_ake.cluster.mappings import marked_properties
from es_ake.search import searcher as searcher_module
from tests.search.enriched import NAMES, SCIENCE, document, enriched
from tests.worker.conftest import data_stream as data_stream

REPORT = document("Rovers", "<p>Two rovers left.</p><p>NASA waits.</p>", "rovers", "NASA", year=2024, pay={"ana": 9})


def marks(excerpt):
    return [excerpt.text[start:end] for start, end in excerpt.marks]


def test_a_document_has_its_clean_text_with_the_keywords_marked(cluster, indices):
    read = Searcher(enriched(indices, [REPORT]), cluster).document("0", "waits")
    assert (read.hit.title.text, read.texts["text"].text.split("\n\n")) == (
        "Rovers",
        ["Two rovers left.", "NASA waits."],
    )
    assert (marks(read.texts["text"]), read.fields) == (["rovers", "NASA", "waits"], {})


def test_the_operator_chooses_the_fields(cluster, indices):
    index = enriched(indices, [REPORT])
    chosen = Searcher(index, cluster, shown=["year"]).document("0")
    assert (chosen.texts, chosen.fields) == ({}, {"year": ["2024"]})
    every = Searcher(index, cluster, shown=["*"]).document("0")
    assert (list(every.texts), every.fields) == (["text"], {"pay.ana": ["9"], "year": ["2024"]})
    with pytest.raises(RefusedError, match="no field yaer to show"):
        Searcher(index, cluster, shown=["yaer"])


def test_similar_documents_share_the_rarer_keywords(cluster, indices):
    searcher = Searcher(enriched(indices, SCIENCE, shards=1), cluster)
    found = [hit.id for hit in searcher.similar("0").hits]
    assert (found[0], sorted(found)) == ("1", ["1", "3", "4"])
    assert [hit.id for hit in searcher.similar("0", Query(contexts=["economics"])).hits] == ["4"]
    with pytest.raises(RefusedError, match="no document with the id 'none'"):
        searcher.similar("none")


def test_an_alias_hides_what_its_filter_hides_and_ids_may_repeat(cluster, indices):
    first = enriched(indices, [document("First", "A rover", "rover"), document("Secret", "A zeppelin", "rover", n=1)])
    second, alias = enriched(indices, [document("Second", "A rover", "rover")]), indices.name()
    public = {"bool": {"must_not": {"exists": {"field": "n"}}}}
    actions = [{"add": {"indices": [first, second], "alias": alias, "filter": public}}]
    cluster.request("POST", "/_aliases", {"actions": actions})
    searcher = Searcher(alias, cluster)
    assert [searcher.document("0", index=index).hit.title.text for index in (first, second)] == ["First", "Second"]
    assert [hit.title.text for hit in searcher.similar("0", index=first).hits] == ["Second"]
    assert searcher.search(Query("zepelin", closest=True)).corrected is None
    with pytest.raises(RefusedError, match="no document"):
        searcher.document("1", index=first)


def test_a_data_stream(cluster, indices, data_stream):
    stream = data_stream(properties=marked_properties(NAMES))
    for key in "ab":
        indices.put(stream, {key: document(key, "Rovers run C++", "rover") | {"@timestamp": "2024-05-01"}}, "create")
        cluster.request("POST", path(stream, "_rollover"))
    searcher = Searcher(stream, cluster, facets=["@timestamp"])
    assert (searcher.search("rover c++").total, searcher.document("a").texts["text"].text) == (2, "Rovers run C++")
    assert [hit.id for hit in searcher.similar("a").hits] == ["b"]
    assert [(each.value, each.count) for each in searcher.facets(by="@timestamp").buckets] == [("2024", 2)]


def test_updates_between_pages_move_no_document(cluster, indices):
    sources = {str(n): document("Wheat", "Wheat", "wheat", ake_hash=f"1:{n:020x}") for n in range(30)}
    index = enriched(indices, sources, properties=marked_properties({"hash": "ake_hash"}))
    searcher, seen = Searcher(index, cluster), []
    for page in (1, 2, 3):
        seen += [hit.id for hit in searcher.search(Query(keywords=["wheat"]), page=page).hits]
        indices.put(index, {key: sources[key] | {"read": page} for key in seen})
    assert sorted(seen) == sorted(sources)


def test_a_rebuilt_index_is_read_afresh(cluster, indices, monkeypatch):
    monkeypatch.setattr(searcher_module, "_LAYOUT_SECONDS", 0)
    searcher = Searcher(enriched(indices, [document("Old", "Rye", "rye")]), cluster)
    cluster.request("DELETE", path(searcher.index))
    mappings = {"properties": marked_properties({"keywords": "tags"})}
    indices.create([{"headline": "New", "body": "Oats", "tags": ["oat"]}], name=searcher.index, mappings=mappings)
    assert [(hit.title.text, hit.keywords) for hit in searcher.search("oats").hits] == [("New", ["oat"])]


@pytest.mark.parametrize(
    ("source", "mapping", "heading"),
    [
        ({"text": "<p>Rain came early. It stayed.</p>"}, {}, "Rain came early."),
        ({"title": "Rain", "text": "Wet"}, {"title": {"type": "keyword"}}, "Rain"),
        ({"title": "Why <div> and <br> tags break", "text": "Rain"}, {}, "Why <div> and <br> tags break"),
        ({"title": "<i>Zea</i> &amp; rain", "text": "Wet"}, {}, "Zea & rain"),
        ({"title": "First " + "word " * 80 + "rain", "text": "Wet"}, {}, "First " + "word " * 39 + "…"),
    ],
)
def test_every_hit_has_a_heading(cluster, indices, source, mapping, heading):
    searcher = Searcher(enriched(indices, [source], 1, mapping), cluster)
    assert searcher.search().hits[0].title.text == searcher.document("0", "rain").hit.title.text == heading


def test_links(cluster, indices):
    links = [{"url": " https://a.example/X"}, {"url": "HTTP://a.example/X"}, {"URL": "www.a.example"}, {"url": "a"}]
    hits = Searcher(enriched(indices, [{"text": "x"} | link for link in links], 1), cluster).search().hits
    assert [hit.url for hit in hits] == ["https://a.example/X", "http://a.example/X", "https://www.a.example", None]
