from dataclasses import replace

import msgspec
import numpy as np
import pytest

from es_ake import Extractor, RefusedError
from es_ake.methods.default.features.schema import FEATURES, SURFACE_FEATURES, SURFACE_ROW
from es_ake.methods.default.model import GENERATION, Papers, RankerModel, model_for, shipped_models
from es_ake.methods.default.ranker import DefaultRanker

ENGLISH, MULTILINGUAL = (model_for(code, shipped_models(GENERATION)) for code in ("en", "fr"))
TEXT = "Cover crops cut soil erosion. Small farms sow cover crops after the wheat harvest."
FRENCH = "Les pompes à chaleur réduisent la consommation des bâtiments et les émissions de carbone."


def described(model, **changes):
    return replace(model, description=msgspec.structs.replace(model.description, **changes))


def extract(text, *models):
    extractor = Extractor()
    extractor.method = DefaultRanker(extractor.settings, None, models)
    return extractor.extract(text).keywords


def test_a_record_has_the_columns_of_the_matrix():
    [record] = np.arange(len(SURFACE_FEATURES), dtype=np.float32).view(SURFACE_ROW)
    assert [FEATURES[int(column)] for column in (record["before"][1], record["capitals"])] == [
        "before name",
        "capitals",
    ]


def test_features_are_matched_by_name(tmp_path):
    def backwards(layers):
        (weights, biases), *rest = layers
        return [(weights[:, ::-1], biases), *rest]

    model = described(ENGLISH, rank_features=ENGLISH.description.rank_features[::-1])
    replace(model, rank=backwards(model.rank), papers=Papers(*map(backwards, model.papers))).save(
        tmp_path / "reversed.npz"
    )
    assert extract(TEXT, RankerModel.load(tmp_path / "reversed.npz")) == extract(TEXT) != extract(TEXT, model)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rank_features": ["mood", *ENGLISH.description.rank_features[1:]]}, "reads the feature 'mood'"),
        ({"screen_features": ["enclosed", *ENGLISH.description.screen_features[1:]]}, "reads the feature 'enclosed'"),
        ({"rank_features": ENGLISH.description.rank_features[1:]}, "wrong size"),
        ({"signals": ENGLISH.description.signals[::-1]}, "other vocabulary matches"),
        ({"selection": {"min_shortlist": 5}}, "missing required field"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(tmp_path, changes, message):
    described(ENGLISH, **changes).save(tmp_path / "odd.npz")
    with pytest.raises(RefusedError, match=message):
        RankerModel.load(tmp_path / "odd.npz")


def test_a_model_serves_its_own_languages_with_its_own_constants():
    strict = msgspec.structs.replace(MULTILINGUAL.description.selection, min_score=1)
    for languages in [(), ("fr",)]:
        model = described(MULTILINGUAL, languages=languages, selection=strict)
        assert extract(FRENCH, model) == [] != extract(FRENCH)
        assert extract(TEXT, model) == extract(TEXT)


def test_the_gate_sends_each_text_of_a_batch_to_its_own_network():
    abstract = (
        "Adaptive finite element methods for control problems\n\nWe derive a posteriori error estimates for the "
        "finite element approximation of constrained optimal control problems governed by elliptic equations. The "
        "estimators are shown to be reliable and efficient, and numerical experiments confirm the convergence rates."
    )
    post = "Why is my bread so dense?\n\nI've tried twice, and it just won't rise. Is it my yeast, or my oven? Help!"
    everyday = replace(ENGLISH, papers=None)
    assert extract(post) == extract(post, everyday)
    assert (
        extract(abstract)
        == extract(abstract, replace(everyday, rank=ENGLISH.papers.rank))
        != extract(abstract, everyday)
    )
    texts = ["", abstract, post, "", abstract, ""]
    assert [result.keywords for result in Extractor().extract_many(texts)] == list(map(extract, texts))
