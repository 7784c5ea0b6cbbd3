import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake.text import words
from es_ake.text.languages import language_for
from tests.text.columns import read, sentences, spellings


@pytest.mark.parametrize(
    "term", ["SARS-CoV-2", "C++", "F#", ".NET", "R&D", "I/O", "vue.js", "U.K.", "CD8+", "O'Neill", "3.14", "max_size"]
)
def test_technical_terms_stay_whole(term):
    assert spellings(read(f"Try ({term}), then {term} again")) == ["Try", "(", term, ")", ",", "then", term, "again"]


def test_clitics_are_split_as_the_tagger_expects():
    assert spellings(read("Ann’s cat won't; they're")) == ["Ann", "'s", "cat", "wo", "n't", ";", "they", "'re"]


@pytest.mark.parametrize(
    "noise",
    ["https://a.example/b?c=d", "jo@example.org", "www.example.net/faq", "/var/log/app", "C:\\Temp", "aB3" * 30],
)
def test_addresses_and_blobs_are_one_token_of_noise(noise):
    assert spellings(read(f"see {noise}.")) == ["see", words.NOISE_WORD, "."]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Rain fell. Rivers rose!", 2),
        ("Rain fell.Rivers rose", 2),
        ("Flood report\nRivers rose", 2),
        ("pears\nplums\nfigs", 3),
        ("The rivers of the north rose by a whole\nmetre overnight", 1),
        ("Strains of E. coli in the U.S. economy", 1),
        ("Sensors for small farms We tested three", 2),
    ],
)
def test_sentences(text, count):
    assert len(sentences(read(text))) == count


@given(st.lists(st.text(st.characters(codec="utf-8") | st.sampled_from(" \n.'-/+#&@n")), min_size=1, max_size=4))
def test_tokens_cover_all_but_white_space_and_stay_within_their_text(texts):
    batch = read(*texts)
    for number, text in enumerate(texts):
        own = slice(*batch.tokens.bounds[number : number + 2])
        spans = zip(
            batch.starts[own] - batch.text_starts[number], batch.ends[own] - batch.text_starts[number], strict=True
        )
        assert "".join(text[start:end] for start, end in spans) == "".join(text.split())


def test_a_full_word_table_starts_afresh(monkeypatch):
    monkeypatch.setattr(words, "_CAPACITY", 50)
    table = words.WordTable(language_for("en"))
    made_up = [f"word{number}" for number in range(400)]
    batches = [read(" ".join(made_up[start : start + 40]), table=table) for start in range(0, 400, 40)]
    assert table.size <= 90
    each_word = np.arange(40, dtype=np.int32), np.ones(40, np.int32)
    assert [key for batch in batches for key in batch.key_lines(*each_word).tobytes().decode().split()] == made_up


def test_the_words_described_in_advance_are_up_to_date():
    shipped = language_for("en").common_words()
    fresh = words.describe_all(language_for("en"), shipped.spellings)
    assert np.array_equal(fresh.keys, shipped.keys), "run: python -m scripts.models.common_words"
    assert np.array_equal(fresh.descriptions, shipped.descriptions), "run: python -m scripts.models.common_words"
