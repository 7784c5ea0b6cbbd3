import csv
import json

import pytest

from tests.search.enriched import SCIENCE, enriched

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
