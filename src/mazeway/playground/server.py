"""The server. It answers only on loopback, and only to its own page.

Other users of the machine can reach loopback too, so the command line's file is shown only to a
request with this run's token. Any other is served as if there were no file, which lets a page from
an earlier run carry on.
"""

import json
import secrets
import socket
from contextlib import suppress
from importlib import resources
from pathlib import PurePath
from typing import NamedTuple

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from mazeway.errors import MazeError
from mazeway.playground.actions import Actions
from mazeway.playground.mazes import MAX_CELLS
from mazeway.playground.opening import MAX_UPLOAD
from mazeway.playground.packet import pack, unpack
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


class Access(NamedTuple):
    """The secrets of one run.

    Attributes:
        token: what the page sends with each request.
        ticket: a path that leads to the token only once. A browser is started with this, since
            other users can read the arguments of a process.
    """

    token: str
    ticket: str

    @classmethod
    def new(cls) -> "Access":
        return cls(secrets.token_urlsafe(16), secrets.token_urlsafe(16))


def create_app(actions: Actions, access: Access) -> Starlette:
    """Make a fixed route for each file of the page and each action: no request names a path."""
    routes = [_action(name, actions, access.token) for name in actions.by_name()]
    pages = iter([f"/#token={access.token}"])
    routes.append(Route(f"/{access.ticket}", lambda _: RedirectResponse(next(pages, "/"))))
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


def server_for(actions: Actions, access: Access) -> uvicorn.Server:
    """Return a server, to `run` on a socket from `listen`."""
    app = create_app(actions, access)
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off", ws="none"))


def _file(name: str, content: bytes, media: str) -> Route:
    async def respond(request: Request) -> Response:
        return Response(content, media_type=media, headers=HEADERS)

    return Route(f"/{name}", respond)


def _action(name: str, actions: Actions, token: str) -> Route:
    async def respond(request: Request) -> Response:
        if request.headers.get("origin") != f"http://{request.headers['host']}":
            return _refusal(MazeError("only the playground's own page may ask this."), 403)
        has_token = secrets.compare_digest(
            request.headers.get("token", "").encode(), token.encode()
        )
        action = (actions if has_token else Actions()).by_name()[name]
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
