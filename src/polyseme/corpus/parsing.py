"""The parse stage. It imports little, so that a parse outlives changes to other code."""

import functools
from importlib import metadata
from pathlib import Path

from polyseme.storage import arrays
from polyseme.syntax import parser_model
from polyseme.syntax.parser import Parser

_parser = functools.cache(Parser)  # One for each worker process.


def parser_version() -> str:
    return f"{parser_model.NAME} {metadata.version('spacy')}"


def parse_shard(shard: Path, out: Path) -> None:
    _parser().parse(arrays.load_strings(shard, "passages")).save(out)
