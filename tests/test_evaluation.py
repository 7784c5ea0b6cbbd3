import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake.evaluation import Measures, Scores, f1_at, score

LABELS = [["Neural Networks", "neural network", "learning"], ["tide"]]
KEYWORDS = [["neural  network", "Neural networks", "noise", "learned"], ["wave"]]


def test_labels_match_once_after_stemming_and_empty_slots_count():
    scores = score(LABELS, KEYWORDS, [2, 5])
    assert scores.micro[2] == Measures(25, pytest.approx(100 / 3), pytest.approx(200 / 7))
    assert scores.micro[5] == Measures(20, pytest.approx(200 / 3), pytest.approx(400 / 13))
    assert scores.macro[5] == Measures(20, 50, pytest.approx(200 / 7))
    assert f1_at(LABELS, KEYWORDS) == pytest.approx(400 / 23)


def test_collections_weigh_the_same_in_a_mean():
    mean = Scores.mean([score([["a"]] * 3, [["a"]] * 3), score([["a"]], [["b"]])])
    assert (mean.documents, mean.micro[5].recall, mean.macro[10].precision) == (4, 50, 5)


PHRASES = st.lists(st.sampled_from(["a", "b", "cats", "cat", "d e"]))


@given(st.lists(st.tuples(PHRASES, PHRASES)))
def test_f1_lies_between_precision_and_recall(documents):
    scores = score([labels for labels, _ in documents], [keywords for _, keywords in documents])
    for measures in scores.micro.values():
        low, high = sorted([measures.precision, measures.recall])
        assert 0 <= low <= measures.f1 + 1e-9 <= high + 2e-9 <= 100.001
