"""Small feed-forward networks, evaluated so that a row's result does not depend on the other rows."""

from collections.abc import Sequence

import numpy as np

from es_ake.numeric.jit import Array, vector_kernel
from es_ake.numeric.npz import Arrays

Layers = Sequence[tuple[Array, Array]]
"""Each layer's weights, a row an output, and its biases. Every layer but the last is rectified."""

_BLOCK = 4
_MAX_UNITS = 256


def evaluate(layers: Layers, inputs: Array) -> Array:
    """The network's outputs for each row of `inputs`."""
    for number, (weights, biases) in enumerate(layers, 1):
        if weights.shape != (len(biases), inputs.shape[1]):
            raise ValueError(f"A layer of shape {weights.shape} cannot take {inputs.shape[1]} inputs. Train it again.")
        inputs = dense(inputs, weights, biases, number < len(layers))
    return inputs


def evaluate_either(first: Layers, second: Layers, inputs: Array, takes_second: Array) -> Array:
    """Each row's outputs from one of two networks, as the bool (rows) say."""
    if not (count := np.count_nonzero(takes_second)) or count == len(inputs):
        return evaluate(second if count else first, inputs)
    outputs = np.empty((len(inputs), len(first[-1][1])), np.float32)
    for layers, rows in ((first, ~takes_second), (second, takes_second)):
        outputs[rows] = evaluate(layers, inputs[rows])
    return outputs


def rewired(layers: Layers, learned: Sequence[str], given: Sequence[str]) -> Layers:
    """A network that was trained on the inputs named in `learned`, for those in `given`. It ignores any that is new."""
    if missing := [name for name in learned if name not in given]:
        raise ValueError(f"it reads the feature '{missing[0]}', which this es-ake does not compute")
    (weights, biases), *rest = layers
    columns = {name: column for column, name in enumerate(learned)}
    return [(np.pad(weights, ((0, 0), (0, 1))).take([columns.get(name, -1) for name in given], axis=1), biases), *rest]


def layers_to_arrays(name: str, layers: Layers) -> dict[str, Array]:
    """A network as named arrays, for saving."""
    return {
        f"{name}_{part}_{number}": array
        for number, layer in enumerate(layers)
        for part, array in zip(("weights", "biases"), layer, strict=True)
    }


def layers_from_arrays(name: str, arrays: Arrays, inputs: int, outputs: int) -> Layers:
    """The reverse of `layers_to_arrays`, with every size checked."""
    count, layers = max(1, sum(key.startswith(f"{name}_weights_") for key in arrays)), []
    for number in range(count):
        biases = arrays.checked(f"{name}_biases_{number}", np.float32, outputs if number == count - 1 else None)
        if not 0 < len(biases) <= _MAX_UNITS:
            raise ValueError("its network has the wrong size")
        layers.append((arrays.checked(f"{name}_weights_{number}", np.float32, len(biases), inputs), biases))
        inputs = len(biases)
    return layers


@vector_kernel
def dense(inputs: Array, weights: Array, biases: Array, is_rectified: bool) -> Array:
    """One layer, all float32: (rows, width) inputs and (units, width) weights give (rows, units).

    BLAS would round a row differently by its place in the matrix, and start threads in every worker.
    Blocks of four rows by four outputs keep sixteen sums in registers. A short block repeats its last row.
    """
    rows, width = inputs.shape
    units, floor = len(biases), np.float32(0 if is_rectified else -np.inf)
    outputs = np.empty((rows, units), np.float32)
    for r0 in range(0, rows, _BLOCK):
        r1, r2, r3 = min(r0 + 1, rows - 1), min(r0 + 2, rows - 1), min(r0 + 3, rows - 1)
        for u0 in range(0, units, _BLOCK):
            u1, u2, u3 = min(u0 + 1, units - 1), min(u0 + 2, units - 1), min(u0 + 3, units - 1)
            a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = c0 = c1 = c2 = c3 = d0 = d1 = d2 = d3 = np.float32(0)
            for k in range(width):
                a, b, c, d = inputs[r0, k], inputs[r1, k], inputs[r2, k], inputs[r3, k]
                w0, w1, w2, w3 = weights[u0, k], weights[u1, k], weights[u2, k], weights[u3, k]
                a0, a1, a2, a3 = a0 + a * w0, a1 + a * w1, a2 + a * w2, a3 + a * w3
                b0, b1, b2, b3 = b0 + b * w0, b1 + b * w1, b2 + b * w2, b3 + b * w3
                c0, c1, c2, c3 = c0 + c * w0, c1 + c * w1, c2 + c * w2, c3 + c * w3
                d0, d1, d2, d3 = d0 + d * w0, d1 + d * w1, d2 + d * w2, d3 + d * w3
            for unit, a, b, c, d in (
                (u0, a0, b0, c0, d0),
                (u1, a1, b1, c1, d1),
                (u2, a2, b2, c2, d2),
                (u3, a3, b3, c3, d3),
            ):
                bias = biases[unit]
                outputs[r0, unit], outputs[r1, unit] = max(a + bias, floor), max(b + bias, floor)
                outputs[r2, unit], outputs[r3, unit] = max(c + bias, floor), max(d + bias, floor)
    return outputs
