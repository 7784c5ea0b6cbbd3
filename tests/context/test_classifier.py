from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake.context import Classifier, load_classifier
from es_ake.context.classifier import Weights
from es_ake.context.features import WordBags
from es_ake.text.batch import read_batch

SHIPPED = load_classifier(None, Path())
TEXTS = {
    "Cover crops and manure raised the wheat yield on sandy soil.": ("agriculture",),
    "Patients with asthma had fewer hospital admissions after inhaled steroid treatment.": ("health",),
    "A compiler optimisation that reduces cache misses in parallel programs.": ("computer_science",),
    "The effect of monetary policy on inflation expectations and wages.": ("economics",),
    "The striker scored twice and the visitors won the cup final.": (),
    "Thanks, see you all on Friday!": (),
    "My parcel never arrived and nobody answers the phone.": (),
    "Soft cotton shirt with long sleeves, in blue or white.": (),
    "qzxv wrtk plmn " * 40: (),
    "": (),
}


def classifier_of(words, weights):
    weights = np.array(weights, np.int8)
    ones = np.ones(weights.shape[1], np.float32)
    model = Weights(np.array(words, np.uint32), weights, ones / 10, -ones, 0 * ones)
    return Classifier("abcd"[: len(ones)], ["en"], model)


@pytest.mark.parametrize("text", TEXTS, ids=lambda text: text[:20])
def test_the_shipped_classifier_routes_plain_cases(classify, text):
    assert classify(SHIPPED, text)[0][:1] == TEXTS[text]


@given(st.lists(st.sampled_from(list(TEXTS)) | st.text("abc .-\n", max_size=20), max_size=6))
def test_a_result_does_not_depend_on_its_batch(classify, texts):
    assert classify(SHIPPED, *texts) == [classify(SHIPPED, text)[0] for text in texts]


def test_a_long_text_is_judged_by_more_than_its_opening(classify):
    opening = "Thanks, see you all on Friday! " * 40
    body = "Patients with asthma had fewer hospital admissions after inhaled steroid treatment. " * 500
    assert classify(SHIPPED, opening, opening + body) == [(), ("health",)]


def test_a_language_that_it_was_not_trained_on_has_no_context():
    text = "patient hospital infection cancer"
    assert [SHIPPED.classify(read_batch([text], code)) for code in ("en", "fr")] == [[("health",)], [()]]


@pytest.mark.parametrize(
    ("weights", "contexts"),
    [([50, 60, 20, 0], ("b", "a")), ([9, 0, 0, 0], ()), ([12, 9, 0, 0], ("a",)), ([60, 61, 62, 63], ("d", "c", "b"))],
)
def test_further_contexts_are_near_the_best_and_likelier_than_none(weights, contexts):
    assert classifier_of([7], [weights]).classify_bags(WordBags.of([np.array([7], np.uint32)])) == [contexts]


@given(st.sets(st.integers(0, 40) | st.integers(2**32 - 20, 2**32 - 1), min_size=1))
def test_exactly_the_known_words_are_found(known):
    words = [*range(41), 2**20, *range(2**32 - 20, 2**32)]
    classifier = classifier_of(sorted(known), [[100]] * len(known))
    found = classifier.classify_bags(WordBags.of(np.array(words, np.uint32).reshape(-1, 1)))
    assert {word for word, contexts in zip(words, found, strict=True) if contexts} == known
