import csv
import json

import pytest

from tests.search.enriched import SCIENCE, enriched
from tests.search.thesauri import install_mesh

AWKWARD = {"title": "=1+1 \x1b[2J", "text": "odd", "ake_keywords": ["@sum\x1b[2J"]}


@pytest.fixture
def run(es_ake, server_url, indices):
    index = enriched(indices, [*SCIENCE, AWKWARD], shards=1)
    return lambda command, *options: es_ake(command, index, *options, "--url", server_url).out


def test_search(run):
    found = json.loads(run("search", "rover", "-k", "Neural Networks", "--context", "computer_science", "--json"))
    assert (found["total"], {hit["id"] for hit in found["hits"]}) == (2, {"0", "1"})
    assert run("search", "vote").splitlines()[:3] == ["Boosting  [2]", "  Trees vote.", "  decision tree"]
    assert len(list(csv.DictReader(run("search", "--csv", "--page", "3").splitlines()))) == 6


def test_facets(run):
    wheat, _, nasa = (line.split() for line in run("facets", "--size", "3").splitlines())
    assert (wheat, nasa) == (["wheat", "21", "█" * 32], ["NASA", "3", "████▋"])
    assert run("facets", "--prefix", "wh", "--csv") == '"value","label","count"\n"wheat","wheat",21\n'
    related = json.loads(run("facets", "--related", "rovers", "--json"))["buckets"]
    assert related == [{"value": "neural network", "label": "neural networks", "count": 2}]


def test_options_that_clash_are_refused(es_ake):
    run = es_ake("facets", "any", "--typical", "--prefix", "wh")
    assert run.status == 2
    assert "--typical and --prefix do not go together" in run.err


def test_documents_cannot_drive_a_terminal_or_a_spreadsheet(run):
    for command in ("search", "facets"):
        assert "[2J" in (output := run(command, "odd"))
        assert "\x1b" not in output
        _, row = csv.reader(run(command, "odd", "--csv").splitlines())
        assert not any(cell.startswith(("=", "@")) for cell in row)


def test_either_keyword_and_similar_documents(run):
    assert json.loads(run("search", "--any-keyword", "NASA", "--any-keyword", "rovers", "--json"))["total"] == 4
    assert json.loads(run("similar", "0", "--json"))["hits"][0]["id"] == "1"
    assert run("similar", "0").startswith("Pruning  [1]")


def test_people_get_the_closest_documents_and_programs_when_they_ask(es_ake, server_url, indices):
    command = "search", enriched(indices, SCIENCE), "--url", server_url, "prunnig trees"
    printed = es_ake(*command)
    assert "Pruning  [1]" in printed.out
    assert "this is for “pruning trees”. No document has every word." in printed.err
    assert [json.loads(es_ake(*command, "--json", *more).out)["total"] for more in ([], ["--closest"])] == [0, 2]


def test_a_tree(es_ake, server_url, indices, tmp_path, monkeypatch):
    install_mesh(tmp_path, monkeypatch)
    index = enriched(indices, [{"ake_concepts": ["mesh:Lung Neoplasms", "mesh:Neoplasms"]}])
    run = es_ake("facets", index, "--by", "concepts", "--tree", "--concept", "mesh:Neoplasms", "--url", server_url)
    above, below = run.out.splitlines()
    assert above.startswith("mesh:Neoplasms ") and below.startswith("  mesh:Lung Neoplasms ")


def test_the_indexs_own_fields(es_ake, run):
    assert run("facets", "--by", "title", "--where", "title=Pruning", "--csv").endswith('"Pruning","Pruning",1\n')
    assert "--where year=2024" in es_ake("search", "any", "--where", "year").err
