import polyseme
from polyseme.cli import options


def senses(
    word: options.WordArgument,
    pos: options.Pos = None,
    model: options.ModelPath = None,
    inventory: options.InventoryName = None,
    as_json: options.AsJson = False,
) -> None:
    """List a word's senses, the likeliest first."""
    ranked = polyseme.load(model, inventory).senses(word, pos)
    if not ranked:
        raise polyseme.InputError(f"WordNet has no {pos or 'word'} {word!r}. Check the spelling.")
    if as_json:
        return options.print_json(ranked)
    rows = (
        (
            item.sense.pos or "-",
            f"{item.share:.2f}",
            "-" if item.uses is None else item.uses,
            item.sense,
            "-" if item.prevalence is None else f"{item.prevalence:.2f}",
            (item.sense.definition or "")
            + (f" [{', '.join(item.neighbours)}]" if item.neighbours else ""),
        )
        for item in ranked
    )
    header = "pos", "share", "uses", "sense", "thesaurus vote", "definition [neighbours]"
    options.print_table(header, rows)
