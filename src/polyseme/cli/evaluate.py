from pathlib import Path
from typing import Annotated, Literal

from typer import Option

import polyseme
from polyseme.cli import options


def evaluate(
    labelled: options.LabelledPaths,
    method: options.MethodName = "auto",
    model: options.ModelPath = None,
    inventory: options.InventoryName = None,
    predictions: Annotated[
        Path | None, Option(metavar="KEYFILE", help="Score these answers, not a method's.")
    ] = None,
    against: Annotated[
        str | None, Option(metavar="NAME", help="Compare with this method or key file.")
    ] = None,
    folds: Annotated[int | None, Option(min=2, help="Train and test in this many folds.")] = None,
    seed: Annotated[int, Option(min=0, help="For the folds.")] = 0,
    repeats: Annotated[int, Option(min=1, help="Draw the folds this many times.")] = 1,
    items: Annotated[
        Literal["all", "paper"], Option(help="paper: nouns that are neither names nor multiwords.")
    ] = "all",
    pos: options.Pos = None,
    polysemous: Annotated[
        bool, Option("--polysemous", help="Leave out words that have one sense.")
    ] = False,
    min_count: Annotated[int, Option(min=1, help="Leave out words with fewer items.")] = 1,
    half: Annotated[
        Literal["dev", "test"] | None, Option(help="Use one fixed half of the documents.")
    ] = None,
    raw: Annotated[
        bool, Option("--raw", help="Make the tagger find its own targets and lemmas.")
    ] = False,
    supersense: Annotated[
        bool, Option("--supersense", help="Count an answer as right if its supersense is.")
    ] = False,
    analyse: Annotated[
        bool, Option("--analyse", help="Break down by relation, polysemy, frequency and PMI.")
    ] = False,
    report: Annotated[
        Path | None, Option(metavar="FILE", help="Write the analysis, with plots, as HTML.")
    ] = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    relabel: options.Relabel = None,
    as_json: options.AsJson = False,
) -> None:
    """Score a method against labelled data."""
    from polyseme.evaluation.report import as_html, as_text
    from polyseme.storage.atomic import writing

    if report and report.suffix.lower() not in (".html", ".htm"):
        raise polyseme.InputError(f"{report}: the report is HTML. End its name with .html.")
    loaded = polyseme.load(model, inventory)
    result = polyseme.evaluate(
        labelled,
        method,
        model=loaded,
        predictions=predictions,
        against=against,
        folds=folds,
        seed=seed,
        repeats=repeats,
        raw=raw,
        analyse=analyse or report is not None,
        format=input_format,
        encoding=encoding,
        supersense=supersense,
        relabel=options.relabelling(relabel),
        progress=True,
        items=items,
        pos=pos,
        polysemous=polysemous,
        min_count=min_count,
        half=half,
    )
    if as_json:
        options.print_json(result.to_dict())
    else:
        print(as_text(result))
    if report:
        with writing(report) as draft:
            draft.write_text(
                as_html(result, loaded.contents.inventory), encoding="utf-8", errors="replace"
            )
