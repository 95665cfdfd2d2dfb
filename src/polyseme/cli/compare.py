import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import polyseme
from polyseme.cli import options

HEADER = (
    "word",
    "pos",
    "divergence",
    "model",
    "share",
    "elsewhere",
    "sense",
    "definition",
    "example",
    "uses",
)


def compare(
    first: Annotated[Path, Argument(help="A model from `polyseme build`.")],
    second: Annotated[Path | None, Argument(help="Another. By default, the default model.")] = None,
    word: Annotated[list[str] | None, Option(help="Compare just this word. Repeatable.")] = None,
    limit: options.Limit = 30,
    format: Annotated[Literal["table", "csv"], Option(help="The output format.")] = "table",
    as_json: options.AsJson = False,
) -> None:
    """List the words whose senses differ most between two models."""
    from polyseme.formats.csv_output import write_rows

    differences = polyseme.compare(polyseme.load(first), polyseme.load(second), limit, word or ())
    if as_json:
        return options.print_json(differences)
    is_alike = not first.name or (second and second.name == first.name)
    names = [
        (str(path) if is_alike else path.name) if path else "default" for path in (first, second)
    ]
    rows = [
        (
            *(d.lemma, d.pos, round(d.divergence, 2), name),
            *(round(usage.share, 2), round(usage.other_share, 2)),
            *(usage.sense.key, usage.sense.definition, usage.example or ""),
            "" if usage.uses is None else usage.uses,
        )
        for d in differences
        for name, usage in zip(names, (d.first, d.second), strict=True)
    ]
    if format == "csv":
        return write_rows(sys.stdout, HEADER, rows)
    joined = (
        (*figures, uses, key, f'{definition}: "{example}"' if example else definition)
        for *figures, key, definition, example, uses in rows
    )
    options.print_table([*HEADER[:-4], "uses", "sense", "definition: example"], joined)
