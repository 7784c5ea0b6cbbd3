"""New settings and vocabularies, which should cost little and stop nothing."""

import pytest

from es_ake import RefusedError, enrich, enrich_actions, index_status
from es_ake.vocabulary.build import build_vocabulary
from es_ake.worker.commands.preview import preview
from tests.proxy import error
from tests.worker.support import documents, eventually, watching, wrong_documents

TEXT = ["text"]
BLOCKED = {"blocked": ["heat pump"]}
PUMPS = {f"pump{n}": {"title": f"Pumps {n}", "text": f"Heat pumps warm old houses in town {n}."} for n in range(3)}


def build(home, name):
    (home / f"{name}.txt").write_text("solar panel\n")
    build_vocabulary(name, home / f"{name}.txt", home)


def used(cluster, index):
    return [name.partition(":")[2] for name in index_status(cluster, index).settings.checksums if "vocabulary" in name]


def test_a_vocabulary_that_is_built_later_stops_nothing_until_it_is_adopted(cluster, indices, tmp_path):
    index = indices.create(documents(3))
    build(tmp_path, "first")
    enrich(cluster, index, TEXT, home=tmp_path)
    build(tmp_path, "second")
    assert enrich(cluster, index, home=tmp_path).read == 0
    assert next(enrich_actions(cluster, documents(1).values(), index, home=tmp_path))["ake_keywords"]
    with watching(cluster, index, home=tmp_path) as monitor:
        indices.put(index, documents(1, start=3))
        eventually(lambda: monitor.report.written)
    assert used(cluster, index) == ["first"]
    enrich(cluster, index, home=tmp_path, change_settings=True)
    assert used(cluster, index) == ["first", "second"]


def test_an_index_keeps_to_the_vocabularies_that_it_names(cluster, indices, tmp_path):
    index = indices.create(documents(1))
    for name in ("first", "second"):
        build(tmp_path, name)
    with pytest.raises(RefusedError, match="'third' is not installed"):
        enrich(cluster, index, TEXT, home=tmp_path, vocabularies=["third"])
    enrich(cluster, index, TEXT, home=tmp_path, vocabularies=["Second"])
    enrich(cluster, index, home=tmp_path, top=3, change_settings=True)
    assert used(cluster, index) == ["second"]


@pytest.mark.parametrize("workers", [1, 2])
def test_only_the_documents_that_come_out_different_are_written(cluster, indices, workers):
    index = indices.create(documents(40) | PUMPS, shards=2)
    enrich(cluster, index, TEXT)
    before = indices.hits(index)
    report = enrich(cluster, index, curation=BLOCKED, change_settings=True, workers=workers)
    assert (report.written, report.unchanged) == (3, 40)
    assert {key for key, hit in indices.hits(index).items() if hit != before[key]} == PUMPS.keys()
    assert (index_status(cluster, index).done, enrich(cluster, index).read) == (43, 0)
    assert enrich(cluster, index, curation={}, change_settings=True).written == 3
    assert not wrong_documents(indices, index)


def test_documents_that_were_left_as_they_were_do_not_count_with_a_failed_one(cluster, indices, proxy):
    index = indices.create(documents(5) | PUMPS)
    enrich(cluster, index, TEXT)
    proxy.intercept = lambda each: error(413, "") if each.writes_documents and b"pump1" in each.body else None
    enrich(proxy.url, index, curation=BLOCKED, change_settings=True)
    status = index_status(cluster, index)
    assert (status.done, status.failed, enrich(cluster, index).read) == (7, 1, 1)


def test_a_mismatch_says_what_differs(cluster, indices):
    index, many = indices.create(documents(1)), [f"word{number}" for number in range(100)]
    enrich(cluster, index, TEXT, curation={"blocked": [*many, "old"], "synonyms": {"car": ["auto"]}})
    with pytest.raises(RefusedError) as refusal:
        enrich(cluster, index, top=8, curation={"blocked": [*many, "new"]})
    for part in ("top was 10 and is now 8", 'blocked gains "new" and loses "old"', 'synonyms.car was "auto"'):
        assert part in str(refusal.value)


def test_a_dry_run_shows_what_a_change_would_do(cluster, indices):
    index = indices.create(documents(60) | PUMPS)
    first = preview(cluster, index, TEXT)
    assert (len(first.facets), first.would_write, first.gained, first.lost) == (50, 63, [], [])
    enrich(cluster, index, TEXT)
    assert preview(cluster, index).would_write == 0
    found = preview(cluster, index, curation=BLOCKED)
    assert (found.would_write, found.is_exact, found.changed_settings) == (
        3,
        True,
        ['curation.blocked gains "heat pump"'],
    )
    lost = found.lost[0]
    assert (lost.value, lost.count, sorted(lost.examples)) == ("heat pump", 3, ["Pumps 0", "Pumps 1", "Pumps 2"])
    assert enrich(cluster, index, curation=BLOCKED, change_settings=True).written == 3
