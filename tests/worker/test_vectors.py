"""Indices for vector search, on OpenSearch's k-NN plugin and on Elasticsearch."""

import random

import pytest

from es_ake import enrich, normalize, reindex, strip
from tests.worker.support import documents, matches, wrong_documents

TEXT = ["text"]
DIMENSIONS = 8


@pytest.fixture
def vector_index(cluster, indices, needs):
    def create(sources, **properties):
        if not cluster.is_opensearch:
            field, settings = {"type": "dense_vector", "dims": DIMENSIONS, "similarity": "l2_norm"}, {}
        elif needs("knn"):
            method = {"name": "hnsw", "engine": "lucene"}
            field, settings = {"type": "knn_vector", "dimension": DIMENSIONS, "method": method}, {"knn": True}
        return indices.create(sources, settings=settings, mappings={"properties": {"vector": field, **properties}})

    return create


def nearest(cluster, index, vector):
    query = (
        {"vector": {"vector": vector, "k": 1}} if cluster.is_opensearch else {"field": "vector", "query_vector": vector}
    )
    hit = cluster.search(index, {"query": {"knn": query}, "size": 1})["hits"]["hits"][0]
    return hit["_id"], hit["_score"]


def test_vectors_are_the_same_and_still_found_after_enrich_reindex_and_strip(cluster, indices, vector_index):
    chance, copy = random.Random(0), indices.name()
    sources = {
        key: each | {"vector": [chance.random() for _ in range(DIMENSIONS)]} for key, each in documents(20).items()
    }
    index = vector_index(sources)

    def assert_found(name):
        # Only the very same vector is at no distance, which scores 1.
        assert [nearest(cluster, name, each["vector"]) for each in sources.values()] == [(key, 1.0) for key in sources]

    assert enrich(cluster, index, TEXT).written == 20
    assert_found(index)
    assert reindex(cluster, index, copy).written == 20
    assert_found(copy)
    assert not wrong_documents(indices, copy)
    assert strip(cluster, index).written == 20
    assert_found(index)


def test_a_term_survives_where_storing_the_vectors_apart_has_respelt_its_number(cluster, indices, vector_index):
    source = b'{"text": "Solar panels", "code": 1.10, "vector": [1, 2, 3, 4, 5, 6, 7, 8]}'
    index = vector_index([source], code={"type": "keyword"})
    assert matches(indices, index, {"term": {"code": "1.10"}}) == ["0"]
    enrich(cluster, index, TEXT)
    assert matches(indices, index, {"term": {"code": "1.10"}}) == ["0"]


@pytest.mark.filterwarnings("ignore")
def test_a_langchain_store_filters_its_vector_search_by_keyword(cluster, server_url, indices, opensearch_only, needs):
    from langchain_community.vectorstores import OpenSearchVectorSearch
    from langchain_core.embeddings import DeterministicFakeEmbedding

    needs("knn")
    texts = ["Heat pumps warm old houses.", "Solar panels cover farm roofs.", "Solar panels lose power in the shade."]
    index, metadata = indices.name(), [{"page": number} for number in range(3)]
    store = OpenSearchVectorSearch(server_url, index, DeterministicFakeEmbedding(size=DIMENSIONS), engine="lucene")
    store.add_texts(texts, metadata, engine="lucene")

    enrich(cluster, index, TEXT, output={"keywords": "metadata.keywords"})
    wanted = {"term": {"metadata.keywords": normalize("Solar Panels")}}
    found = store.similarity_search(texts[0], k=3, efficient_filter=wanted)

    assert sorted(each.metadata["page"] for each in found) == [1, 2]
    assert all("solar panel" in each.metadata["keywords"] for each in found)
