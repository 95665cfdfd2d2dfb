"""What all the routes share."""

from typing import Annotated, Any

from fastapi import Query
from fastapi.responses import JSONResponse

from polyseme.formats import jsonl

WordQuery = Annotated[str, Query(min_length=1, max_length=200, description="A word or phrase.")]


class Reply(JSONResponse):
    def render(self, content: Any) -> bytes:
        return jsonl.dumps(jsonl.plain(content)).encode()
