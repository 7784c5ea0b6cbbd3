import json

import pytest

from es_ake.files import RecordReader
from es_ake.worker.commands.load import load

ACTIONS = [
    {"index": {"_index": "elsewhere", "_id": "a", "routing": "r"}},
    {"text": "Solar panels"},
    {"create": {"_id": "b"}},
    {"text": "Wind farms"},
    {"index": {"_id": "c"}},
    {"text": "Coal mines"},
    {"update": {"_id": "b"}},
    {"doc": {"price": 3}},
    {"delete": {"_id": "c"}},
    {"index": {"_id": "d", "version": 5, "version_type": "external"}},
    {"text": "Heat pumps"},
]


def records(file, lines):
    file.parent.mkdir(exist_ok=True)
    file.write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))
    return RecordReader([file])


@pytest.mark.parametrize("fields", [(), ["text"]])
def test_a_bulk_file_is_applied_and_can_be_applied_again(cluster, indices, tmp_path, fields):
    index = indices.name()
    for _ in range(2):
        report = load(cluster, index, records(tmp_path / "a.ndjson", ACTIONS), fields)
        hits = indices.hits(index)
        assert (report.read, report.failed, sorted(hits)) == (6, 0, ["a", "b", "d"])
        assert (hits["a"]["_routing"], hits["b"]["_source"]["price"], hits["d"]["_version"]) == ("r", 3, 5)
        assert ("ake_keywords" in hits["a"]["_source"]) == bool(fields)


def test_exports_keep_their_ids(cluster, indices, tmp_path):
    index = indices.name()
    lines = [{"_id": "a", "_source": {"n": 1}}, {"_id": {"$oid": "5f"}, "n": {"$numberInt": "2"}}]
    load(cluster, index, records(tmp_path / "a.json", lines))
    assert indices.sources(index) == {"a": {"n": 1}, "5f": {"n": 2}}


def test_a_rerun_adds_only_what_was_missing(cluster, indices, tmp_path):
    index, twin = indices.name(), {"text": "Tides"}
    assert load(cluster, index, records(tmp_path / "a.jsonl", ["{oops", twin, twin])).written == 2
    edited = next(iter(indices.hits(index)))
    indices.put(index, {edited: {"text": "Edited"}})
    report = load(cluster, index, records(tmp_path / "moved" / "a.jsonl", [twin, twin, {"text": "Mended"}]))
    assert (report.written, report.unchanged, report.failed) == (1, 2, 0)
    assert sorted(source["text"] for source in indices.sources(index).values()) == ["Edited", "Mended", "Tides"]
    assert load(cluster, index, records(tmp_path / "b.jsonl", [twin])).written == 1
