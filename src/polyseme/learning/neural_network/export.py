"""Write the trained network as the files that ship: an int8 ONNX graph and int8 sense vectors."""

from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from polyseme.algebra import Array
from polyseme.inventory.base import Inventory
from polyseme.learning.neural_network.bert import EPSILON, Bert
from polyseme.learning.neural_network.reader import Reader
from polyseme.learning.neural_network.topics import Topics
from polyseme.storage import arrays

# Without VNNI, x86 adds pairs of 8-bit products in 16 bits. Seven-bit weights cannot overflow that.
WEIGHT_RANGE = 63
SENSE_RANGE, SENSE_TOPIC_RANGE, PIECE_TOPIC_RANGE = 15, 3, 31
POSITIONS = 256
_CONTRIB = "com.microsoft"  # ONNX Runtime's fused operators.


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(
        self, operator: str, *inputs: str | Array | Tensor, outputs: int = 1, **more: Any
    ) -> Any:
        names = [f"n{len(self.nodes)}.{n}" for n in range(outputs)]
        self.nodes.append(helper.make_node(operator, list(map(self._name, inputs)), names, **more))
        return names if outputs > 1 else names[0]

    def linear(self, x: str, layer: nn.ParameterList, after_gelu: bool = False) -> Any:
        """Each row is rounded on a scale of its own, so it depends on no other in its batch."""
        weights, scales = quantised(layer[0], WEIGHT_RANGE)
        # A GELU is above -0.17, which is a seventh of 1.2, so most steps can go to what is above 0.
        zero, floor = (32, 1.2) if after_gelu else (128, 1e-6)
        step, zero_point = np.array(1 / (255 - zero), np.float32), np.array(zero, np.uint8)
        largest = self.add("ReduceMax", x if after_gelu else self.add("Abs", x), axes=[-1])
        largest = self.add("Max", largest, np.array(floor, np.float32))
        whole = self.add("QuantizeLinear", self.add("Div", x, largest), step, zero_point)
        product = self.add(
            "MatMulIntegerToFloat", whole, weights.T, step, scales, zero_point, domain=_CONTRIB
        )
        return self.add("Add", self.add("Mul", product, largest), layer[1])

    def add_and_normalise(self, x: str, skip: str, norm: nn.ParameterList) -> Any:
        # The fused SkipLayerNormalization takes seven times as long as these two.
        return self.add("LayerNormalization", self.add("Add", x, skip), *norm, epsilon=EPSILON)

    def _name(self, value: str | Array | Tensor) -> str:
        if isinstance(value, str):
            return value
        array = value.detach().cpu().numpy() if isinstance(value, Tensor) else value
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name


def export_encoder(bert: Bert) -> bytes:
    """The graph takes windows of pieces' vectors and their cases, and gives a state for each."""
    graph = _Graph()
    length = graph.add("Shape", "cases", start=1)
    places = graph.add("Slice", bert.positions[:POSITIONS], np.zeros(1, np.int64), length)
    x = graph.add_and_normalise("vectors", places, bert.norm)
    layer: Any
    for depth, layer in enumerate(bert.layers):
        if depth == bert.case_layer:
            x = graph.add("Add", x, graph.add("Gather", bert.cases, "cases"))
        qkv = graph.add("Split", graph.linear(x, layer.qkv), outputs=3, axis=2)
        attended = graph.add("MultiHeadAttention", *qkv, domain=_CONTRIB, num_heads=layer.heads)
        x = graph.add_and_normalise(graph.linear(attended, layer.mix), x, layer.mix_norm)
        inner = graph.add("Gelu", graph.linear(x, layer.up), domain=_CONTRIB)
        x = graph.add_and_normalise(
            graph.linear(inner, layer.down, after_gelu=True), x, layer.down_norm
        )
    shape = "windows", "length", bert.width
    inputs = [
        helper.make_tensor_value_info("vectors", TensorProto.FLOAT, shape),
        helper.make_tensor_value_info("cases", TensorProto.INT64, shape[:2]),
    ]
    states = helper.make_tensor_value_info(x, TensorProto.FLOAT, shape)
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, [states], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


def export_pieces(bert: Bert, topics: Topics) -> bytes:
    vectors, scales = quantised(bert.pieces, 127)
    step = np.quantile(np.abs(topics.of_pieces), 0.9999) / PIECE_TOPIC_RANGE
    whole = np.rint(topics.of_pieces / step).clip(-127, 127).astype(np.int8)
    return arrays.to_bytes({"vectors": vectors, "scales": scales, "topics": whole})


def export_senses(reader: Reader, senses: Tensor, inventory: Inventory, topics: Topics) -> bytes:
    """Cosines need no scales, so only the whole numbers are stored."""
    # A synset that is each of its words' only sense has no close rival, and takes fewer bits.
    coarseness = np.where(np.isin(np.arange(len(senses)), inventory.competing_rows()), 1, 2)
    vectors, _ = quantised(senses, SENSE_RANGE // coarseness)
    of_topics, _ = quantised(torch.as_tensor(topics.of_synsets), SENSE_TOPIC_RANGE // coarseness)
    supplement = np.flatnonzero(inventory.ilis == 0).tolist()  # These rows are the last.
    stored = {
        "ilis": inventory.ilis[inventory.ilis > 0].astype(np.int32),
        "supplement": arrays.pack(inventory.first_member(row).key for row in supplement),
        "vectors": np.pad(np.hstack([vectors, of_topics]), ((1, 0), (0, 0))),
        "projection": reader.projection.weight.detach().cpu().numpy().T.copy(),
        "bias": reader.projection.bias.detach().cpu().numpy(),
        "heads": reader.heads.weight.detach().cpu().numpy().T.copy(),
        "heads_bias": reader.heads.bias.detach().cpu().numpy(),
    }
    return arrays.to_bytes(stored)


def quantised(matrix: Tensor, largest: int | Array) -> tuple[Array, Array]:
    """Round each row to whole numbers within plus and minus `largest`, and return the scales."""
    rows = matrix.detach().cpu().numpy()
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-9) / largest
    return np.rint(rows / scales[:, None]).astype(np.int8), scales.astype(np.float32)
