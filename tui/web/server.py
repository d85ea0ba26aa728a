"""The host's web server: a page, a WebSocket and the art for each link, and nothing else."""

import asyncio
import hmac
import json
import logging
import posixpath
import socket
from collections.abc import Awaitable, Callable
from functools import cache
from importlib.resources import files

from aiohttp import web

from takeback.core.contract.icons import icons
from takeback.core.versions.gallery import Gallery
from takeback.tui.web.guests import MOST_BYTES
from takeback.tui.web.links import Links
from takeback.tui.web.pictures import fitting_picture
from takeback.tui.web.protocol import OWN_HEADER

MOST_CONNECTIONS = 200
"""Of those that have not shown a link. The oldest makes way for a new one."""
HEARTBEAT = 20.0

_TYPES = {".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    OWN_HEADER: "1",
    # Safari 15 does not count the page's own WebSocket as 'self', and a proxy hides its address.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
    "X-Robots-Tag": "noindex",
}
NO_SUCH_LINK = "This link does not lead to a seat. Ask your host for a new one."

_quiet = logging.getLogger(__name__)
_quiet.addHandler(logging.NullHandler())
_quiet.propagate = False  # A garbled request must not be written over the host's screen.


class Server:
    def __init__(
        self,
        listener: socket.socket,
        links: Links,
        serve: Callable[[web.WebSocketResponse, int], Awaitable[None]],
        gallery: Callable[[], Gallery],
    ) -> None:
        self._listener, self._links, self._serve, self._gallery = listener, links, serve, gallery
        app = web.Application(client_max_size=MOST_BYTES)
        routes = {
            "/static/{name}": self._file,
            "/{token}": self._page,
            "/{token}/": self._without_slash,
            "/{token}/socket": self._socket,
            "/{token}/art/{key}": self._art,
        }
        app.add_routes(web.get(path, handler) for path, handler in routes.items())
        self._runner = web.AppRunner(
            app, access_log=None, logger=_quiet, shutdown_timeout=0.5, keepalive_timeout=15
        )
        self._strangers: list[web.RequestHandler] = []
        self._accepting: asyncio.Task[None] | None = None

    async def start(self) -> None:
        await self._runner.setup()
        self._listener.setblocking(False)
        self._accepting = asyncio.create_task(self._keep_accepting())

    async def stop(self) -> None:
        if self._accepting:
            self._accepting.cancel()
            await asyncio.wait([self._accepting])
            await self._runner.cleanup()
        self._listener.close()

    async def _keep_accepting(self) -> None:
        """On Windows, asyncio's own server stops for good if one device hangs up as it connects."""
        loop = asyncio.get_running_loop()
        while True:
            try:
                connection, _ = await loop.sock_accept(self._listener)
                await loop.connect_accepted_socket(self._new_stranger, connection)
            except OSError:
                await asyncio.sleep(0.1)  # The cause may last, as when no more files can be opened.

    def _new_stranger(self) -> asyncio.BaseProtocol:
        assert self._runner.server is not None
        if len(self._strangers) >= MOST_CONNECTIONS:
            self._strangers.pop(0).force_close()
        self._strangers.append(self._runner.server())
        return self._strangers[-1]

    def _seat(self, request: web.Request) -> int:
        seat = self._links.seat_of(request.match_info["token"])
        if seat is None:
            raise web.HTTPNotFound(text=NO_SUCH_LINK, headers=_HEADERS)
        return seat

    async def _file(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        if name not in _static():
            raise web.HTTPNotFound(headers=_HEADERS)
        kind = _TYPES[posixpath.splitext(name)[1]]
        return web.Response(text=_static()[name], content_type=kind, headers=_HEADERS)

    async def _art(self, request: web.Request) -> web.Response:
        """A key stands for a picture's content, so a device may keep it for good."""
        self._seat(request)
        found = await asyncio.to_thread(fitting_picture, self._gallery(), request.match_info["key"])
        if found is None:
            raise web.HTTPNotFound(headers=_HEADERS)
        headers = _HEADERS | {
            "Cache-Control": "private, max-age=31536000, immutable",
            "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'",
        }
        return web.Response(body=found[1], content_type=found[0], headers=headers)

    async def _page(self, request: web.Request) -> web.Response:
        page = _read("table.html").replace("$TICKET", self._links.ticket(self._seat(request)))
        return web.Response(text=page, content_type="text/html", headers=_HEADERS)

    async def _without_slash(self, request: web.Request) -> web.Response:
        """The address is relative, since a proxy may serve the table under a path."""
        raise web.HTTPFound(f"../{self._links.tokens[self._seat(request)]}", headers=_HEADERS)

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        seat, ticket = self._seat(request), request.query.get("ticket", "").encode(errors="replace")
        # A browser always names the page's origin. Comparing addresses would fail behind a proxy.
        if "Origin" in request.headers and not hmac.compare_digest(
            ticket, self._links.ticket(seat).encode()
        ):
            raise web.HTTPForbidden(text="Open the link itself.", headers=_HEADERS)
        connection = web.WebSocketResponse(
            heartbeat=HEARTBEAT, max_msg_size=MOST_BYTES, compress=False
        )
        await connection.prepare(request)
        if request.protocol in self._strangers:
            self._strangers.remove(request.protocol)
        await self._serve(connection, seat)
        return connection


@cache
def _static() -> dict[str, str]:
    names = (each.name for each in files(__package__).joinpath("static").iterdir())
    found = {name: _read(name) for name in names if name.endswith((*_TYPES,))}
    drawn: dict[str, list[str]] = {}
    for name, path in icons().items():
        drawn.setdefault(path, []).append(name)
    return found | {"icons.js": f"export default {json.dumps(drawn)};"}


def _read(name: str) -> str:
    return files(__package__).joinpath("static", name).read_text(encoding="utf-8")
