import sys
from typing import Annotated

from typer import Argument, Option

import polyseme
from polyseme.cli import options

LINES_SHOWN = 4


def discover(
    index: options.IndexPath,
    word: Annotated[
        str | None, Argument(help="Without one, the corpus's words are ranked.")
    ] = None,
    limit: Annotated[int, Option(min=1, help="How many words to rank.")] = 30,
    sample: Annotated[int | None, Option(min=1, help="The most uses of a word to read.")] = None,
    format: options.ReportFormat = "table",
    model: options.ModelPath = None,
    inventory: options.InventoryName = None,
) -> None:
    """Group a word's uses by context, and mark the groups that no known sense fits.

    As CSV it is a draft for `polyseme train`: write a name under `sense` in one row of a group.
    """
    from polyseme.corpus import drafts
    from polyseme.corpus.index_folder import Index, named_model
    from polyseme.formats.jsonl import dumps
    from polyseme.formats.table import concordance_line, printable

    named = named_model(index, model, inventory)
    opened = Index(index, named)
    if not (groups := polyseme.discover(opened, word, limit=limit, sample=sample)):
        print("No word lacks a sense in enough of its uses.", file=sys.stderr)
    if format == "csv":
        return options.print_rows(
            format, drafts.HEADER, drafts.rows(groups, opened.model.contents.inventory)
        )
    for group in groups:
        if format == "jsonl":
            print(dumps(drafts.record(group)))
            continue
        key, meaning = options.key_and_meaning(group.nearest)
        facts = {
            "nearest sense" if group.new else "sense": group.nearest and f"{key} {meaning}",
            "typical words": ", ".join(group.typical_words),
            "neighbours": ", ".join(group.neighbours),
        }
        title = f"{group.word} {group.number}: {group.size:,} use(s)"
        print(printable(f"{title}, NEW: no known sense fits" if group.new else title))
        print(
            *(f"  {name}: {printable(fact)}\n" for name, fact in facts.items() if fact),
            sep="",
            end="",
        )
        for hit in group.uses[:LINES_SHOWN]:
            print(f"  {concordance_line(hit.left, hit.text, hit.right)}")
        print()
