"""What earlier releases stored. Every later one must read it, and must not rewrite a document because of it."""

import pytest

from es_ake import RefusedError
from es_ake.cluster.indices import Index
from es_ake.cluster.reader import Span
from es_ake.cluster.state import Copy, Cursor, Job, StoredProfile, _opened, cursor_key
from es_ake.worker.fields import Enricher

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
    assert _opened(Cursor, cursor) == Cursor("u", ":ef56", {0: 41}, [Span(0, 3, 9)])
    assert cursor_key(INDEX, [None, None]) == "u:95cb9b4f84ceff132cc7a875d8c192bf"
    copy = {"format": 1, "source": "a", "source_uuid": "u", "dest_uuid": "v", "blocked": True, "verified_at": None}
    assert _opened(Copy, copy) == Copy("a", "u", "v", blocked=True)
    assert _opened(StoredProfile, {"format": 1, "data": "YWJj"}).data == b"abc"


def test_a_later_format_is_refused():
    with pytest.raises(RefusedError, match="newer"):
        _opened(Job, {**JOB, "format": 2})
