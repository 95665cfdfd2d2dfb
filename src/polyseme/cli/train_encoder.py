from pathlib import Path
from typing import Annotated

from typer import Option

import polyseme
from polyseme.cli import options

NAME = "train-encoder"


def train_encoder(
    semcor: Annotated[Path, Option(help="SemCor 3.0: its archive or its folder.")],
    glosses: Annotated[Path, Option(help="The Princeton gloss corpus as unified XML.")],
    dev: Annotated[list[Path], Option(help="Labelled data to calibrate on. Repeatable.")],
    out: options.Out,
    work: options.Checkpoints = None,
    data: Annotated[Path | None, Option(metavar="DIR", help="The model-labelled data.")] = None,
    corpus: Annotated[Path | None, Option(help="The text that its labels point into.")] = None,
    examples: Annotated[
        list[Path] | None, Option(help="More labelled sentences. Repeatable.")
    ] = None,
    foreign: Annotated[
        Path | None, Option(help="Text in other languages, a sentence a line.")
    ] = None,
    start: Annotated[
        Path | None, Option(metavar="DIR", help="Go on from this model's encoder.")
    ] = None,
    base: Annotated[str | None, Option(help="The pretrained BERT to start from.")] = None,
    definition_encoder: Annotated[str | None, Option(help="The BERT for definitions.")] = None,
    teacher: Annotated[
        str | None, Option(help="A larger BERT, to learn from the labels and teach the base.")
    ] = None,
    pieces: Annotated[
        int | None, Option(min=1, help="How many word pieces the teacher teaches on.")
    ] = None,
    epochs: Annotated[float | None, Option(min=0.001)] = None,
    rate: Annotated[float | None, Option(min=0, help="The top layer's learning rate.")] = None,
    batch: Annotated[int | None, Option(min=256, help="Labelled word pieces in a step.")] = None,
    seed: Annotated[int, Option(min=0)] = 0,
    device: options.Device = None,
) -> None:
    """Train, quantise and calibrate the neural tagger itself.

    If it is stopped, the same command goes on from the last checkpoint.
    """
    with options.needing("PyTorch", "train", NAME):
        from polyseme.learning.neural_network import pipeline

    given = {
        "base": base,
        "definition_encoder": definition_encoder,
        "teacher": teacher,
        "pieces": pieces,
        "batch_pieces": batch,
        "epochs": epochs,
        "rate": rate,
        "seed": seed,
    }
    recipe = pipeline.Recipe(**{name: value for name, value in given.items() if value is not None})  # type: ignore[arg-type]
    materials = pipeline.Materials(semcor, glosses, dev, data, corpus, examples or (), foreign)
    pipeline.train_encoder(
        materials, out, work, recipe, polyseme.load(start) if start else None, device
    )
