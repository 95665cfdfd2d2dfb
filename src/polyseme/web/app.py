"""The routes. They forward to a model, and no request names a file."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, ConfigDict, Field

import polyseme
from polyseme import lookup
from polyseme.formats import jsonl
from polyseme.methods import METHODS, method_class, method_names
from polyseme.model import Model
from polyseme.threads import thread_count
from polyseme.web.guard import MAX_BODY, Guard
from polyseme.web.reference import reference_page

MAX_TEXT = 100_000
WordQuery = Annotated[str, Query(min_length=1, max_length=200, description="A word or phrase.")]
PosQuery = Annotated[Literal["NOUN", "VERB", "ADJ", "ADV"] | None, Query()]


class TagRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(description=f"Up to {MAX_TEXT:,} characters.")
    id: str | int | None = Field(None, description="Comes back as it is.")
    words: list[dict[str, Any]] | None = Field(None, description="Targets, as in JSON Lines.")
    method: Literal[*method_names()] = "auto"  # type: ignore[valid-type]
    threshold: float = Field(0.0, ge=0, le=1, description="Withhold less sure answers.")
    alternatives: int = Field(0, ge=0, description="How many next best senses to add.")
    explain: bool = Field(False, description="Add what decided each answer.")


class Reply(JSONResponse):
    def render(self, content: Any) -> bytes:
        return jsonl.dumps(jsonl.plain(content)).encode()


def create_app(models: Sequence[Model], hosts: Sequence[str]) -> FastAPI:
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
            return Reply({"detail": f"The text is over the limit of {MAX_TEXT:,} characters."}, 413)
        document = jsonl.from_record(
            {"text": request.text, "words": request.words}, "request", model.contents.inventory
        )
        with turns:
            words = model.tag(
                document, request.method, threshold=request.threshold, explain=request.explain
            )
        records = [jsonl.word_record(word, request.alternatives) for word in words]
        return Reply({"id": request.id, "text": request.text, "words": records})

    @app.get("/api/methods")
    def methods() -> Reply:
        """The methods that the served model can tag with."""
        is_trained = bool(model.contents.examples)
        usable = [name for name in METHODS if is_trained or not method_class(name).needs_examples]
        return Reply(["auto", *usable])

    @app.get("/api/senses")
    def senses(word: WordQuery, pos: PosQuery = None) -> Reply:
        """A word's senses, the likeliest first, with synonyms, hypernyms and ids."""
        return Reply(model.senses(word, pos))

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
    def distributions(word: WordQuery, pos: PosQuery = None) -> Reply:
        """How often each served model expects each of a word's WordNet senses."""
        rows = []
        for entry in lookup.entries(model.contents, word, pos):
            if found := model.contents.inventory.senses(*entry):
                shares = zip(
                    *(lookup.distribution(each.contents, found).tolist() for each in models),
                    strict=True,
                )
                rows += [
                    {**jsonl.plain(s), "shares": p} for s, p in zip(found, shares, strict=True)
                ]
        names = [each.path.name if each.path else "default" for each in models]
        return Reply({"models": names, "senses": rows})

    @app.get("/docs", include_in_schema=False)
    def docs() -> HTMLResponse:
        return HTMLResponse(reference_page(app.openapi()))

    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app
