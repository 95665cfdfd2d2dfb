from typing import Annotated

from typer import Argument

import polyseme
from polyseme.cli import options


def cluster(
    phrase: Annotated[list[str], Argument(help="A word, or a phrase of up to three.")],
    limit: options.Limit = 10,
    model: options.ModelPath = None,
    inventory: options.InventoryName = None,
    as_json: options.AsJson = False,
) -> None:
    """Show a phrase's clusters and their members."""
    clusters = polyseme.load(model, inventory).cluster(" ".join(phrase), limit)
    options.require(clusters, " ".join(phrase), "clusters")
    if as_json:
        return options.print_json(clusters)
    rows = ((c.k, c.number, f"{c.confidence:.2f}", c.size, ", ".join(c.members)) for c in clusters)
    options.print_table(["K", "cluster", "conf.", "size", "members"], rows)
