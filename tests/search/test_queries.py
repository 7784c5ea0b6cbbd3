"""Queries as people type them, on an index of the user's own and on one that we made."""

import pytest

from es_ake import Query, Searcher
from es_ake.cluster.connection.transport import path
from es_ake.cluster.indices import create_if_missing
from es_ake.cluster.mappings import marked_properties
from es_ake.search import matching
from es_ake.worker.commands.create import create_index
from tests.proxy import error
from tests.search.enriched import NAMES, enriched
from tests.server import Indices

TEXTS = {
    "one drought": "A drought cut the maize yield in the north of the country.",
    "droughts": "Droughts lower the yield of maize, as the farmers know.",
    "rain": "The effect of rain on maize is known to the women of the village.",
    "colour": "A woman chose the colour of the farmer's barn.",
    "c++": "The parser is written in C++ and runs on the server.",
    "c#": "The client is written in C# for .NET on the desktop.",
    "c": "Vitamin C is in the fruit that the net holds.",
    "straight": "L'apprentissage automatique est une branche de la recherche sémantique.",
    "curly": "Les réseaux de neurones servent à l’apprentissage automatique dans les écoles.",
    "bare": "Un apprentissage long est nécessaire pour les analyses sémantiques.",
    "aircraft": "本文研究飞行器的姿态控制方法",
    "scattered": "飞机行业的机器控股制度",
    "styled": '<style>p { font: 1em serif }</style><p class="content">We met at the caf&eacute; by the river.</p>',
    "shown": "<p>The font suits the content of the book.</p>",
}


def made_by_us(indices, documents):
    create_if_missing(indices.cluster, index := indices.name())
    indices.cluster.request("PUT", path(index, "_mapping"), {"properties": marked_properties(NAMES)})
    indices.put(index, documents)
    return index


@pytest.fixture(scope="module", params=[enriched, made_by_us])
def searcher(cluster, request):
    indices = Indices(cluster)
    yield Searcher(request.param(indices, {key: {"text": text} for key, text in TEXTS.items()}), cluster)
    indices.remove_all()


def ids(found):
    return {hit.id for hit in found.hits}


def marks(hit):
    return [hit.excerpt.text[start:end] for start, end in hit.excerpt.marks]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("droughts maize", {"one drought", "droughts"}),
        ("drought maize", {"one drought", "droughts"}),
        ("woman", {"rain", "colour"}),
        ("colors", {"colour"}),
        ("farmer", {"droughts", "colour"}),
        ("semantique", {"straight", "bare"}),
        ("reseau", {"curly"}),
        ("apprentissage", {"straight", "curly", "bare"}),
        ("l'apprentissage", {"straight", "curly", "bare"}),
        ("l’apprentissage", {"straight", "curly", "bare"}),
        ('"apprentissage automatique"', {"straight", "curly"}),
        ("C++", {"c++"}),
        ("c# written", {"c#"}),
        (".NET", {"c#"}),
        ('"maize yield"', {"one drought"}),
        ("“maize yield” north", {"one drought"}),
        ('"maize yield', {"one drought", "droughts"}),
        ("What is the effect of rain on maize?", {"rain"}),
        ("Which droughts?", {"one drought", "droughts"}),
        ("飞行器控制", {"aircraft"}),
        ("font", {"shown"}),
        ("content", {"shown"}),
        ("café", {"styled"}),
    ],
)
def test_what_is_found_and_marked(searcher, text, expected):
    found = searcher.search(text)
    assert ids(found) == expected
    assert all(map(marks, found.hits))
    assert searcher.facets(text).total == len(expected)


def test_the_closest_are_shown_only_when_asked_for_and_needed(searcher):
    question = "effect of drought on maize"
    assert searcher.search(question).total == 0
    found = searcher.search(Query(question, closest=True))
    assert (ids(found), found.partial, found.corrected) == ({"one drought", "droughts", "rain"}, True, None)
    assert {mark.lower() for hit in found.hits for mark in marks(hit)} == {"effect", "drought", "droughts", "maize"}
    assert searcher.facets(Query(question, closest=True)).total == 3
    assert not searcher.search(Query("drought maize", closest=True)).partial


def test_a_typo_is_corrected(searcher):
    found = searcher.search(Query("drougth maize", closest=True))
    assert (found.corrected, found.partial, ids(found)) == ("drought maize", False, {"one drought", "droughts"})
    nothing = searcher.search(Query("xylophone", closest=True))
    assert (nothing.total, nothing.corrected, nothing.partial) == (0, None, False)


def test_the_longest_query_is_within_the_servers_limits(cluster, indices):
    words = [f"{a}{b}t" for a in "bcdfghlmnprs" for b in ("a", "e", "i", "o", "u", "ea", "oo", "ai", "ou", "ee")]
    source = {f"field{n}": " ".join(words) for n in range(8)}
    assert Searcher(enriched(indices, [source]), cluster).search(" ".join(words[:60])).total == 1


def test_a_symbol_in_too_many_documents_to_read_is_said_to_be_incomplete(cluster, indices, monkeypatch):
    sources = [{"text": "C C C"}] * 4 + [{"text": "Written in C++ for a rover", "ake_keywords": ["c++"]}]
    monkeypatch.setattr(matching, "MOST_READ", 2)
    found = Searcher(enriched(indices, sources), cluster).search("C++ rover")
    assert (ids(found), found.complete) == ({"4"}, False)


def test_a_cluster_that_forbids_patterns_still_finds_plurals(indices, proxy):
    index = enriched(indices, [{"text": "A drought"}])
    refusal = error(400, "exception", "[regexp] cannot be executed when 'search.allow_expensive_queries' is false")
    proxy.intercept = lambda request: refusal if b"regexp" in request.body or b"fuzz" in request.body else None
    searcher = Searcher(index, proxy.url)
    assert (searcher.search("droughts").total, searcher.search(Query("drougth", closest=True)).total) == (1, 0)


def test_words_are_marked_under_a_stemming_analyser(cluster, indices, needs):
    needs("analysis-common")
    properties = {"text": {"type": "text", "analyzer": "english"}}
    index = enriched(indices, [{"text": "She irrigated the runway and runs."}], properties=properties)
    assert marks(Searcher(index, cluster).search("the irrigation running").hits[0]) == ["irrigated", "runs"]


def test_our_analysers_serve_a_plain_client(cluster, indices, needs):
    needs("analysis-common")
    create_index(cluster, index := indices.name(), ["title", "text"])
    indices.put(index, {key: {"text": text, "other": text} for key, text in TEXTS.items()})
    indices.put(index, {"tags": {"title": "Why <div> breaks"}})
    for field in ("text", "other"):
        for word, expected in {"C++": {"c++"}, "cafe": {"styled"}, "font": {"shown"}, "ecoles": {"curly"}}.items():
            assert indices.hits(index, query={"match": {field: word}}).keys() == expected
    assert indices.hits(index, query={"match": {"title": "div"}}).keys() == {"tags"}


def test_a_templates_own_analyser_is_kept(cluster, indices):
    index, analysis = indices.name(), {"analyzer": {"default": {"type": "standard", "stopwords": ["rain"]}}}
    template = {"index_patterns": [index], "template": {"settings": {"analysis": analysis}}}
    cluster.request("PUT", path("_index_template", index), template)
    try:
        create_if_missing(cluster, index)
    finally:
        cluster.request("DELETE", path("_index_template", index))
    indices.put(index, [{"text": "Rain fell"}])
    assert [len(indices.hits(index, query={"match": {"text": word}})) for word in ("fell", "rain")] == [1, 0]
