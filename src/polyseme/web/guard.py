"""What stands before the routes: the Host check, the size limit, and the page's safety headers."""

import re
from collections.abc import Sequence

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 1_000_000
LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
)


class Guard:
    def __init__(self, app: ASGIApp, hosts: Sequence[str]) -> None:
        self._app = app
        self._hosts = {host.lower() for host in (*LOOPBACK, *hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        refusal = None
        # A page elsewhere could otherwise point its own host name at this machine.
        if re.sub(r":\d+$", "", headers.get("host", "")).lower() not in self._hosts:
            refusal = 400, "That Host is not served here. `--allow-host` adds one."
        elif "transfer-encoding" in headers:
            refusal = 411, "Send the body with a Content-Length."
        elif int(headers.get("content-length", 0)) > MAX_BODY:
            refusal = 413, f"The request is over the limit of {MAX_BODY:,} bytes."

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                added = {"Content-Security-Policy": _POLICY, "X-Content-Type-Options": "nosniff"}
                MutableHeaders(scope=message).update(added)
            await send(message)

        app = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, receive, send_safely)
