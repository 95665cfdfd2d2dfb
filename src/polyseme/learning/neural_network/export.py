"""Write the trained network as the files that ship: an int8 ONNX graph and int8 sense vectors."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from polyseme.inventory.base import Inventory
from polyseme.learning.neural_network.bert import EPSILON, Bert
from polyseme.learning.neural_network.network import Network
from polyseme.storage import arrays
from polyseme.storage.arrays import Array

# Without VNNI, x86 adds pairs of 8-bit products in 16 bits. Seven-bit weights cannot overflow that.
WEIGHT_RANGE = 63
SENSE_RANGE = 15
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

    def linear(self, x: str, layer: nn.ParameterList) -> Any:
        """ONNX Runtime rounds a whole input on one scale. Levelling its rows halves the error."""
        weights, scales = _quantised(layer[0], WEIGHT_RANGE)
        largest = self.add("ReduceMax", self.add("Abs", x), axes=[-1])
        largest = self.add("Max", largest, np.array(1e-6, np.float32))
        even = self.add("Div", x, largest)
        product = self.add("DynamicQuantizeMatMul", even, weights.T, scales, domain=_CONTRIB)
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


def export_encoder(bert: Bert, path: Path) -> None:
    """The graph takes one window of piece ids and their cases, and gives a state for each."""
    graph = _Graph()
    table, scales = _quantised(bert.pieces, 127)
    x = graph.add("Cast", graph.add("Gather", table, "pieces"), to=TensorProto.FLOAT)
    x = graph.add("Mul", x, graph.add("Gather", scales[:, None], "pieces"))
    zero = np.zeros(1, np.int64)
    places = graph.add("Slice", bert.positions[:POSITIONS], zero, graph.add("Shape", "pieces"))
    x, places = (graph.add("Unsqueeze", rows, zero) for rows in (x, places))
    x = graph.add_and_normalise(x, places, bert.norm)
    layer: Any
    for depth, layer in enumerate(bert.layers):
        if depth == bert.case_layer:
            x = graph.add("Add", x, graph.add("Gather", bert.cases, "cases"))
        qkv = graph.add("Split", graph.linear(x, layer.qkv), outputs=3, axis=2)
        attended = graph.add("MultiHeadAttention", *qkv, domain=_CONTRIB, num_heads=layer.heads)
        x = graph.add_and_normalise(graph.linear(attended, layer.mix), x, layer.mix_norm)
        inner = graph.add("Gelu", graph.linear(x, layer.up), domain=_CONTRIB)
        x = graph.add_and_normalise(graph.linear(inner, layer.down), x, layer.down_norm)
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, ["length"])
        for name in ("pieces", "cases")
    ]
    states = helper.make_tensor_value_info(x, TensorProto.FLOAT, [1, "length", bert.width])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, [states], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)],
        ir_version=8,
    )
    onnx.save(model, path)


def export_senses(network: Network, inventory: Inventory, path: Path) -> None:
    """Cosines need no scales, so only the whole numbers are stored."""
    network.eval()
    with torch.no_grad():
        batches = np.array_split(np.arange(len(inventory.ids)), 32)
        vectors, _ = _quantised(torch.cat([network.senses(rows) for rows in batches]), SENSE_RANGE)
    stored = {
        "ilis": inventory.ilis.astype(np.int32),
        "vectors": np.pad(vectors, ((1, 0), (0, 0))),
        "projection": network.projection.weight.detach().cpu().numpy().T.copy(),
        "bias": network.projection.bias.detach().cpu().numpy(),
        "heads": network.heads.weight.detach().cpu().numpy().T.copy(),
        "heads_bias": network.heads.bias.detach().cpu().numpy(),
    }
    arrays.save(path, stored)


def _quantised(matrix: Tensor, largest: int) -> tuple[Array, Array]:
    """Round each row to whole numbers within plus and minus `largest`, and return the scales."""
    rows = matrix.detach().cpu().numpy()
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-9) / largest
    return np.rint(rows / scales[:, None]).astype(np.int8), scales.astype(np.float32)
