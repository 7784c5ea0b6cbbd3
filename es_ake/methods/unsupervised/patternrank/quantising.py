"""Making an ONNX model's weight products integer ones, with a scale for each token.

ONNX Runtime's own dynamic quantisation has one scale for a whole batch, so one phrase's vector would depend on others.
"""

import numpy as np
import onnx
from onnx.helper import make_node, make_opsetid
from onnx.numpy_helper import from_array, to_array

# Seven bits for weights, because with eight, processors without VNNI overflow and give other results.
_LARGEST_WEIGHT = 63
_LARGEST_INPUT = 127
_RUNTIME = "com.microsoft"
_STEP = "input step"
_ZERO = "input zero"
_LAST_AXIS = "last axis"
_AXES_AS_INPUT_SINCE = 18


def quantised(serialised: bytes) -> bytes:
    """The model, with every product of an input and a float weight matrix replaced."""
    model = onnx.load_from_string(serialised)
    graph = model.graph
    opset = max(entry.version for entry in model.opset_import if entry.domain in ("", "ai.onnx"))
    matrices = {t.name: t for t in graph.initializer if len(t.dims) == 2 and t.data_type == onnx.TensorProto.FLOAT}
    constants = {_STEP: np.float32(1 / _LARGEST_INPUT), _ZERO: np.uint8(128), _LAST_AXIS: np.array([-1], np.int64)}
    nodes: list[onnx.NodeProto] = []
    prepared: set[str] = set()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in matrices:
            nodes.append(node)
            continue
        (source, matrix), product = node.input, node.output[0]
        if source not in prepared:
            prepared.add(source)
            nodes += _to_integers(source, opset)
        weights = to_array(matrices[matrix])
        steps = np.maximum(np.abs(weights).max(axis=0), 1e-12) / np.float32(_LARGEST_WEIGHT)
        constants |= {f"{matrix} integers": (weights / steps).round().astype(np.int8), f"{matrix} steps": steps}
        inputs = [f"{source} integers", f"{matrix} integers", _STEP, f"{matrix} steps", _ZERO]
        nodes.append(make_node("MatMulIntegerToFloat", inputs, [f"{product} scaled"], domain=_RUNTIME))
        nodes.append(make_node("Mul", [f"{product} scaled", f"{source} largest"], [product]))

    tensors = [*graph.initializer, *(from_array(np.asarray(array), name) for name, array in constants.items())]
    used = {name for node in nodes for name in node.input}
    inputs_left = [entry for entry in graph.input if entry.name not in matrices]
    kept = [tensor for tensor in tensors if tensor.name in used]
    graph.CopyFrom(onnx.helper.make_graph(nodes, graph.name, inputs_left, graph.output, kept))
    if all(entry.domain != _RUNTIME for entry in model.opset_import):
        model.opset_import.append(make_opsetid(_RUNTIME, 1))
    return bytes(model.SerializeToString())


def _to_integers(source: str, opset: int) -> list[onnx.NodeProto]:
    sizes, largest, factor, scaled = (f"{source} {name}" for name in ("sizes", "largest", "factor", "shrunk"))
    return [
        make_node("Abs", [source], [sizes]),
        make_node("ReduceMax", [sizes, _LAST_AXIS], [largest])
        if opset >= _AXES_AS_INPUT_SINCE
        else make_node("ReduceMax", [sizes], [largest], axes=[-1]),
        make_node("Reciprocal", [largest], [factor]),
        make_node("Mul", [source, factor], [scaled]),
        make_node("QuantizeLinear", [scaled, _STEP, _ZERO], [f"{source} integers"]),
    ]
