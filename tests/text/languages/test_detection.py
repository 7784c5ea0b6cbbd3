import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake.text.clean import clean
from es_ake.text.languages.codes import language_code
from es_ake.text.languages.detection import detect

FRENCH = "La ville plante des arbres le long des avenues pour réduire la chaleur pendant l'été. "
ENGLISH = "The city is planting trees along the avenues, and the shade of the trees cools the streets. "


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("fr", FRENCH),
        ("fr", "mot de passe oublié"),
        ("fr", "L'inflation recule en France"),
        ("de", "Wärmepumpe"),
        ("de", "Drucker funktioniert nicht"),
        ("es", "no funciona la impresora"),
        ("pt", "a impressora não funciona"),
        ("it", "la stampante non funziona più"),
        (
            "nl",
            "Wil je koffie of thee? De keuken is elke dag van de week open.",
        ),
        ("ru", "Принтер не работает"),
        ("zh", "打印机"),
        ("zh", "物联网（Internet of Things）的安全问题研究"),
        ("zh", "使用 Docker 部署 MySQL 数据库"),
        ("ja", "東京タワー"),
        ("ko", "프린터"),
        ("th", "เครื่องพิมพ์ไม่ทำงาน"),
        ("ar", "الطابعة لا تعمل"),
    ],
)
def test_a_language_is_detected(code, text):
    assert detect(text) == code


@pytest.mark.parametrize(
    "text",
    [
        "",
        "12 345",
        "El Niño forecast",
        "La Liga results",
        "Rio de Janeiro travel guide",
        "Los Angeles to Las Vegas bus",
        "Deutsche Bank shares fall",
        "eau de toilette spray 100ml",
        "dulce de leche ice cream",
        "die cast model car",
        "Café au lait mug",
        "Tour de France 2024",
        "vpn wont connect pls help",
        "Samsung Galaxy S24 Ultra 512GB Titanium",
        "α-β pruning",
        "Tokyo (東京) hotel guide",
    ],
)
def test_short_english_stays_english(text):
    assert detect(text) == "en"


def test_the_language_of_most_of_a_text_wins():
    assert detect(ENGLISH * 5 + FRENCH) == "en"
    assert detect(ENGLISH + FRENCH * 5) == "fr"
    assert detect(ENGLISH * 20 + FRENCH * 200 + ENGLISH * 20) == "fr"


@given(st.text() | st.text("é人あ한я\ufffe\ufdd0\u0085 /@"))
def test_any_text_gets_a_known_code(text):
    code = detect(clean(text).text)
    assert language_code(code) == code


@pytest.mark.parametrize("name", ["fr", " FR ", "fr-CA", "fr_FR.UTF-8", "fra", "fre", "French"])
def test_a_language_has_many_names(name):
    assert language_code(name) == "fr"


@pytest.mark.parametrize("name", ["", "auto", "und", "qq", "../fr", "fr,de", "ü"])
def test_what_names_no_language(name):
    assert language_code(name) is None


def test_english_loads_nothing_for_other_languages():
    program = (
        f"import sys, es_ake; es_ake.Extractor().extract({ENGLISH!r}); "
        "print(*{'pycld2', 'rjieba', 'icu4py', 'Stemmer', 'es_ake.text.languages.lexicon'} & sys.modules.keys())"
    )
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert run.stdout.split() == []
