"""The commands, as a user types them."""

import json

import pytest

from es_ake import index_status
from tests.cli.conftest import es_ake as es_ake
from tests.worker.support import documents, wrong_documents


@pytest.fixture(autouse=True)
def _cluster_in_the_environment(monkeypatch, server_url):
    monkeypatch.setenv("ES_AKE_URL", server_url)
    monkeypatch.setenv("ES_AKE_WORKERS", "1")


def test_an_index_is_created_loaded_enriched_and_stripped(es_ake, indices):
    index, lines = indices.name(), "\n".join(map(json.dumps, documents(5).values()))
    assert es_ake("index", "create", index, "--shards", 2).status == 0
    assert es_ake("index", "create", index).status == 2
    assert es_ake("load", "-", "--index", index, "--id-field", "n", stdin=lines).status == 0
    assert "Nothing was written" in es_ake("enrich", index, "--field", "text", "--dry-run").out
    counts = es_ake("enrich", index, "--field", "text", "--store", "scores", "--json").lines[-1]
    assert counts.items() >= {"read": 5, "written": 5, "unchanged": 0, "skipped": 0, "failed": 0}.items()
    assert indices.sources(index)["0"]["ake_scores"]
    assert es_ake("index", "status", index, "--json").lines[0]["done"] == 5
    assert "text" in es_ake("index", "status", index).out
    assert es_ake("index", "strip", index).status == 2
    assert es_ake("index", "strip", index, stdin="y\n").status == 0
    assert indices.sources(index) == documents(5)
    assert es_ake("enrich", index, "--field", "text", "--top", 2, "--json").lines[-1]["written"] == 5


def test_flags_win_over_the_environment_which_wins_over_the_file(es_ake, indices, tmp_path, monkeypatch):
    config = tmp_path / "es-ake.toml"
    config.write_text('[worker]\nfields = ["text"]\n[extract]\ntop = 1\n[output]\nlabels = false\n')
    for top, variable, flags in [(1, "", []), (2, "2", []), (3, "2", ["--top", 3])]:
        index = indices.create(documents(2))
        monkeypatch.setenv("ES_AKE_TOP", variable)
        assert es_ake("enrich", index, "--config", config, *flags).status == 0
        assert not wrong_documents(indices, index, top=top)
        assert "ake_labels" not in indices.sources(index)["0"]


def test_the_commands_and_python_find_the_same_state_index_in_the_environment(es_ake, indices, monkeypatch):
    monkeypatch.setenv("ES_AKE_STATE_INDEX", indices.name("state"))
    index = indices.create(documents(2))
    assert es_ake("enrich", index, "--field", "text").status == 0
    assert index_status(None, index).done == 2


def test_a_file_changes_only_what_it_mentions_and_what_no_longer_applies(es_ake, indices, tmp_path):
    def remembered():
        return es_ake("index", "status", index, "--json").lines[0]["settings"]["extract"]

    index, config = indices.create(documents(2)), tmp_path / "es-ake.toml"
    config.write_text('[extract]\nmethod = "yake"\nsteps.thesaurus_factor = 3\ncuration.blocked = ["site"]\n')
    assert es_ake("enrich", index, "--field", "text", "--config", config).status == 0
    config.write_text('[extract]\nmethod = "default"\n')
    assert es_ake("enrich", index, "--config", config, "--change-settings").status == 0
    assert remembered() == {"curation": {"blocked": ["site"]}}
    config.write_text("[extract.curation]\n")
    assert 'curation.blocked loses "site"' in es_ake("enrich", index, "--config", config).err
    assert es_ake("enrich", index, "--config", config, "--change-settings").status == 0
    assert remembered() == {}


def test_failed_documents_are_listed_and_retried(es_ake, indices, proxy, tmp_path):
    index, failed = indices.create(documents(9)), tmp_path / "failed.jsonl"
    proxy.intercept = lambda each: (413, b"") if each.writes_documents and b'"_id":"7"' in each.body else None
    run = es_ake("enrich", index, "--field", "text", "--url", proxy.url, "--failed", failed)
    assert (run.status, "'7'" in run.err, json.loads(failed.read_text())["id"]) == (1, True, "7")
    run = es_ake("enrich", index, "--retry", failed, "--failed", failed, "--json")
    assert (run.status, run.lines[-1]["read"], run.lines[-1]["written"], failed.read_text()) == (0, 1, 1, "")


def test_a_profile_is_saved_used_copied_and_rolled_back(es_ake, indices, tmp_path):
    learned, other, file = indices.create(documents(80)), indices.create(documents(2)), tmp_path / "profile"

    def profile_of(index):
        return es_ake("index", "status", index, "--json").lines[0]["settings"]["profile"]

    for index in (learned, other):
        es_ake("enrich", index, "--field", "text")
    assert es_ake("index", "profile", other, "--save", file).status == 2
    assert es_ake("index", "profile", learned, "--save", file).status == 0
    for option in (["--use", file], ["--from", learned]):
        es_ake("index", "profile", other, *option)
        assert profile_of(other) == profile_of(learned) is not None
        es_ake("index", "profile", other, "--rollback")
        assert profile_of(other) is None


@pytest.mark.parametrize("arguments", [["enrich", "--field", "text"], ["watch"], ["index", "status"]])
def test_a_missing_index_is_one_line_and_status_2(es_ake, indices, arguments):
    run = es_ake(*arguments, indices.name())
    assert (run.status, run.out, len(run.err.splitlines())) == (2, "", 1)
    assert indices.prefix in run.err
