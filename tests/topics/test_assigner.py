import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake import Extractor, RefusedError, learn
from es_ake.vocabulary.build import build_vocabulary
from tests.tagged import DOCUMENTS

CARS = [
    "Electric cars sell well",
    "Sales of the electric car rose again. An EV now costs less than electric vehicles did.",
]
WORDS = "electric car train Kubernetes work from home net zero , ( . \n the music violin 数据 data set".split(" ")


@pytest.fixture(scope="module")
def extractor(topic_home):
    return Extractor(topics="desk", home=topic_home, explain=True)


def topics(extractor, document):
    return {topic.label: topic for topic in extractor.extract(document).topics}


def test_every_synonym_counts_for_the_preferred_label(extractor):
    best = extractor.extract(CARS).topics[0]
    assert (best.label, best.id) == ("Electric vehicles", "2")
    assert (best.explanation["mentions"], best.explanation["in the title"]) == (4, 1)


@pytest.mark.parametrize(
    ("phrase", "label"),
    [
        ("work from home", "Remote work"),
        ("the Convention on the Rights of the Child", "Convention on the Rights of the Child"),
        ("crime, law and justice", "Crime, law and justice"),
        ("net-zero", "Net zero"),
        ("a data set", "Datasets"),
    ],
)
def test_a_label_of_any_length_or_grammar_is_found(extractor, phrase, label):
    found = topics(extractor, [f"On {phrase}", f"The minister spoke about {phrase} on Monday."])
    assert found[label].explanation["mentions"] == 2


def test_a_comma_parts_the_words_of_a_short_label(topic_home):
    extractor = Extractor(topics="desk", home=topic_home, explain=True, topic_threshold=1e-6)
    assert "mentions" not in topics(extractor, "He cast the net, zero fish came.")["Net zero"].explanation


def test_a_label_that_is_never_used_comes_from_meaning_or_from_narrower_topics(extractor):
    concert = ["Songs for piano and guitar", "The band played jazz melodies, and the orchestra joined the singers."]
    assert topics(extractor, concert)["Music"].explanation.keys() == {"likeness"}
    travel = ["Trains, bicycles and electric cars", "Commuters swap the train for a bicycle or an electric car."]
    assert topics(extractor, travel)["Transport"].explanation["narrower mentions"] == 6


@pytest.mark.parametrize("text", ["", "?!", "Knead the dough, and let it rise for an hour before baking the loaf."])
def test_a_text_that_nothing_fits_gets_nothing(extractor, text):
    assert extractor.extract(text).topics == []


def test_a_heading_is_never_assigned_but_stands_above_its_topics(extractor):
    found = extractor.extract(["Net zero and the environment", "Net zero helps the environment."]).topics
    assert "Environment" not in [topic.label for topic in found]
    assert extractor.topic_source.with_broader(found[:1]) == ["Net zero", "Environment"]


def test_a_broader_label_is_matched_whatever_its_punctuation_or_width(extractor):
    desk = extractor.topic_source.thesaurus
    assert [[desk.concept(each).id for each in desk.ancestors(desk.number_of(key))] for key in "234"] == [["1"]] * 3


def test_the_threshold_cuts_the_same_scores(topic_home):
    low = Extractor(topics="subjects", home=topic_home, topic_threshold=0.01).extract(DOCUMENTS[0]).topics
    high = Extractor(topics="subjects", home=topic_home, topic_threshold=low[1].score).extract(DOCUMENTS[0]).topics
    assert len(low) > 2
    assert high == low[:2]


def test_topics_and_keywords_do_not_depend_on_each_other(topic_home):
    def results(**settings):
        return list(Extractor(home=topic_home, **settings).extract_many(DOCUMENTS[:10]))

    usual = results(topics="subjects")
    other = results(topics="subjects", method="textrank", top=2, vocabularies=[], curation={"blocked": ["maize"]})
    assert [result.topics for result in usual] == [result.topics for result in other]
    assert [result.keywords for result in usual] == [result.keywords for result in results()]


@given(st.lists(st.lists(st.sampled_from(WORDS)).map(" ".join) | st.text(max_size=30), max_size=6))
def test_a_batch_equals_single_calls(extractor, texts):
    results = list(extractor.extract_many(texts))
    assert results == [extractor.extract(text) for text in texts]
    for result in results:
        scores = [topic.score for topic in result.topics]
        assert scores == sorted(scores, reverse=True)
        assert len({topic.id for topic in result.topics}) == len(scores)


def test_boilerplate_is_no_evidence(topic_home):
    footer = "Our newsletter on Kubernetes and more Kubernetes arrives every week."
    profile = learn([[*parts, footer] for parts in DOCUMENTS], home=topic_home).profile
    document = ["A note", footer]
    assert "Kubernetes" in topics(Extractor(topics="desk", home=topic_home), document)
    assert not topics(Extractor(topics="desk", home=topic_home, profile=profile), document)


def test_an_excluded_branch_gives_no_topics(topic_home):
    assert not topics(Extractor(topics="desk", home=topic_home, curation={"excluded_branches": ["Transport"]}), CARS)


@pytest.mark.parametrize(
    ("code", "label", "document"),
    [
        ("fr", "Réseau social", ["Les réseaux sociaux", "Les jeunes passent leur temps sur les réseaux sociaux."]),
        ("zh", "机器学习", ["机器学习的应用", "本文研究机器学习在医学图像中的应用。机器学习提高了诊断的准确率。"]),
        ("en", "Kubernetes", ["Kubernetes im Betrieb", "Wir haben Kubernetes eingeführt, und es läuft seit Jahren."]),
    ],
)
def test_other_languages_are_matched(tmp_path, code, label, document):
    (tmp_path / "list.txt").write_text(f"{label}\nFootball\n", "utf-8")
    build_vocabulary("own", tmp_path / "list.txt", tmp_path, code)
    result = Extractor(topics="own", home=tmp_path).extract(document)
    assert result.language != "en"
    assert [topic.label for topic in result.topics] == [label]


def test_a_list_of_function_words_alone_works(tmp_path):
    (tmp_path / "list.txt").write_text("The Who\n")
    build_vocabulary("own", tmp_path / "list.txt", tmp_path)
    extractor = Extractor(topics="own", home=tmp_path, topic_threshold=0.001)
    assert list(topics(extractor, ["The Who", "The Who played all night."])) == ["The Who"]


def test_a_list_that_cannot_serve_is_refused(tmp_path):
    (tmp_path / "titles.txt").write_text("page_title\nSolar_power\n")
    build_vocabulary("titles", tmp_path / "titles.txt", tmp_path)
    for name, cause in [("desk", "not installed"), ("titles", "list of titles"), ("tags", "learn --tags")]:
        with pytest.raises(RefusedError, match=cause):
            Extractor(topics=name, home=tmp_path)


def test_the_synonyms_of_a_users_thesaurus_share_a_value(topic_home, tmp_path):
    def values(home, **settings):
        return [keyword.value for keyword in Extractor(home=home, **settings).extract(CARS).keywords]

    assert values(topic_home).count("electric vehicle") == 1
    assert "electric car" not in values(topic_home)
    assert "e-car" in values(topic_home, curation={"synonyms": {"e-car": ["electric car"]}})
    build_vocabulary("stw", topic_home / "desk.csv", tmp_path)
    assert "electric car" in values(tmp_path, context="economics")
