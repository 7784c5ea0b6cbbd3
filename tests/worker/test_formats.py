"""What earlier releases stored. Every later one must read it, and must not rewrite a document because of it."""

import pytest

from es_ake import RefusedError, Searcher, enrich, index_status, strip
from es_ake.cluster.connection.transport import path
from es_ake.cluster.indices import Index, resolve
from es_ake.cluster.reader import SeqNoRange
from es_ake.cluster.state import Copy, Cursor, Job, State, StoredProfile, _opened, cursor_key
from es_ake.worker.enricher import Enricher
from tests.worker.support import pretend_engine

JOB = {
    "format": 1,
    "fields": ["title", "text"],
    "language_field": None,
    "extract": {"top": 5},
    "output": {"scores": True},
    "checksums": {"engine": "1", "vocabulary:mesh": "ab12"},
    "profile": "cd34",
    "previous_profile": None,
    "auto_profile": True,
    "sampled": 80,
    "versions": "check",
    "inherited_versions": 0,
}
INDEX = Index("documents", {"index.uuid": "u"}, {})


def test_the_hash_of_a_stored_job_stays_the_same():
    text = Enricher(_opened(Job, JOB), INDEX).text({"title": "Solar panels", "text": ["Wind", "Tides"]})
    assert text.hash == "1:96369fe67ca8b11dd936"


def test_the_other_records_open():
    failures = [{"shard": 0, "after": 3, "until": 9}]
    cursor = {"format": 1, "index_uuid": "u", "basis": ":ef56", "done": {"0": 41}, "failures": failures}
    assert _opened(Cursor, cursor) == Cursor("u", ":ef56", {0: 41}, [SeqNoRange(0, 3, 9)])
    assert cursor_key(INDEX, [None, None]) == "u:95cb9b4f84ceff132cc7a875d8c192bf"
    copy = {"format": 1, "source": "a", "source_uuid": "u", "dest_uuid": "v", "blocked": True, "verified_at": None}
    assert _opened(Copy, copy) == Copy("a", "u", "v", blocked=True)
    assert _opened(StoredProfile, {"format": 1, "data": "YWJj"}).data == b"abc"


def test_an_index_that_format_1_enriched_is_done_searchable_and_can_be_stripped(cluster, indices, monkeypatch):
    monkeypatch.setattr("es_ake.extractor.Extractor.checksums", lambda _: JOB["checksums"])
    pretend_engine(monkeypatch, 1)
    stored_only = {"index": False, "doc_values": False}
    properties = {
        "title": {"type": "text"},
        "text": {"type": "text"},
        "ake_keywords": {"type": "keyword", "meta": {"es_ake": "keywords"}},
        "ake_hash": {"type": "keyword", "index": False, "meta": {"es_ake": "hash"}},
        "ake_context": {"type": "keyword", "meta": {"es_ake": "context"}},
        "ake_labels": {"type": "keyword", **stored_only, "meta": {"es_ake": "labels"}},
    }
    owners = {"title": "Solar Panels", "text": ["Wind", "Tides"]}
    ours = {"ake_keywords": ["solar panel"], "ake_labels": ["Solar Panels"], "ake_context": []}
    index = indices.create(
        [owners | ours | {"ake_hash": "1:11a1c6aedffc79d82f6a"}], mappings={"properties": properties}
    )
    job, state = {**JOB, "output": {}, "profile": None}, cluster.settings.state_index
    State(cluster).put({(uuid := resolve(cluster, index)[0].uuid): Job()})
    cluster.request("PUT", path(state, "_doc", f"job:{uuid}"), job)
    assert (index_status(cluster, index).done, enrich(cluster, index).unchanged) == (1, 1)
    assert [bucket.label for bucket in Searcher(index, cluster).facets().buckets] == ["Solar Panels"]
    strip(cluster, index)
    assert indices.sources(index) == {"0": owners}


def test_a_later_format_is_refused():
    with pytest.raises(RefusedError, match="newer"):
        _opened(Job, {**JOB, "format": 2})
