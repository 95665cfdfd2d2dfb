"""The routes. They forward to a model, and no request names a file."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, ConfigDict, Field

import polyseme
from polyseme import lookup
from polyseme.errors import InputError
from polyseme.formats import jsonl
from polyseme.inventory import modern, princeton
from polyseme.methods import METHODS, method_class, method_names
from polyseme.model import Model
from polyseme.storage.once import Once
from polyseme.threads import thread_count
from polyseme.web.guard import MAX_BODY, Guard
from polyseme.web.reference import reference_page
from polyseme.web.replies import Reply, WordQuery

if TYPE_CHECKING:
    from polyseme.corpus.index_folder import Index

MAX_TEXT = 100_000
_TOO_LONG = {"detail": f"The text is over the limit of {MAX_TEXT:,} characters."}
PosQuery = Annotated[Literal["NOUN", "VERB", "ADJ", "ADV"] | None, Query()]


InventoryField = Annotated[
    str | None, Field(description="One of those in /api/about. By default the model's own.")
]


class _TextRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(description=f"Up to {MAX_TEXT:,} characters.")
    method: Literal[*method_names()] = "auto"  # type: ignore[valid-type]
    inventory: InventoryField = None
    alternatives: int = Field(0, ge=0, description="How many next best senses to add.")
    explain: bool = Field(False, description="Add what decided each answer.")


class TagRequest(_TextRequest):
    id: str | int | None = Field(None, description="Comes back as it is.")
    words: list[dict[str, Any]] | None = Field(None, description="Targets, as in JSON Lines.")
    threshold: float = Field(0.0, ge=0, le=1, description="Withhold less sure answers.")
    every_word: bool = Field(False, description="Add the words with no sense, and why.")


class PointRequest(_TextRequest):
    offset: int = Field(description="Of a character, in code points from 0.")


def create_app(
    models: Sequence[Model], hosts: Sequence[str], index: "Index | None" = None
) -> FastAPI:
    """The first model answers. Any second one only adds its sense distributions."""
    model = models[0]
    app = FastAPI(
        title="Polyseme",
        version=polyseme.__version__,
        description=f"A request's body may have up to {MAX_BODY:,} bytes.",
        docs_url=None,  # FastAPI's own pages load their scripts from the internet.
        redoc_url=None,
    )
    app.add_middleware(Guard, hosts=hosts)
    turns = threading.Semaphore(thread_count())  # More at once would only cost memory.

    own = model.contents.inventory.name
    inventories = [own, *([modern.NAME] if own == princeton.NAME else [])]
    opened = Once()

    def served(inventory: str | None, n: int = 0) -> Model:
        """A request can choose among the inventories, and so never names a file."""
        if inventory not in (None, *inventories):
            raise InputError(f"{inventory!r} is not served here. Use {', '.join(inventories)}.")
        if inventory is None or inventory == models[n].contents.inventory.name:
            return models[n]
        return opened((inventory, n), lambda: models[n].with_inventory(inventory))

    @app.exception_handler(polyseme.PolysemeError)
    def refuse(request: Request, error: Exception) -> Reply:
        return Reply({"detail": str(error)}, 400)

    @app.exception_handler(RequestValidationError)
    def reject(request: Request, error: RequestValidationError) -> Reply:
        causes = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        return Reply({"detail": "; ".join(causes)}, 422)

    @app.post("/api/tag")
    def tag(request: TagRequest) -> Reply:
        """Tag a text. The reply is one JSON Lines record."""
        if len(request.text) > MAX_TEXT:
            return Reply(_TOO_LONG, 413)
        chosen = served(request.inventory)
        record = {"text": request.text, "words": request.words}
        document = jsonl.from_record(record, "request", chosen.contents.inventory)
        with turns:
            words = chosen.tag(
                document,
                request.method,
                threshold=request.threshold,
                explain=request.explain,
                every_word=request.every_word,
            )
        records = [jsonl.word_record(word, request.alternatives) for word in words]
        return Reply({"id": request.id, "text": request.text, "words": records})

    @app.post("/api/sense-at")
    def sense_at(request: PointRequest) -> Reply:
        """The word or idiom at an offset, or null on white space. Only the text near it is read."""
        if len(request.text) > MAX_TEXT:
            return Reply(_TOO_LONG, 413)
        with turns:
            word = served(request.inventory).sense_at(
                request.text, request.offset, request.method, explain=request.explain
            )
        return Reply(word and jsonl.word_record(word, request.alternatives))

    @app.get("/api/about")
    def about() -> Reply:
        """The inventories that can be chosen, and whether an index is served."""
        return Reply({"inventories": inventories, "has_index": index is not None})

    @app.get("/api/methods")
    def methods() -> Reply:
        """The methods that the served model can tag with."""
        usable = (name for name in METHODS if method_class(name).can_tag(model.contents))
        return Reply(["auto", *usable])

    @app.get("/api/senses")
    def senses(word: WordQuery, pos: PosQuery = None, inventory: InventoryField = None) -> Reply:
        """A word's senses, the likeliest first, with synonyms, hypernyms and ids."""
        return Reply(served(inventory).senses(word, pos))

    @app.get("/api/similar")
    def similar(word: WordQuery, pos: PosQuery = None) -> Reply:
        """A word's thesaurus entry."""
        return Reply(model.similar(word, pos))

    @app.get("/api/sketch")
    def sketch(word: WordQuery, pos: PosQuery = None) -> Reply:
        """A word's strongest grammatical relations."""
        return Reply(model.sketch(word, pos))

    @app.get("/api/cluster")
    def cluster(word: WordQuery) -> Reply:
        """A phrase's clusters and their members."""
        return Reply(model.cluster(word))

    @app.get("/api/distributions")
    def distributions(
        word: WordQuery, pos: PosQuery = None, inventory: InventoryField = None
    ) -> Reply:
        """How often each served model expects each of a word's listed senses."""
        rows, chosen = [], [served(inventory, n).contents for n in range(len(models))]
        for entry in lookup.entries(chosen[0], word, pos):
            if found := chosen[0].inventory.senses(*entry):
                shares = zip(*(lookup.distribution(c, found).tolist() for c in chosen), strict=True)
                rows += [
                    {**jsonl.plain(s), "shares": p} for s, p in zip(found, shares, strict=True)
                ]
        names = [each.path.name if each.path else "default" for each in models]
        return Reply({"models": names, "senses": rows})

    if index:
        from polyseme.web.index_routes import add_index_routes

        add_index_routes(app, index, turns)

    @app.get("/docs", include_in_schema=False)
    def docs() -> HTMLResponse:
        return HTMLResponse(reference_page(app.openapi()))

    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app
