import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake import Extractor, RefusedError
from es_ake.methods import BUILT_IN
from es_ake.text.clean import clean
from es_ake.training.profiles.untagged import learn_profile

pytestmark = pytest.mark.parametrize("method", [name for name in BUILT_IN if name != "default"])

SOLAR = (
    "Solar panels turn sunlight into electricity. An inverter feeds the electricity from the solar panels to the grid. "
    "The output of the solar panels, and of the inverter, falls in winter."
)
BREAD = "Yeast makes the bread rise. The baker proves the dough, and the bread of the baker is sold in the market."
CHINESE = "本文研究了太阳能电池的转换效率，并分析了太阳能电池在低温下的性能。"
PIECES = [*SOLAR.split(), "\n\n", "<b>", "COVID-19", "https://example.org/a", "'s", "(", ")", "太阳能", "é", "3", "A"]


def test_finds_the_topic(method, scores_of):
    assert any("solar" in phrase or "panels" in phrase for phrase in list(scores_of(method, SOLAR))[:3])


def test_empty_and_one_word_texts(method, extractor_of):
    results = extractor_of(method).extract_many(["", " \n", "?!", [], "the", "Inverter"])
    assert [[keyword.value for keyword in result.keywords] for result in results] == [[], [], [], [], [], ["inverter"]]


def test_any_text_gives_true_offsets_and_the_same_result_in_a_batch(method, extractor_of):
    alone, batched = (extractor_of(method, steps={"pos": None}) for _ in range(2))

    @given(st.lists(st.lists(st.sampled_from(PIECES), max_size=30).map(" ".join), max_size=4))
    def check(texts):
        texts = [*texts, BREAD]
        results = list(batched.extract_many(texts))
        assert results == [alone.extract(text) for text in texts]
        for text, result in zip(texts, results, strict=True):
            for keyword in result.keywords:
                assert text[keyword.start : keyword.end].replace("<b>", "").split() == keyword.text.split()
                assert "example" not in keyword.text
                assert 0 < keyword.score < float("inf")

    check()


def test_any_unicode_goes_through_in_any_language(method, extractor_of):
    extractor = extractor_of(method, steps={"pos": None})
    foreign = "l' de la 的 研究 を 使う 은 น้ำ \u0301 𠮷 \ud800".split()
    pieces = st.text(max_size=8) | st.sampled_from([*PIECES, *foreign, " "])
    languages = st.sampled_from([None, "en", "fr", "de", "zh", "ja", "ko", "th", "ru", "sw"])

    @given(st.lists(st.tuples(st.lists(pieces, max_size=20).map("".join), languages), min_size=1, max_size=4))
    def check(documents):
        results = list(extractor.extract_many(*zip(*documents, strict=True)))
        for (text, language), result in zip(documents, results, strict=True):
            assert [result] == list(extractor.extract_many([text], [language]))
            for keyword in result.keywords:
                assert keyword.value and 0 <= keyword.start < keyword.end <= len(text)
                if clean(text).text == text:
                    assert text[keyword.start : keyword.end].split() == keyword.text.split()

    check()


def test_no_phrase_crosses_parts(method, scores_of):
    found = scores_of(method, ["Solar", "panels"] * 4)
    assert found
    assert all(" " not in phrase for phrase in found)


def test_other_languages(method, scores_of):
    french = "Les panneaux solaires produisent de l'électricité. Le rendement des panneaux solaires baisse en hiver."
    assert any("panneaux" in phrase for phrase in scores_of(method, french, language="fr"))
    for code, text, topic in (
        ("zh", CHINESE, "太阳能"),
        ("ja", "太陽電池の変換効率を測定し、太陽電池の性能を調べた。", "太陽"),
    ):
        found = scores_of(method, text, language=code)
        assert any(topic in phrase for phrase in found)
        assert max(map(len, found)) <= 12


def test_boilerplate_is_never_a_keyword(method, scores_of):
    footer = " Please unsubscribe from the Gazette newsletter whenever you dislike the Gazette newsletter."
    nouns = ["river", "stone", "cloud", "horse", "piano", "glass", "tiger", "bridge", "candle", "forest"]
    texts = [f"The {a} hides a {b} near the {a} {b}.{footer}" for a in nouns for b in nouns if a != b]
    profile = learn_profile(texts, Extractor())
    assert any("newsletter" in phrase for phrase in scores_of(method, BREAD + footer))
    found = scores_of(method, BREAD + footer, profile=profile)
    assert any("bread" in phrase for phrase in found)
    assert not {word for phrase in found for word in phrase.split()} & {
        "unsubscribe",
        "gazette",
        "newsletter",
        "dislike",
    }


def test_no_part_of_a_blocked_phrase_is_a_keyword(method, scores_of):
    found = scores_of(method, SOLAR, curation={"blocked": ["solar panel"]})
    assert any("electricity" in phrase for phrase in found)
    assert not [phrase for phrase in found if "solar" in phrase or "panel" in phrase]


def test_a_misspelt_option_is_refused_with_the_right_ones(method, extractor_of):
    with pytest.raises(RefusedError, match=f"lnogest.*The options of {method} are"):
        extractor_of(method, {"lnogest": 2})


def test_only_yake_imports_yake(method):
    module = BUILT_IN[method].partition(":")[0]
    if method == "patternrank":
        pytest.importorskip("onnx")
    code = f"import sys, es_ake.rescoring, {module}; print('yake' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == str(method == "yake")
