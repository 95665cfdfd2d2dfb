"""The arguments that several commands share, and how they print a report."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import polyseme
from polyseme import formats
from polyseme.errors import InputError, ResourceError
from polyseme.methods import method_names

ModelPath = Annotated[
    Path | None, Option("--model", metavar="DIR", help="A model of your own, not the default.")
]
InventoryName = Annotated[
    str | None,
    Option(
        "--inventory",
        metavar="NAME",
        help="modern, or a wordnet's WN-LMF file. By default the model's own, or WordNet 3.0.",
    ),
]
Out = Annotated[Path, Option("--out", metavar="DIR", help="A new folder, or a model to update.")]
Device = Annotated[str | None, Option(help="cpu or cuda. By default a GPU if any.")]
Checkpoints = Annotated[
    Path | None, Option("--work", metavar="DIR", help="For checkpoints. By default OUT.work.")
]
WorkerCount = Annotated[
    int | None, Option("--workers", min=1, help="By default, the cores that the process may use.")
]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
]
Corpus = Annotated[list[Path], Argument(help="Files, folders or archives, in any input format.")]
IndexPath = Annotated[Path, Argument(metavar="INDEX", help="A folder from `polyseme index`.")]
Lines = Annotated[bool, Option("--lines", help="Each line of plain text is a record.")]
ReportFormat = Annotated[
    Literal["table", "jsonl", "csv"], Option("--format", help="The output format.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
WordArgument = Annotated[str, Argument(metavar="WORD", show_default=False)]
Pos = Annotated[str | None, Option("--pos", metavar="POS", help="NOUN, VERB, ADJ or ADV.")]
Limit = Annotated[int, Option("--limit", min=1, help="How many to show.")]
MethodName = Annotated[
    str,
    Option(
        "--method",
        metavar="NAME",
        help=f"One of {', '.join(method_names())}. Options follow a colon, as in "
        "local-context:paper or clusters:window=5,k=300.",
    ),
]
InputFormat = Annotated[
    str | None,
    Option(
        "--input-format",
        metavar="NAME",
        help=f"One of {', '.join(formats.INPUTS)}. By default a file's name tells.",
    ),
]
Encoding = Annotated[
    str | None,
    Option("--encoding", metavar="NAME", help="Of the input, such as cp1252. By default UTF-8."),
]
LabelledPaths = Annotated[
    list[Path],
    Argument(help=f"Files, folders or archives of {', '.join(formats.labelled_formats())}."),
]
Relabel = Annotated[
    list[str] | None, Option("--relabel", metavar="OLD=NEW", help="Correct a label. Repeatable.")
]


@contextmanager
def needing(library: str, extra: str, command: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise ResourceError(
            f"{command} needs {library}. Install Polyseme's `{extra}` extra."
        ) from error


def relabelling(pairs: list[str] | None) -> dict[str, str]:
    split = [pair.partition("=") for pair in pairs or ()]
    if bad := next((parts for parts in split if not all(parts)), None):
        raise InputError(f"--relabel cannot be {''.join(bad)!r}. Write OLD=NEW.")
    return {old: new for old, _, new in split}


def print_json(value: object) -> None:
    from polyseme.formats.jsonl import dumps, plain

    print(dumps(plain(value), indent=2))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from polyseme.formats.table import columns

    print(columns(header, rows))


def print_rows(format: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from polyseme.formats.csv_output import write_rows
    from polyseme.formats.jsonl import dumps

    if format == "table":
        print_table(header, (["-" if cell is None else cell for cell in row] for row in rows))
    elif format == "csv":
        write_rows(sys.stdout, header, rows)
    else:
        sys.stdout.writelines(f"{dumps(dict(zip(header, row, strict=True)))}\n" for row in rows)
    sys.stdout.flush()  # Here a closed pipe still ends quietly.


def key_and_meaning(sense: "polyseme.Sense | None") -> tuple[str | None, str | None]:
    return (sense.key, sense.definition or "") if sense else (None, "(no sense fits)")


def require(found: Sequence[object], word: str, what: str) -> None:
    if not found:
        raise InputError(
            f"this model has no {what} for {word!r}. Check the spelling, or build a model from "
            "text that uses it often."
        )
