from typing import Annotated

from typer import Option

import polyseme
from polyseme.cli import options


def similar(
    word: options.WordArgument,
    pos: options.Pos = None,
    limit: options.Limit = 50,
    thesaurus: Annotated[
        str | None, Option(metavar="NAME", help="One of the model's. By default its first.")
    ] = None,
    model: options.ModelPath = None,
    inventory: options.InventoryName = None,
    as_json: options.AsJson = False,
) -> None:
    """Show a word's thesaurus entry."""
    neighbours = polyseme.load(model, inventory).similar(word, pos, thesaurus)[:limit]
    options.require(neighbours, word, "neighbours")
    if as_json:
        return options.print_json(neighbours)
    rows = ((n.lemma, n.pos, f"{n.similarity:.3f}") for n in neighbours)
    options.print_table(["neighbour", "pos", "similarity"], rows)
