"""Each method's arithmetic, against a library's or against figures worked out by hand."""

import math
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_ake import Extractor
from es_ake.methods.unsupervised.common.graph import Edges, pagerank
from es_ake.methods.unsupervised.lexrank import specificities
from es_ake.methods.unsupervised.rakun import load_centrality
from es_ake.training.profiles.untagged import learn_profile

NODES = 7
PAIRS = st.lists(st.tuples(*[st.integers(0, NODES - 1)] * 2).filter(lambda pair: pair[0] != pair[1]), max_size=20)


@given(PAIRS, st.lists(st.integers(1, 9), min_size=NODES, max_size=NODES))
def test_pagerank_is_a_fixed_point_of_the_walk(pairs, priors):
    left, right = np.array(pairs, np.int32).reshape(-1, 2).T.copy()
    node_weights, jumps = np.arange(1.0, NODES + 1), np.array(priors) / sum(priors)
    ranks = pagerank(Edges(np.array([0, len(pairs)]), left, right), np.array([0, NODES]), 3 * jumps, node_weights)
    walk = np.zeros((NODES, NODES))
    np.add.at(walk, (left, right), 1)
    walk = (walk + walk.T) * node_weights
    walk[walk.sum(axis=1) == 0] = jumps
    assert ranks == pytest.approx(0.85 * ranks @ (walk / walk.sum(axis=1, keepdims=True)) + 0.15 * jumps, abs=2e-4)


@given(PAIRS)
def test_load_centrality_is_that_of_networkx(pairs):
    graph = nx.DiGraph(pairs)
    graph.add_nodes_from(range(NODES))
    targets = [list(graph.successors(node)) for node in range(NODES)]
    starts = np.cumsum([0, *map(len, targets)], dtype=np.int32)
    flat = np.array([target for row in targets for target in row], np.int32)
    expected = nx.load_centrality(graph)
    assert load_centrality(starts, flat, np.array([0, NODES]), 100) == pytest.approx(
        [expected[n] for n in range(NODES)]
    )


@given(st.integers(4, 30), st.integers(0, 10))
def test_specificity_is_the_hypergeometric_tail(count, elsewhere):
    marked, drawn, total = count + elsewhere, 50, 1050
    ways = sum(math.comb(marked, k) * math.comb(total - marked, drawn - k) for k in range(count, marked + 1))
    found = specificities(np.array([count], np.int32), np.array([drawn]), np.array([float(elsewhere)]), 1000)
    assert found[0] == pytest.approx(-math.log10(Fraction(ways, math.comb(total, drawn))))


def test_kpminer_counts_early_frequent_phrases(scores_of):
    text = "The wind turbine is here. " * 3 + "The gearbox is here. " * 2 + "It is. " * 150 + "The rotor is. " * 5
    found = scores_of("kpminer", text, options={"least_count": 3})
    assert found.keys() == {"wind turbine", "wind", "turbine"}
    assert found["wind turbine"] == pytest.approx(3 * 9 / (2.3 * 3) * math.log2(1001))
    assert found["turbine"] > found["wind"]


@pytest.mark.parametrize(
    ("method", "options"), [("kpminer", {}), ("lexrank", {}), ("lexrank", {"weighting": "tfidf", "graph": False})]
)
def test_a_word_that_fills_the_collection_counts_for_less(scores_of, method, options):
    profile = learn_profile([f"Turbine {n} is no turbine." for n in range(60)], Extractor())
    text = "The turbine is by the river."
    assert list(scores_of(method, text, options=options)) == ["turbine", "river"]
    assert list(scores_of(method, text, options=options, profile=profile)) == ["river", "turbine"]


def test_rakun_ranks_the_hub_first_and_merges_near_spellings(scores_of):
    text = "copper turbine marble\n\nsilver turbine timber\n\ngravel turbime velvet"
    found = scores_of("rakun", text)
    assert next(iter(found)) == "turbine"
    assert found["turbine"] == pytest.approx(9 / (7 * 6))  # nine paths, among eight spellings
    assert "turbime" not in found
    assert "turbime" in scores_of("rakun", text, options={"merge": False})


def test_sifrank_prefers_the_topic_and_early_phrases(scores_of):
    text = "The violin is here. A virus causes an infection, and a vaccine or an antibody stops the disease."
    plain, placed = scores_of("sifrank", text, options={"position": False}), scores_of("sifrank", text)
    assert list(plain)[-1] == "violin"
    assert placed["violin"] / placed["virus"] == pytest.approx(
        plain["violin"] / plain["virus"] * math.exp(1 / 4.4 - 1 / 5.4)
    )
