"""The server. It answers only on loopback, and only to its own page."""

import json
import socket
from collections.abc import Callable
from contextlib import suppress
from importlib import resources
from pathlib import PurePath

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from mazeway.errors import MazeError
from mazeway.playground.actions import Actions
from mazeway.playground.mazes import MAX_CELLS
from mazeway.playground.opening import MAX_UPLOAD
from mazeway.playground.packet import Packet, pack, unpack
from mazeway.playground.wording import error_fields

LOOPBACK = "127.0.0.1"

USUAL_PORTS = range(6293, 6303)
"""A browser keeps a drawing for one port, so every run tries the same. 6293 is MAZE on a phone."""

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
MEDIA = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

_FACTS = 1 << 20
_MAZE = 9 * MAX_CELLS
_BODY_BYTES = {"read": MAX_UPLOAD, "search": _MAZE}
_BODY_BYTES |= dict.fromkeys(["offers", "save"], _MAZE + MAX_UPLOAD)


def create_app(actions: Actions) -> Starlette:
    """Make a fixed route for each file of the page and each action: no request names a path."""
    routes = [_action(name, action) for name, action in actions.by_name().items()]
    for file in (resources.files("mazeway.playground") / "page").iterdir():
        if media := MEDIA.get(PurePath(file.name).suffix):
            routes.append(_file(file.name.removesuffix("index.html"), file.read_bytes(), media))
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"])
    return Starlette(routes=routes, middleware=[hosts])


def listen(port: int | None) -> socket.socket:
    """Listen on loopback: by default on the first usual port that is free, and with 0 on any."""
    for usual in USUAL_PORTS if port is None else ():
        with suppress(OSError):
            return socket.create_server((LOOPBACK, usual))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError as error:
        problem = f"port {port} cannot be used: it is taken, or the system keeps it."
        raise MazeError(problem, "Leave out {port}.") from error


def server_for(actions: Actions) -> uvicorn.Server:
    """Return a server, to `run` on a socket from `listen`."""
    app = create_app(actions)
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off", ws="none"))


def _file(name: str, content: bytes, media: str) -> Route:
    async def respond(request: Request) -> Response:
        return Response(content, media_type=media, headers=HEADERS)

    return Route(f"/{name}", respond)


def _action(name: str, action: Callable[[Packet], Packet]) -> Route:
    async def respond(request: Request) -> Response:
        if request.headers.get("origin") != f"http://{request.headers['host']}":
            return _refusal(MazeError("only the playground's own page may ask this."), 403)
        try:
            body = await request.body()
            answer = await run_in_threadpool(lambda: pack(action(unpack(body))))
        except MazeError as error:
            return _refusal(error, 422)
        except MemoryError:
            return _refusal(MazeError("there is not enough memory for this maze."), 422)
        except (ClientDisconnect, LookupError, OverflowError, TypeError, ValueError) as error:
            return _refusal(MazeError(f"the request was not understood ({error!r})."), 400)
        return Response(answer, media_type="application/octet-stream", headers=HEADERS)

    most = _FACTS + _BODY_BYTES.get(name, 0)
    return Route(f"/api/{name}", respond, methods=["POST"], max_body_size=most)


def _refusal(error: MazeError, status: int) -> Response:
    return Response(json.dumps(error_fields(error)), status, HEADERS, "application/json")
