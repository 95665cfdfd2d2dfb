import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import polyseme
from polyseme import formats
from polyseme.cli.options import (
    Encoding,
    InputFormat,
    InventoryName,
    Lines,
    MethodName,
    ModelPath,
    WorkerCount,
)


def tag(
    files: Annotated[
        list[Path] | None, Argument(help="Files or folders. By default, standard input.")
    ] = None,
    text: Annotated[str | None, Option(help="Tag this text.")] = None,
    model: ModelPath = None,
    inventory: InventoryName = None,
    method: MethodName = "auto",
    format: Annotated[
        str, Option(metavar="NAME", help=f"The output: one of {', '.join(formats.OUTPUTS)}.")
    ] = "table",
    input_format: InputFormat = None,
    encoding: Encoding = None,
    lines: Lines = False,
    threshold: Annotated[
        float, Option(min=0, max=1, help="Withhold answers that are less sure than this.")
    ] = 0.0,
    alternatives: Annotated[int, Option(min=0, help="Also show this many next best senses.")] = 0,
    explain: Annotated[bool, Option("--explain", help="Show what decided each answer.")] = False,
    every_word: Annotated[
        bool, Option("--every-word", help="Also list the words with no sense, and why.")
    ] = False,
    workers: WorkerCount = None,
) -> None:
    """Give each word of a text its sense."""
    from polyseme.cli.meter import with_progress
    from polyseme.formats.walking import are_several, of_string

    write = formats.writer(format)
    if text is not None and files:
        raise polyseme.InputError("both --text and files were given. Give one or the other.")
    tagger = polyseme.load(model, inventory)
    words = tagger.contents.inventory
    if text is None:
        documents = polyseme.read(
            files or "-", input_format, encoding=encoding, lines=lines, inventory=words
        )
    else:
        documents = of_string(text, input_format, words, lines=lines)
    tagged = tagger.stream(
        documents,
        method,
        threshold=threshold,
        explain=explain,
        every_word=every_word,
        workers=workers,
    )
    write(
        tagged if sys.stdout.isatty() else with_progress(tagged),
        sys.stdout,
        formats.Style(alternatives, are_several(files or "-")),
    )
    sys.stdout.flush()  # Here a closed pipe still ends quietly.
