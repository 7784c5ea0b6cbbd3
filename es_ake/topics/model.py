"""The shipped network, which gives the log-odds that people would tag a text with a topic."""

from functools import cache
from pathlib import Path

import numpy as np

from es_ake.errors import RefusedError
from es_ake.numeric.mlp import Layers, layers_from_arrays, layers_to_arrays, rewired
from es_ake.numeric.npz import DATA, Arrays, pack, unpack
from es_ake.topics.schema import FEATURES

GENERATION = 1
"""What a profile learned corrects one generation's scores, so a retrained network is added under the next number."""
DEFAULT_THRESHOLD = 0.18

_LARGEST_MODEL = 2**22


def model_path(generation: int) -> Path:
    """Where a generation's network is kept."""
    return DATA / "assigners" / f"{generation}.npz"


@cache
def shipped_network(generation: int = GENERATION) -> Layers:
    """It takes FEATURES, and has one output."""
    if not (path := model_path(generation)).exists():
        raise RefusedError("The profile learned its topics with a later es-ake. Upgrade, or learn it again.")
    arrays = Arrays.from_bytes(path.read_bytes(), _LARGEST_MODEL)
    inputs = unpack(arrays["inputs"])
    return rewired(layers_from_arrays("assigner", arrays, len(inputs), 1), inputs, FEATURES)


def save_network(layers: Layers, path: Path) -> None:
    """Store a network that takes FEATURES."""
    path.parent.mkdir(exist_ok=True)
    np.savez_compressed(path, allow_pickle=False, inputs=pack(FEATURES), **layers_to_arrays("assigner", layers))
