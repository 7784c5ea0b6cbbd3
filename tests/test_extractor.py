import json
import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake import Concept, Extractor, RefusedError
from es_ake.text.keys import facet_value
from es_ake.vocabulary.build import build_vocabulary
from tests.tagged import DOCUMENTS

HOTELS = "The annual report lists each hotel. A boutique hotel suffers from annual rainfall, says the annual report."
SOIL = "Farmers fight soil erosion with cover crops. The terraces and hedges also slow the runoff."

prose = st.lists(st.sampled_from([*" ".join(DOCUMENTS[0]).split(), "\n", "(", "IT", "C++", "&amp;", "<b>"])).map(
    " ".join
)


@pytest.fixture(scope="module")
def extractor():
    return Extractor()


@pytest.fixture
def home(tmp_path):
    terms = tmp_path / "terms.csv"
    terms.write_text("id,label,broader\n1,Landforms,\n2,Terraces,1\n3,Hedges,\n")
    build_vocabulary("land", terms, tmp_path, contexts=["agriculture"])
    return tmp_path


def by_value(result):
    return {keyword.value: keyword for keyword in result.keywords}


def values(text, **settings):
    return list(by_value(Extractor(**settings).extract(text)))


@given(st.lists(prose | st.text(), max_size=6))
def test_a_batch_equals_single_calls(extractor, texts):
    assert list(extractor.extract_many(texts)) == [extractor.extract(text) for text in texts]


@pytest.mark.parametrize("text", ["\n(SVM) kernels need tuning.", f"\n{SOIL}"])
@pytest.mark.parametrize("neighbour", ["We train a support vector machine", "Keywords: terraces"])
def test_a_text_that_opens_with_a_line_break_does_not_continue_its_neighbour(extractor, neighbour, text):
    assert list(extractor.extract_many([neighbour, text]))[1] == extractor.extract(text)


def test_letters_that_fold_to_nothing_are_no_keyword():
    assert values("The ﾞﾟ of the soil", language="en") == ["soil"]


def test_a_score_that_is_not_a_number_is_an_error_and_not_an_empty_list(monkeypatch):
    monkeypatch.setattr("es_ake.methods.default.ranker.probabilities", lambda odds: odds.astype(float) * math.nan)
    with pytest.raises(ValueError, match="not a number"):
        Extractor().extract(SOIL)


@given(prose | st.text(st.characters()))
def test_any_text_gives_distinct_keywords_in_order(extractor, text):
    result = extractor.extract(text)
    scores = [keyword.score for keyword in result.keywords]
    assert scores == sorted(scores, reverse=True)
    assert all(0 < score <= 1 for score in scores)
    assert len(by_value(result)) == len(scores) <= 10
    assert all(keyword.value and 0 <= keyword.start < keyword.end <= len(text) for keyword in result.keywords)


def test_offsets_point_at_the_mention_in_the_joined_parts(extractor):
    for parts, result in zip(DOCUMENTS, extractor.extract_many(DOCUMENTS), strict=True):
        assert result.keywords
        for keyword in result.keywords:
            assert "\n\n".join(parts)[keyword.start : keyword.end] == keyword.text
            assert facet_value(keyword.value) == keyword.value


def test_offsets_point_into_the_original_markup(extractor):
    page = "<p>Fresh &amp; cheap: <b>olive&nbsp;oil</b>, by the litre.</p>"
    keyword = by_value(extractor.extract(page))["olive oil"]
    assert page[keyword.start : keyword.end] == "olive&nbsp;oil"


def test_another_process_gives_the_same_results(extractor):
    program = "import sys, json, msgspec, es_ake; print(msgspec.json.encode(list(es_ake.Extractor().extract_many(json.load(sys.stdin)))).decode())"  # noqa: E501
    backwards = json.dumps(DOCUMENTS[::-1])
    printed = subprocess.run(
        [sys.executable, "-c", program], input=backwards, capture_output=True, text=True, check=True
    )
    assert json.loads(printed.stdout)[::-1] == json.loads(msgspec.json.encode(list(extractor.extract_many(DOCUMENTS))))


def test_threads_may_share_an_extractor(extractor):
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(Extractor().extract, DOCUMENTS)) == list(extractor.extract_many(DOCUMENTS))


def test_extract_many_streams(extractor):
    assert next(extractor.extract_many(iter(lambda: SOIL, None))) == extractor.extract(SOIL)


def test_a_two_megabyte_document_gets_keywords(extractor):
    assert "soil erosion" in by_value(extractor.extract(f"{SOIL} " * 23_000))


def test_an_oversized_document_is_skipped_and_says_why():
    long, short = Extractor(max_chars=50).extract_many([SOIL, "Cover crops"])
    assert (long.keywords, short.skipped) == ([], None)
    assert "max_chars is 50" in long.skipped


def test_top_and_min_score_cut_the_same_list(extractor):
    keywords = extractor.extract(DOCUMENTS[0]).keywords
    assert Extractor(top=3).extract(DOCUMENTS[0]).keywords == keywords[:3]
    assert Extractor(min_score=keywords[4].score).extract(DOCUMENTS[0]).keywords == keywords[:5]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"topp": 3}, "no setting 'topp'. Choose from: method, top, "),
        ({"curation": {"block": ["x"]}}, "no setting 'block'. Choose from: blocked, "),
        ({"top": 0}, "top"),
        ({"method": "magic"}, "The methods are"),
        ({"context": "cookery"}, "Choose from"),
        ({"thesauri": {"health": ["mine"]}}, "not an installed thesaurus"),
        ({"steps": {"thesaurus_factor": 3}}, "another --method"),
        ({"curation": {"blocked": ["--"]}}, "no word"),
        ({"curation": {"synonyms": {"car": ["auto"], "van": ["autos"]}}}, "two synonyms"),
        ({"curation": {"excluded_branches": ["Nowhere"]}}, "Nowhere"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(settings, message):
    with pytest.raises(RefusedError, match=message):
        Extractor(**settings)


def test_names_in_settings_may_have_capitals():
    assert Extractor(method="Default", context="NONE").settings == Extractor(context="none").settings


@pytest.mark.parametrize("document", [None, b"bytes", ["text", 3]])
def test_a_document_of_the_wrong_type_is_an_error(extractor, document):
    with pytest.raises(TypeError, match="string"):
        extractor.extract(document)


def test_a_thesaurus_raises_its_terms_in_its_own_context_only(home):
    plain, matched, elsewhere = (
        by_value(Extractor(home=home, context=context).extract(SOIL)) for context in ("none", "agriculture", "health")
    )
    assert matched["terrace"].score > plain["terrace"].score
    assert matched["terrace"].concept == Concept("land", "2", "Terraces")
    assert elsewhere == plain


def test_the_classifier_picks_the_thesaurus_and_a_setting_can_change_it(home):
    result = Extractor(home=home).extract(SOIL)
    assert (result.context, by_value(result)["hedge"].concept.id) == ("agriculture", "3")
    assert by_value(Extractor(home=home, thesauri={"agriculture": []}).extract(SOIL))["hedge"].concept is None
    assert by_value(Extractor(home=home, thesauri={"mine": ["land"]}, context="mine").extract(SOIL))["hedge"].concept


def test_wikipedia_raises_its_titles(tmp_path):
    (tmp_path / "titles").write_text("page_title\nCover_crop\n")
    build_vocabulary("wikipedia", tmp_path / "titles", tmp_path)
    on, off = (Extractor(home=tmp_path, steps={"wikipedia": step}).extract(SOIL) for step in (True, False))
    assert by_value(on)["cover crop"].score > by_value(off)["cover crop"].score


def test_an_explanation_names_the_thesaurus(home):
    explained = by_value(Extractor(home=home, explain=True).extract(SOIL))
    assert explained["terrace"].explanation["thesaurus"] > 0
    assert explained["soil erosion"].explanation.get("thesaurus", 0) <= 0
    assert explained["terrace"].score == by_value(Extractor(home=home).extract(SOIL))["terrace"].score


def test_checksums_and_broader_concepts(home, extractor):
    with_thesaurus = Extractor(home=home)
    assert with_thesaurus.checksums().keys() - extractor.checksums().keys() == {"vocabulary:land"}
    assert with_thesaurus.broader(Concept("land", "2", "Terraces")) == [Concept("land", "1", "Landforms")]


def test_a_blocked_phrase_takes_nothing_else_with_it():
    assert "annual report" in values(HOTELS)
    found = values(HOTELS, curation={"blocked": ["Annual Reports"]})
    assert "annual rainfall" in found
    assert not [value for value in found if "report" in value]


def test_a_listed_phrase_may_repeat_a_word():
    text = "We sailed to Bora Bora for the reefs."
    assert values(text, curation={"always": ["Bora Bora"]})[0] == "bora bora"
    assert values(text, curation={"blocked": ["Bora Bora"]}) == ["reef"]


def test_a_word_can_be_blocked_only_when_alone():
    text = "Every hotel is full. The hotel near the boutique hotel is a hotel for pilots."
    assert {"hotel", "boutique hotel"} <= set(values(text))
    assert {"hotel", "boutique hotel"} & set(values(text, curation={"blocked_alone": ["hotel"]})) == {"boutique hotel"}
    assert not [value for value in values(text, curation={"blocked": ["hotel"]}) if "hotel" in value]


def test_synonyms_share_a_value_and_a_slot():
    found = values("A lorry hit a truck on the bridge.", curation={"synonyms": {"heavy vehicle": ["lorries", "truck"]}})
    assert sorted(found) == ["bridge", "heavy vehicle"]


def test_a_phrase_always_kept_needs_no_grammar_but_must_be_there():
    curation = {"always": ["Just Do It", "space travel"]}
    found = values(f"{SOIL} They say just do it.", curation=curation, top=2)
    assert (found[0], len(found)) == ("just do it", 2)
    assert "space travel" not in found


@pytest.mark.parametrize("context", ["agriculture", "none"])
def test_an_excluded_branch_yields_no_keyword(home, context):
    found = values(SOIL, home=home, context=context, curation={"excluded_branches": ["Landforms"]})
    assert "hedge" in found
    assert "terrace" not in found


def test_thousands_of_labels_that_share_a_word_give_it_one_concept_at_most(tmp_path):
    (tmp_path / "people.txt").write_text("".join(f"Miller, X{number}\n" for number in range(3000)))
    build_vocabulary("people", tmp_path / "people.txt", tmp_path)
    found = by_value(Extractor(home=tmp_path).extract("A lecture by X17 Miller on pottery. The miller left."))
    assert [keyword.concept.label for keyword in found.values() if keyword.concept] == ["Miller, X17"]
