from typing import Annotated

from typer import Option

import polyseme
from polyseme.cli import options

NAME = "distil"


def distil(
    corpus: options.Corpus,
    out: options.Out,
    model: options.ModelPath = None,
    work: options.Checkpoints = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    pieces: Annotated[int, Option(min=1, help="How many word pieces to read.")] = 16_000_000,
    layers: Annotated[int, Option(min=1)] = 2,
    heads: Annotated[int, Option(min=1, help="Of a layer's attention.")] = 12,
    inner_width: Annotated[int, Option(min=1, help="Of a layer's feed-forward part.")] = 512,
    seed: Annotated[int, Option(min=0)] = 0,
    device: options.Device = None,
) -> None:
    """Make the small encoder of the method fast from a model's large one.

    If it is stopped, the same command goes on from the last checkpoint.
    """
    with options.needing("PyTorch", "train", NAME):
        from polyseme.learning.neural_network import distillation

    plan = distillation.Plan(pieces, layers, heads, inner_width, seed=seed)
    texts = [polyseme.read(path, input_format, encoding=encoding) for path in corpus]
    distillation.distil(texts, polyseme.load(model), out, work, plan, device)
