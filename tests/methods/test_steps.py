import pytest

from es_ake import Extractor, RefusedError
from es_ake.cli.options import ExtractOptions
from es_ake.methods.unsupervised.common.steps import Recipe
from es_ake.settings import Steps

TEXT = "The small insulin pump keeps blood sugar steady. People with diabetes check quality of care. Swimming helps."


def test_each_factor_raises_only_its_own_matches(scores_of, home):
    plain = scores_of("yake", TEXT)
    steps = {"thesaurus": True, "wikipedia": True, "thesaurus_factor": 3, "wikipedia_factor": 5}
    for context, expected in {
        "health": {"insulin pump": 15, "diabetes": 3, "blood sugar": 5},
        "none": {"insulin pump": 5, "blood sugar": 5},
    }.items():
        raised = scores_of("yake", TEXT, steps=steps, home=home, context=context)
        factors = {phrase: round(raised[phrase] / plain[phrase], 6) for phrase in plain}
        assert {phrase: factor for phrase, factor in factors.items() if factor != 1} == expected


def test_steps_that_are_off_change_nothing(scores_of, home):
    assert scores_of("yake", TEXT, home=home, context="health") == scores_of("yake", TEXT)


def test_the_explanation_adds_up(home):
    extractor = Extractor(method="yake", home=home, context="health", explain=True, steps={"pattern": "paper"})
    [best] = (keyword for keyword in extractor.extract(TEXT).keywords if keyword.value == "insulin pump")
    assert best.explanation.keys() == {"method", "thesaurus", "wikipedia"}
    assert sum(best.explanation.values()) == pytest.approx(best.score, abs=1e-3)


@pytest.mark.parametrize(
    ("pattern", "kept", "dropped"),
    [
        ("paper", {"quality of care", "small", "swimming", "insulin pump"}, {"pump keeps blood", "check"}),
        ("no-gerunds", {"quality of care", "small"}, {"swimming"}),
        ("noun-phrases", {"insulin pump", "swimming"}, {"small", "quality of care"}),
        ("N N", {"insulin pump"}, {"diabetes", "small insulin pump"}),
    ],
)
def test_patterns(scores_of, pattern, kept, dropped):
    assert kept | dropped <= scores_of("yake", TEXT).keys()
    found = scores_of("yake", TEXT, steps={"pos": True, "pattern": pattern}).keys()
    assert kept <= found
    assert not dropped & found


def test_parts_of_a_noun_phrase_come_after_whole_ones(scores_of):
    found = list(scores_of("yake", TEXT, steps={"pos": True, "pattern": "whole"}))
    assert max(map(found.index, ["small insulin pump", "diabetes"])) < min(
        map(found.index, ["insulin pump", "insulin"])
    )


def test_a_pattern_turns_on_a_filter_that_the_method_leaves_off():
    assert Recipe(Steps(), Steps(pos=False)).pattern is None
    assert Recipe(Steps(pattern="N"), Steps(pos=False)).pattern is not None
    assert Recipe(Steps(pos=False, pattern="N")).pattern is None


@pytest.mark.parametrize("pattern", ["no_gerund", "(N", "", "<>", "NN VBG", "N{99999999999999999999}"])
def test_bad_patterns_are_refused(pattern):
    with pytest.raises(RefusedError, match="pattern"):
        Extractor(method="lexrank", steps={"pattern": pattern})


def test_flags_add_to_the_settings_file(tmp_path):
    (tmp_path / "s.toml").write_text("[extract.options]\nwindow = 3\nlongest = 2\n[extract.steps]\npos = false\n")
    options = ["longest=4", "graph=False", "known-keywords = a=b.txt"]
    assert ExtractOptions(option=options, thesaurus_factor=3, config=tmp_path / "s.toml").changes() == {
        "options": {"window": 3, "longest": 4, "graph": False, "known_keywords": "a=b.txt"},
        "steps": {"pos": False, "thesaurus_factor": 3},
    }
    with pytest.raises(RefusedError, match="KEY=VALUE"):
        ExtractOptions(option=["longest"]).changes()
