import pytest

from es_ake import Extractor, RefusedError

TEXT = "The XK200 blender beats the XK350 blender. A glass jug and free shipping come with each kitchen blender."


def values(*patterns):
    return [each.value for each in Extractor(curation={"blocked_patterns": patterns}).extract(TEXT).keywords]


def test_no_keyword_holds_a_match_and_the_others_stay():
    assert any("xk" in value.lower() for value in values())
    found = values(r"xk\d+", r"FREE \w+")
    assert not any("xk" in value.lower() or "free" in value for value in found)
    assert "glass jug" in found


def test_a_pattern_matches_whole_words_and_may_be_anchored():
    assert "glass jug" in values("ass", "^jug$")
    assert "glass jug" not in values(".*ass", "^jug$")


@pytest.mark.parametrize("pattern", ["*pcs", "(", "x*"])
def test_a_bad_pattern_is_named(pattern):
    with pytest.raises(RefusedError, match="blocked pattern"):
        values(pattern)


def test_a_star_in_a_plain_phrase_is_pointed_out(caplog):
    Extractor(curation={"blocked_alone": ["*pcs"]})
    assert "blocked_patterns" in caplog.text
