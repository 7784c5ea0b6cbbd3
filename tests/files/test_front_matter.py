import pytest
from hypothesis import given

from es_ake.files import FileError, Format, Record
from tests.damage import damaged

YAML = "---\ntitle: Oats\ndate: 2020-05-01 10:00:00 +0100\ntags:\n  - no\n  - 3.10\n---\n\nOats grow."
TOML = '+++\ntitle = "Oats"\ndate = 2020-05-01T10:00:00+01:00\ntags = ["no", "3.10"]\n+++\nOats grow.'
FIELDS = {"title": "Oats", "date": "2020-05-01T10:00:00+01:00", "tags": ["no", "3.10"], "text": "Oats grow."}


@pytest.mark.parametrize("content", [YAML, TOML, "\ufeff" + YAML.replace("\n", "\r\n")])
def test_front_matter_gives_fields(read, content):
    assert [record.source for record in read("a.md", content)] == [FIELDS]
    assert read("a.md", content, format=Format.TEXT)[0].source == {"text": content.lstrip("\ufeff")}


def test_a_key_named_text_is_kept(read):
    assert read("a.md", "---\ntext: Rye\n---\nOats")[0].source == {"front_matter_text": "Rye", "text": "Oats"}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [("a: b\ntitle: Oats: a history", "line 3"), ("a: &x [1]\nb: *x", "alias"), ("a: " + "[" * 99_999, "nest")],
    ids=range(3),
)
def test_bad_front_matter_stays_in_the_text(read, caplog, fields, cause):
    content = f"---\n{fields}\n---\nOats"
    assert read("a.md", content)[0].source == {"text": content}
    assert cause in caplog.text


def test_prose_between_rules_is_no_front_matter(read):
    assert read("a.md", "---\nOats grow fast.\n---\nRye")[0].is_text


@given(damaged([YAML, TOML]))
def test_damaged_front_matter_never_raises(read, content):
    assert all(isinstance(record, Record | FileError) for record in read("a.md", content))
