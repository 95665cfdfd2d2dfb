import logging
from pathlib import Path
from typing import Annotated

from typer import Option

import polyseme
from polyseme.cli import options


def build(
    corpus: options.Corpus,
    out: options.Out,
    only: Annotated[
        list[str] | None,
        Option(metavar="PART", help="Build just this: thesaurus, clusters or domain. Repeatable."),
    ] = None,
    work: Annotated[
        Path | None, Option(metavar="DIR", help="Where stages are kept. By default OUT.work.")
    ] = None,
    workers: options.WorkerCount = None,
    scheduler: options.Scheduler = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    replace: Annotated[
        bool, Option("--replace", help="Drop the parts that --out has from another corpus.")
    ] = False,
    thesaurus: Annotated[
        list[str] | None,
        Option(
            metavar="GROUPS",
            help="A thesaurus to make: core, all, proximity, core+prepositions... Repeatable.",
        ),
    ] = None,
    neighbours: Annotated[int | None, Option(min=1, help="For each word. By default 50.")] = None,
    min_triples: Annotated[
        int | None, Option(min=1, help="Triples that a word needs for an entry. By default 10.")
    ] = None,
    clusters: Annotated[
        list[int] | None,
        Option(metavar="K", min=1, help="A value of K. Repeatable. By default 100, 300 and 1000."),
    ] = None,
    window: Annotated[
        int | None, Option(min=1, max=10, help="Context words a side, for clusters. By default 3.")
    ] = None,
    phrases: Annotated[
        int | None, Option(min=2, help="The most phrases to cluster. By default 220000.")
    ] = None,
    sample_words: Annotated[
        int | None, Option(min=1, help="Words to tag for the domain. By default 500000.")
    ] = None,
    seed: Annotated[int, Option(min=0, help="For k-means.")] = 0,
) -> None:
    """Learn a model from raw text.

    If it is stopped, the same command goes on where it left off.
    """
    given = {
        "thesauri": thesaurus and tuple(dict.fromkeys(thesaurus)),
        "neighbours": neighbours,
        "min_triples": min_triples,
        "clusters": clusters and tuple(clusters),
        "window": window,
        "phrases": phrases,
        "sample_words": sample_words,
        "seed": seed,
    }
    settings = polyseme.BuildSettings(**{name: value for name, value in given.items() if value})  # type: ignore[arg-type]
    polyseme.build(
        corpus,
        out,
        only=only or (),
        settings=settings,
        format=input_format,
        encoding=encoding,
        replace=replace,
        work=work,
        workers=workers,
        scheduler=scheduler,
        progress=True,
    )
    logging.getLogger(__name__).info("The model is in %s.", out)
