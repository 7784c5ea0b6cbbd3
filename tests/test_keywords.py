"""The default extractor on the kinds of text that keyword tools get wrong."""

import re

import pytest

from es_ake import Extractor


@pytest.fixture(scope="module")
def keywords():
    extractor = Extractor()
    return lambda document: extractor.extract(document).keywords


@pytest.fixture(scope="module")
def texts(keywords):
    return lambda document: [keyword.text.lower() for keyword in keywords(document)]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("H5N1 reached two farms. Vets now test for H5N1 weekly.", ["h5n1"]),
        ("The UN funds ML for crop maps. Without the UN, ML would stall.", ["un", "ml"]),
        ("We port the parser from F# to C++. Both F# and C++ run on Node.js.", ["f#", "c++", "node.js"]),
        ("Spending on R&D fell. Firms cut R&D and delayed 5G.", ["r&d", "5g"]),
        ("Lack of vitamin A harms sight. Carrots supply vitamin A.", ["vitamin a"]),
        ("The WHO tracks AIDS. The WHO says that AIDS is in retreat.", ["who", "aids"]),
        ("Door-to-door sales are rare. Councils license door-to-door sales.", ["door-to-door sales"]),
        ("Has anyone here tried acupuncture?", ["acupuncture"]),
        ("We teach arts & crafts. Children love arts & crafts.", ["arts & crafts"]),
        ("Stipends for Ph.D. students rose. Most Ph.D. students teach.", ["ph.d. students"]),
        ("The service is written in Go. Our tools depend on Go.", ["go"]),
        ("Beekeeping", ["beekeeping"]),
        ("my printer wont connect to the wifi after the firmware update", ["wifi", "firmware update"]),
        ("Shopping list\nbrown rice\nolive oil\nlentils", ["brown rice", "olive oil", "lentils"]),
        ("Council Approves Tram Line For Old Harbour", ["tram line"]),
        ("The Bank for Rural Credit spoke. Farms trust the Bank for Rural Credit.", ["bank for rural credit"]),
        ("Cafe\u0301 owners protest. Each cafe\u0301 pays a terrace fee.", ["terrace fee"]),
    ],
)  # fmt: skip
def test_terms_are_found_whole(texts, text, wanted):
    assert set(wanted) <= set(texts(text))


@pytest.mark.parametrize(
    ("text", "junk"),
    [
        ("Sofa for sale. Ring 0161-496-0000 about the sofa.", r"\d"),
        ("It broke, so they fixed it and we thanked them for the gearbox.", r"\b(it|they|we|them)\b"),
        ("The mill grinds wheat. Steel carries current.", r"wheat\W+steel"),
        ("Reset your token at https://id.example.com/new or mail it@example.org.", r"example|http|@"),
        ("RE: FW: invoice backlog\n\n> The invoice backlog grows.", r"\b(re|fw)\b|>"),
        ("This article presents the proposed method for tide prediction.", r"proposed|presents|^article$"),
        ("Runoff causes algal blooms. Wind farms feed the grid.", r"\b(causes|feed)\b"),
        ("They're sure that we can't fix the \"boiler\", aren't they?", r"['\"]|\bca\b"),
        ("Soil erosion is rising.\n\nLa erosión del suelo es mala para los campos.", r"\b(del|los|para)\b"),
        ("Liquid crystal displays are thin. We sell liquid crystal displays.", r"^(liquid crystal|crystal displays)$"),
    ],
)  # fmt: skip
def test_junk_is_left_out(texts, text, junk):
    found = texts(text)
    assert found
    assert [keyword for keyword in found if re.search(junk, keyword)] == []


@pytest.mark.parametrize("text", ["", " \n ", "?! ... --", "It is what it is.", "12 34 5.6"])
def test_a_text_without_a_topic_has_no_keywords(texts, text):
    assert texts(text) == []


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("Ferries are late. A ferry broke down, and other ferries wait.", {"ferry", "ferries"}),
        ("Deep-learning is costly. Labs still fund deep learning.", {"deep-learning", "deep learning"}),
        ("Labour markets are tight. The labor market may cool.", {"labour markets", "labor market"}),
    ],
)
def test_forms_of_one_phrase_take_one_slot(texts, text, forms):
    assert len(forms & set(texts(text))) == 1


@pytest.mark.parametrize("definition", ["gross domestic product (GDP)", "GDP (gross domestic product)"])
def test_a_defined_acronym_joins_its_long_form(keywords, definition):
    values = [keyword.value for keyword in keywords(f"We track {definition}. GDP fell, and GDP may fall again.")]
    assert "gross domestic product" in values
    assert "gdp" not in values


def test_a_phrase_never_crosses_parts(texts):
    assert set(texts(["tidal power", "wind turbine"])) == {"tidal power", "wind turbine"}


@pytest.mark.parametrize("line", ["Coffee grinders", "Train tickets", "Garden hoses"])
def test_a_compound_in_a_single_line_is_not_split_into_its_words(texts, line):
    assert texts(line) == [line.lower()]


def test_the_wording_is_not_taken_from_the_start_of_a_sentence(keywords):
    assert keywords("Drip irrigation saves water. We installed drip irrigation.")[0].text == "drip irrigation"
