import csv
import json
import select
import subprocess
import sys

import pytest

from es_ake.extractor import Extractor

EXTRACT = [sys.executable, "-m", "es_ake", "extract", "--json"]
WIND = "Offshore wind farms feed the power grid. Wind farms need long cables."
SOIL = "Cover crops protect the soil. Farmers sow cover crops after the harvest."


@pytest.fixture
def write(tmp_path):
    def write(*documents):
        lines = (document if isinstance(document, str) else json.dumps(document) for document in documents)
        (tmp_path / "a.jsonl").write_text("\n".join(lines))
        return tmp_path / "a.jsonl"

    return write


def test_standard_input_gives_what_the_library_gives(es_ake):
    [line] = es_ake("extract", "--json", "--top", 3, stdin=WIND).lines
    result = Extractor(top=3).extract(WIND)
    assert [(found["text"], found["value"], found["score"]) for found in line["keywords"]] == [
        (keyword.text, keyword.value, keyword.score) for keyword in result.keywords
    ]
    assert (line["id"], line["context"], line["language"]) == ("standard input", result.context, "en")


def test_documents_keep_their_order_and_ids_and_one_without_text_is_skipped(es_ake, write):
    path = write({"id": 7, "text": WIND}, {"id": "none"}, {"title": SOIL})
    run = es_ake("extract", path, "--json")
    assert run.status == 0
    assert [(line["id"], bool(line["keywords"]), "skipped" in line) for line in run.lines] == [
        (7, True, False),
        ("none", False, True),
        (f"{path}:3", True, False),
    ]
    assert "2 done, 1 skipped, 0 failed" in run.err


def test_no_phrase_crosses_the_items_of_an_array(es_ake, write):
    path = write({"parts": [{"t": "solar power"}, {"t": "wind farm"}]})
    [line] = es_ake("extract", path, "-f", "parts.t", "--json").lines
    texts = {keyword["text"] for keyword in line["keywords"]}
    assert {"solar power", "wind farm"} <= texts
    assert not any("power wind" in text for text in texts)


def test_a_misspelt_field_prints_nothing_else(es_ake, write):
    run = es_ake("extract", write({"title": WIND, "text": SOIL}), "-f", "titel", "-f", "text")
    assert (run.status, run.out) == (2, "")
    assert "Did you mean 'title'?" in run.err


def test_bad_documents_are_named_and_the_run_goes_on(es_ake, write, monkeypatch):
    extract_many = Extractor.extract_many

    def fragile(self, documents, languages):
        if ["poison"] in documents:
            raise ValueError("choked")
        return extract_many(self, documents, languages)

    monkeypatch.setattr(Extractor, "extract_many", fragile)
    run = es_ake("extract", write({"id": 1, "text": WIND}, "{", {"text": "poison"}, {"id": 4, "text": SOIL}), "--json")
    assert (run.status, [line["id"] for line in run.lines]) == (1, [1, 4])
    assert "line 2: this is not valid JSON" in run.err
    assert "line 3: extraction failed: choked" in run.err
    assert "2 done, 0 skipped, 2 failed" in run.err


def test_an_oversized_document_is_recorded_as_skipped(es_ake, tmp_path):
    (tmp_path / "settings.toml").write_text("[extract]\nmax_chars = 10")
    run = es_ake("extract", "--config", tmp_path / "settings.toml", "--json", stdin=WIND)
    assert run.status == 0
    assert "max_chars" in run.lines[0]["skipped"]


def test_explain_shows_the_reasons(es_ake):
    [line] = es_ake("extract", "--explain", "--json", stdin=WIND).lines
    reason = next(iter(line["keywords"][0]["explanation"]))
    assert reason in es_ake("extract", "--explain", stdin=WIND).out


def test_ids_stay_text_in_a_terminal_and_a_spreadsheet(es_ake, write):
    path = write({"id": "=1+1\x1b[2J", "text": WIND})
    assert "\x1b" not in es_ake("extract", path).out
    rows = list(csv.DictReader(es_ake("extract", path, "--csv").out.splitlines()))
    assert rows[0]["id"].startswith("'=1+1")
    assert "wind farm" in {row["value"] for row in rows}


def test_several_processes_print_what_one_does(write):
    path = write(*({"id": number, "text": f"{(WIND, SOIL)[number % 2]} Plot {number}."} for number in range(2600)), "{")
    one, two = (subprocess.run([*EXTRACT, path, "--workers", workers], capture_output=True) for workers in "12")
    assert (two.returncode, two.stdout) == (1, one.stdout)
    assert [json.loads(line)["id"] for line in two.stdout.splitlines()] == list(range(2600))
    assert b"2,600 done, 0 skipped, 1 failed" in two.stderr


@pytest.mark.parametrize(("line", "options"), [(json.dumps({"text": WIND}), []), (WIND, ["--input-format", "lines"])])
def test_a_line_is_answered_while_its_pipe_stays_open(line, options):
    with subprocess.Popen([*EXTRACT, *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for _ in range(3):
            process.stdin.write(f"{line}\n".encode())
            assert select.select([process.stdout], [], [], 120)[0]
            assert b'"wind farm"' in process.stdout.readline()
