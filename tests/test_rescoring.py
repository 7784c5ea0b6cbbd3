import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake import RefusedError, Rescorer, rescore
from es_ake.vocabulary.build import build_vocabulary

TEXT = "The insulin pumps can quickly lower blood sugar in the morning."


@pytest.fixture(scope="module")
def rescorer(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "terms.txt").write_text("insulin pump\ndiabetes\n")
    build_vocabulary("clinic", home / "terms.txt", home, contexts=["health"])
    return Rescorer(home=home, context="health")


def test_filters_and_raises_and_keeps_the_callers_wording(rescorer):
    pairs = [("quickly lower", 9), ("morning", 3), ("INSULIN PUMP", 2), ("", 1)]
    assert rescorer.rescore(TEXT, pairs) == [("INSULIN PUMP", 4), ("morning", 3)]
    pairs = [("morning", 2), ("insulin pumps", 3)]
    assert rescorer.rescore(TEXT, pairs, lower_is_better=True) == [("insulin pumps", 1.5), ("morning", 2)]


def test_a_phrase_that_the_text_lacks_is_judged_alone(rescorer):
    assert rescorer.rescore(TEXT, [("diabetes", 1), ("of the", 5)]) == [("diabetes", 2)]


@given(st.floats(-1e9, 1e9), st.booleans())
def test_a_match_beats_its_equal_whatever_the_sign(rescorer, score, lower_is_better):
    found = rescorer.rescore(TEXT, [("morning", score), ("insulin pumps", score)], lower_is_better=lower_is_better)
    assert [phrase for phrase, _ in found] == ["insulin pumps", "morning"]


def test_with_no_steps_it_only_sorts():
    assert rescore(TEXT, [("?", 1), ("quickly", 2)], steps={"pos": False}) == [("quickly", 2), ("?", 1)]
    assert rescore("", []) == []


def test_bad_input():
    with pytest.raises(RefusedError, match="no setting 'top'"):
        rescore(TEXT, [], top=3)
    with pytest.raises(RefusedError, match="max_chars"):
        rescore(TEXT, [], max_chars=3)
    with pytest.raises(TypeError, match="pair"):
        rescore(TEXT, [(0.5, "morning")])
