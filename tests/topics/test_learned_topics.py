import random

import numpy as np
import pytest

from es_ake import Extractor, Profile, RefusedError, learn
from es_ake.training.implied import NEVER
from es_ake.training.topics.thresholds import Scored, choose_thresholds, measure
from es_ake.vocabulary.build import build_vocabulary

SHELVES = {
    "Shelf A": "wheat maize barley tractor harvest fertiliser orchard pasture".split(),
    "Shelf B": "vaccine fever surgeon clinic insulin tumour nurse asthma".split(),
    "Shelf C": "compiler kernel database router server browser cache firewall".split(),
}
FARM = "The tractor left the orchard, and the barley harvest began."


def collection(count=150):
    """Texts tagged with a shelf that they never name. They all mention the weather, which is seldom a tag."""
    generator, documents, tags = random.Random(0), [], []
    for number in range(count):
        shelf = list(SHELVES)[number % 3]
        first, second, third, fourth = generator.sample(SHELVES[shelf], 4)
        documents.append([f"Weather and the {first}", f"A {second} met the {third}, with {fourth} in the weather."])
        tags.append([shelf, *["weather"] * (number % 50 == 0)])
    return documents, tags


@pytest.fixture(scope="module")
def learned():
    return learn(*collection())


def labels(text, **settings):
    return [topic.label for topic in Extractor(**settings).extract(text).topics]


def test_own_tags_are_the_list_and_are_given_where_the_text_lacks_them(learned):
    profile = Profile.from_bytes(learned.profile.to_bytes())
    assert labels(["Weather", f"{FARM} The weather held."], profile=profile, topics="tags") == ["Shelf A"]
    assert labels("Violinists rehearse Brahms sonatas.", profile=profile, topics="tags") == []
    report = learned.topics
    assert report.before.f1 < 20
    assert min(report.after.precision, report.after.recall, report.after.implied_precision) > 90


def test_a_batch_equals_single_calls(learned):
    extractor, texts = Extractor(profile=learned.profile, topics="tags", explain=True), [*collection(9)[0], "", FARM]
    results = list(extractor.extract_many(texts))
    assert results == [extractor.extract(text) for text in texts]
    assert results[-1].topics[0].explanation["learned tags"] > 0.3


def test_absent_tags_that_cannot_be_foreseen_are_never_given():
    documents, tags = collection()
    random.Random(1).shuffle(tags)
    learned = learn(documents, tags)
    assert learned.profile.topic_model.implied_threshold == NEVER
    assert learned.topics.after.implied_precision is None
    assert labels(FARM, profile=learned.profile, topics="tags", topic_threshold=0.01) == []


@pytest.fixture
def shelves(tmp_path):
    rows = "id,label,synonyms\na,Farming,Shelf A\nb,Medicine,Shelf B\nc,Computing,Shelf C\nm,Music,\n"
    (tmp_path / "list.csv").write_text(rows)
    build_vocabulary("shelves", tmp_path / "list.csv", tmp_path)
    return {"topics": "shelves", "home": tmp_path}


def test_learned_tags_serve_any_list_that_has_them_and_a_new_topic_keeps_its_score(learned, shelves):
    assert labels(FARM, profile=learned.profile, **shelves) == ["Farming"]
    music = ["Music", "Music was played."]
    taught, untaught = (Extractor(profile=each, **shelves).extract(music).topics for each in (learned.profile, None))
    assert taught[0] == untaught[0]


def test_tags_may_be_the_ids_of_a_list(shelves):
    documents, tags = collection()
    learned = learn(documents, [[own[0][-1].lower()] for own in tags], **shelves)
    assert learned.topics.list_name == "shelves"
    assert Extractor(profile=learned.profile, **shelves).extract(FARM).topics[0].score > 0.7


def test_tags_about_something_else_are_ignored_or_refused(learned, topic_home, caplog):
    desk, text = {"topics": "desk", "home": topic_home}, ["Trains", "The train was late."]
    assert labels(text, profile=learned.profile, **desk) == labels(text, **desk) != []
    assert "Few of the profile's tags" in caplog.text
    with pytest.raises(RefusedError, match="labels or ids of desk"):
        learn(*collection(), **desk)


def test_documents_without_tags_still_give_a_profile():
    documents = collection()[0]
    assert learn(documents, [[] for _ in documents]).profile.checksum == learn(documents).profile.checksum


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("topic_word_topics", lambda array: array + 100),
        ("topic_word_bounds", lambda array: array[::-1]),
        ("topic_counts", lambda array: array[1:]),
        ("topic_coefficients", lambda array: array * np.nan),
        ("topic_names", lambda array: array[:1]),
    ],
)
def test_a_damaged_topic_model_is_refused(learned, name, damage):
    with pytest.raises(ValueError, match=name):
        Profile(learned.profile.arrays | {name: damage(learned.profile.arrays[name])})


def test_the_implied_threshold_is_where_more_than_half_are_right():
    scores = np.repeat([0.9, 0.6, 0.4], [40, 40, 200])
    is_right = np.concatenate([np.arange(40) < 36, np.arange(40) < 16, np.arange(200) < 40])
    scored = Scored(scores, np.ones(280, np.bool_), is_right, 100)
    threshold, implied_threshold = choose_thresholds(scored)
    assert 0.4 < implied_threshold <= 0.6
    assert measure(scored, threshold, implied_threshold)[:2] == (65, 52)
