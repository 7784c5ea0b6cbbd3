"""Any name of a value works as a filter and as a suggestion."""

import pytest

from es_ake import Query, Searcher, enrich, normalize
from tests.profile.test_boilerplate import stories
from tests.search.enriched import enriched
from tests.server import Indices

TEXTS = {
    "We ran a life cycle assessment (LCA)": 4,
    "They doubt the LCA": 6,
    "Steel came from the USA": 3,
    "They bought an electric car": 2,
}


@pytest.fixture(scope="module")
def searcher(cluster):
    indices = Indices(cluster)
    texts = [text for text, count in TEXTS.items() for _ in range(count)]
    documents = [{"text": f"{text} by {story.lower()}"} for text, story in zip(texts, stories(60), strict=False)]
    index = indices.create(documents + [{"text": story} for story in stories(60)[len(texts) :]])
    enrich(cluster, index, ["text"], extract={"curation": {"synonyms": {"Electric Vehicles": ["electric car"]}}})
    cluster.request("POST", f"/{index}/_refresh")
    yield Searcher(index, cluster)
    indices.remove_all()


@pytest.mark.parametrize(
    ("typed", "value", "count"),
    [
        ("LCA", "life cycle assessment", 10),
        ("lca", "life cycle assessment", 10),
        ("U.S.", "united states", 3),
        ("Electric Cars", "Electric Vehicles", 2),
    ],
)
def test_an_alias_is_a_filter(searcher, cluster, typed, value, count):
    assert searcher.search(Query(keywords=[typed])).total == count
    assert normalize(typed, searcher.index, cluster) == value


@pytest.mark.parametrize(
    ("prefix", "value"),
    [("lc", "life cycle assessment"), ("usa", "united states"), ("electric c", "Electric Vehicles")],
)
def test_the_start_of_an_alias_is_a_suggestion(searcher, prefix, value):
    assert [bucket.value for bucket in searcher.suggest(prefix).buckets] == [value]


def test_a_curated_name_is_its_own_label(searcher):
    assert searcher.labels.of(["Electric Vehicles"]) == {"Electric Vehicles": "Electric Vehicles"}


def test_a_phrase_that_no_document_has_gets_the_value_that_one_would(searcher, cluster):
    assert normalize("Tidal Barrages", searcher.index, cluster) == "tidal barrage"


def test_filters_find_the_values_that_the_first_release_wrote(cluster, indices):
    released = {"SMS": "sm", "UN peacekeeping": "unpeacekeeping", "Weapons Programs": "weapon program", "U.K.": "uk"}
    documents = [{"text": f"We read about {typed}.", "ake_keywords": [value]} for typed, value in released.items()]
    searcher = Searcher(enriched(indices, documents), cluster)
    assert searcher.resolved(Query(keywords=list(released))).keywords == tuple(released.values())
