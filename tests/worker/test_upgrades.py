"""An index that an earlier release enriched, whose engine and shipped classifier were different."""

import pytest

from es_ake import Extractor, RefusedError, enrich, enrich_actions, index_status
from es_ake.results import RESULTS_VERSION
from tests.worker.support import documents, eventually, pretend_engine, watching, wrong_documents

TEXT = ["text"]
NOTICE = "takes over"


@pytest.fixture
def index(cluster, indices):
    with pytest.MonkeyPatch.context() as patch:
        pretend_engine(patch, RESULTS_VERSION - 1)
        patch.setattr("es_ake.context.classifier.Classifier.checksum", property(lambda _: "earlier"))
        keywords_of = Extractor._keywords
        patch.setattr(Extractor, "_keywords", lambda *given: [each[:1] for each in keywords_of(*given)])
        name = indices.create(documents(5), shards=2)
        enrich(cluster, name, TEXT, top=3)
    return name


def done_and_stale(cluster, index):
    status = index_status(cluster, index)
    return status.done, status.stale


def test_a_plain_enrich_brings_it_up_to_date_and_says_so_once(cluster, indices, index, caplog):
    assert done_and_stale(cluster, index) == (0, 5)
    assert [enrich(cluster, index).written for _ in range(2)] == [5, 0]
    assert (done_and_stale(cluster, index), caplog.text.count(NOTICE)) == ((5, 0), 1)
    assert not wrong_documents(indices, index, top=3)


def test_ingest_goes_on(cluster, indices, index, caplog):
    for key, source in documents(2, start=5).items():
        indices.put(index, {key: next(enrich_actions(cluster, [source], index))})
    assert (done_and_stale(cluster, index), caplog.text.count(NOTICE)) == ((2, 5), 1)
    assert enrich(cluster, index).written == 5


def test_a_watcher_goes_on_with_new_documents_and_leaves_the_rest_to_enrich(cluster, indices, index):
    for start in (5, 6):
        with watching(cluster, index) as monitor:
            indices.put(index, documents(1, start))
            eventually(lambda: monitor.report.written)
        assert monitor.report.written == 1
    assert done_and_stale(cluster, index) == (2, 5)
    assert enrich(cluster, index).written == 5


def test_other_changes_are_still_refused(cluster, index):
    with pytest.raises(RefusedError, match=r"settings: top was 3 and is now 4\. "):
        enrich(cluster, index, top=4)


@pytest.mark.parametrize("force", [False, True])
def test_an_older_engine_is_refused(cluster, index, monkeypatch, force):
    enrich(cluster, index)
    pretend_engine(monkeypatch, RESULTS_VERSION - 1)
    with pytest.raises(RefusedError, match="newer release"):
        enrich(cluster, index, force=force)
    assert enrich(cluster, index, change_settings=True).unchanged == 5
