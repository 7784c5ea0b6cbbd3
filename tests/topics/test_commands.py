import csv

import pytest

from es_ake import Query, RefusedError, Searcher, enrich, enrich_actions
from es_ake.cluster.state import Job, digest
from es_ake.training.topics.draft import draft_topics
from es_ake.vocabulary import installed
from es_ake.worker.enricher import fingerprint
from tests.tagged import DOCUMENTS_FILE, RECORDS

FIELDS = ["--field", "title", "--field", "text"]
FARMING = {"Farming", "Crops", "Wheat", "Maize", "Soil", "Drought", "Irrigation", "Livestock"}


def test_extract_prints_topics_only_when_asked(es_ake, home):
    [line] = es_ake("extract", "--json", "--topics", "Desk", stdin="Electric cars\n\nThe electric car is here.").lines
    assert line["topics"][0] == {"label": "Electric vehicles", "id": "2", "score": pytest.approx(0.6, abs=0.4)}
    assert es_ake("extract", "--json", "--topics", "desk", stdin="Bread rises.").lines[0]["topics"] == []
    assert "topics" not in es_ake("extract", "--json", stdin="Electric cars").lines[0]
    for flags in ([], ["--csv"]):
        assert "topic; mentions 1" in es_ake("extract", "--topics", "desk", "--explain", *flags, stdin="Trains").out
    assert es_ake("extract", "--topics", "desk", "--topic-threshold", "2", stdin="Trains").status == 2


def test_a_draft_reads_back_unchanged(es_ake, tmp_path, monkeypatch):
    monkeypatch.setenv("ES_AKE_HOME", str(tmp_path))
    path = tmp_path / "topics.csv"
    [report] = es_ake("topics", "draft", DOCUMENTS_FILE, *FIELDS, "--output", path, "--size", "30", "--json").lines
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert 10 < report["topics"] == len(rows) <= 30
    assert es_ake("vocab", "build", "own", path).status == 0
    own = installed(tmp_path)["own"]
    assert {own.concept(number).label for number in range(own.concept_count)} == {row["label"] for row in rows}

    lines = es_ake("extract", DOCUMENTS_FILE, *FIELDS, "--topics", "own", "--json").lines
    assert sum(bool(line["topics"]) for line in lines) == report["covered"]
    for row in rows:
        assert sum(topic["label"] == row["label"] for line in lines for topic in line["topics"]) == int(
            row["documents"]
        )
    refused = es_ake("topics", "draft", DOCUMENTS_FILE, "--output", path)
    assert (refused.status, "may hold your edits" in refused.err) == (2, True)


def test_a_draft_has_synonyms_and_broader_topics_and_nothing_that_a_spreadsheet_would_change():
    subjects = ["Coffee", "Iced coffee", "Life cycle assessment (LCA)", "Tea", "March 2020", "Chess", "Granite"]
    places = "Leeds Oslo Lima Cairo Perth Quito Lagos Delhi Turin".split()
    documents = [
        [subject, f"{subject} is what {place} talks about." + " LCA helps, and LCA is cheap." * ("LCA" in subject)]
        for subject in subjects
        for place in places
    ]
    topics = {
        topic.label.lower(): topic for topic in draft_topics(documents, 50, curation={"always": ["March 2020"]}).topics
    }
    assert topics["iced coffee"].broader.lower() == "coffee"
    assert list(topics).index("iced coffee") == list(topics).index("coffee") + 1
    assert topics["life cycle assessment"].synonyms == ["LCA"]
    assert not [label for label in topics if "2020" in label]
    with pytest.raises(RefusedError, match="takes more"):
        draft_topics(documents[:1], 50)


def test_the_hash_of_a_job_without_topics_has_no_part_for_them():
    names = {"keywords": "ake_keywords", "hash": "ake_hash", "context": "ake_context", "labels": "ake_labels"}
    assert fingerprint(Job(fields=("text",))) == digest([("text",), None, {}, names, {}, None])


def test_an_index_is_filtered_and_counted_by_topic(es_ake, home, cluster, indices, server_url, monkeypatch):
    monkeypatch.setenv("ES_AKE_URL", server_url)
    index = indices.create([{"title": record["title"], "text": record["text"]} for record in RECORDS], shards=2)
    enrich(cluster, index, ["title", "text"])
    assert not any("ake_topics" in source for source in indices.sources(index).values())
    with pytest.raises(RefusedError, match="--topics VOCABULARY"):
        Searcher(index, cluster).facets(by="topics")

    assert es_ake("enrich", index, "--topics", "subjects", "--change-settings", "--workers", "1").status == 0
    topics = [{*source["ake_topics"]} for source in indices.sources(index).values()]
    farming = sum(bool(own & FARMING) for own in topics)
    assert farming > 5
    [action] = enrich_actions(cluster, [{"_source": {"title": "Wheat", "text": "Wheat and barley."}}], index)
    assert action["_source"]["ake_topics"][0] == "Wheat"
    assert {"Crops", "Farming"} <= {*action["_source"]["ake_all_topics"]}
    [facet] = es_ake("facets", index, "--by", "topics", "--json").lines
    assert {bucket["value"]: bucket["count"] for bucket in facet["buckets"]}["Farming"] == farming
    [found] = es_ake("search", index, "--topic", "farming", "--json").lines
    assert (found["total"], all(hit["topics"] for hit in found["hits"])) == (farming, True)
    both = Searcher(index, cluster).search(Query(topics=["Farming", "Soil"])).total
    assert both == sum("Soil" in own for own in topics) > 0

    enrich(cluster, index, topic_threshold=0.55, change_settings=True)
    sure = [{*source["ake_topics"]} for source in indices.sources(index).values()]
    under_farming = Searcher(index, cluster).search(Query(topics=["Farming"])).total
    assert under_farming == sum(bool(own & FARMING) for own in sure) > sum("Farming" in own for own in sure)

    assert es_ake("enrich", index, "--topics", "", "--change-settings", "--workers", "1").status == 0
    assert not any(source.get("ake_topics") for source in indices.sources(index).values())


def test_load_reindex_and_draft_on_an_index(es_ake, home, indices, server_url, monkeypatch, tmp_path):
    monkeypatch.setenv("ES_AKE_URL", server_url)
    first, second, quick = indices.name(), indices.name(), ["--workers", "1"]
    assert es_ake("load", DOCUMENTS_FILE, "--index", first, *FIELDS, "--topics", "subjects", *quick).status == 0
    assert ["Inflation" in source["ake_topics"] for source in indices.sources(first).values()].count(True) > 1
    assert es_ake("reindex", first, second, "--topics", "desk", *quick).status == 0
    assert not any("Inflation" in source["ake_topics"] for source in indices.sources(second).values())
    [report] = es_ake("topics", "draft", first, "--output", tmp_path / "draft.csv", "--json").lines
    assert (report["documents"], report["topics"] > 10) == (60, True)
