"""BERT's forward pass over sequences that lie end to end, so that no time goes to padding."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from polyseme.algebra import Array
from polyseme.parts.pieces import CASES
from polyseme.storage.part import digest, short_hash

EPSILON = 1e-12
DROPOUT = 0.1
MAX_TOKENS = 8192  # In one training batch.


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

    def forward(self, x: Tensor, shapes: Sequence[Sequence[int]], keep: Tensor | None) -> Tensor:
        attended = []
        bundles = torch.split(functional.linear(x, *self.qkv), [n * size for n, size in shapes])
        for bundle, (n, length) in zip(bundles, shapes, strict=True):
            q, k, v = bundle.view(n, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
            # On a CPU this is four times as fast as PyTorch's fused attention.
            heads = (q * q.shape[-1] ** -0.5 @ k.transpose(2, 3)).softmax(-1) @ v
            attended.append(heads.transpose(1, 2).reshape(n * length, -1))
        return self.feed_forward(x, torch.cat(attended), keep)

    def feed_forward(self, x: Tensor, attended: Tensor, keep: Tensor | None) -> Tensor:
        mixed = functional.linear(attended, *self.mix)
        x = _normalise(x + (mixed if keep is None else mixed * keep[0]), self.mix_norm)
        fed = functional.linear(functional.gelu(functional.linear(x, *self.up)), *self.down)
        return _normalise(x + (fed if keep is None else fed * keep[1]), self.down_norm)


class Bert(nn.Module):
    pieces: Tensor
    masks: Tensor

    def __init__(self, model: str) -> None:
        super().__init__()
        config = json.loads(model_file(model, "config.json").read_text(encoding="utf-8"))
        weights = load_file(model_file(model, "model.safetensors"))
        table = {name.removeprefix("embeddings."): w.float() for name, w in weights.items()}
        self.width: int = config["hidden_size"]
        first, last = map(load_tokenizer(model).token_to_id, ("[CLS]", "[SEP]"))
        assert first is not None and last is not None
        self.frame = first, last
        # The piece embeddings stay as they are: most of them occur too seldom to learn from.
        self.register_buffer("pieces", table["word_embeddings.weight"], persistent=False)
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
        # Drawing a new dropout mask for each layer is slow on a CPU. Slices of this one serve.
        masks = (torch.rand(2, 2 * MAX_TOKENS, self.width) > DROPOUT) / (1 - DROPOUT)
        self.register_buffer("masks", masks.bfloat16(), persistent=False)

    def forward(self, bundles: Sequence[Array], cases: Array | None = None) -> Tensor:
        """Encode bundles, each a matrix of sequences of one length.

        Each sequence is framed first. The result has a row for each piece, the frames' included,
        and so has `cases`.
        """
        bundles = [np.pad(b, ((0, 0), (1, 1)), constant_values=self.frame) for b in bundles]
        shapes = [bundle.shape for bundle in bundles]
        ids = np.concatenate([bundle.ravel() for bundle in bundles])
        places = np.concatenate([np.tile(np.arange(length), n) for n, length in shapes])
        positions = functional.embedding(
            torch.as_tensor(places, device=self.pieces.device), self.positions
        )
        x = _normalise(self.pieces[ids] + positions, self.norm)
        for depth, layer in enumerate(self.layers):
            if depth == self.case_layer and cases is not None:
                x = x + functional.embedding(torch.as_tensor(cases, device=x.device), self.cases)
            start = int(torch.randint(MAX_TOKENS, ()))
            x = layer(x, shapes, self.masks[:, start : start + len(x)] if self.training else None)
        return x


def _normalise(x: Tensor, parameters: nn.ParameterList) -> Tensor:
    return functional.layer_norm(x, x.shape[-1:], parameters[0], parameters[1], EPSILON)


def precision(device: torch.device) -> torch.autocast:
    """Multiply in bfloat16 where the hardware does that natively."""
    native = (
        torch.cuda.is_bf16_supported()
        if device.type == "cuda"
        else torch.cpu._is_avx512_bf16_supported()
    )
    return torch.autocast(device.type, torch.bfloat16, enabled=native)
