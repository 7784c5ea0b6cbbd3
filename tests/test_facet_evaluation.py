import pytest

from es_ake.facet_evaluation import FacetAccumulator, FacetScores


def scores(documents):
    accumulator = FacetAccumulator()
    for tags, keywords in documents:
        accumulator.add(tags, keywords)
    return accumulator.scores()


def test_the_figures_of_a_small_collection():
    found = [(["cover-crops"], [("cover crop", "Cover crops"), (f"farm {n}", f"farm {n}")]) for n in range(4)]
    missed, extra = (["cover_crop"], []), ([], [("cover crop", "cover crop")])
    assert scores([*found, missed, extra]) == FacetScores(
        f1=pytest.approx(200 * 4 / (60 + 5)), click=80, top_50=2, singles=pytest.approx(100 * 4 / 9)
    )


def test_a_tag_is_matched_once_by_either_name_and_only_in_the_first_ten():
    assert scores([(["SVM"], [("support vector machine", "SVMs"), ("svm", "SVM")])]).f1 == pytest.approx(200 / 11)
    assert scores([(["tide"], [*((f"w{n}", f"w{n}") for n in range(10)), ("tide", "tide")])]).f1 == 0


def test_nothing_scores_nothing():
    assert scores([]) == FacetScores(0, 0, 0, 0)
