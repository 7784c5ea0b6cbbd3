import pytest

from es_ake.errors import AkeError, RefusedError
from es_ake.files import FileError, Record
from es_ake.files.documents import DocumentReader


def parts(sources, fields=None, also=()):
    records = [Record("f", line, source) for line, source in enumerate(sources, 1)]
    return [document.parts for document in DocumentReader(records, fields, also)]


def test_the_usual_fields_are_read_title_first():
    assert parts([{"Body": "b", "author": "x", "Title": "a"}, {"n": 1}]) == [["a", "b"], []]


def test_bare_text_is_read_whatever_the_fields():
    record = Record("a.txt", None, {"text": "a"}, is_text=True)
    assert [document.parts for document in DocumentReader([record], ["title"])] == [["a"]]


@pytest.mark.parametrize(
    ("fields", "also", "message"),
    [
        (["titel", "notes"], [], "'titel'. Did you mean 'title'"),
        (["summary"], [], "'summary'. The fields are: title, notes, by.name"),
        (["by"], [], "by.name"),
        (["title"], ["tags"], "'tags'"),
    ],
)
def test_a_wrong_field_is_refused_with_the_remedy(fields, also, message):
    with pytest.raises(RefusedError, match=message):
        parts([{"title": "a", "notes": "b", "by": {"name": "c"}}], fields, also)


def test_without_a_usual_field_the_others_are_offered():
    with pytest.raises(RefusedError, match="--field from: notes"):
        parts([{"notes": "a"}])


def test_a_field_that_is_merely_absent_is_only_mentioned(caplog):
    assert parts([{"text": "a"}], ["title", "text"]) == [["a"]]
    assert "'title'" in caplog.text


def test_a_rare_field_is_waited_for():
    common = [{"title_en": "a"}] * 300
    assert parts([*common, {"title_de": "b"}], ["title_de"])[-1] == ["b"]
    with pytest.raises(AkeError, match="Did you mean"):
        parts(common, ["title_de"])


def test_bad_records_are_counted_and_named(caplog):
    reader = DocumentReader([FileError("f", 1, "broken"), Record("f", 2, {"text": "a"})])
    assert (len(list(reader)), reader.failed) == (1, 1)
    assert "f, line 1: broken." in caplog.text
