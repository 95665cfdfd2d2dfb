import logging
from typing import Annotated

from typer import Option

import polyseme
from polyseme.cli import options


def train(
    labelled: options.LabelledPaths,
    out: options.Out,
    method: Annotated[
        str, Option(metavar="NAME", help="One that learns. By default the model's own, or neural.")
    ] = "auto",
    model: options.ModelPath = None,
    inventory: options.InventoryName = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    relabel: options.Relabel = None,
    replace: Annotated[
        bool,
        Option("--replace", help="Drop --out's examples, and its parts that clash with --model's."),
    ] = False,
    closed: Annotated[
        bool | None,
        Option(
            "--closed/--open",
            help="Whether your senses are a word's only ones. By default as the model has it.",
        ),
    ] = None,
) -> None:
    """Learn senses from labelled examples or a glossary.

    The model keeps the examples, so share it only with those who may read them.
    """
    trained = polyseme.train(
        labelled,
        out,
        method=method,
        model=polyseme.load(model, inventory),
        format=input_format,
        encoding=encoding,
        replace=replace,
        closed=closed,
        relabel=options.relabelling(relabel),
        progress=True,
    )
    examples = trained.contents.examples
    counts = len(examples.labelled), len(examples.glossary)
    logging.getLogger(__name__).info("%s holds %d example(s) and %d definition(s).", out, *counts)
