"""The routes of `serve --index`."""

import dataclasses
import functools
import threading
from typing import Annotated, Any

from fastapi import FastAPI, Query

from polyseme.corpus import concordance, discovery, drafts
from polyseme.corpus.index_folder import Index
from polyseme.formats import jsonl
from polyseme.web.replies import Reply, WordQuery

MOST_LINES = 500


def add_index_routes(app: FastAPI, index: Index, turns: threading.Semaphore) -> None:
    def current() -> Index:
        nonlocal index
        return (index := index.current())

    @app.get("/api/fields")
    def fields() -> Reply:
        """The fields of the index's documents, by which counts can be split."""
        return Reply(concordance.fields(current()))

    @app.get("/api/search")
    def search(
        word: WordQuery,
        sense: Annotated[str | None, Query(description="A key.")] = None,
        like: Annotated[str | None, Query(max_length=2000, description="A sentence.")] = None,
        no_sense: bool = False,
        synonyms: bool = False,
        hyponyms: bool = False,
        by: Annotated[str | None, Query(description="Split the counts by this field.")] = None,
        limit: Annotated[int, Query(ge=0, le=MOST_LINES, description="Of the lines.")] = 30,
    ) -> Reply:
        """A word's counts by sense, and its first lines."""
        with turns:
            found = concordance.search(
                current(),
                word,
                sense=sense,
                like=like,
                no_sense=no_sense,
                synonyms=synonyms,
                hyponyms=hyponyms,
            )
            hits = list(found.hits(limit))
            return Reply({"counts": jsonl.plain(found.counts(by)), "hits": jsonl.plain(hits)})

    @functools.lru_cache(maxsize=32)
    def groups(index: Index, word: str | None) -> list[dict[str, Any]]:
        with turns:
            found = discovery.discover(index, word)
        return [
            drafts.record(dataclasses.replace(group, uses=group.uses[: drafts.EXAMPLES]))
            | {
                "inventory": index.model.contents.inventory.name,
                "examples": [
                    {"text": text, "start": start, "end": end}
                    for text, start, end in drafts.examples(group, index.model.contents.inventory)
                ],
            }
            for group in found
        ]

    @app.get("/api/discover")
    def discover(word: Annotated[str | None, Query(min_length=1, max_length=200)] = None) -> Reply:
        """A word's groups of uses, each with examples to label. With no word, the ranked words."""
        return Reply(groups(current(), word))
