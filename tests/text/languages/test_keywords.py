import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake import Extractor
from es_ake.errors import RefusedError
from es_ake.vocabulary.build import build_vocabulary

# A text, the values that it must give, and what no keyword's wording may match.
CASES = {
    "zh": (
        "气候变化正在影响粮食生产。农民通过滴灌应对气候变化，科学家则研究耐旱作物。气候变化还增加了洪水的风险。",
        {"气候变化"},
        r"[，。的了 ]|^.{11,}$",
    ),
    "ja": (
        "台風が九州に上陸した。台風の影響で新幹線が止まり、スマートフォンの通信も乱れた。新幹線は明日から動く。",
        {"台風", "新幹線", "スマートフォン"},
        r"[、。]|[がのはにでも]$|^.{11,}$",
    ),
    "de": (
        "Die Solaranlage senkt die Stromrechnung. Eine Solaranlage liefert mittags viel, doch Solaranlagen brauchen "
        "einen Speicher. Künstliche Intelligenz steuert den Speicher mit künstlicher Intelligenz.",
        {"solaranlage", "speicher", "künstliche intelligenz"},
        r"(?i)\b(senkt|liefert|brauchen|steuert|die|einen)\b",
    ),
    "fr": (
        "L’éolien progresse en Bretagne. Selon la région, l'éolien améliore la qualité de l’air. "
        "Les habitants mesurent la qualité de l'air depuis qu’ils ont des pompes à chaleur.",
        {"éolien", "qualité de l'air", "pompe à chaleur"},
        r"(?i)^(l|d|qu)['’]|\b(progresse|améliore|mesurent)\b|\b(de|la|à)$",
    ),
    "es": (
        "¿Qué guarda una base de datos? Las bases de datos ordenan los registros del hospital. "
        "El hospital protege la base de datos y paga la energía solar.",
        {"base de datos", "hospital", "energía solar"},
        r"(?i)[¿?]|^(la|las|el|de)\b|\b(ordenan|protege|paga)\b",
    ),
    "pt": (
        "As eleições municipais mobilizam os jovens. A eleição municipal decide o futuro do transporte público, "
        "e os candidatos prometem melhorar o transporte público.",
        {"eleição municipal", "transporte público"},
        r"(?i)^(as?|os?|do)\b|\b(mobilizam|decide|prometem)\b",
    ),
    "ru": (
        "Солнечные панели дешевеют каждый год. Многие семьи покупают солнечные панели, потому что это выгодно.",
        {"солнечные панели"},
        r"(?i)\b(что|это|покупают)\b|(\S+ ){3}",
    ),
    "ko": ("전기차는 배터리를 사용한다. 전기차의 가격은 배터리에 달려 있다.", {"전기차", "배터리"}, r"[는를의에다]$"),
    "th": ("ประเทศไทยส่งออกข้าวไปทั่วโลก ชาวนาในประเทศไทยปลูกข้าวปีละสองครั้ง", {"ประเทศไทย"}, r"^.{25,}$"),
    "ar": (
        "تنتج الطاقة الشمسية كهرباء نظيفة. تستثمر الدولة في الطاقة الشمسية من أجل المستقبل.",
        {"الطاقة الشمسية"},
        r"\b(في|من)\b|(\S+ ){3}",
    ),
    "it": (
        "L'idrogeno alimenta i nuovi treni. Il prezzo dell'idrogeno scende, e le regioni comprano l’idrogeno.",
        {"idrogeno"},
        r"(?i)^(l|dell)['’]",
    ),
}
TEXTS = [text for text, _, _ in CASES.values()]


def values(result):
    return [keyword.value for keyword in result.keywords]


@pytest.mark.parametrize("language", CASES)
def test_keywords_are_terms_of_the_language(extractor, language):
    text, wanted, unwanted = CASES[language]
    result = extractor.extract(text)
    assert (result.language, result.context) == (language, None)
    assert wanted <= set(values(result))
    assert [keyword.text for keyword in result.keywords if re.search(unwanted, keyword.text)] == []
    assert all(text[keyword.start : keyword.end] == keyword.text for keyword in result.keywords)


@pytest.mark.parametrize(
    ("text", "wanted", "junk"),
    [
        ("Las bases de datos relacionales dominan. Migran sus bases de datos a la nube.", "base de datos", "^datos"),
        ("Cuando introduzco la contraseña no pasa nada. Un saludo.", "contraseña", "introduzco|saludo"),
        ("Les syndicats appellent à une grève générale jeudi.", "grève générale", "jeudi"),
        ("A seca no Rio Grande preocupa os produtores de arroz.", "rio grande", "^rio$"),
        ("Sehr geehrte Damen und Herren, der Drucker ist seit Montag kaputt.", "drucker", "Damen|Herren|Montag"),
        ("你好，央行宣布下调利率，以支持实体经济，谢谢。", "实体经济", "你好|宣布|支持|谢谢"),
        ("干旱正在影响粮食生产，需要研究。", "粮食生产", "影响|^研究$"),
        ("お世話になっております。金曜日から印刷が可能です。", "印刷", "世話|金曜日|可能"),
    ],
)
def test_compounds_stay_whole_and_verbs_and_greetings_stay_out(extractor, text, wanted, junk):
    result = extractor.extract(text)
    assert wanted in values(result)
    assert [keyword.text for keyword in result.keywords if re.search(junk, keyword.text, re.IGNORECASE)] == []


def test_terms_and_addresses_stay_whole_in_chinese(extractor):
    found = values(extractor.extract("我们用C++分析COVID-19数据。详情见https://example.com/a?b=c或联系我们。C++很快。"))
    assert "c++" in found
    assert not [value for value in found if re.search("http|example|^19|covid$", value)]


def test_traditional_characters_are_segmented_and_kept(extractor):
    assert "機器學習" in values(extractor.extract("醫院使用機器學習分析影像，機器學習也帶來了隱私問題。"))


def test_a_space_or_a_field_ends_a_chinese_phrase(extractor):
    result = extractor.extract(["太阳能 电池", "风力", "发电"])
    assert "太阳能" in values(result)
    assert not [value for value in values(result) if re.search("能电|池风|力发", value)]


def test_a_passage_in_another_language_gives_no_clauses_or_function_words(extractor):
    english = extractor.extract(
        ["The price of the rice is rising, and the farmers grow more rice. " * 4, TEXTS[0][:12]]
    )
    assert english.language == "en"
    assert all(value.isascii() for value in values(english))
    french = extractor.extract([CASES["fr"][0]] * 3 + ["This is the wind of the west, and it is clean."])
    assert french.language == "fr"
    assert not [value for value in values(french) if re.search(r"\b(the|of|and|is)\b", value)]


@given(st.lists(st.sampled_from([*TEXTS, "Solar panels on the roof.", ""]) | st.text(max_size=30), max_size=6))
def test_a_result_does_not_depend_on_its_batch(extractor, texts):
    assert list(extractor.extract_many(texts)) == list(map(extractor.extract, texts))


@pytest.mark.parametrize("language", [*CASES, "sw", "km"])
@given(st.text(max_size=40) | st.text("人のアー한กl'’ de·-\n\u0301𠮷", max_size=40))
def test_any_text_can_be_read_as_any_language(extractor, language, text):
    (result,) = extractor.extract_many([text], [language])
    assert result.language == language
    assert all(keyword.value and 0 <= keyword.start < keyword.end <= len(text) for keyword in result.keywords)


def test_a_field_comes_before_the_setting_and_an_odd_one_is_ignored():
    results = Extractor(language="German").extract_many(["Tests"] * 4, ["en-GB", None, "", "not a language"])
    assert [result.language for result in results] == ["en", "de", "de", "de"]


def test_an_unknown_language_setting_is_refused():
    with pytest.raises(RefusedError, match="no language 'qq'"):
        Extractor(language="qq")


def test_curation_follows_each_documents_language():
    curation = {"blocked": ["Solaranlagen", "洪水"], "always": ["耐旱作物"], "synonyms": {"Akku": ["Speicher"]}}
    german, chinese = Extractor(curation=curation).extract_many([CASES["de"][0], CASES["zh"][0]])
    assert "Akku" in values(german)
    assert not {"solaranlage", "speicher"} & set(values(german))
    assert values(chinese)[0] == "耐旱作物"
    assert not [value for value in values(chinese) if "洪水" in value]


@pytest.mark.parametrize(("language", "label"), [("zh", "气候变化"), ("fr", "Pompes à chaleur"), ("ja", "新幹線")])
def test_a_thesaurus_serves_its_language_under_a_fixed_context(tmp_path, language, label):
    (tmp_path / "terms.txt").write_text(label, encoding="utf-8")
    build_vocabulary("terms", tmp_path / "terms.txt", tmp_path, language, ["energy"])
    result = Extractor(home=tmp_path, context="energy").extract(CASES[language][0])
    assert [keyword.concept.label for keyword in result.keywords if keyword.concept] == [label]
