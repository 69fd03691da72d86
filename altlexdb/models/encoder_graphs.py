"""A network's weights as two quantised ONNX graphs, and back again.

The graphs are written node by node with onnxruntime's fused operators. The weights keep their
names, so the file that users run is also the checkpoint that they fine-tune.
"""

from collections.abc import Mapping

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from altlexdb.models.encoder import CLASSIFIER, PROPOSER
from altlexdb.models.encoder_network import Shape

FUSED = "com.microsoft"
# Seven bits: with eight, pairs of products overflow on processors without VNNI.
MATRIX_LEVELS = 63
EMBEDDING_LEVELS = 127


class Graph:
    """An ONNX graph under construction. Each method adds nodes and returns their output's name."""

    def __init__(self, weights: Mapping[str, np.ndarray], shape: Shape, dither: bool) -> None:
        self.weights, self.shape, self.dither = weights, shape, dither
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str, domain: str = "", **attributes: float) -> str:
        output = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], None, None, domain, None, **attributes))
        return output

    def constant(self, name: str, value: np.ndarray | None = None) -> str:
        value = self.weights[name] if value is None else value
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def quantised(self, name: str, levels: int) -> tuple[np.ndarray, np.ndarray]:
        weight = self.weights[f"{name}.weight"]
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-8) / levels
        noise = np.random.default_rng(0).uniform(-0.499, 0.499, weight.shape) if self.dither else 0
        return np.round(weight / scale[:, None] + noise).astype(np.int8), scale

    def embedding(self, name: str, ids: str) -> str:
        steps, scale = self.quantised(name, EMBEDDING_LEVELS)
        rows = self.node("Gather", self.constant(f"{name}.rows", steps), ids)
        scales = self.node("Gather", self.constant(f"{name}.scale", scale[:, None]), ids)
        return self.node("Mul", self.node("Cast", rows, to=TensorProto.FLOAT), scales)

    def linear(self, name: str, source: str) -> str:
        steps, scale = self.quantised(name, MATRIX_LEVELS)
        matrix = self.constant(f"{name}.columns", steps.T), self.constant(f"{name}.scale", scale)
        bias = self.constant(f"{name}.bias")
        return self.node("DynamicQuantizeMatMul", source, *matrix, "", bias, domain=FUSED)

    def add_and_norm(self, name: str, first: str, second: str) -> str:
        affine = self.constant(f"{name}.weight"), self.constant(f"{name}.bias")
        return self.node("SkipLayerNormalization", first, second, *affine, domain=FUSED, epsilon=1e-5)

    def layers(self, numbers: range, hidden: str) -> str:
        for number in numbers:
            name, parts = f"layers.{number}", [f"{part}_{number}" for part in "qkv"]
            packed = self.linear(f"{name}.attend", hidden)
            self.nodes.append(helper.make_node("Split", [packed], parts, axis=2))
            context = self.node("MultiHeadAttention", *parts, domain=FUSED, num_heads=self.shape.heads)
            mixed = self.linear(f"{name}.mix", context)
            hidden = self.add_and_norm(f"{name}.mix_norm", mixed, hidden)
            wide = self.node("Gelu", self.linear(f"{name}.expand", hidden), domain=FUSED)
            change = self.linear(f"{name}.shrink", wide)
            hidden = self.add_and_norm(f"{name}.shrink_norm", change, hidden)
        return hidden

    def serialised(self, inputs: Mapping[str, int], outputs: list[str]) -> bytes:
        graph = helper.make_graph(
            self.nodes,
            "encoder",
            [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self.constants,
        )
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()


def write_graphs(weights: Mapping[str, np.ndarray], shape: Shape, dither: bool) -> dict[str, bytes]:
    """The proposer and the classifier. Each takes one sentence, so neither needs padding.

    Weights that were quantised before need `dither`: plain rounding would undo any change below half a step.
    """
    lower = Graph(weights, shape, dither)
    embedded = lower.embedding("pieces", "ids"), lower.embedding("positions", "positions")
    hidden = lower.layers(range(shape.shared), lower.add_and_norm("norm", *embedded))
    features = lower.node("Gelu", lower.linear("head_hidden", hidden), domain=FUSED)
    scores = lower.node("Sigmoid", lower.linear("head_proposer", features))

    upper = Graph(weights, shape, dither)
    marked = upper.node("Add", "hidden", upper.embedding("head_places", "places"))
    top = upper.layers(range(shape.shared, shape.layers), marked)
    logits = upper.linear("head_classifier", top)

    whole, real = TensorProto.INT64, TensorProto.FLOAT
    return {
        PROPOSER: lower.serialised({"ids": whole, "positions": whole}, [hidden, scores]),
        CLASSIFIER: upper.serialised({"hidden": real, "places": whole}, [logits]),
    }


def read_weights(files: Mapping[str, bytes]) -> dict[str, np.ndarray]:
    """The floating-point weights that the two graphs hold."""
    stored = {
        constant.name: numpy_helper.to_array(constant)
        for name in (PROPOSER, CLASSIFIER)
        for constant in onnx.load_from_string(files[name]).graph.initializer
    }
    weights = {}
    for key, value in stored.items():
        name, kind = key.rsplit(".", 1)
        if kind in ("rows", "columns"):
            steps = value if kind == "rows" else value.T
            weights[f"{name}.weight"] = steps * stored[f"{name}.scale"].reshape(-1, 1)
        elif kind != "scale":
            weights[key] = value
    return weights
