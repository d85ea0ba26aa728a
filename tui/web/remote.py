"""A terminal's end of a hosted table. The connection has a thread of its own, and mends itself."""

import asyncio
import itertools
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

import aiohttp
import msgspec

from takeback.core.table import commands
from takeback.core.table.client import SeatClient
from takeback.core.table.commands import Command
from takeback.core.table.views import LogWindow, Rulebook, SeatView
from takeback.events import marks
from takeback.events.errors import Refused
from takeback.tui.web import protocol
from takeback.tui.web.addresses import clean_url
from takeback.tui.web.protocol import Frame, ReadLog, ReadRules, Reply, Request
from takeback.tui.web.server import HEARTBEAT, NO_SUCH_LINK

PATIENCE = 8.0
"""Seconds to wait for the host."""
FIRST_PATIENCE = 10.0
"""Seconds for which joining is tried."""
FIRST_PAUSE, LONGEST_PAUSE = 0.5, 15.0
"""Seconds between tries. Each pause is twice as long as the last."""

AWAY = "The host cannot be reached."
NO_WEBSOCKETS = (
    "The host answers, but a proxy or tunnel on the way does not forward WebSockets, "
    "which the table needs. Tell your host."
)
TRYING = "Takeback keeps trying, and nothing is lost."


class RemoteClient(SeatClient):
    def __init__(self, link: str) -> None:
        """It returns once the first frame has come."""
        self.on_change: Callable[[], object] = lambda: None
        self._link = clean_url(link)
        self._first = Future[None]()
        self._socket: aiohttp.ClientWebSocketResponse | None = None
        self._waiting: dict[int, Future[Reply]] = {}
        self._notices: list[str] = []
        self._trouble, self._pause = "", FIRST_PAUSE
        self._numbers = itertools.count(1)
        self._attention: Command | None = None
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(self._stay_connected())
        threading.Thread(target=self._run, daemon=True, name="takeback-remote").start()
        try:
            self._first.result(FIRST_PATIENCE)
        except TimeoutError:
            self.close()
            raise Refused(self._trouble or AWAY) from None

    def close(self) -> None:
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._task.cancel)

    # On the screen's thread

    def view(self, log_rows: int = 20) -> SeatView:
        return self._frame.view

    def send(self, command: Command) -> None:
        if not isinstance(command, commands.Attend):
            self._ask(command).result()
        elif command != self._attention and self._socket:
            self._attention = command
            self._ask(command, wait=False)

    def clock_ms(self) -> int | None:
        view = self._frame.view
        is_running = not (view.paused or view.in_past or view.looking)
        passed = int(1000 * (time.monotonic() - self._came_at)) * is_running
        return None if view.clock_ms is None else max(0, view.clock_ms - passed)

    def log(self, step: int, rows: int) -> LogWindow:
        with suppress(Refused):
            return self._ask(ReadLog(step, rows)).result().log or self._frame.view.log
        return self._frame.view.log

    def rulebook(self) -> Rulebook:
        rules = self._ask(ReadRules()).result().rules
        assert rules is not None
        return rules

    @property
    def connected(self) -> Sequence[int]:
        return self._frame.connected

    def survey_of(self, author: str) -> marks.Survey:
        return self._frame.survey

    def take_notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    def _ask(self, command: Any, wait: bool = True) -> Future[Reply]:
        socket, number = self._socket, next(self._numbers)
        if socket is None:
            raise Refused(self._trouble or AWAY)
        answer = self._waiting[number] = Future()
        asyncio.run_coroutine_threadsafe(
            socket.send_str(protocol.encode(Request(number, command)).decode()), self._loop
        )
        try:
            if wait and (refusal := answer.result(PATIENCE).refusal):
                raise Refused(refusal)
        except TimeoutError:
            raise Refused(
                "The host has not answered. Look whether your move was made before you try again."
            ) from None
        return answer

    # On the connection's thread

    def _run(self) -> None:
        with suppress(asyncio.CancelledError):
            self._loop.run_until_complete(self._task)
        self._loop.close()

    async def _stay_connected(self) -> None:
        async with aiohttp.ClientSession() as session:
            while True:
                trouble, is_final = await self._listen(session)
                self._socket = self._attention = None
                for number in list(self._waiting):
                    self._waiting.pop(number).set_result(Reply(number, trouble))
                if trouble != self._trouble and self._first.done():
                    self._tell(trouble if is_final else f"{trouble} {TRYING}")
                self._trouble = trouble
                if is_final:
                    if not self._first.done():
                        self._first.set_exception(Refused(trouble))
                    return
                await asyncio.sleep(self._pause)
                self._pause = min(2 * self._pause, LONGEST_PAUSE)

    async def _listen(self, session: aiohttp.ClientSession) -> tuple[str, bool]:
        """Until the connection ends. Returns why it did, and whether that is for good."""
        trouble = AWAY
        try:
            async with asyncio.timeout(PATIENCE):
                async with session.head(self._link, allow_redirects=True) as page:
                    if protocol.OWN_HEADER in page.headers:
                        if not page.ok:
                            return NO_SUCH_LINK, True
                        trouble = NO_WEBSOCKETS  # If the page comes, and the socket does not open.
                socket = await session.ws_connect(f"{self._link}/socket", heartbeat=HEARTBEAT)
            trouble = AWAY
            async with socket:
                async for message in socket:
                    if message.type is aiohttp.WSMsgType.TEXT:
                        self._take(socket, protocol.decode(message.data))
                if socket.close_code == protocol.TOO_MUCH:
                    return "The host has too many connections for this link.", True
        except aiohttp.ClientSSLError:
            return "The host's certificate cannot be trusted.", True
        except (msgspec.DecodeError, ValueError, RecursionError):
            return (
                "What the host sends cannot be read. Use the same version of Takeback, or a browser.",
                True,
            )
        except (aiohttp.ClientError, OSError):
            pass
        return trouble, False

    def _take(self, socket: aiohttp.ClientWebSocketResponse, message: Reply | Frame) -> None:
        if isinstance(message, Reply):
            if answer := self._waiting.pop(message.id, None):
                answer.set_result(message)
            return
        if message.version != protocol.VERSION:
            raise ValueError
        self._frame, self._came_at, self._socket = message, time.monotonic(), socket
        if self._trouble and self._first.done():
            self._notices.append("You are connected again.")
        self._trouble, self._pause = "", FIRST_PAUSE
        if not self._first.done():
            self._first.set_result(None)
        self.on_change()

    def _tell(self, notice: str) -> None:
        self._notices.append(notice)
        self.on_change()
