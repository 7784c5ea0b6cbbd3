"""Facet values with no profile: from the lexicon and from the text's own capitals and wording."""

from itertools import compress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake import Extractor, RefusedError, normalize
from es_ake.candidates.phrases import find_phrases
from es_ake.candidates.wordings import spelt, usual_spans
from es_ake.pipeline.plain_rows import PlainRows
from es_ake.text.batch import read_batch
from es_ake.text.keys import facet_value, term_key
from es_ake.text.languages import normaliser_for
from es_ake.text.values import Valuer


def values(text, **settings):
    return [keyword.value for keyword in Extractor(**settings).extract(text).keywords]


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("The CMS stores each page. Editors say that the CMS is slow.", "cms", "cm"),
        ("The jury awarded damages. Damages are rare in such trials.", "damages", "damage"),
        ("The ward is run by Collins, and Collins wants more nurses.", "collins", "collin"),
        ("Our app is built on Phoenix and tested with Cypress, and we deploy it with Capistrano on Fridays. "
         "Later we moved the reports to Sheets, because Sheets is free.", "sheets", "sheet"),
        ("Workers at General Mills voted to strike.", "general mills", "general mill"),
        ("A faulty stove caused CO poisoning. CO poisoning kills in winter.", "co poisoning", "copoisoning"),
        ("Fans of Inter Miami filled the ground when Inter Miami won.", "inter miami", "intermiami"),
        ("The anti-Brexit march closed the bridge.", "anti-brexit march", "antibrexit march"),
        ("Senator Lisa Murkowski opposed the dam.", "lisa murkowski", "senator lisa murkowski"),
        ("Tariffs hurt the UK. Exports from the UK have fallen.", "united kingdom", "uk"),
        ("Inspectors toured the weapons factory. The weapons factory was empty.", "weapons factory", "weapon factory"),
        ("Convolutional Neural Networks (CNNs) find tumours in scans.", "convolutional neural network", "cnn"),
        ("Heat Pumps for Old Houses", "heat pump", "heat pumps"),
        ("Oscar de la Renta wedding dress", "oscar de la renta", "renta"),
        ("Cheap flights Rio de Janeiro Santiago de Chile", "cheap flight", "janeiro"),
        ("The prize went to Marco van Basten. Fans cheered Marco van Basten.", "marco van basten", "basten"),
        ("The cup went to Rafael dos Anjos.", "rafael dos anjos", "anjos"),
        ("At noon Merkel met Macron. Then Merkel met Macron again.", "merkel", "merkel met macron"),
        ("Soot holds benz[a]anthracene. We measured benz[a]anthracene in air.", "benz[a]anthracene", "anthracene"),
        ("Инфляция замедлилась. Банк борется с инфляцией, но данные об инфляции плохие. "
         "Причины инфляции ясны.", "инфляция", "инфляции"),
        ("İzmir'de deprem oldu. İzmir'in sokakları boş ve herkes İzmir'den ayrılıyor.", "izmir", "izmir'de"),
        ("تهتم الدولة بالتعليم والصحة. وتنفق الدولة على المدارس، والمستشفيات في المدن.", "المستشفيات", "والمستشفيات"),
    ],
)  # fmt: skip
def test_a_text_gives_the_right_value(text, wanted, unwanted):
    found = values(text)
    assert unwanted not in found
    assert any(f" {wanted} " in f" {value} " for value in found), found


@pytest.mark.parametrize(
    ("language", "value", "spellings"),
    [
        ("en", "united arab emirates", ["UAE", "U.A.E.", "the United Arab Emirates"]),
        ("en", "czechia", ["Czech Republic"]),
        ("en", "door-to-door sales", ["door to door sales"]),
        ("en", "b subtilis", ["B. subtilis", "B subtilis"]),
        ("en", "t-cell", ["T cells", "T-cell"]),
        ("en", "online course", ["on-line courses"]),
        ("en", "children's ward", ["Children’s Wards"]),
        ("en", "i/o error", ["I/O errors"]),
        ("en", "network", ["NETWORKS"]),
        ("en", "democrat", ["Democrats"]),
        ("fr", "phonème", ["phonèmes"]),
        ("tr", "ısı yalıtımı", ["ISI YALITIMI", "Isı Yalıtımı"]),
        ("tr", "instagram", ["Instagram'da"]),
        ("ar", "كتاب", ["كِتَابٌ", "كتــاب"]),
        ("ja", "プリンタ", ["プリンター"]),
    ],
)
def test_spellings_share_a_value(language, value, spellings):
    assert {normalize(spelling, language=language) for spelling in [value, *spellings]} == {value}


@pytest.mark.parametrize(
    ("one", "other"),
    [("securities", "security"), ("green house", "greenhouse"), ("re-sign", "resign"), ("Adams", "Adam"), ("US", "us")],
)
def test_different_things_have_different_values(one, other):
    assert normalize(one) != normalize(other)


def test_a_foreign_sentence_in_an_english_text_still_gives_nothing():
    text = "The council closed the old bridge. Die Stadt hat das Geld nicht und will es auch nicht."
    assert {"council", "old bridge"} <= set(values(text, language="en")) <= {"council", "old bridge", "bridge"}


def test_an_attached_word_is_left_out_of_the_text_and_the_offsets():
    text = "Bursa'nın kestanesi ünlüdür. Turistler Bursa'ya gelir."
    keywords = Extractor(language="tr").extract(text).keywords
    assert "Bursa" in [keyword.text for keyword in keywords]
    assert all(text[keyword.start : keyword.end] == keyword.text for keyword in keywords)


def test_a_curated_name_is_written_as_given():
    synonyms = {"Electric Vehicles (EV)": ["electric car"], "America": ["USA"]}
    found = values("Electric cars sell well in the United States.", curation={"synonyms": synonyms})
    assert {"Electric Vehicles (EV)", "America"} <= set(found)
    assert normalize("electric cars", synonyms=synonyms) == "Electric Vehicles (EV)"


def test_blocking_a_value_blocks_its_other_names():
    text = "Wheat from the USA feeds Egypt, and the USA ships it by sea."
    assert "united states" in values(text)
    assert "united states" not in values(text, curation={"blocked_alone": ["United States"]})


def test_normalize_refuses_an_unknown_language():
    with pytest.raises(RefusedError, match="no language"):
        normalize("tide", language="klingonese")


@given(st.text(), st.sampled_from(["en", "fr", "de", "tr", "ar", "ja", "ru"]))
def test_any_phrase_has_a_value_that_is_one_trimmed_line(phrase, language):
    value = facet_value(phrase, language)
    assert value == value.strip()
    assert "\n" not in value


WORDS = "Data sets UN un multi-agent the United States General Lisa Murkowski glasses of web sites T IT colours wifi"
PLAIN_ROWS = PlainRows(Valuer("en").exceptions())


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=4), st.sampled_from(" -"), st.booleans())
def test_the_quick_way_to_a_value_agrees_with_the_careful_one(words, joint, has_names):
    english, wording = normaliser_for("en"), joint.join(words)
    assert english.value(wording, has_names) == english.careful_value(wording, has_names)


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=12))
def test_the_kernel_takes_a_key_for_the_value_only_where_it_is(words):
    batch = read_batch([" ".join(words)], "en")
    phrases = find_phrases(batch.tokens, 5)
    spans = usual_spans(batch.tokens, phrases, np.arange(len(phrases.records), dtype=np.int32))
    plain = PLAIN_ROWS.find(batch, spans)
    for wording, has_names in compress(zip(spelt(batch, *spans[:2]), spans.has_names, strict=True), plain):
        assert normaliser_for("en").careful_value(wording, has_names) == term_key(wording)
