import logging
from pathlib import Path
from typing import Annotated

from typer import Option

import polyseme
from polyseme.cli import options


def index(
    corpus: options.Corpus,
    out: Annotated[Path, Option(metavar="DIR", help="A new folder, or an index to update.")],
    model: options.ModelPath = None,
    inventory: options.InventoryName = None,
    method: Annotated[
        str | None, Option(metavar="NAME", help="By default the index's own, or auto.")
    ] = None,
    workers: options.WorkerCount = None,
    scheduler: options.Scheduler = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    lines: options.Lines = False,
) -> None:
    """Tag a corpus into a folder of Parquet files, for search and discover.

    The index holds the text. The same command resumes, and later tags only what is new.
    """
    from polyseme.corpus.index_folder import named_model

    done = polyseme.index(
        corpus,
        out,
        model=named_model(out, model, inventory),
        method=method,
        format=input_format,
        encoding=encoding,
        lines=lines,
        workers=workers,
        scheduler=scheduler,
        progress=True,
    )
    logging.getLogger(__name__).info("%s holds %d document(s): %d tagged, %d dropped.", out, *done)
