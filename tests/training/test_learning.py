import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake import Extractor, RefusedError, learn
from es_ake.text.clean import clean
from es_ake.training.profiles import learning
from es_ake.training.profiles.counting import count_tags
from es_ake.vocabulary.build import build_vocabulary
from tests.tagged import DOCUMENTS, SHELVES, TAGS

FARMING = "Wheat and maize growers lost their harvest to drought, and the soil recovered slowly."
FOOTER = "Our newsletter on machine learning arrives every week."

prose = st.lists(st.sampled_from([*FARMING.split(), *DOCUMENTS[12][1].split(), "\n", "(", "&amp;", "<b>"])).map(
    " ".join
)


@pytest.fixture(scope="module")
def learned():
    return learn(DOCUMENTS, TAGS)


@pytest.fixture(scope="module")
def extractor(learned):
    return Extractor(profile=learned.profile)


def keywords(profile, text=FARMING, **settings):
    return {keyword.value: keyword for keyword in Extractor(profile=profile, **settings).extract(text).keywords}


def test_it_reports_a_gain_on_documents_held_out(learned):
    assert (learned.tagged, learned.language) == (sum(map(bool, TAGS)), "en")
    assert learned.after > 2 * learned.before > 0
    assert learned.profile.tags["Informatics"] == 12


def test_a_tag_that_is_never_written_is_implied(learned):
    found = keywords(learned.profile, f"<p>{FARMING}</p>")
    tag = found["agronomy and husbandry"]
    assert (tag.text, tag.implied, tag.start, tag.end) == ("Agronomy & Husbandry", True, None, None)
    assert [keyword.text for keyword in found.values() if keyword.implied] == [tag.text]


def test_a_known_tag_is_found_whatever_its_grammar(learned):
    assert "slowly" not in keywords(None)
    tag = keywords(learned.profile)["slowly"]
    assert (FARMING[tag.start : tag.end], tag.implied) == ("slowly", False)


def test_a_text_unlike_the_collection_keeps_its_keywords_and_implies_nothing(learned):
    text = "Violinists rehearse Brahms sonatas."
    found = keywords(learned.profile, text)
    assert "violinist" in found
    assert not any(keyword.implied for keyword in found.values())
    assert not keywords(learned.profile, "")


def test_curation_holds_for_tags(learned):
    assert {"agronomy and husbandry", "slowly"} <= keywords(learned.profile).keys()
    blocked = keywords(learned.profile, curation={"blocked": ["husbandry", "recovered slowly"]})
    assert "agronomy and husbandry" not in blocked
    assert "slowly" not in blocked or blocked["slowly"].start is None
    merged = keywords(learned.profile, curation={"synonyms": {"farming": ["Agronomy & Husbandry"]}})
    assert merged["farming"].implied


def test_scores_are_explained_and_can_be_cut_off(learned):
    found = keywords(learned.profile, explain=True)
    tag = found["agronomy and husbandry"]
    assert tag.explanation == {"learned tags": pytest.approx(tag.score, abs=1e-4)}
    assert found["drought"].explanation["learned tags"] > 0
    above = keywords(learned.profile, min_score=tag.score + 1e-6)
    assert list(above) == [value for value, keyword in found.items() if keyword.score > tag.score]


def test_a_tag_in_boilerplate_is_no_mention():
    profile = learn([[*parts, FOOTER] for parts in DOCUMENTS], TAGS).profile
    assert "machine learning" in keywords(profile, "Machine learning helps growers.")
    assert "machine learning" not in keywords(profile, [FARMING, FOOTER])


@given(st.lists(prose | st.text(max_size=40), max_size=6))
def test_a_batch_equals_single_calls(extractor, texts):
    results = list(extractor.extract_many(texts))
    assert results == [extractor.extract(text) for text in texts]
    assert all(keyword.implied == (keyword.start is None) for result in results for keyword in result.keywords)
    for text, result in zip(texts, results, strict=True):
        mentions = [keyword for keyword in result.keywords if not keyword.implied and clean(text).text == text]
        assert all(text[keyword.start : keyword.end].split() == keyword.text.split() for keyword in mentions)


def test_the_order_of_the_documents_and_copies_of_them_change_nothing(learned):
    assert learn(DOCUMENTS[::-1] * 2, TAGS[::-1] * 2).profile.checksum == learned.profile.checksum


def test_tags_that_teach_nothing_leave_the_default_ranker():
    learned = learn(DOCUMENTS, [[f"ticket {number}"] for number in range(len(DOCUMENTS))])
    assert (learned.before, learned.after, learned.profile.tag_model) == (0, 0, None)
    assert len(learned.profile.tags) == len(DOCUMENTS)
    assert keywords(learned.profile) == keywords(learn(DOCUMENTS).profile)


def test_random_tags_show_no_gain_from_being_memorised():
    tags = [[f"code {number // 2}"] for number in range(len(DOCUMENTS))]
    random.Random(0).shuffle(tags)
    assert learn(DOCUMENTS, tags).after < 3


def test_a_tag_that_is_seldom_right_is_not_implied():
    tags = [[*own[1:], *["Featured"] * (number % 4 == 0)] for number, own in enumerate(TAGS)]
    learned = learn(DOCUMENTS, tags)
    assert learned.after > learned.before
    results = Extractor(profile=learned.profile).extract_many(DOCUMENTS)
    assert not any(keyword.implied for result in results for keyword in result.keywords)


def test_tags_taken_from_the_text_are_never_implied():
    profile = learn(DOCUMENTS, [[" ".join(text.split()[-2:]).strip(".")] for _, text in DOCUMENTS]).profile
    assert not profile.tag_model.implies


def test_a_synonym_implies_its_preferred_label_even_if_that_was_never_a_tag(tmp_path):
    names = ["".join(pieces) for pieces in product(["bor", "dal", "fen", "gur", "hal", "jor"], "aeiou", "kt")]
    names = names[:48] + names[:12]  # Those that come once show that a tag can be right without being known.
    terms = tmp_path / "terms.csv"
    terms.write_text("label,synonyms\n" + "".join(f"Order {name}ales,{name} weed\n" for name in {*names, "zim"}))
    build_vocabulary("weeds", terms, tmp_path)
    documents = [[f"Fields of {name} weed", text] for name, (_, text) in zip(names, DOCUMENTS, strict=True)]
    profile = learn(documents, [[f"Order {name}ales"] for name in names], home=tmp_path).profile
    best = Extractor(profile=profile, home=tmp_path).extract(["Fields of zim weed", FARMING]).keywords[0]
    assert (best.text, best.implied, best.concept.label) == ("Order zimales", True, "Order zimales")


def test_the_main_language_is_learned_and_others_get_the_default():
    subjects = {
        "Agriculture": ["le blé", "le maïs", "la récolte"],
        "Médecine": ["le vaccin", "la fièvre", "le patient"],
    }
    places = ["Lyon", "Nantes", "Lille", "Brest", "Dijon", "Rouen", "Tours"]
    rows = [
        (f"Les chercheurs de {place} ont étudié {word} pendant toute une année.", [tag])
        for tag, words in subjects.items()
        for word in words
        for place in places
    ]
    learned = learn(*zip(*rows, *zip(DOCUMENTS[:5], TAGS, strict=False), strict=True))
    assert (learned.language, learned.tagged) == ("fr", len(rows))
    [best, *_] = keywords(learned.profile, "Nous avons parlé de la fièvre et du vaccin avec les habitants.").values()
    assert (best.text, best.implied) == ("Médecine", True)
    assert keywords(learned.profile) == keywords(None)


def test_learning_without_tags_keeps_those_of_an_earlier_profile(learned):
    refreshed = learn([[*parts, FOOTER] for parts in DOCUMENTS], earlier=learned.profile).profile
    assert "newsletter" in keywords(learned.profile, FOOTER)
    assert not keywords(refreshed, FOOTER)
    assert refreshed.tags == learned.profile.tags
    assert next(iter(keywords(refreshed))) == next(iter(keywords(learned.profile)))
    assert keywords(refreshed)["drought"].score == pytest.approx(keywords(learned.profile)["drought"].score, abs=0.05)


def test_a_large_collection_is_sampled(monkeypatch):
    monkeypatch.setattr(learning, "MAX_DOCUMENTS", 52)
    assert learn(iter(DOCUMENTS)).profile.documents == 52


@pytest.mark.parametrize(
    ("documents", "tags", "message"),
    [
        (DOCUMENTS[:49], None, "It takes 50"),
        (DOCUMENTS, [[SHELVES[0]]] * 19 + [[], None] * 20 + [[]], "there are 19"),
        (DOCUMENTS, [["?!", "\x1b[0m"]] * 60, "there are 0"),
        ([], [], "It takes 20"),
        ([f"{number} 7" for number in range(60)], [["Maths"]] * 60, "no phrases"),
    ],
)
def test_too_little_is_refused(documents, tags, message):
    with pytest.raises(RefusedError, match=message):
        learn(documents, tags)


def test_spellings_of_one_tag_are_counted_together():
    tags = [["Neural Networks", "neural-network"], ["Neural Networks"], ["data set"], ["neural networks", "datasets"]]
    assert count_tags(tags, "en") == {"Neural Networks": 3, "data set": 2}
