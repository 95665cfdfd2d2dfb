"""The parse stage. Parses are kept, so that no other setting needs a second one."""

import functools
from pathlib import Path

from polyseme.corpus.shards import Shards, read_passages
from polyseme.corpus.workers import Workers
from polyseme.syntax import parser_model
from polyseme.syntax.parser import Parser

_parser = functools.cache(Parser)  # One for each worker process.


def parse_shards(workers: Workers, shards: Shards) -> list[Path]:
    """Return a parse for each shard of text."""
    raw = [shard for shard in shards.text if shard not in shards.parses]
    if raw:
        parser_model.parser_folder()  # Fetch it once, with a progress bar.
    parsed = workers.run("Parsing", parse_shard, [(shard,) for shard in raw], parser_model.NAME)
    parses = dict(zip(raw, parsed, strict=True)) | shards.parses
    return [parses[shard] for shard in shards.text]


def parse_shard(shard: Path, out: Path) -> None:
    _parser().parse(read_passages(shard)).save(out)
