import random

import numpy as np
import pytest

from es_ake import Extractor, Profile, RefusedError, learn
from es_ake.methods.default.features.schema import COLUMN, GROUPS
from es_ake.methods.default.model import GENERATION, model_for, shipped_models
from es_ake.methods.default.screening import screen
from es_ake.pipeline.reading import Reader
from es_ake.text.batch import read_batch
from es_ake.training.profiles.drift import has_drifted
from es_ake.training.profiles.statistics import learn_statistics
from tests.collection import FARMING, SAILING, posts

MODEL = model_for("en", shipped_models(GENERATION))
POSTS = posts(FARMING, 200)
COLLECTION = [name for name, group in GROUPS.items() if group == "collection"]


@pytest.fixture(scope="module")
def profile():
    return learn(POSTS).profile


def features(text, sample):
    """The features of each of a text's phrases, given the statistics of a sample."""
    statistics = learn_statistics([read_batch(sample, "en")])["en"]
    shortlist, rows = screen(read_batch([text], "en"), MODEL, statistics=statistics)
    return dict(zip(shortlist.keys, rows, strict=True))


def values(text, **settings):
    return [keyword.value for keyword in Extractor(**settings).extract(text).keywords]


def test_a_document_of_the_sample_is_described_as_if_it_were_new():
    text, others = "Soil and zebras\n\nZebras trample the soil.", POSTS
    sampled, new = features(text, [text, *others]), features(text, others)
    counted = [COLUMN[name] for name in ("other documents", "summed chance", "times in titles", "mean holders")]
    assert sampled["soil"][counted] == pytest.approx(new["soil"][counted], abs=1e-4)
    assert sampled["soil"][counted].all()
    assert not sampled["zebra"][counted].any()


def test_copies_of_a_document_count_once():
    text = "Soil and zebras\n\nZebras trample the soil."
    assert features(text, [text] * 5 + POSTS)["zebra"][COLUMN["elsewhere"]] == 0


def test_with_no_statistics_the_collections_features_are_zero():
    _, rows = screen(read_batch(POSTS[:5], "en"), MODEL)
    assert len(rows) and not rows[:, [COLUMN[name] for name in COLLECTION]].any()


def test_a_subject_of_the_collection_rises_above_what_one_document_says(profile):
    text = "Notes from the weekend\n\nWe talked about the gazebo, and later about compost."
    plain, informed = (
        {keyword.value: keyword.score for keyword in Extractor(profile=given).extract(text).keywords}
        for given in (None, profile)
    )
    assert informed["compost"] / informed["gazebo"] > max(1, 1.5 * plain["compost"] / plain["gazebo"])


def test_a_subject_may_stand_beside_a_narrower_keyword(profile):
    text = "Measuring {0} moisture\n\nIn summer the {0} moisture falls. A probe reads the {0} moisture."
    assert "loam" not in values(text.format("loam"), profile=profile)
    assert {"soil", "soil moisture"} <= set(values(text.format("soil"), profile=profile))


def test_a_result_is_the_same_alone_in_any_batch_and_after_saving(profile):
    texts = POSTS[:30] + posts(FARMING, 30, seed=1) + ["", "Les pompes à chaleur remplacent les chaudières."]
    random.Random(0).shuffle(texts)
    saved = Extractor(profile=Profile.from_bytes(profile.to_bytes()))
    assert list(Extractor(profile=profile).extract_many(texts)) == list(map(saved.extract, texts))


def test_a_language_that_the_sample_lacks_is_ranked_as_with_no_profile(profile):
    text = "Le compost nourrit le sol. Les agriculteurs épandent du compost avant les semis."
    assert Extractor(profile=profile).extract(text) == Extractor().extract(text)


def test_a_profile_without_statistics_still_works(profile):
    earlier = Profile({name: array for name, array in profile.arrays.items() if not name.startswith("statistics")})
    text = "Notes from the weekend\n\nWe talked about the gazebo, and later about compost."
    assert Extractor(profile=earlier).extract(text) == Extractor().extract(text)


@pytest.mark.parametrize("name", ["sums", "hashes", "familiarity"])
def test_damaged_statistics_are_refused(profile, name):
    damaged = Profile(profile.arrays)
    damaged.arrays[f"statistics_en_{name}"] = profile.arrays[f"statistics_en_{name}"][:-1]
    with pytest.raises(RefusedError, match="wrong size"):
        Profile.from_bytes(damaged.to_bytes())


@pytest.mark.parametrize("number", [-4, 0, 1e9])
def test_absurd_statistics_still_give_scores(profile, number):
    sums = np.full_like(profile.arrays["statistics_en_sums"], number)
    keywords = Extractor(profile=Profile(profile.arrays | {"statistics_en_sums": sums})).extract(POSTS[0]).keywords
    assert all(0 < keyword.score <= 1 for keyword in keywords)


def test_explain_names_the_collection(profile):
    keywords = Extractor(profile=profile, explain=True).extract(POSTS[0]).keywords
    assert any("collection" in keyword.explanation for keyword in keywords)


def test_drift_is_told_from_more_of_the_same(profile):
    reader = Reader("auto", 10_000)
    assert not has_drifted(profile, POSTS, reader)
    assert not has_drifted(profile, posts(FARMING, 200, seed=1), reader)
    assert has_drifted(profile, POSTS[:80] + posts(SAILING, 120), reader)
    assert not has_drifted(profile, posts(SAILING, 10), reader)
