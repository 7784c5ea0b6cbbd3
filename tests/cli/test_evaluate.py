import json

import pytest

from es_ake.evaluation import f1_at
from es_ake.extractor import Extractor

DOCUMENTS = [
    {"title": "Wind farms", "text": "Wind farms feed the power grid.", "keywords": ["wind farm", "tide"]},
    {"title": "Cover crops", "text": "Cover crops protect the soil.", "keywords": ["cover crop"]},
]


@pytest.fixture
def write(tmp_path):
    def write(documents, name="a.jsonl"):
        (tmp_path / name).write_text("\n".join(map(json.dumps, documents)))
        return tmp_path / name

    return write


def test_the_figures_are_those_of_plain_extraction(es_ake, write):
    results = Extractor().extract_many([[document["title"], document["text"]] for document in DOCUMENTS])
    found = [[keyword.text for keyword in result.keywords] for result in results]
    expected = f1_at([document["keywords"] for document in DOCUMENTS], found)
    [line] = es_ake("eval", write(DOCUMENTS), "--json").lines
    assert line["micro"]["10"]["f1"] == expected > 0
    assert list(line["macro"]) == ["5", "10", "15", "20"]
    assert f"{expected:.2f}" in es_ake("eval", write(DOCUMENTS)).out


def test_a_table_with_separated_tags_scores_the_same_and_untagged_rows_are_counted(es_ake, write, tmp_path):
    rows = [f"{document['title']},{document['text']},{'; '.join(document['keywords'])}" for document in DOCUMENTS]
    (tmp_path / "a.csv").write_text("\n".join(["Title,Text,Keywords", *rows, "Tides,Tides rise.,"]))
    run = es_ake("eval", write(DOCUMENTS), tmp_path / "a.csv", "--top", 7, "--json")
    listed, separated, mean = run.lines
    assert listed["micro"] == separated["micro"] == mean["micro"]
    assert (list(mean["micro"]), mean["documents"]) == (["5", "7"], 4)
    assert "no tags: 1" in run.err


def test_methods_stand_side_by_side(es_ake, write):
    lines = es_ake("eval", write(DOCUMENTS), "--method", "yake", "--method", "default", "--json").lines
    assert [(line["method"], line["documents"]) for line in lines] == [("yake", 2), ("default", 2)]


def test_the_tags_are_not_read_as_text(es_ake, write):
    [line] = es_ake("eval", write([{"text": "Wind farms.", "subject": "tide"}]), "--tags", "subject", "--json").lines
    assert line["micro"]["20"]["recall"] == 0


@pytest.mark.parametrize(
    ("arguments", "message"), [(["--tags", "keyword"], "Did you mean 'keywords'"), (["absent.jsonl"], "no file")]
)
def test_a_wrong_name_is_refused(es_ake, write, arguments, message):
    run = es_ake("eval", write(DOCUMENTS), *arguments)
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_an_index_scores_as_its_file_does(es_ake, write, indices, server_url):
    index = indices.create({str(number): source for number, source in enumerate([*DOCUMENTS, {"text": "Untagged"}])})
    from_index, from_file, _ = es_ake("eval", index, write(DOCUMENTS), "--url", server_url, "--json").lines
    assert (from_index["documents"], from_index["micro"]) == (2, from_file["micro"])
    assert "no tagged document" in es_ake("eval", index, "--url", server_url, "--tags", "topics").err


def test_the_facets_are_scored_too(es_ake, write):
    documents = [{"text": f"Wind farms near Town{n} feed the grid.", "keywords": ["wind-farms"]} for n in range(5)]
    [line] = es_ake("eval", write(documents), "--json").lines
    assert (line["facets"]["click"], line["facets"]["top_50"]) == (100, 2)
    assert "singles" in es_ake("eval", write(documents)).out
