import numpy as np
import pytest

from es_ake import Extractor, Profile, RefusedError, normalize
from es_ake.numeric.npz import pack
from es_ake.training.profiles.untagged import learn_profile
from tests.profile.test_boilerplate import stories


def profile_of(counts, **settings):
    """Each text stands in so many documents, followed by a story of its own."""
    texts = [text for text, count in counts.items() for _ in range(count)]
    fillers = stories(max(len(texts), 60))
    documents = [f"{text[:-1]} by {filler.lower()}" for text, filler in zip(texts, fillers, strict=False)]
    return Profile.from_bytes(learn_profile(documents + fillers[len(texts) :], Extractor(**settings)).to_bytes())


def values(text, profile):
    return [keyword.value for keyword in Extractor(profile=profile).extract(text).keywords]


def test_an_acronym_that_is_defined_one_way_has_its_long_form():
    profile = profile_of({"We ran a life cycle assessment (LCA).": 4, "They doubt the LCA.": 10})
    assert "life cycle assessment" in values("Nobody has read the LCA.", profile)
    assert normalize("lca", profile=profile) == "life cycle assessment"


def test_an_acronym_with_two_meanings_stays():
    profile = profile_of({"We use natural language processing (NLP).": 4, "We use nonlinear programming (NLP).": 3})
    assert normalize("NLP", profile=profile) == "nlp"


def test_an_acronym_leaves_the_word_that_it_spells_alone():
    profile = profile_of({"We report mean average precision (MAP).": 5})
    assert [normalize(word, profile=profile) for word in ("MAP", "map")] == ["mean average precision", "map"]


def test_closed_and_open_spellings_take_the_commoner():
    profile = profile_of({"They fund a bikeshare.": 3, "They fund a bike share.": 6, "They fund a bike-share.": 2})
    assert {normalize(form, profile=profile) for form in ("bikeshare", "Bike-Shares")} == {"bike share"}


def test_a_name_is_one_with_or_without_its_title():
    profile = profile_of({"We met Mayor Olivia Stone.": 3, "We met Olivia Stone.": 6})
    assert "olivia stone" in values("The crowd booed Mayor Olivia Stone.", profile)


def test_a_surname_of_two_people_stays():
    profile = profile_of({"We met Olivia Okafor.": 6, "We met Daniel Okafor.": 5})
    assert normalize("Okafor", profile=profile) == "okafor"


def test_a_plural_that_the_collection_has_as_a_name_is_one_in_headings_too():
    profile = profile_of({"We wrote the shop in Rails.": 6})
    assert [normalize(word, profile=profile) for word in ("Rails", "rails", "rail")] == ["rails", "rails", "rail"]


def test_a_term_that_some_write_with_capitals_is_no_name():
    profile = profile_of({"We trained two Random Forests.": 2, "We trained a random forest.": 6})
    assert "random forest" in values("They also tried Random Forests on the data.", profile)


@pytest.mark.parametrize(
    ("language", "value", "forms"),
    [
        ("ru", "пенсия", ["пенсии", "пенсию", "пенсией"]),
        ("ru", "солнечная батарея", ["солнечной батареи", "солнечную батарею"]),
        ("fi", "kauppa", ["kaupan", "kaupassa"]),
        ("fr", "métavers", []),
        ("fr", "transducteur", ["transducteurs"]),
    ],
)
def test_inflected_forms_share_the_base_form(language, value, forms):
    documents = [f"{number}: {form}, {number}" for number, form in enumerate([value, *forms] * 50)]
    profile = learn_profile(documents, Extractor(language=language))
    assert {normalize(form, language=language, profile=profile) for form in [value, *forms]} == {value}


@pytest.mark.parametrize("line", ["en\tno value", "en\tbell\tring\x07"])
def test_damaged_spellings_are_refused(line):
    arrays = profile_of({}).arrays | {"spellings": pack([line])}
    with pytest.raises(ValueError, match="spellings"):
        Profile({name: np.asarray(array) for name, array in arrays.items()})


def test_an_index_and_a_profile_are_not_given_together():
    with pytest.raises(RefusedError, match="its own profile"):
        normalize("tide", "articles", profile=profile_of({}))


def test_a_part_of_one_persons_name_stands_for_the_whole():
    counts = {"We met Ngozi McAllister.": 8, "We met Judge McAllister.": 4, "We met Ngozi.": 2}
    profile = profile_of(counts)
    found = {normalize(name, profile=profile) for name in ("Ngozi", "McAllister", "Judge McAllister")}
    assert found == {"ngozi mcallister"}
