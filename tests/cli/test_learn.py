import csv
import json
import re

import pytest

from es_ake import Profile
from es_ake.worker.planning.profiles import index_profile
from tests.profile.test_boilerplate import stories
from tests.tagged import RECORDS

FIELDS = ("--field", "title", "--field", "text")


@pytest.fixture
def tagged(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "tagged.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in RECORDS))
    return path


def test_a_profile_from_a_file_is_used_by_extract(es_ake, tagged):
    [report] = es_ake("learn", tagged, *FIELDS, "--tags", "tags", "--output", "p", "--json").lines
    assert report["f1_after"] > report["f1_before"]
    assert (report["documents"], report["tuned"], report["implies_tags"]) == (60, True, True)
    assert min(report["topic_precision"], report["topic_recall"], report["implied_precision"]) > 50
    line = es_ake("extract", tagged, "--profile", "p", "--topics", "tags", "--json").lines[0]
    assert "Agronomy & Husbandry" in [topic["label"] for topic in line["topics"]]
    assert [keyword["text"] for keyword in line["keywords"] if keyword.get("implied")] == ["Agronomy & Husbandry"]
    for flags in ([], ["--csv"], ["--explain"]):
        assert "husbandry" in es_ake("extract", tagged, "--profile", "p", *flags).out.lower()


def test_separated_strings_teach_what_lists_do(es_ake, tagged):
    with tagged.with_name("tagged.csv").open("w", newline="") as file:
        rows = ([record["title"], record["text"], "; ".join(record["tags"])] for record in RECORDS)
        csv.writer(file).writerows([["Title", "Text", "Tags"], *rows])
    assert "F1@10 after" in es_ake("learn", "tagged.csv", "--tags", "tags", "-o", "from-csv").out
    es_ake("learn", tagged, "--tags", "tags")
    assert Profile.load("from-csv").checksum == Profile.load("es-ake.profile").checksum


def test_learning_again_without_tags_keeps_them(es_ake, tagged):
    assert es_ake("learn", tagged, "--json").lines[0]["tags"] == 0
    es_ake("learn", tagged, "--tags", "tags")
    run = es_ake("learn", tagged, "--json")
    assert run.lines[0]["tuned"]
    assert "is kept" in run.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--tags", "tag"], "Did you mean 'tags'"),
        (["--tags", "title", *FIELDS], "cannot be a --field"),
        (["--output", "tagged.jsonl"], "not a usable profile"),
        (["absent.jsonl"], "no file"),
    ],
)
def test_a_mistake_is_refused_and_nothing_is_written(es_ake, tagged, arguments, message):
    before = tagged.read_bytes()
    run = es_ake("learn", tagged, *arguments)
    assert (run.status, run.out) == (2, "")
    assert message in run.err
    assert [path.read_bytes() for path in tagged.parent.iterdir()] == [before]


def test_an_index_keeps_its_profile_and_its_tags(es_ake, tagged, cluster, indices, server_url):
    index = indices.create({record["id"]: record for record in RECORDS})
    url = ("--url", server_url)
    assert "--field" in es_ake("learn", index, *url).err
    assert "Did you mean 'tags'" in es_ake("learn", index, *FIELDS, "--tags", "tag", *url).err
    assert es_ake("learn", f"{index}-absent", *FIELDS, *url).status == 2
    assert es_ake("learn", index, *FIELDS, "--tags", "tags", "-o", "p", *url).status == 0
    assert index_profile(cluster, index) is None

    es_ake("learn", index, *FIELDS, "--tags", "tags", *url)
    assert index_profile(cluster, index).checksum == Profile.load("p").checksum
    assert es_ake("learn", index, "--json", *url).lines[0]["tuned"]
    assert es_ake("enrich", index, "--workers", "1", *url).status == 0
    assert "agronomy and husbandry" in indices.sources(index)["sample-01"]["ake_keywords"]


def test_the_report_and_index_profile_show_what_was_learned(es_ake, indices, server_url):
    texts = [f"Staff Pick\n\n{story[:-1]} by a heat recovery unit (HRU)." for story in stories(60)]
    index, url = indices.create([{"text": text} for text in texts]), ("--url", server_url)
    assert "has no profile" in es_ake("index", "profile", index, *url).err
    for command in (("learn", index, "--field", "text"), ("index", "profile", index)):
        shown = es_ake(*command, *url).out
        assert re.search(r"100% +Staff Pick", shown)
        assert re.search(r"heat recovery unit +HRU", shown)
    assert {"text": "Staff Pick", "share": 1.0} in es_ake("index", "profile", index, "--json", *url).lines[0][
        "boilerplate"
    ]
