import itertools

import polyseme
from polyseme.cli import options


def sketch(
    word: options.WordArgument,
    pos: options.Pos = None,
    limit: options.Limit = 6,
    model: options.ModelPath = None,
    inventory: options.InventoryName = None,
    as_json: options.AsJson = False,
) -> None:
    """Show a word's strongest grammatical relations."""
    collocates = polyseme.load(model, inventory).sketch(word, pos, limit)
    options.require(collocates, word, "relations")
    if as_json:
        return options.print_json(collocates)
    rows = (
        (relation, ", ".join(f"{c.lemma} ({c.count}, {c.pmi:.1f})" for c in group))
        for relation, group in itertools.groupby(collocates, lambda c: c.relation)
    )
    options.print_table(["relation", "X (count, PMI)"], rows)
