"""`polyseme build`: the stages in order."""

import os
from collections.abc import Sequence
from pathlib import Path

from polyseme.corpus.parsing import parse_shard, parser_version
from polyseme.corpus.shards import CorpusTooSmall, Shards, make_shards
from polyseme.corpus.workers import Workers, workers_in
from polyseme.errors import InputError
from polyseme.formats.walking import Paths, as_paths
from polyseme.inventory.base import Inventory
from polyseme.inventory.princeton import princeton
from polyseme.learning.from_text.adaptation import build_domain
from polyseme.learning.from_text.clustering import build_clusters
from polyseme.learning.from_text.neighbours import build_thesaurus
from polyseme.learning.from_text.settings import PARTS, BuildSettings
from polyseme.learning.safeguards import of_other_corpora
from polyseme.model import Model, load
from polyseme.storage.part import Part
from polyseme.storage.progress import bar
from polyseme.storage.updating import Parts, check_destination, update
from polyseme.syntax.parser_model import parser_folder


def build(
    corpus: Paths,
    out: str | os.PathLike[str],
    *,
    only: Sequence[str] = (),
    settings: BuildSettings | None = None,
    format: str | None = None,
    encoding: str | None = None,
    replace: bool = False,
    work: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Model:
    """Learn a model from raw text, store it in the folder `out`, and return it.

    `only` names some of the parts `thesaurus`, `clusters` and `domain`. Every stage is kept in
    `work`, by default `OUT.work`, so the same call resumes a build that was stopped. Parts of
    another corpus that would stay in `out` are dropped with `replace`, and otherwise refused.
    """
    only = [only] if isinstance(only, str) else only
    if unknown := set(only) - set(PARTS):
        raise InputError(f"{unknown.pop()!r} is not a part of a model. Use {', '.join(PARTS)}.")
    out, inventory = Path(out), princeton()
    check_destination(out)
    folder = Path(work or f"{out.resolve()}.work").resolve()
    if folder.is_relative_to(out.resolve()):
        raise InputError(f"{folder}: the work folder is inside the model. Name another.")
    with workers_in(folder, workers, scheduler, progress) as team:
        with bar("Reading the corpus", None, show=progress):
            shards = make_shards(corpus, format, encoding, folder, inventory)
        inventory.locate()  # Fetch it once, and before the workers need it.
        facts = {"corpus": shards.signature, "corpus_words": shards.words}
        wanted = set(only or (PARTS if shards.text else ["clusters"]))

        def kept(held: Parts) -> Parts:
            others = {name: part for name, part in held.items() if name not in wanted}
            foreign = of_other_corpora(others, {"new": Part({}, facts)})
            if foreign and not replace:
                raise InputError(
                    f"{out}: its {' and '.join(foreign)} came from another corpus, and would be "
                    "mixed with this one. Build every part, name another --out, or pass --replace "
                    "to drop them."
                )
            return {name: part for name, part in others.items() if name not in foreign}

        kept(check_destination(out))  # Before the work, and again when it is this build's turn.
        try:
            parts = _learn(team, inventory, shards, wanted, settings or BuildSettings())
        except CorpusTooSmall as error:
            names = ", ".join(map(str, as_paths(corpus)[:3]))
            raise InputError(
                f"{names}: the corpus is too small to learn from ({error}). Add more text; "
                "50,000 words are a fair start."
            ) from error
        built = {name: Part(parts[name].files, {**parts[name].facts, **facts}) for name in wanted}
        update(out, lambda held: {**kept(held), **built})
    return load(out)


def _learn(
    workers: Workers,
    inventory: Inventory,
    shards: Shards,
    wanted: set[str],
    settings: BuildSettings,
) -> dict[str, Part]:
    if not shards.text and not shards.ngrams:
        raise CorpusTooSmall("it has no words")
    if wanted != {"clusters"} and not shards.text:
        raise InputError("n-gram counts hold no sentences. Use `--only clusters`.")
    parts = {}
    if "thesaurus" in wanted:
        parts["thesaurus"] = build_thesaurus(workers, inventory, _parse(workers, shards), settings)
    if "domain" in wanted:
        parts["domain"] = build_domain(workers, shards, settings)
    if "clusters" in wanted:
        parts["clusters"] = build_clusters(workers, inventory, shards, settings)
    return parts


def _parse(workers: Workers, shards: Shards) -> list[Path]:
    """Return a parse for each shard of text."""
    raw = [shard for shard in shards.text if shard not in shards.parses]
    if raw:
        parser_folder()  # Fetch it once, with a progress bar.
    parsed = workers.run("Parsing", parse_shard, [(shard,) for shard in raw], parser_version())
    parses = dict(zip(raw, parsed, strict=True)) | shards.parses
    return [parses[shard] for shard in shards.text]
