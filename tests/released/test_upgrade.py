"""What the first release stored must still do its job. Mend the code when these fail, and leave the samples alone."""

import hashlib
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from es_ake import Extractor, Profile, learn
from es_ake.evaluation import f1_at
from es_ake.methods.default import model
from es_ake.methods.default.features.schema import FEATURES
from es_ake.methods.default.ranker import screen
from es_ake.text.batch import read_batch
from es_ake.text.keys import term_key, term_keys
from es_ake.text.languages.english.lexicon import english
from es_ake.text.languages.lexicon import lexicon_of
from es_ake.training.optimise import random_layers
from tests.tagged import DOCUMENTS, TAGS

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected.json").read_bytes())
PROFILE, CLASSIFIER = HERE / "tuned.profile", str(HERE / "classifier.npz")
LEXICON_KEYS = {
    "en": "338fe3b058ab72ee",
    "de": "baa653c46ecf0de3",
    "es": "2bc61d39fb91cb50",
    "fr": "aca0453df90f65ab",
    "pt": "c08e93ab2ac2884d",
}


def keywords(**settings):
    results = Extractor(**settings).extract_many(EXPECTED["texts"])
    return [[keyword.text for keyword in result.keywords] for result in results]


@pytest.fixture
def home(tmp_path):
    (tmp_path / "vocabularies").mkdir()
    shutil.copy(HERE / "health.vocab", tmp_path / "vocabularies")
    return tmp_path


@pytest.fixture
def ship_another_ranker(tmp_path, monkeypatch):
    """Act as a release whose default has other features, weights and selection constants."""

    def ship():
        old, generation = model.model_for("en", model.shipped_models(1)), model.GENERATION + 1
        names, generator = ["once", "letters", "mean zipf"], np.random.default_rng(0)
        about = model.Description((), names, names, list(model.SIGNALS), model.Selection(8, 8, 99, 0, False, 0))
        layers = {"screen": random_layers([3, 4, 1], generator), "rank": random_layers([3, 4, 6], generator)}
        folder = shutil.copytree(model.DATA / "rankers", tmp_path / "rankers") / str(generation)
        folder.mkdir()
        replace(old, description=about, papers=None, **layers).save(folder / "all.npz")
        monkeypatch.setattr(model, "DATA", tmp_path)
        for module in ("methods.default.ranker", "training.profiles.trainer"):
            monkeypatch.setattr(f"es_ake.{module}.GENERATION", generation)
        return generation

    yield ship
    model.shipped_models.cache_clear()


def test_the_files_keep_their_checksums(home):
    checksums = Extractor(home=home, profile=PROFILE, classifier=CLASSIFIER).checksums()
    assert checksums.items() >= EXPECTED["checksums"].items()


def test_the_tuned_profile_keeps_its_gain():
    released = EXPECTED["f1"]
    gain = f1_at(EXPECTED["tags"], keywords(profile=PROFILE), 5) - released["default"]
    assert gain >= 0.9 * (released["tuned"] - released["default"]) > 20


def test_a_new_default_ranker_leaves_a_tuned_profile_its_keywords(ship_another_ranker):
    default, tuned = keywords(), keywords(profile=PROFILE)
    generation = ship_another_ranker()
    assert keywords() != default
    assert keywords(profile=PROFILE) == tuned
    assert Profile.from_bytes(learn(DOCUMENTS, TAGS).profile.to_bytes()).tag_model.generation == generation


def test_the_profile_still_knows_its_boilerplate():
    footer = "Subscribe to our weekly newsletter for more stories like this one."
    assert Extractor().extract(footer).keywords
    assert not Extractor(profile=PROFILE).extract(footer).keywords


def test_the_classifier_still_knows_its_contexts():
    results = Extractor(classifier=CLASSIFIER).extract_many(EXPECTED["texts"])
    assert [result.context for result in results] == EXPECTED["contexts"]


def test_the_vocabulary_still_matches_its_terms(home):
    extractor = Extractor(home=home, curation={"always": EXPECTED["terms"]}, language="en")
    for term in EXPECTED["terms"]:
        assert term in [keyword.concept.label for keyword in extractor.extract(term).keywords if keyword.concept]


def test_the_features_of_the_first_ranker_keep_their_meaning():
    first = model.model_for("en", model.shipped_models(1))
    _, features = screen(read_batch([EXPECTED["feature_text"]], "en"), first, 200)
    sums = dict(zip(FEATURES, np.abs(features).sum(axis=0).tolist(), strict=True))
    assert {name: sums[name] for name in EXPECTED["feature_sums"]} == pytest.approx(EXPECTED["feature_sums"], abs=0.01)


@pytest.mark.parametrize("code", EXPECTED["keys"])
def test_keys_are_frozen(code):
    assert {spelling: term_key(spelling, code) for spelling in EXPECTED["keys"][code]} == EXPECTED["keys"][code]


@pytest.mark.parametrize("code", LEXICON_KEYS)
def test_the_keys_of_every_listed_word_are_frozen(code):
    if code == "en":
        spellings = [spelling for word in english().words for spelling in (word, word.upper(), f"{word}s")]
    else:
        spellings = sorted(lexicon_of(code)._trie)
    assert hashlib.sha256("\n".join(term_keys(spellings, code)).encode()).hexdigest()[:16] == LEXICON_KEYS[code]
