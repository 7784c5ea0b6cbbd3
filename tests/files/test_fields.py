import pytest

from es_ake.files import field_parts, tag_list


@pytest.mark.parametrize(
    ("source", "parts"),
    [
        ({"a.b": "x"}, ["x"]),
        ({"a": {"b": "x"}}, ["x"]),
        (
            {"a": [{"b": "solar power"}, {"c": "no"}, {"b": ["wind farm", ["tide"]]}]},
            ["solar power", "wind farm", "tide"],
        ),
        ({"a.b": "x", "a": {"b": "y"}}, ["x", "y"]),
        ({"a": {"b": [None, 3, True, "", {"c": "no"}]}}, []),
        ({"a": "no"}, []),
    ],
)
def test_a_dotted_field_is_found_in_every_shape(source, parts):
    assert field_parts(source, ["a.b"]) == parts


def test_parts_follow_the_order_of_the_fields():
    assert field_parts({"text": ["b", "c"], "title": "a", "empty": ""}, ["title", "empty", "absent", "text"]) == [
        *"abc"
    ]


@pytest.mark.parametrize(
    "tags",
    [
        ["solar power", "wind"],
        "solar power, wind",
        "solar power;wind;",
        "solar power | wind",
        '["solar power", "wind"]',
        "['solar power', 'wind']",
    ],
)
def test_tags_may_be_listed_or_separated(tags):
    assert tag_list({"tags": tags}, "tags") == tag_list({"a": {"tags": tags}}, "a.tags") == ["solar power", "wind"]


@pytest.mark.parametrize(
    "source",
    [
        {"a.b": ["Leukemia, Acute"]},
        {"a": {"b": ["Leukemia, Acute"]}},
        {"a": [{"b": "Leukemia, Acute"}]},
        {"a.b": "Leukemia, Acute;"},
    ],
)
def test_a_comma_inside_a_tag_stays(source):
    assert tag_list(source, "a.b") == ["Leukemia, Acute"]
