from pathlib import Path
from typing import Annotated

from typer import Option

import polyseme
from polyseme.cli import options


def serve(
    model: options.ModelPath = None,
    inventory: options.InventoryName = None,
    compare: Annotated[
        Path | None, Option(metavar="DIR", help="Show this model's senses beside the first's.")
    ] = None,
    index: Annotated[
        Path | None, Option(metavar="DIR", help="Also search this index, with its model.")
    ] = None,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="Also answer to this host name. Repeatable.")
    ] = None,
) -> None:
    """Serve a JSON API and a page to explore senses."""
    with options.needing("FastAPI", "web", "serve"):
        from polyseme.web.server import run

    opened = None
    if index:
        from polyseme.corpus.index_folder import Index, named_model

        opened = Index(index, named_model(index, model, inventory))
    first = opened.model if opened else polyseme.load(model, inventory)
    others = [polyseme.load(compare, inventory)] if compare else []
    names = [each.contents.inventory.name for each in (first, *others)]
    if len(set(names)) > 1:
        raise polyseme.InputError(
            f"the two models have other inventories, {' and '.join(names)}. Compare two with one."
        )
    run([first, *others], host, port, allow_host or [], opened)
