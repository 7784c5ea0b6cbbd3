import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from es_ake import Query, RefusedError, Searcher
from es_ake.cluster.mappings import marked_properties
from es_ake.search import counts
from tests.search.enriched import SCIENCE, document, enriched
from tests.server import Indices


@pytest.fixture(scope="module")
def science(cluster):
    indices = Indices(cluster)
    yield Searcher(enriched(indices, SCIENCE), cluster)
    indices.remove_all()


def ids(found):
    return sorted(hit.id for hit in found.hits)


def values(facet):
    return [(bucket.value, bucket.count) for bucket in facet.buckets]


def test_every_word_must_be_in_some_field(science):
    assert ids(science.search("mars rover")) == ["0"]
    assert science.search("mars wheat").total == 0


def test_a_query_finds_other_forms_of_a_keyword(science):
    assert ids(science.search("Decision Tree")) == ["2"]


def test_a_hit_has_a_clean_marked_excerpt(science):
    hit = science.search(Query("says", keywords=["neural network"])).hits[0]
    assert hit.excerpt.text == "A rover steers by a neural network, says NASA."
    assert [hit.excerpt.text[start:end] for start, end in hit.excerpt.marks] == ["neural network", "says"]
    assert (hit.title.marks, hit.contexts, hit.url) == ([(0, 15)], ["computer_science"], "https://example.org/mars")
    assert science.search("pruning").hits[0].url is None


def test_filters_are_read_as_typed_and_all_apply(science):
    assert ids(science.search(Query(keywords=["Neural-Networks"]))) == ["0", "1"]
    assert ids(science.search(Query(keywords=["Neural Networks", "nasa"], contexts=["Computer Science"]))) == ["0"]
    assert science.search(Query(keywords=["no such keyword"])).total == 0


def test_filters_fold_in_other_languages(cluster, indices):
    typed = {
        "réseau social": "Réseaux sociaux",
        "erneuerbare energie": "Erneuerbaren Energien",
        "red neuronal": "redes neuronales",
        "eleição": "Eleições",
        "web服务": "Web 服务",
        "éducation": "Éducation",
        "education": "Education",
    }
    searcher = Searcher(enriched(indices, [{"text": "x", "ake_keywords": [value]} for value in typed]), cluster)
    for value, wording in typed.items():
        assert [hit.keywords for hit in searcher.search(Query(keywords=[wording])).hits] == [[value]]


def test_text_prefixes_and_filters_are_read_as_french_in_a_french_index(cluster, indices):
    texts = {
        "réseau social": "Le réseau social de la ville est ouvert à tous les habitants du quartier.",
        "marché": "Le marché de la ville est ouvert à tous les habitants du quartier.",
        "march": "Il a lu le roman March pendant les vacances avec ses amis du quartier.",
    }
    searcher = Searcher(
        enriched(indices, [{"text": texts[value], "ake_keywords": [value]} for value in texts]), cluster
    )
    [hit] = searcher.search("Réseaux sociaux").hits
    assert (hit.id, hit.excerpt.marks) == ("0", [(3, 16)])
    assert ids(searcher.search("marchés")) == ids(searcher.search(Query(keywords=["Marchés"]))) == ["1"]
    for prefix in ("Réseaux soc", "reseau", "re\u0301s"):
        assert values(searcher.suggest(prefix)) == [("réseau social", 1)]


def test_a_chinese_word_is_found_whole(cluster, indices):
    sources = [{"text": "海上风力发电的成本"}, {"text": "台风之后电力恢复的成本"}]
    searcher = Searcher(enriched(indices, sources), cluster)
    assert ids(searcher.search("风力")) == ids(searcher.search("成本 风力")) == ["0"]


def test_pages_hold_each_document_once(science):
    pages = [science.search(size=10, page=page) for page in (1, 2, 3)]
    assert sorted(int(hit.id) for page in pages for hit in page.hits) == list(range(len(SCIENCE)))


def test_spellings_share_one_bucket_under_the_usual_one(science):
    (bucket,) = (bucket for bucket in science.facets().buckets if bucket.value.lower() == "nasa")
    assert (bucket.label, bucket.count) == ("NASA", 3)


def test_facets_follow_the_query(science):
    assert values(science.facets(size=2)) == [("wheat", 21), ("harvest", 20)]
    assert values(science.facets("rover", size=2)) == [("neural network", 2), ("rover", 2)]
    assert values(science.facets("rover", by="context")) == [("computer_science", 2)]


def test_drilling_down_by_concept(science):
    facet = science.facets(Query(concepts=["cso:machine learning"]), by="concepts")
    assert values(facet) == [("cso:machine learning", 3), ("cso:neural networks", 2), ("cso:decision trees", 1)]


def test_typical_and_related_keywords_leave_out_the_merely_common(cluster, indices):
    rare = [document("Rover", "x", "rover", "Mars", "report")] * 4
    searcher = Searcher(enriched(indices, rare + [document("Other", "x", "report")] * 20, shards=1), cluster)
    assert sorted(values(searcher.typical("rover"))) == [("mars", 4), ("rover", 4)]
    assert values(searcher.related("Rovers")) == [("mars", 4)]


@pytest.mark.parametrize(
    ("prefix", "expected"),
    [
        ("Neu", ["neural network"]),
        ("neural-networks", ["neural network"]),
        ("c+", ["c++"]),
        (".*", []),
        ("eur", []),
        ("z", []),
        ("u" * 200, []),
    ],
)
def test_suggestions(science, prefix, expected):
    assert [bucket.value for bucket in science.suggest(prefix).buckets] == expected


@pytest.mark.parametrize("text", ["title:Pruning", "*", "whe*", "rover OR wheat", '"(', "/.*/", "\\", "\udcff", "{}"])
def test_query_syntax_is_only_text(science, text):
    assert science.search(text).total == 0


@settings(max_examples=25)
@given(st.text(st.characters() | st.sampled_from('"\\[]{}()<>@#&~|?+*.^- ßİ')))
def test_any_text_is_a_query_and_a_prefix(science, text):
    assert science.search(Query(text, keywords=["wheat"])).total <= 21
    assert science.suggest(text).total <= len(SCIENCE)


def test_any_value_finds_just_its_documents(cluster, indices):
    @settings(max_examples=8)
    @given(st.sets(st.text(min_size=1), max_size=5))
    def check(odd):
        stored = odd | {"AIDS", "aid", "Batteries", "battery", "a*", '"'}
        searcher = Searcher(enriched(indices, [{"ake_keywords": [value]} for value in stored], shards=1), cluster)
        for value in stored:
            assert [hit.keywords for hit in searcher.search(Query(keywords=[value])).hits] == [[value]]

    check()


def test_counts_are_right_on_several_shards(cluster, indices, monkeypatch):
    generator = random.Random(1)
    lists = [[f"k{n}" for n in generator.sample(range(6000), 40)] for _ in range(1000)]
    truth = Counter(value for keywords in lists for value in keywords)
    searcher = Searcher(enriched(indices, [{"ake_keywords": keywords} for keywords in lists], shards=5), cluster)
    facet = searcher.facets(size=10)
    assert facet.exact
    assert [bucket.count for bucket in facet.buckets] == [count for _, count in truth.most_common(10)]
    assert all(bucket.count == truth[bucket.value] for bucket in facet.buckets)

    monkeypatch.setattr(counts, "_MOST_BUCKETS", 5000)
    capped = searcher.facets(size=10)
    assert (capped.exact, len(capped.buckets)) == (False, 10)
    assert all(bucket.count == truth[bucket.value] for bucket in capped.buckets)


def test_nested_text_and_renamed_fields(cluster, indices):
    properties = marked_properties({"keywords": "topics"}) | {"parts": {"type": "nested"}}
    source = {"parts": [{"t": "Oats"}, {"t": "Rye bread"}], "topics": ["grain"]}
    searcher = Searcher(indices.create([source], mappings={"properties": properties}), cluster)
    assert searcher.search("rye").hits[0].excerpt.text == "Rye bread"
    assert values(searcher.facets("rye")) == [("grain", 1)]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (lambda s: s.search(page=1001), "first 10,000"),
        (lambda s: s.search("x" * 1001), "1,000 characters"),
        (lambda s: s.search(Query(keywords="wheat")), "are lists"),
        (lambda s: s.facets(size=0), "from 1 to"),
        (lambda s: s.facets(by="title"), "no facet title"),
        (lambda s: s.facets(by="language"), "no language field.*--change-settings and --store language"),
        (lambda s: s.typical(""), "need a query"),
    ],
)
def test_bad_requests_are_refused(science, request_, message):
    with pytest.raises(RefusedError, match=message):
        request_(science)


def test_a_wrong_index_or_field_is_refused(cluster, indices, science):
    with pytest.raises(RefusedError, match="es-ake enrich"):
        Searcher(indices.create([{"ake_keywords": "not ours"}]), cluster)
    with pytest.raises(RefusedError, match="no such index"):
        Searcher(indices.name(), cluster)
    with pytest.raises(RefusedError, match="no field txet"):
        Searcher(science.index, cluster, fields=["txet"])
