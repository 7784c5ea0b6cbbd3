import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake.files import FileError, Record
from es_ake.files.documents import DocumentReader
from es_ake.files.extended_json import plain_json
from tests.damage import damaged

BULK = """\
{"create": {"_index": "old", "_type": "_doc", "_id": 7, "routing": "r"}}
{"text": "Oats", "price": 1.10}
{"delete": {"_id": "gone"}}
{"index": {}}
{"text": "Rye"}
{"update": {"_id": "7"}}
{"doc": {"text": "Barley"}}
"""
GOOD = '{"index": {"_id": "good"}}\n{"text": "Oats"}\n'
HIT = '{"_index": "old", "_id": "a", "_score": 1, "_routing": "r", "_source": {"text": "Oats", "price": 1.10}}'


def test_a_bulk_file_gives_one_record_an_action(read):
    records = read("a.ndjson", BULK)
    assert [(record.action, record.source) for record in records] == [
        ("create", {"_id": 7, "text": "Oats", "price": 1.1}),
        ("delete", {"_id": "gone"}),
        ("index", {"text": "Rye"}),
        ("update", {"_id": "7", "text": "Barley"}),
    ]
    assert records[0].raw == b'{"text": "Oats", "price": 1.10}'
    assert records[0].metadata == {"_index": "old", "routing": "r"}


def test_changes_are_no_documents(read, caplog):
    assert [document.parts for document in DocumentReader(read("a.ndjson", BULK))] == [["Oats"], ["Rye"]]
    assert "2 update and delete" in caplog.text


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"index": {"_id": "a"}}', "no document follows"),
        ('{"index": {"_id": "a"}}\n{"text": ', "not valid JSON"),
        ('{"index": {"_id": "a"\n{"text": "Rye"}', "no action line comes before"),
        ('{"index": {"_id": "a"}}\n"Rye"', "must be a JSON object"),
        ('{"index": {"_id": "a", "if_seq_no": 3}}\n{"text": "Rye"}', "if_seq_no"),
        ('{"index": {"_id": "a", "version": 3}}\n{"text": "Rye"}', "external version_type"),
        ('{"delete": {"_index": "old"}}', "names no _id"),
        ('{"update": {"_id": "a"}}\n{"script": "ctx._source.n++"}', "not safe to send twice"),
        ('{"update": {"_id": "a"}}\n{"text": "Rye"}', "not the body of an update"),
    ],
)
def test_a_bad_action_costs_only_itself(read, bad, cause):
    *faults, good = read("a.ndjson", f"{bad}\n{GOOD}")
    assert all(isinstance(fault, FileError) for fault in faults)
    assert cause in faults[-1].cause
    assert good.source == {"_id": "good", "text": "Oats"}


def test_documents_are_not_taken_for_actions(read):
    documents = [{"index": {"name": "FTSE"}}, {"update": "none"}, {"index": {}, "text": "Oats"}, {"_source": "AP"}]
    assert [record.source for record in read("a.json", json.dumps(documents))] == documents
    assert "does not start with one" in read("a.jsonl", '{"text": "Oats"}\n{"delete": {"_id": "a"}}')[1].cause


@pytest.mark.parametrize("content", [HIT, f"[\n{HIT}\n]"])
def test_a_hit_gives_its_source_as_spelt(read, content):
    [record] = read("a.json", content)
    assert (record.name(["_id"]), record.metadata["routing"]) == ("a", "r")
    assert record.raw == b'{"text": "Oats", "price": 1.10}'


@pytest.mark.parametrize(
    ("wrapped", "plain"),
    [
        ('{ "$oid" : "5f00aa" }', '"5f00aa"'),
        ('{"$date": "2020-05-01T10:00:00Z"}', '"2020-05-01T10:00:00Z"'),
        ('{"$date": {"$numberLong": "-1500"}}', '"1969-12-31T23:59:58.500Z"'),
        ('{"$date": 0}', '"1970-01-01T00:00:00.000Z"'),
        ('[{"$numberDecimal": "1.10"}, {"$numberLong": "9007199254740993"}]', "[1.10, 9007199254740993]"),
        (
            '{"$binary": {"base64": "AAAAAAAAAAAAAAAAAAAAAQ==", "subType": "04"}}',
            '"00000000-0000-0000-0000-000000000001"',
        ),
        ('{"$ref": "farms", "$id": {"$oid": "5f00aa"}}', '{"$ref": "farms", "$id": "5f00aa"}'),
        ('{"$numberInt": "1, 2"}', '{"$numberInt": "1, 2"}'),
    ],
)
def test_extended_json_becomes_plain(read, wrapped, plain):
    [record] = read("a.json", f'{{"a": {wrapped}}}')
    assert (record.raw.decode(), record.source) == (f'{{"a": {plain}}}', {"a": json.loads(plain)})


@given(st.lists(st.sampled_from(['{"$oid": "a"}', '{"$date":', "{", "}", '"', "\\", "$oid"])).map("".join))
def test_a_string_is_never_unwrapped(text):
    document = json.dumps({"text": text, text: [text]})
    assert plain_json(document) == document


@given(damaged([BULK, HIT, '{"_id": {"$oid": "5f"}, "a": {"$date": {"$numberLong": "15"}}}']))
def test_a_damaged_export_gives_records_and_never_raises(read, content):
    assert all(isinstance(record, Record | FileError) for record in read("a.json", content))
