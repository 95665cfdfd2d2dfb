import polyseme
from polyseme.cli import options


def senses(
    word: options.WordArgument,
    pos: options.Pos = None,
    model: options.ModelPath = None,
    as_json: options.AsJson = False,
) -> None:
    """List a word's senses, most prevalent first."""
    ranked = polyseme.load(model).senses(word, pos)
    if not ranked:
        raise polyseme.InputError(f"WordNet has no {pos or 'word'} {word!r}. Check the spelling.")
    if as_json:
        return options.print_json(ranked)
    rows = (
        (
            item.sense.pos or "-",
            "-" if item.prevalence is None else f"{item.prevalence:.2f}",
            item.sense,
            (item.sense.definition or "")
            + f" [{', '.join(item.neighbours)}]" * bool(item.neighbours),
        )
        for item in ranked
    )
    options.print_table(["pos", "share", "sense", "definition [neighbours]"], rows)
