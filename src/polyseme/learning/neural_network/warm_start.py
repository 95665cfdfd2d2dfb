"""Start a network from a stored encoder, by turning its whole numbers back into floats."""

from collections import defaultdict

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor

from polyseme.algebra import Array
from polyseme.errors import InputError
from polyseme.inventory.base import Inventory
from polyseme.learning.neural_network.bert import Bert
from polyseme.learning.neural_network.network import Network, SenseNetwork
from polyseme.learning.neural_network.reader import Reader
from polyseme.parts import piece_table
from polyseme.parts.contents import Contents
from polyseme.parts.decision import WORD_CLASSES
from polyseme.parts.piece_table import PieceTable
from polyseme.parts.sense_vectors import SenseVectors
from polyseme.storage import arrays
from polyseme.storage.part import Part

IMITATION_STEPS, IMITATION_BATCH = 1200, 512


def start_from(network: Network, contents: Contents, inventory: Inventory) -> None:
    part = contents.shelf["encoder"]
    restore_reader(network.reader, part)
    stored = SenseVectors(arrays.load(part.open("senses.npz")), inventory)
    _imitate(network.senses, stored.of_rows(np.arange(len(inventory.ids))))


def restore_reader(reader: Reader, part: Part) -> None:
    stored = arrays.load(part.open("senses.npz"))
    heads = "heads" if "heads" in stored else "roles"  # The latter has other columns after ours.
    width = len(stored["heads_bias"]) if heads == "heads" else WORD_CLASSES
    _restore_bert(reader.bert, part)
    _set(reader.projection.weight, stored["projection"].T)
    _set(reader.projection.bias, stored["bias"])
    _set(reader.heads.weight[:width], stored[heads].T[:width])
    _set(reader.heads.bias[:width], stored[f"{heads}_bias"][:width])


def _restore_bert(bert: Bert, part: Part) -> None:
    graph = onnx.load_from_string(part.read("encoder.onnx")).graph
    constants = {c.name: numpy_helper.to_array(c).astype(np.float32) for c in graph.initializer}
    found: dict[str, list[list[Array]]] = defaultdict(list)  # By operator, in the graph's order.
    for node in graph.node:
        if its := [constants[name] for name in node.input if name in constants]:
            found["cases" if "cases" in node.input else node.op_type].append(its)
    layers = list(bert.layers)
    linears = [getattr(layer, name) for layer in layers for name in ("qkv", "mix", "up", "down")]
    norms = [bert.norm, *(getattr(layer, n) for layer in layers for n in ("mix_norm", "down_norm"))]
    matrices = [(w * scales).T for w, _, scales, _ in found["MatMulIntegerToFloat"]]
    matrices += [(w * scales).T for w, scales in found["DynamicQuantizeMatMul"]]  # Format 1's.
    try:
        for (weights, bias), matrix, (its_bias,) in zip(
            linears, matrices, found["Add"], strict=True
        ):
            _set(weights, matrix)
            _set(bias, its_bias)
        for norm, values in zip(norms, found["LayerNormalization"], strict=True):
            _set(norm[0], values[0])
            _set(norm[1], values[1])
        positions = found["Slice"][0][0]
        _set(bert.positions[: len(positions)], positions)
        for (table,) in found["cases"]:
            _set(bert.cases, table)
        if piece_table.FILE in part.files:
            _set(bert.pieces, PieceTable(part).vectors(np.arange(len(bert.pieces))))
    except (ValueError, RuntimeError) as error:
        raise InputError("the encoder to start from has another shape. Name its --base.") from error


def _set(weights: Tensor, values: Array) -> None:
    weights.data.copy_(torch.as_tensor(values))


def _imitate(senses: SenseNetwork, vectors: Array) -> None:
    """Teach the definitions' network to give the stored vectors, and anchor it at what it misses.

    A synset that had no vector so gets one from its definition.
    """
    rows, random = np.flatnonzero(vectors.any(axis=1)), np.random.default_rng(0)
    wanted = torch.as_tensor(vectors, device=senses.anchors.device)
    optimiser = torch.optim.AdamW(senses.parameters(), 2e-3, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, IMITATION_STEPS)
    senses.train()
    for _ in range(IMITATION_STEPS):
        some = torch.as_tensor(random.choice(rows, IMITATION_BATCH), device=wanted.device)
        loss = -(senses.from_definitions(some) * wanted[some]).sum(1).mean()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    senses.eval()
    with torch.no_grad():
        for some in torch.as_tensor(rows, device=wanted.device).chunk(32):
            senses.anchors[some] = wanted[some] - senses.from_definitions(some)
