import bz2
import csv
import gzip
import io
import json
import lzma
import os
import tarfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake.errors import RefusedError
from es_ake.files import FileError, Format, Record, RecordReader, streams
from tests.damage import damaged

DOCUMENTS = [{"id": "1", "text": "Crème brûlée, twice"}, {"id": "2", "text": 'A 5" disk; cheap'}]
JSON_LINES = "".join(json.dumps(document, ensure_ascii=False) + "\n" for document in DOCUMENTS)
CSV = 'id,text\n1,"Crème brûlée, twice"\n2,"A 5"" disk; cheap"\n'


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def tarred(name, content):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", JSON_LINES),
        ("a.JSONL", "\ufeff\r\n" + JSON_LINES.replace("\n", "\r\n\r\n")),
        ("a.jsonl", JSON_LINES.replace("\n", ",\n")),
        ("a.jsonl", "\n".join(json.dumps(document, indent=2) for document in DOCUMENTS)),
        ("a.json", JSON_LINES),
        ("a.json", json.dumps(DOCUMENTS)),
        ("a.json", json.dumps(DOCUMENTS, indent=0)),
        ("no_suffix", JSON_LINES),
        ("no_suffix", json.dumps(DOCUMENTS, indent=2)),
        ("a.jsonl.gz", gzip.compress(JSON_LINES.encode(), mtime=0)),
        ("a.csv.bz2", bz2.compress(CSV.encode())),
        ("misnamed.csv", lzma.compress(CSV.encode())),
        ("a.zip", zipped(**{"a.csv": CSV, "__MACOSX/._a.csv": "\0"})),
        ("a.tgz", gzip.compress(tarred("./a.csv", CSV.encode()))),
        ("a.csv", CSV),
        ("no_suffix", CSV),
        ("excel.tab", 'ID\tText\r\n1\t"Crème brûlée, twice"\r\n2\t"A 5"" disk; cheap"\r\n'),
        ("a.csv", "\ufeff" + CSV.replace("\n", "\r\n")),
        ("a.csv", CSV.replace("\n", "\r")),
        ("a.csv", CSV.replace("id,text", " ID , Text")),
        ("a.csv", "Exported in May,\n,\n" + CSV + ",\n\n"),
        ("a.csv", CSV.replace("\n", ",,\n")),
        ("a.csv", CSV + "id,text\n"),
        ("a.csv", f"```csv\n{CSV}```\n"),
        ("a.csv", 'id;text\n1;Crème brûlée, twice\n2;"A 5"" disk; cheap"'),
        ("a.csv", 'sep=|\nid|text\n1|Crème brûlée, twice\n2|A 5" disk; cheap'),
        ("a.tsv", 'id\ttext\n1\tCrème brûlée, twice\n2\tA 5" disk; cheap\n'),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value and len(value) < 15 else "",
)
def test_every_form_gives_the_same_documents(read, name, content):
    assert [record.source for record in read(name, content, fields=["id", "text"])] == DOCUMENTS


@pytest.mark.parametrize("text", ["Title, text and notes\nOne, two, three", '["Hi"] she wrote', "{braces}\nand prose"])
def test_prose_is_not_taken_for_records(read, text):
    assert [record.source for record in read("a", text)] == [{"text": text}]


@pytest.mark.parametrize(("text", "hint"), [("Name,title\nA line of prose.", "csv"), (JSON_LINES, "json")])
def test_a_known_suffix_is_trusted(read, caplog, text, hint):
    assert [record.source for record in read("a.txt", text)] == [{"text": text}]
    assert f"--input-format {hint}" in caplog.text
    assert len(read("a.txt", CSV, format=Format.CSV)) == 2


def test_json_is_recognised_by_strings_or_despite_a_broken_first_line(read):
    assert [record.source["text"] for record in read("a", '["one", "two"]')] == ["one", "two"]
    assert [type(record) for record in read("a", '{oops\n{"text": "a"}')] == [FileError, Record]


def test_records_know_their_lines(read):
    assert [record.line for record in read("a.jsonl", '\n{"a":1}\n\n{"a":2}')] == [2, 4]
    assert [record.line for record in read("a.json", '[\n{"a":\n1},\n\n{"a":2}]')] == [2, 5]
    assert [record.line for record in read("a.csv", 'id,text\n1,"a\nb"\n\n2,c')] == [2, 5]


def test_raw_json_keeps_its_numbers_on_one_line(read):
    assert read("a.json", '[{"price":\r\n1.10}]')[0].raw == b'{"price": 1.10}'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", b'{"text":"a"}\n{"text":\n{"text":"b"}', "not valid JSON"),
        ("a.jsonl", b'{"text":"a"}\n17\n{"text":"b"}', "must be a JSON object"),
        ("a.jsonl", b'{"text":"a"}\n{"text":"caf\xe9"}\n{"text":"b"}', "--encoding"),
        ("a.jsonl", b'{"text":"a"}\n{"x":' + b"[" * 101 + b"]" * 101 + b'}\n{"text":"b"}', "nested more than 100"),
        ("a.jsonl", b'{"text":"a"}\n' + b"[" * 50_000 + b"]" * 50_000 + b'\n{"text":"b"}', "nested more than 100"),
        ("a.csv", b"text\nx,y\na\nb", "2 cells under 1 column"),
        ("a.csv", b'text\n"x" y\na\nb', "not closed properly"),
        ("a.csv", b"text\ncaf\xe9\na\nb", "--encoding"),
    ],
    ids=range(8),
)
def test_a_bad_record_is_named_and_the_rest_is_read(read, name, content, cause):
    records = read(name, content)
    [bad] = [record for record in records if isinstance(record, FileError)]
    assert f"{name}, line 2: " in str(bad)
    assert cause in bad.cause
    assert [record.source["text"] for record in records if record is not bad] == ["a", "b"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '[{"a":1}', "ends before its array"),
        ("a.json", '[{"a":1} {"a":2}]', "comma is missing"),
        ("a.csv", "text,text\na,b", "two columns are named 'text'"),
        ("a.csv", 'id,text\n1,"open\n2,b\n3,c', "up to 4"),
        ("a.csv", CSV.encode("utf-16"), "--encoding"),
        ("a.pdf", b"%PDF-1.7\n%\xe2\xe3", "not utf-8 text"),
        ("a.xlsx", zipped(**{"[Content_Types].xml": ""}), "Save it as CSV"),
        ("a.gz", gzip.compress(JSON_LINES.encode())[:-12], "cut short"),
        ("a.gz", gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"a")))), "more than 3 times"),
        ("a.gz", gzip.compress(b"a" * 40_000_000), "over 500 times its size"),
        ("a.zip", zipped(**{"a.txt": b"a" * 40_000_000}), "over 500 times its size"),
        ("a.zip", zipped(**{"é.csv": CSV}).replace(b"\xc3\xa9.csv", b"\xff\xff.csv"), "damaged"),
    ],
    ids=range(12),
)
def test_an_unreadable_file_says_why(read, name, content, cause):
    assert cause in read(name, content)[-1].cause


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.txt"])
def test_a_record_past_the_limit_is_refused(read, monkeypatch, name):
    monkeypatch.setattr(streams, "MAX_RECORD_CHARS", 1000)
    long = "a" * 100_000
    content = {"a.jsonl": f'{{"a":"{long}"}}', "a.json": f'["{long}"]', "a.csv": 'a\n"' + "a\n" * 900}.get(name, long)
    assert "over the limit of 1,000" in read(name, content)[-1].cause


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_can_be_named(read, encoding):
    assert [record.source for record in read("a.csv", CSV.encode(encoding), encoding=encoding)] == DOCUMENTS


def test_a_tab_separated_cell_may_start_with_a_quotation_mark(read):
    records = read("a.tsv", 'id\ttext\n1\t"Cheap" disks\n2\t"Open\n3\tend\n')
    assert [record.source["text"] for record in records] == ['"Cheap" disks', '"Open', "end"]


def test_a_stray_nul_does_not_make_a_file_binary(read):
    assert read("a.csv", "text\nfixed width\0\n")[0].source == {"text": "fixed width\0"}


def test_a_folder_is_read_in_order_with_its_text_unchanged(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "page.html").write_bytes(b"<p>One</p>\r\n")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    (tmp_path / "a.txt").write_text("[Draft] {not JSON}")
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    reader = RecordReader([tmp_path])
    assert [record.source["text"] for record in reader] == ["[Draft] {not JSON}", "<p>One</p>\r\n"]
    assert reader.fraction == 1


def test_standard_input_may_be_compressed(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"one\n\ntwo\n"))))
    records = list(RecordReader([], format=Format.LINES))
    assert [(record.place, record.source["text"]) for record in records] == [
        ("standard input, line 1", "one"),
        ("standard input, line 3", "two"),
    ]


def test_a_missing_file_or_encoding_is_refused_before_reading(tmp_path):
    with pytest.raises(RefusedError, match="no file or folder absent"):
        RecordReader([tmp_path, Path("absent")])
    with pytest.raises(RefusedError, match="pipe it to standard input"):
        RecordReader([Path("Wind farms feed the grid")])
    with pytest.raises(RefusedError, match="no encoding"):
        RecordReader([tmp_path], encoding="rot13")


JSON_VALUES = st.recursive(st.none() | st.integers() | st.text(), st.lists, max_leaves=5)


@given(st.lists(st.dictionaries(st.text(), JSON_VALUES), max_size=5), st.sampled_from([None, 1]), st.integers(0, 200))
def test_any_array_comes_back_wherever_the_window_ends(read, documents, indent, overlap):
    content = "[" + " " * (65_536 - overlap) + json.dumps(documents, indent=indent)[1:]
    records = read("a.json", content)
    assert [record.source for record in records] == [json.loads(record.raw) for record in records] == documents


@given(
    st.lists(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\ufeff"))), st.sampled_from(",;\t")
)
def test_any_table_comes_back(read, texts, separator):
    documents = [{"id": str(number), "text": f"a{text}"} for number, text in enumerate(texts)]
    content = io.StringIO()
    writer = csv.DictWriter(content, ["id", "text"], delimiter=separator)
    writer.writeheader()
    writer.writerows(documents)
    assert [record.source for record in read("a.csv", content.getvalue())] == documents


@given(st.binary() | st.text('{}[]",:\n\\a1 ').map(str.encode), st.sampled_from(["a.json", "a.csv", "a.tsv", "a"]))
def test_any_bytes_give_records_and_never_raise(read, content, name):
    assert all(isinstance(record, Record | FileError) for record in read(name, content))


@given(damaged([JSON_LINES, json.dumps(DOCUMENTS, indent=1), CSV, zipped(é=CSV), tarred("a", CSV.encode())[:1024]]))
def test_a_damaged_file_gives_records_and_never_raises(read, content):
    assert all(isinstance(record, Record | FileError) for record in read("a", content))


def test_a_pause_in_standard_input_does_not_outlast_it(tmp_path, monkeypatch):
    (file := tmp_path / "later.jsonl").write_text(JSON_LINES)
    reading, writing = os.pipe()
    with os.fdopen(reading) as pipe:
        monkeypatch.setattr("sys.stdin", pipe)
        os.write(writing, b'{"text": "Tides"}\n')
        reader = RecordReader([Path("-"), file])
        records = iter(reader)
        next(records)
        assert reader.is_waiting()
        os.close(writing)
        assert next(records).file == str(file)
        assert not reader.is_waiting()
