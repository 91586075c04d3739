"""The web server. It listens only on loopback, and answers only its own page.

Other users of the machine can also reach loopback, so the command line's file is shown only to
requests that have this run's token. Other requests are served as if there were no such file, so a
page from an earlier run keeps working.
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
"""Browser storage is per port, so every run tries the same ones. 6293 spells MAZE on a phone."""

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

_JSON_BYTES = 1 << 20
_MAZE_BYTES = 9 * MAX_CELLS
_BODY_BYTES = {"read": MAX_UPLOAD, "search": _MAZE_BYTES}
_BODY_BYTES |= dict.fromkeys(["offers", "save"], _MAZE_BYTES + MAX_UPLOAD)


class Access(NamedTuple):
    """The secrets of one run.

    Attributes:
        token: what the page sends with each request.
        ticket: a path that redirects to the token, once only. The browser is started with this
            and not with the token, because other users can read a process's arguments.
    """

    token: str
    ticket: str

    @classmethod
    def new(cls) -> "Access":
        return cls(secrets.token_urlsafe(16), secrets.token_urlsafe(16))


def create_app(actions: Actions, access: Access) -> Starlette:
    """Create a fixed route for each file and action, so that no request can choose a path."""
    routes = [_action_route(name, actions, access.token) for name in actions.by_name()]
    pages = iter([f"/#token={access.token}"])
    routes.append(Route(f"/{access.ticket}", lambda _: RedirectResponse(next(pages, "/"))))
    for file in (resources.files("mazeway.playground") / "page").iterdir():
        if media := MEDIA_TYPES.get(PurePath(file.name).suffix):
            response = Response(file.read_bytes(), media_type=media, headers=HEADERS)
            path = "/" + file.name.removesuffix("index.html")
            routes.append(Route(path, response, methods=["GET"]))
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"])
    return Starlette(routes=routes, middleware=[hosts])


def listen(port: int | None) -> socket.socket:
    """Listen on loopback: by default on the first free usual port, and with 0 on any free port."""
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


def _action_route(name: str, actions: Actions, token: str) -> Route:
    async def respond(request: Request) -> Response:
        if request.headers.get("origin") != f"http://{request.headers['host']}":
            return _error_response(MazeError("only the playground's own page may ask this."), 403)
        sent_token = request.headers.get("token", "")
        has_token = secrets.compare_digest(sent_token.encode(), token.encode())
        action = (actions if has_token else Actions()).by_name()[name]
        try:
            body = await request.body()
            answer = await run_in_threadpool(lambda: pack(action(unpack(body))))
        except MazeError as error:
            return _error_response(error, 422)
        except MemoryError:
            return _error_response(MazeError("there is not enough memory for this maze."), 422)
        except (ClientDisconnect, LookupError, OverflowError, TypeError, ValueError) as error:
            return _error_response(MazeError(f"the request was not understood ({error!r})."), 400)
        return Response(answer, media_type="application/octet-stream", headers=HEADERS)

    max_bytes = _JSON_BYTES + _BODY_BYTES.get(name, 0)
    return Route(f"/api/{name}", respond, methods=["POST"], max_body_size=max_bytes)


def _error_response(error: MazeError, status: int) -> Response:
    return Response(json.dumps(error_fields(error)), status, HEADERS, "application/json")
