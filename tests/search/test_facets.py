"""Either-or filters, the index's own fields, trees and suggestions."""

import re
from pathlib import Path

import pytest
from elasticsearch import Elasticsearch, __version__
from opensearchpy import OpenSearch

from es_ake import Query, RefusedError, Searcher, enrich
from es_ake.cluster.connection.transport import path
from es_ake.cluster.mappings import marked_properties
from es_ake.search import hierarchy
from tests.search.enriched import SCIENCE, document, enriched
from tests.search.thesauri import DISEASES, install_mesh


def values(buckets):
    return [(bucket.value, bucket.count) for bucket in buckets]


def test_either_keyword_and_both(cluster, indices):
    searcher = Searcher(enriched(indices, SCIENCE), cluster)
    either = searcher.search(Query(any_keywords=["NASA", "Rovers"]))
    assert (either.total, either.hits[0].id) == (4, "0")
    assert searcher.search(Query(keywords=["NASA", "Rovers"])).total == 1
    assert values(searcher.facets(Query(keywords=["wheat"], any_keywords=["NASA", "rover"])).buckets) == [
        ("nasa", 1),
        ("wheat", 1),
    ]


def test_the_language_and_the_indexs_own_fields(cluster, indices):
    rows = [(2023, "BBC News", True, "en"), (2024, "AFP", False, "fr"), (2024, "AFP", True, "fr")]
    sources = [
        document("t", "x", "k", year=year, source=source, free=free, day=f"{year}-12-31", ake_language=language)
        for year, source, free, language in rows
    ]
    index = enriched(indices, sources, properties=marked_properties({"language": "ake_language"}))
    searcher = Searcher(index, cluster, facets=["year", "source", "free", "day"])
    expected = {"year": "2024", "source": "AFP", "free": "true", "day": "2024", "language": "fr"}
    for name, commonest in expected.items():
        buckets = searcher.facets(by=name).buckets
        assert values(buckets)[0] == (commonest, 2)
        assert [searcher.search(Query(where={name: [each.value]})).total for each in buckets] == [2, 1]
    assert searcher.search(Query(where={"year": ["2023", "2024"], "free": ["true"]})).total == 2
    assert searcher.search(Query(where={"year": ["soon"]})).total == 0
    with pytest.raises(RefusedError, match="by its year"):
        searcher.search(Query(where={"day": ["now"]}))
    with pytest.raises(RefusedError, match="no facet year"):
        Searcher(index, cluster).search(Query(where={"year": ["2024"]}))
    with pytest.raises(RefusedError, match="no facet yaer"):
        Searcher(index, cluster, facets=["yaer"])


@pytest.mark.parametrize(("by", "prefix"), [("concepts", "mesh:"), ("topics", "")])
def test_the_tree_of_nlms_xml_leads_down_and_up(cluster, indices, tmp_path, monkeypatch, by, prefix):
    install_mesh(tmp_path, monkeypatch)
    index = indices.create(DISEASES, shards=2)
    extract = {"context": "health"} | ({"topics": "mesh"} if by == "topics" else {})
    enrich(cluster, index, ["title", "text"], extract=extract, output={"concepts": True})
    cluster.request("POST", path(index, "_refresh"))
    searcher = Searcher(index, cluster)

    def around(*label):
        branch = searcher.tree(Query(**{by: [prefix + each for each in label]}), by=by)
        return [
            [(each.value.removeprefix(prefix), each.count) for each in side] for side in (branch.path, branch.buckets)
        ]

    assert around() == [[], [("Neoplasms", 3), ("Skin Diseases", 2)]]
    assert around("Neoplasms") == [[("Neoplasms", 3)], [("Breast Neoplasms", 2), ("Lung Neoplasms", 1)]]
    way, below = around("Breast Neoplasms")
    assert (sorted(way[:-1]), way[-1], below) == ([("Neoplasms", 3), ("Skin Diseases", 2)], ("Breast Neoplasms", 2), [])


def test_a_rare_top_concept_is_not_lost_behind_common_narrow_ones(cluster, indices, tmp_path, monkeypatch):
    install_mesh(tmp_path, monkeypatch)
    monkeypatch.setattr(hierarchy, "_SURVEYED", 0)
    lungs, skin = ["mesh:Lung Neoplasms", "mesh:Neoplasms"], ["mesh:Skin Diseases"]
    searcher = Searcher(enriched(indices, [{"ake_concepts": each} for each in (lungs, lungs, skin)]), cluster)
    assert values(searcher.tree(size=2).buckets) == [("mesh:Neoplasms", 2), ("mesh:Skin Diseases", 1)]


def test_a_heading_over_everything_gives_way_to_those_below_it(cluster, indices, tmp_path, monkeypatch):
    install_mesh(tmp_path, monkeypatch)
    sources = [{"ake_concepts": ["mesh:Lung Neoplasms", "mesh:Neoplasms", "absent:India"]}] * 20
    top = Searcher(enriched(indices, sources), cluster).tree()
    assert values(top.buckets) == [("absent:India", 20), ("mesh:Lung Neoplasms", 20)]


@pytest.mark.parametrize(
    ("prefix", "labels"),
    [
        ("wome", {"women", "rural women"}),
        ("developing countri", {"developing countries"}),
        ("cancer", {"breast cancer", "cancer screening"}),
        ("ancer", set()),
        ("控制", {"姿态控制"}),
    ],
)
def test_suggestions_match_any_word_of_a_label(cluster, indices, prefix, labels):
    wordings = ["women", "rural women", "womb", "developing countries", "breast cancer", "cancer screening", "姿态控制"]
    searcher = Searcher(enriched(indices, [document("t", "x", wording) for wording in wordings]), cluster)
    assert {bucket.label for bucket in searcher.suggest(prefix).buckets} == labels


def test_the_manuals_recipe_for_a_plain_client(cluster, indices, server_url):
    manual = (Path(__file__).parents[2] / "docs/own-page.md").read_text()
    recipe = "\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    wheat = [document("t", "x", "wheat", "Crop Yields"), document("t", "x", "rice", "Crop Yields")]
    sources = {"a": wheat[0], "b": wheat[1], "c": document("t", "x", "wheat", "flour"), "d": document("t", "x", "tea")}
    index = enriched(indices, sources)
    # Elastic's client talks only to its own major version or the next. The other talks to any.
    version = next(iter(cluster.request("GET", "/_nodes/os")["nodes"].values()))["version"]
    client = (Elasticsearch if int(version.partition(".")[0]) >= __version__[0] else OpenSearch)(server_url)
    names = {"client": client, "index": index, "document_id": "a"}
    exec(recipe, names)
    assert (names["total"], names["counts"]) == (2, {"crop yield": 2, "rice": 1, "wheat": 1})
    assert sorted(names["similar"]) == ["b", "c"]
