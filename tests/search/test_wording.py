import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake.search.excerpts import Highlighter
from es_ake.search.labels import usual_spelling
from es_ake.search.terms import keyword_forms, read_terms


@pytest.mark.parametrize(
    ("value", "texts", "label"),
    [
        ("nasa", ["Nasa", "NASA", "NASA"], "NASA"),
        ("oat", ["Oats", "oats"], "oats"),
        ("soil health", ["Soil health", "Soil health", "soil health"], "soil health"),
        ("support vector machine", ["SVM", "SVM", "support vector machines"], "support vector machines"),
        ("eclair", ["éclair"], "éclair"),
        ("car", ["automobile"], "car"),
    ],
)
def test_usual_spelling(value, texts, label):
    assert usual_spelling(value, texts) == label


def highlighter(query, phrases):
    forms = [term.forms for term in read_terms(query, ["en"]).terms]
    return Highlighter([*forms, *(keyword_forms(phrase, ["en"]) for phrase in phrases)])


def marked(query, text, *phrases):
    excerpt = highlighter(query, phrases).excerpt([text], 100)
    return [excerpt.text[start:end] for start, end in excerpt.marks]


def test_whole_words_are_marked_in_either_number():
    assert marked("battery cat", "Batteries, a battery, cats, a catalogue") == ["Batteries", "battery", "cats"]
    assert marked("c++ a", "As a rule, C++") == ["a", "C++"]
    assert marked("", "Oat-milk, not oat or milk", "oat milk") == ["Oat-milk"]
    assert marked("风力", "海上风力发电") == ["风力"]
    assert marked("ai web服务", "基于AI的Web服务器, not rain") == ["AI", "Web", "服务"]
    assert marked("हिन्दी", "यह हिन्दी है") == ["हिन्दी"]


@pytest.mark.parametrize("filler", [100, 5000])
def test_an_excerpt_is_cut_around_the_mention(filler):
    text = highlighter("quartz", []).excerpt(["first", "sand " * filler + "quartz" + " clay" * filler], 150).text
    assert text.startswith("… sand ") and " quartz " in text and text.endswith(" clay …")
    assert len(text) < 180


@given(st.text(), st.lists(st.text(), max_size=2), st.lists(st.text(), max_size=3))
def test_marks_lie_in_the_excerpt_in_order(query, phrases, parts):
    excerpt = highlighter(query, phrases).excerpt([*parts, query], 100)
    edges = [0, *(edge for mark in excerpt.marks for edge in mark), len(excerpt.text)]
    assert edges == sorted(edges)


def test_an_excerpt_is_the_passage_with_most_of_the_words():
    text = "Maize is old. " + "Sand lies here. " * 40 + "The drought hurt the maize. " + "Clay lies there. " * 40
    assert marked("the effect of drought on maize", text) == ["drought", "maize"]


@pytest.mark.parametrize(
    "junk",
    [
        "<style>" + "p { quartz: 0 } " * 9000 + "</style>",
        "<script>" + "quartz(1); " * 9000 + "</script>",
        '<img src="data:image/png;base64,' + "AAAA" * 30_000 + '">',
        '<div class="sand"></div>' * 9000,
    ],
    ids=["style", "script", "base64", "tags"],
)
def test_an_excerpt_is_cleaned_before_it_is_cut(junk):
    assert highlighter("quartz", []).excerpt([f"Intro {junk}<p>Pure quartz</p>"], 100).text in (
        "Intro Pure quartz",
        "Pure quartz",
    )
