import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake.candidates.phrases import find_phrases
from es_ake.text.keys import facet_value, term_key
from es_ake.text.words import key_hashes
from tests.text.columns import read


@pytest.mark.parametrize(
    ("value", "spellings"),
    [
        ("neural network", ["Neural Networks", "neural-network", "NEURAL NETWORKS"]),
        ("color center", ["colour centres", "Color Center"]),
        ("query optimization", ["query optimisation"]),
        ("alzheimer's disease", ["Alzheimer’s Disease", "alzheimers disease", "Alzheimer disease"]),
        ("dataset", ["data sets", "data-set", "Datasets"]),
        ("multi-agent system", ["multiagent systems", "multi agent system"]),
        ("covid-19", ["COVID-19", "Covid 19"]),
        ("email", ["E-mails"]),
        ("child", ["children"]),
        ("hypergraph autoencoder", ["hypergraph autoencoders"]),
        ("gpu", ["GPUs", "GPU"]),
        ("cafe", ["Cafés"]),
        ("US economy", ["U.S. economy"]),
    ],
)
def test_spellings_share_a_value(value, spellings):
    assert {facet_value(spelling) for spelling in [value, *spellings]} == {value}


@pytest.mark.parametrize(
    "value",
    ["news", "physics", "united states", "big data", "time series", "diabetes", "sales tax", "node.js", "c++", "x-ray"],
)
def test_values_are_not_mangled(value):
    assert facet_value(value.title()) == value


def test_an_acronym_does_not_join_the_word_that_it_spells():
    assert [facet_value(word) for word in ("AIDS", "aids", "aid", "WHO", "NASA", "Nasa")] == [
        *("AIDS", "aid", "aid", "WHO", "nasa", "nasa")
    ]


WORDS = "Farms farm's U.S. R&D and of e-mail data sets C++ .NET 5G HIV/AIDS colours naïve 2 non-linear".split()


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8))
def test_a_phrase_has_the_same_key_in_a_text_as_in_a_vocabulary(words):
    text = " ".join(words)
    batch = read(text)
    records = find_phrases(batch.tokens, 5).records
    starts, lengths = records["start"].copy(), records["length"].copy()
    keys = batch.key_lines(starts, lengths).tobytes().decode().splitlines()
    spans = zip(
        batch.starts[starts] - batch.text_starts[0],
        batch.ends[starts + lengths - 1] - batch.text_starts[0],
        strict=True,
    )
    assert keys == [term_key(text[start:end]) for start, end in spans]
    assert np.array_equal(key_hashes(keys), records["hash"])
