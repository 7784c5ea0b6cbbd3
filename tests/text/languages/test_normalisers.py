import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake.candidates.phrases import find_phrases
from es_ake.candidates.table import Candidates
from es_ake.pipeline.reading import Reader
from es_ake.text.batch import read_batch
from es_ake.text.keys import facet_value, term_key

WORDS = {
    "fr": "l' d’ de la des réseaux Réseau sociaux États-Unis eau qu'il COVID-19 C++ à 3 . , œuvres",
    "es": "de los la del bases datos canciones Canción nuevas y A .NET ¿ niños",
    "de": "Häuser der neuen Straße CO2-Preise für E-Mail z.B. und 2030 Kosten",
    "zh": "机器 学习 的 網絡 数据库 5G Web 2.0 · ， 𠮷 T恤 C++",
    "ja": "機械 学習 の データ ﾃﾞｰﾀ 見積もり を 使った ・ AI 。",
    "ko": "인공지능 은 을 병원 AI 분석한다",
    "th": "น้ำ ประเทศ ไทย การ แพทย์ AI",
    "hi": "कृत्रिम बुद्धिमत्ता का । AI",
}
READER = Reader("auto", 1000)


@pytest.mark.parametrize(
    ("language", "value", "spellings"),
    [
        ("fr", "réseau social", ["Réseaux sociaux", "RÉSEAU SOCIAL", unicodedata.normalize("NFD", "réseau social")]),
        ("fr", "économie", ["Economie", "économies"]),
        ("fr", "qualité de l'air", ["Qualité de l’air"]),
        ("fr", "base de données", ["bases de données"]),
        ("fr", "traitement des langues naturelles", ["Traitements des langues naturelles"]),
        ("fr", "états-unis", ["États-Unis"]),
        ("es", "canción", ["canciones"]),
        ("es", "base de datos", ["Bases de Datos"]),
        ("es", "estados unidos", ["Estados Unidos"]),
        ("es", "crisis", ["Crisis"]),
        ("pt", "painel solar", ["painéis solares"]),
        ("pt", "eleição", ["Eleições"]),
        ("de", "krankenhaus", ["Krankenhäuser", "Krankenhäusern", "Krankenhauses"]),
        ("de", "erneuerbare energie", ["Erneuerbare Energien", "erneuerbarer Energie", "erneuerbaren Energien"]),
        ("de", "daten", ["Daten"]),
        ("de", "quantenbatterie", ["Quantenbatterien"]),
        ("zh", "机器学习", ["机器 学习"]),
        ("zh", "web服务", ["Web 服务", "Ｗｅｂ服务"]),
        ("ja", "データベース", ["ﾃﾞｰﾀﾍﾞｰｽ"]),
        ("th", "น้ำ", []),
        ("hi", "कृत्रिम बुद्धिमत्ता", []),
        ("ru", "нейронные сети", ["Нейронные Сети"]),
        ("tr", "istanbul", ["İstanbul"]),
    ],
)
def test_spellings_share_one_readable_value(language, value, spellings):
    assert {facet_value(spelling, language) for spelling in [value, *spellings]} == {value}


@pytest.mark.parametrize(("language", "one", "other"), [("es", "año", "ano"), ("fr", "marché", "marche")])
def test_accents_tell_words_apart(language, one, other):
    assert term_key(one, language) != term_key(other, language)


@pytest.mark.parametrize("language", WORDS)
@given(data=st.data())
def test_keys_from_tokens_are_the_keys_of_vocabularies(language, data):
    words = data.draw(st.lists(st.sampled_from(WORDS[language].split()), max_size=12))
    joint = "" if language in ("zh", "ja", "th") else " "
    text = joint.join(words).replace("' ", "'").replace("’ ", "’")
    batch = read_batch([text], language)
    phrases = find_phrases(batch.tokens, 5)
    shortlist = Candidates(batch, phrases, np.arange(len(phrases.records), dtype=np.int32), phrases.bounds)
    wordings = shortlist.wordings(shortlist.members)[0]
    # Spellings that differ only in their spaces are one phrase, whose key is that of the first.
    for key, wording, count in zip(shortlist.keys, wordings, phrases.records["count"], strict=True):
        assert count > 1 or key == term_key(wording, language)
        assert facet_value(value := facet_value(wording, language), language) == value
