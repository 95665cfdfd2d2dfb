"""BERT's forward pass, over rows that each hold several sequences."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from polyseme.errors import InputError
from polyseme.learning.neural_network.packing import ROW, Packed
from polyseme.parts.pieces import CASES
from polyseme.storage.part import digest, short_hash

EPSILON = 1e-12
DROPOUT = 0.1
UNSEEN = -1e4


def model_file(model: str, name: str) -> Path:
    """Find a file of a pretrained model, in a folder or on huggingface.co."""
    return Path(model, name) if Path(model).is_dir() else Path(hf_hub_download(model, name))


def model_hash(model: str) -> str:
    names = "config.json", "model.safetensors", "tokenizer.json"
    return short_hash([digest(model_file(model, name).read_bytes()) for name in names])


def load_tokenizer(model: str) -> Tokenizer:
    settings = json.loads(model_file(model, "tokenizer.json").read_text(encoding="utf-8"))
    # Without added tokens, a "[SEP]" in someone's text is only text.
    settings |= {"padding": None, "truncation": None, "added_tokens": [], "post_processor": None}
    return Tokenizer.from_str(json.dumps(settings))


class Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], prefix: str, heads: int) -> None:
        super().__init__()

        def pair(*names: str) -> nn.ParameterList:
            kinds = ("weight", "bias")
            parts = ([weights[f"{prefix}.{name}.{kind}"] for name in names] for kind in kinds)
            return nn.ParameterList(torch.cat(part).float() for part in parts)

        self.heads = heads
        self.qkv = pair(*(f"attention.self.{name}" for name in ("query", "key", "value")))
        self.mix = pair("attention.output.dense")
        self.mix_norm = pair("attention.output.LayerNorm")
        self.up = pair("intermediate.dense")
        self.down = pair("output.dense")
        self.down_norm = pair("output.LayerNorm")

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        """`mask` is added to the scores of attention, to keep a row's sequences apart."""
        qkv = functional.linear(x, *self.qkv).view(len(x), ROW, 3, self.heads, -1)
        q, k, v = (part.transpose(1, 2) for part in qkv.unbind(2))
        if x.is_cuda:
            heads = functional.scaled_dot_product_attention(q, k, v, mask)
        else:  # This is four times as fast there.
            heads = (q * q.shape[-1] ** -0.5 @ k.transpose(2, 3) + mask).softmax(-1) @ v
        mixed = functional.linear(heads.transpose(1, 2).flatten(2), *self.mix)
        x = _normalise(x + functional.dropout(mixed, DROPOUT, self.training), self.mix_norm)
        fed = functional.linear(functional.gelu(functional.linear(x, *self.up)), *self.down)
        return _normalise(x + functional.dropout(fed, DROPOUT, self.training), self.down_norm)

    def prune(self, heads: int, inner_width: int) -> None:
        """Keep the heads and the feed-forward units of most weight."""
        sizes = self.up[0].norm(dim=1) * self.down[0].norm(dim=0)
        units = sizes.argsort(descending=True)[:inner_width]
        self.up = nn.ParameterList([weights.data[units] for weights in self.up])
        self.down[0] = nn.Parameter(self.down[0].data[:, units])

        rows = torch.arange(len(self.qkv[0])).view(3, self.heads, -1)
        sizes = (self.qkv[0][rows[2]].norm(dim=2) * self.mix[0].norm(dim=0)[rows[0]]).sum(1)
        rows = rows[:, sizes.argsort(descending=True)[:heads]]
        self.qkv = nn.ParameterList([weights.data[rows.flatten()] for weights in self.qkv])
        self.mix[0] = nn.Parameter(self.mix[0].data[:, rows[0].flatten()])
        self.heads = rows.shape[1]


class Bert(nn.Module):
    def __init__(self, model: str) -> None:
        super().__init__()
        config = json.loads(model_file(model, "config.json").read_text(encoding="utf-8"))
        weights = load_file(model_file(model, "model.safetensors"))
        table = {name.removeprefix("embeddings."): w.float() for name, w in weights.items()}
        self.width: int = config["hidden_size"]
        first, last = map(load_tokenizer(model).token_to_id, ("[CLS]", "[SEP]"))
        assert first is not None and last is not None
        self.frame = first, last
        self.pieces = nn.Parameter(table["word_embeddings.weight"])
        self.positions = nn.Parameter(
            table["position_embeddings.weight"] + table["token_type_embeddings.weight"][0]
        )
        self.norm = nn.ParameterList([table["LayerNorm.weight"], table["LayerNorm.bias"]])
        self.layers = nn.ModuleList(
            Layer(weights, f"encoder.layer.{n}", config["num_attention_heads"])
            for n in range(config["num_hidden_layers"])
        )
        # Capitals come in above the lowest third, which can so be left as it is.
        self.case_layer = len(self.layers) // 3
        self.cases = nn.Parameter(torch.zeros(len(CASES), self.width))

    def forward(self, text: Packed) -> Tensor:
        """Return a state for each piece."""
        rows = np.zeros((4, (text.slots[-1] // ROW + 1) * ROW), np.int64)
        is_first = text.places == 0
        pieces = np.select([is_first, np.roll(is_first, -1)], self.frame, text.pieces)
        rows[:, text.slots] = pieces, text.cases, text.places, is_first.cumsum()
        device = self.pieces.device
        slots = torch.as_tensor(text.slots, device=device)
        ids, cases, places, owners = torch.as_tensor(rows, device=device).view(4, -1, ROW)
        x = functional.embedding(ids, self.pieces) + functional.embedding(places, self.positions)
        x = _normalise(x, self.norm)
        kind = torch.bfloat16 if torch.is_autocast_enabled(device.type) else x.dtype
        mask = (owners[:, None, :, None] != owners[:, None, None]).to(kind) * UNSEEN
        for depth, layer in enumerate(self.layers):
            if depth == self.case_layer:
                x = x + functional.one_hot(cases, len(CASES)).float() @ self.cases
            x = layer(x, mask)
        return x.flatten(0, 1).index_select(0, slots)

    def prune(self, layers: int, heads: int, inner_width: int) -> None:
        """Keep layers from the second to the last, each made narrower."""
        if layers < (count := len(self.layers)):
            kept = np.linspace(1, count - 1, layers).astype(int)
            self.layers = nn.ModuleList(self.layers[n] for n in kept.tolist())
        self.case_layer = 0
        layer: Any
        for layer in self.layers:
            layer.prune(heads, inner_width)


def _normalise(x: Tensor, parameters: nn.ParameterList) -> Tensor:
    return functional.layer_norm(x, x.shape[-1:], parameters[0], parameters[1], EPSILON)


def find_device(name: str | None) -> torch.device:
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
    except RuntimeError as error:
        raise InputError(f"{name!r} is not a device. Use cpu or cuda.") from error
    if device.type == "cuda" and not torch.cuda.is_available():
        raise InputError("PyTorch finds no GPU for the device cuda. Use cpu.")
    return device


def precision(device: torch.device) -> torch.autocast:
    """Multiply in bfloat16 where the hardware does that natively."""
    native = (
        torch.cuda.is_bf16_supported()
        if device.type == "cuda"
        else torch.cpu._is_avx512_bf16_supported()
    )
    return torch.autocast(device.type, torch.bfloat16, enabled=native)
