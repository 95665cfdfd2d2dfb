import dataclasses
import sys
from typing import Annotated

from typer import Option

import polyseme
from polyseme.cli import options

LINES_SHOWN = 30


def search(
    index: options.IndexPath,
    word: options.WordArgument,
    sense: Annotated[str | None, Option(metavar="KEY", help="Only this sense.")] = None,
    like: Annotated[
        str | None, Option(metavar="SENTENCE", help="Only the sense that the word has here.")
    ] = None,
    no_sense: Annotated[
        bool, Option("--no-sense", help="Only the uses that no sense fits.")
    ] = False,
    synonyms: Annotated[bool, Option("--synonyms", help="Other words for it too.")] = False,
    hyponyms: Annotated[bool, Option("--hyponyms", help="Words for kinds of it too.")] = False,
    by: Annotated[
        str | None, Option(metavar="FIELD", help="Print the counts alone, split by this field.")
    ] = None,
    limit: Annotated[
        int | None, Option(min=0, help=f"The most lines. A table has {LINES_SHOWN} by default.")
    ] = None,
    format: options.ReportFormat = "table",
    model: options.ModelPath = None,
    inventory: options.InventoryName = None,
) -> None:
    """List a word's uses in an index, after their counts by sense."""
    from polyseme.corpus.concordance import Hit
    from polyseme.corpus.index_folder import named_model
    from polyseme.formats.table import concordance_line

    found = polyseme.search(
        index,
        word,
        sense=sense,
        like=like,
        no_sense=no_sense,
        synonyms=synonyms,
        hyponyms=hyponyms,
        model=named_model(index, model, inventory),
    )
    if by or format == "table":
        if not (counts := found.counts(by)) and format == "table":
            return print(f"The index has no such use of {word!r}.")
        ours = ["uses", "lemma", "sense", "definition"]
        header = [ours[0], *([f"{by}_" if by in ours else by] if by else []), *ours[1:]]
        rows = [
            (c.uses, *([c.value] if by else []), c.lemma, *options.key_and_meaning(c.sense))
            for c in counts
        ]
        options.print_rows(format, header, rows)
    if by:
        return
    if format != "table":
        names = [field.name for field in dataclasses.fields(Hit)]
        cells = ([getattr(hit, name) for name in names] for hit in found.hits(limit))
        return options.print_rows(format, names, cells)
    hits = list(found.hits(LINES_SHOWN if limit is None else limit))
    lines = [
        (h.number if h.id is None else h.id, h.sense, concordance_line(h.left, h.text, h.right))
        for h in hits
    ]
    print()
    options.print_rows(format, ("document", "sense", "line"), lines)
    if rest := sum(count.uses for count in counts) - len(hits):
        print(f"{rest:,} more. --limit or --format csv gives them.", file=sys.stderr)
