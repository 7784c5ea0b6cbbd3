import random

import pytest

from es_ake import Extractor
from es_ake.training.profiles.untagged import learn_profile

THINGS = "barley copper glacier harbour insulin jasmine kettle lagoon magnet nickel otter pepper quartz radar".split()
FOOTER = "Subscribe to the Acme Gazette for weekly market insights. Copyright {} Acme Publishing Group."


def stories(count):
    generator = random.Random(0)
    return ["The {} {} near the {} needs a {} {}.".format(*generator.sample(THINGS, 5)) for _ in range(count)]


def values(documents):
    extractor = Extractor(profile=learn_profile(documents, Extractor()))
    return [" | ".join(keyword.value for keyword in result.keywords) for result in extractor.extract_many(documents)]


def test_a_footer_yields_no_keywords_though_its_year_varies():
    documents = [f"{story} {FOOTER.format(1950 + n)}" if n < 60 else story for n, story in enumerate(stories(100))]
    assert "acme" in str(Extractor().extract(documents[0])).lower()
    found = values(documents)
    assert all(found)
    assert not [line for line in found if "acme" in line or "insight" in line or "copyright" in line]


@pytest.mark.parametrize("placeholder", ["No summary text has been supplied.", "Sent from my Zephyr tablet"])
def test_a_placeholder_joined_to_a_title_yields_no_keywords(placeholder):
    titles = [story.rstrip(".") for story in stories(100)]
    found = values([f"{title} {placeholder}" if n % 2 else title for n, title in enumerate(titles)] + [placeholder])
    assert all(found[:-1])
    assert found[-1] == ""
    assert not [line for line in found if "summary" in line or "zephyr" in line]


@pytest.mark.parametrize("topic", ["climate change", "the World Health Organization", "magnetic resonance imaging"])
def test_a_common_topic_stays(topic):
    found = values([f"{story[:-1]} because of {topic}." for story in stories(100)])
    assert sum(topic.split()[-1].lower() in line for line in found) > 90


def test_copies_of_a_document_keep_their_keywords():
    text = "Tidal turbines power the island. The tidal turbines replace diesel generators"
    copies = [f"{text}."] * 30 + [f"{text} at {thing}." for thing in THINGS]
    assert all("tidal turbine" in line for line in values(copies + stories(60))[: len(copies)])


def test_a_few_documents_are_not_enough_to_judge_by():
    assert learn_profile(stories(20), Extractor()) is None


@pytest.mark.parametrize(
    ("template", "word"),
    [
        ("Price Match ✓ Gift Wrap ✓. {}", "gift"),
        ("## Method\n\n{}\n\n## Serving Suggestions\n\nEat it.", "suggestion"),
        ("{} Ask <EMPLOYER> about it.", "employer"),
        ("{}\nFabric: linen, Care Label: none", "label"),
        ("(Cheering) {}", "cheering"),
    ],
)
def test_short_boilerplate_yields_no_keywords(template, word):
    documents = [template.format(story) if n % 3 == 0 else story for n, story in enumerate(stories(90))]
    found = values(documents)
    assert all(found)
    assert not [line for line in found if word in line]


def test_the_value_after_a_label_stays():
    found = values([f"{story}\nFabric: linen" if n % 3 == 0 else story for n, story in enumerate(stories(90))])
    assert sum("linen" in line for line in found) == 30


def test_a_common_title_that_is_the_subject_stays():
    documents = [f"Asthma\n\n{story[:-1]} for asthma." if n < 10 else story for n, story in enumerate(stories(90))]
    assert not learn_profile(documents, Extractor()).boilerplate.examples


def test_the_profile_has_examples_of_its_boilerplate():
    documents = [f"Staff Pick\n\n{story}" if n % 2 else story for n, story in enumerate(stories(100))]
    assert learn_profile(documents, Extractor()).boilerplate.examples == {"Staff Pick": 0.5}
