"""Run the app."""

import logging
import socket
from collections.abc import Sequence
from typing import TYPE_CHECKING

import uvicorn

from polyseme.errors import InputError
from polyseme.model import Model
from polyseme.web.app import create_app

if TYPE_CHECKING:
    from polyseme.corpus.index_folder import Index

log = logging.getLogger(__name__)


def run(
    models: Sequence[Model], host: str, port: int, other_hosts: Sequence[str], index: "Index | None"
) -> None:
    family, name = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"cannot listen on {name}:{port} ({error.strerror}). Try another --port."
        ) from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        models[0].tag("Load what the first request would wait for.")
        log.info("Serving on http://%s:%d", name, listener.getsockname()[1])
        app = create_app(models, [name, *other_hosts], index)
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
