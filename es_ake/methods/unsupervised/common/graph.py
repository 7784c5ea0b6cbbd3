"""Graphs of words or phrases, as lists of edges between nodes that are numbered through a batch."""

from typing import NamedTuple

import numpy as np

from es_ake.candidates.phrases import NONE
from es_ake.numeric.jit import Array, kernel

_DAMPING = 0.85
_TOLERANCE = 1e-4
_MAX_ROUNDS = 100


class Edges(NamedTuple):
    """Undirected edges. One that is listed twice weighs double."""

    bounds: Array  # int64 (texts + 1): each text's edges
    left: Array  # int32 (edges)
    right: Array  # int32 (edges)


@kernel
def window_edges(node_of_token: Array, token_bounds: Array, window: int) -> tuple[Array, Array, Array]:
    """The Edges between different nodes that are fewer than `window` tokens apart. A node is an int32, or NONE."""
    most = (window - 1) * len(node_of_token)
    left, right, count = np.empty(most, np.int32), np.empty(most, np.int32), 0
    bounds = np.zeros(len(token_bounds), np.int64)
    for text in range(len(bounds) - 1):
        for token in range(token_bounds[text], token_bounds[text + 1]):
            node = node_of_token[token]
            for other in range(token + 1, min(token + window, token_bounds[text + 1]) if node != NONE else 0):
                left[count], right[count] = node, node_of_token[other]
                count += right[count] != NONE and right[count] != node
        bounds[text + 1] = count
    return bounds, left[:count], right[:count]


@kernel
def pagerank(edges: Edges, node_bounds: Array, priors: Array, node_weights: Array) -> Array:
    """The PageRank of each node within its text. It, `priors` and `node_weights` are float64 (nodes).

    The walk jumps to a node in proportion to its prior, and takes an edge in proportion to the weight of its far end.
    """
    left, right = edges.left, edges.right
    ranks, jumps = np.empty(len(priors)), np.empty(len(priors))
    outflows, shares, received = np.zeros(len(priors)), np.empty(len(priors)), np.zeros(len(priors))
    for edge in range(len(left)):
        outflows[left[edge]] += node_weights[right[edge]]
        outflows[right[edge]] += node_weights[left[edge]]
    for text in range(len(node_bounds) - 1):
        first, end = node_bounds[text], node_bounds[text + 1]
        total = priors[first:end].sum()
        for node in range(first, end):
            ranks[node] = jumps[node] = priors[node] / total if total > 0 else 1 / (end - first)
        for _ in range(_MAX_ROUNDS):
            jumping = 1 - _DAMPING
            for node in range(first, end):
                shares[node] = _DAMPING * ranks[node] / outflows[node] if outflows[node] else 0
                jumping += 0 if outflows[node] else _DAMPING * ranks[node]
            for edge in range(edges.bounds[text], edges.bounds[text + 1]):
                received[left[edge]] += shares[right[edge]]
                received[right[edge]] += shares[left[edge]]
            change = 0.0
            for node in range(first, end):
                rank = received[node] * node_weights[node] + jumping * jumps[node]
                change += abs(rank - ranks[node])
                ranks[node], received[node] = rank, 0
            if change < _TOLERANCE:
                break
    return ranks
