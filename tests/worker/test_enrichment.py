import time
from datetime import date

import pytest

from es_ake import Extractor, RefusedError, enrich, index_status
from es_ake.cluster.connection.transport import path
from es_ake.vocabulary.build import build_vocabulary
from es_ake.worker.commands.preview import preview
from es_ake.worker.planning.profiles import index_profile, roll_back_profile, set_index_profile
from es_ake.worker.report import Monitor
from tests.worker.support import documents, matches, owners_part, sentence, wrong_documents

TEXT = ["text"]


@pytest.mark.parametrize("workers", [1, 2])
def test_every_document_gets_keywords_and_keeps_the_rest(cluster, indices, workers):
    index = indices.create(documents(700), shards=3)
    report = enrich(cluster, index, TEXT, workers=workers)
    assert (report.read, report.written, report.failed, report.lag) == (700, 700, 0, 0)
    assert not wrong_documents(indices, index)
    assert {key: owners_part(source) for key, source in indices.sources(index).items()} == documents(700)


def test_a_second_run_reads_nothing_and_an_edit_costs_one_write(cluster, indices):
    index = indices.create(documents(10))
    enrich(cluster, index, TEXT)
    assert enrich(cluster, index).read == 0
    indices.put(index, {"3": {"doc": {"text": "Wind farms at sea."}}, "4": {"doc": {"n": -1}}}, "update")
    report = enrich(cluster, index)
    assert (report.written, report.unchanged) == (1, 1)
    assert not wrong_documents(indices, index)


def test_force_rewrites_everything_once(cluster, indices):
    index = indices.create(documents(10))
    enrich(cluster, index, TEXT)
    assert enrich(cluster, index, force=True).written == 10
    assert {hit["_seq_no"] for hit in indices.hits(index).values()} == set(range(20, 30))


def test_other_settings_are_refused_until_meant(cluster, indices):
    index = indices.create(documents(10))
    enrich(cluster, index, TEXT)
    assert enrich(cluster, index, TEXT, top=10, max_chars=int("5000000"), steps={"pos": None}).written == 0
    with pytest.raises(RefusedError, match=r"top was 10 and is now 2.*--change-settings"):
        enrich(cluster, index, top=2)
    assert enrich(cluster, index, top=2, change_settings=True).written == 10
    assert enrich(cluster, index).written == 0
    assert not wrong_documents(indices, index, top=2)


@pytest.fixture
def home(tmp_path):
    terms = tmp_path / "terms.csv"
    terms.write_text("label,id,broader\nenergy,e,\nsolar panel,s,e\n")
    build_vocabulary("power", terms, tmp_path, contexts=["economics"])
    return tmp_path


def test_a_machine_without_the_vocabularies_does_not_rewrite(cluster, indices, home):
    index = indices.create(documents(5))
    enrich(cluster, index, TEXT, home=home)
    for force in (False, True):
        with pytest.raises(RefusedError, match="vocabulary:power is missing here"):
            enrich(cluster, index, force=force)


def test_optional_fields_are_written_and_cleared_again(cluster, indices, home):
    index = indices.create([{"text": "A solar panel is cheap. The solar panel lasts.", "lang": "en"}])
    output = {"keywords": "topics", "scores": True, "concepts": "tree", "language": True}
    enrich(cluster, index, TEXT, home=home, context="economics", output=output, language_field="lang")
    source = indices.sources(index)["0"]
    assert len(source["topics"]) == len(source["ake_scores"]) == len(source["ake_labels"]) > 0
    assert (source["ake_language"], source["ake_context"]) == ("en", ["economics"])
    assert matches(indices, index, {"term": {"tree": "power:energy"}}) == ["0"]
    enrich(cluster, index, home=home, output={"concepts": False}, change_settings=True)
    assert matches(indices, index, {"exists": {"field": "tree"}}) == []


def test_documents_without_text_are_skipped_and_lose_old_keywords(cluster, indices):
    index = indices.create([{"text": sentence(0)}, {"text": sentence(1)}, {"text": " "}, {"n": 1}])
    report = enrich(cluster, index, TEXT, max_chars=500)
    assert (report.written, report.skipped) == (2, 2)
    indices.put(index, [{"doc": {"text": None}}, {"doc": {"text": "long words " * 99}}], "update")
    assert enrich(cluster, index).written == 2
    assert matches(indices, index, {"exists": {"field": "ake_keywords"}}) == []


def test_text_with_no_keywords_is_done_and_not_fetched_again(cluster, indices):
    index = indices.create([{"text": "of the and"}])
    assert enrich(cluster, index, TEXT).written == 1
    indices.put(index, [{"doc": {"n": 1}}], "update")
    assert enrich(cluster, index).unchanged == 1


def test_text_is_found_in_every_shape_and_phrases_stay_within_a_part(cluster, indices):
    parts = [{"t": "solar power"}, {"t": "wind farm"}]
    index = indices.create([{"parts": parts}, {"parts.t": "tidal energy"}, {"parts": {"t": "heat pump"}}])
    enrich(cluster, index, ["parts.t"])
    sources = indices.sources(index)
    expected = Extractor().extract(["solar power", "wind farm"]).keywords
    assert sources["0"]["ake_keywords"] == [keyword.value for keyword in expected] != []
    assert not any("power wind" in value for value in sources["0"]["ake_keywords"])
    assert sources["0"]["parts"] == parts
    assert "energy" in str(sources["1"]["ake_keywords"])
    assert "pump" in str(sources["2"]["ake_keywords"])


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("body", "fields are: all, text"),
        ("txet", "Did you mean 'text'"),
        ("other", "type is alias"),
        ("all", "copy_to"),
        ("n", "type is long"),
    ],
)
def test_a_field_that_holds_no_text_is_refused(cluster, indices, field, message):
    properties = {
        "text": {"type": "text", "copy_to": "all"},
        "all": {"type": "text"},
        "other": {"type": "alias", "path": "text"},
    }
    index = indices.create(documents(3), mappings={"properties": properties})
    with pytest.raises(RefusedError, match=message):
        enrich(cluster, index, [field])
    assert "ake_keywords" not in str(cluster.request("GET", path(index, "_mapping")))


def test_a_field_that_no_document_has_yet_is_only_mentioned(cluster, indices, caplog):
    assert enrich(cluster, indices.create(documents(1)), ["title", "text"]).written == 1
    assert "'title' holds no text" in caplog.text


@pytest.mark.parametrize(
    "settings",
    [{"tpo": 3}, {"top": 0}, {"output": {"keywords": "n.kw"}}, {"output": {"keywords": "text"}}, {"query": "n:["}],
)
def test_bad_settings_are_refused(cluster, indices, settings):
    index = indices.create(documents(1))
    with pytest.raises(RefusedError):
        enrich(cluster, index, TEXT, **settings)
    assert indices.sources(index) == documents(1)


def test_an_extraction_error_fails_one_document_which_the_next_run_retries(cluster, indices, monkeypatch):
    index, failures = indices.create(documents(30)), []
    extract_many = Extractor.extract_many

    def broken(self, texts, languages=None):
        if [sentence(7)] in texts:
            raise ZeroDivisionError
        return extract_many(self, texts, languages)

    with monkeypatch.context() as patch:
        patch.setattr(Extractor, "extract_many", broken)
        patch.setattr(Monitor, "fail", lambda _, failure: failures.append(failure.id))
        report = enrich(cluster, index, TEXT)
    assert (report.written, report.failed, failures) == (29, 1, ["7"])
    assert "ake_keywords" not in indices.sources(index)["7"]
    status = index_status(cluster, index)
    assert (status.done, status.stale, status.failed) == (29, 0, 1)
    report = enrich(cluster, index)
    assert (report.read, report.written) == (1, 1)


def test_a_filtered_run_does_not_make_a_full_one_skip(cluster, indices):
    index = indices.create(documents(20))
    assert enrich(cluster, index, TEXT, query="n:<5").written == 5
    assert enrich(cluster, index, query='{"query": {"term": {"n": 9}}}').written == 1
    assert enrich(cluster, index).written == 14


def test_a_query_may_be_built_with_the_clients_dsl(cluster, indices):
    dsl = pytest.importorskip("elasticsearch.dsl")
    index = indices.create([{"text": sentence(n), "day": f"2024-01-0{n + 1}"} for n in range(5)])
    assert enrich(cluster, index, TEXT, query=dsl.Q("range", day={"lt": date(2024, 1, 3)})).written == 2
    assert enrich(cluster, index, query=dsl.Search().filter("term", day=date(2024, 1, 5))).written == 1


def test_a_filtered_alias_keeps_to_its_documents(cluster, indices):
    alias = indices.name()
    index = indices.create(documents(20), aliases={alias: {"filter": {"range": {"n": {"lt": 4}}}}})
    assert enrich(cluster, alias, TEXT).written == 4
    assert enrich(cluster, index).written == 16


def test_a_preview_writes_nothing(indices, proxy):
    index = indices.create(documents(80))
    found = preview(proxy.url, index, TEXT)
    assert found.read == 80
    assert found.documents[0]["keywords"]
    assert found.facets[0].count > 1
    assert not [each for each in proxy.requests if each.method in ("PUT", "DELETE") or "_bulk" in each.path]


def test_max_rate_holds_the_run_back(cluster, indices):
    index = indices.create(documents(45))
    enrich(cluster, index, TEXT)
    started = time.monotonic()
    assert enrich(cluster, index, force=True, max_rate=40).written == 45
    assert time.monotonic() - started > 0.8


def test_status_tells_done_from_stale(cluster, indices):
    index = indices.create(documents(10) | {"empty": {"n": 0}}, shards=2)
    assert index_status(cluster, index).stale == 11
    enrich(cluster, index, TEXT)
    indices.put(index, {"1": {"doc": {"text": "Other words."}}, "2": {"doc": {"n": -1}}}, "update")
    indices.put(index, documents(2, start=10))
    status = index_status(cluster, index)
    assert (status.documents, status.done, status.stale, status.skipped, status.lag) == (13, 9, 3, 1, 4)
    assert status.settings.fields == ("text",)


FOOTER = " Subscribe to the Harbour Gazette newsletter for weekly discount vouchers."


def with_footers(count):
    return {key: {"text": each["text"] + FOOTER * (each["n"] % 5 < 3)} for key, each in documents(count).items()}


def has_footer_keywords(indices, index):
    return any("gazette" in str(source["ake_keywords"]).lower() for source in indices.sources(index).values())


def test_a_profile_is_frozen_once_there_are_enough_documents(cluster, indices):
    index = indices.create(with_footers(10))
    enrich(cluster, index, TEXT)
    assert index_profile(cluster, index) is None
    indices.put(index, with_footers(100))
    enrich(cluster, index)
    assert not has_footer_keywords(indices, index)
    indices.put(index, documents(100, start=100))
    assert enrich(cluster, index).written == 100


def test_a_profile_can_be_copied_and_rolled_back(cluster, indices):
    learned, other = indices.create(with_footers(100)), indices.create(with_footers(10))
    for index in (learned, other):
        enrich(cluster, index, TEXT)
    set_index_profile(cluster, other, index_profile(cluster, learned))
    assert index_status(cluster, other).stale == 10
    assert (enrich(cluster, other).read, index_status(cluster, other).done) == (10, 10)
    assert not has_footer_keywords(indices, other)
    for index in (learned, other):
        roll_back_profile(cluster, index)
        enrich(cluster, index)
        assert has_footer_keywords(indices, index)
