import numpy as np
import pytest

from es_ake.methods.default.enclosed import drop_enclosed
from es_ake.methods.default.model import GENERATION, model_for, shipped_models
from es_ake.methods.default.screening import screen
from es_ake.numeric.ragged import best_first, best_rows
from es_ake.text.batch import read_batch

PUMPS = "We fit a heat pump controller. The heat pump controller is cheap."
ACTOR = "The prize went to Nora Quill. Later, Quill thanked the jury."


def left(text, chances, subjects=()):
    """What is left of the chances of these phrases."""
    batch = read_batch([text], "en")
    shortlist, features = screen(batch, model_for("en", shipped_models(GENERATION)))
    given = np.array([chances.get(key, 1e-6) for key in shortlist.keys])
    is_term, is_subject = np.zeros(len(given), np.bool_), np.isin(shortlist.keys, subjects)
    scores = drop_enclosed(batch.tokens, shortlist.phrases, shortlist.members, features, is_term, is_subject, given)
    return [scores[shortlist.keys.index(key)] for key in chances]


def test_only_one_of_a_repeated_phrase_and_its_whole_is_left():
    assert left(PUMPS, {"heat pump": 0.4, "heat pump controller": 0.3}) == [0, 0.4]
    assert left(PUMPS, {"heat pump": 0.4, "heat pump controller": 0.1}) == [0.4, 0]


def test_a_subject_stands_beside_its_whole():
    assert left(PUMPS, {"heat pump": 0.4, "heat pump controller": 0.3}, ["heat pump"]) == [0.4, 0.3]


def test_a_word_stays_only_if_it_is_clearly_likelier():
    assert left(PUMPS, {"controller": 0.4, "heat pump controller": 0.35}) == [0, 0.35]
    assert left(PUMPS, {"controller": 0.4, "heat pump controller": 0.1}) == [0.4, 0.1]


def test_a_surname_goes_after_the_full_name():
    assert left(ACTOR, {"quill": 0.3, "nora quill": 0.4}) == [0, 0.4]


@pytest.mark.parametrize("most", [0, 1, 7, 100, 101, 500])
def test_the_best_rows_are_those_that_sorting_gives(most):
    scores, bounds = np.random.default_rng(0).integers(0, 40, 400).astype(np.float32), np.array([0, 0, 3, 400])
    rows, found = best_rows(scores, bounds, np.full(3, most))
    assert found.tolist() == [0, 0, min(3, most), min(3, most) + min(397, most)]
    assert rows.tolist() == [*best_first(scores[:3])[:most], *(3 + best_first(scores[3:])[:most])]


def test_a_word_that_is_repeated_only_to_modify_one_noun_goes():
    assert left(PUMPS, {"heat": 0.4, "heat pump controller": 0.1}) == [0, 0.1]
