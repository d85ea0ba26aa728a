"""One device at a hosted table."""

import asyncio
from collections import Counter
from contextlib import suppress

import msgspec
from aiohttp import WSMsgType, web
from aiolimiter import AsyncLimiter

from takeback.analytics.documents.pages import prose
from takeback.core.contract.errors import GameError
from takeback.core.session.narration import told
from takeback.core.table import commands
from takeback.core.table.client import Client
from takeback.events.errors import Refused
from takeback.tui.web import protocol
from takeback.tui.web.protocol import ReadLog, ReadRules, Reply, Request

MOST_BYTES = 16_384
"""In one message from a guest."""
RATE, BURST = 20, 60
"""Messages a second, and at once. Beyond that a guest is made to wait."""
PATIENCE = 20.0
"""Seconds that a device may take to accept a message."""
MOST_LOG_ROWS = 200
MOST_WRITTEN = 300
"""Notes, surveys and changes of name for one seat, since each goes into the journal."""

_requests = msgspec.json.Decoder(Request)


class Guest:
    def __init__(
        self, socket: web.WebSocketResponse, client: Client, written: Counter[int]
    ) -> None:
        self.socket, self.client, self._written = socket, client, written
        self._latest = self._sent = b""
        self._has_news = asyncio.Event()
        self.limiter = AsyncLimiter(BURST, BURST / RATE)

    @property
    def seat(self) -> int:
        return self.client.viewer.own_seat

    def offer(self, frame: bytes) -> None:
        """Only the latest frame is kept, so a slow device holds up nobody and fills no memory."""
        self._latest = frame
        self._has_news.set()

    async def keep_up(self) -> None:
        with suppress(ConnectionError, TimeoutError):
            while await self._has_news.wait():
                self._has_news.clear()
                await self.flush()
        await self.close(protocol.TOO_MUCH)

    async def flush(self) -> None:
        if self._latest != self._sent:
            self._sent = self._latest
            await self.send(self._sent)

    async def send(self, message: bytes) -> None:
        async with asyncio.timeout(PATIENCE):
            await self.socket.send_frame(message, WSMsgType.TEXT)

    async def close(self, code: int) -> None:
        with suppress(ConnectionError, TimeoutError):
            async with asyncio.timeout(1):
                await self.socket.close(code=code)

    def answer(self, text: str | bytes) -> Reply:
        try:
            request = _requests.decode(text)
        except (msgspec.DecodeError, RecursionError, UnicodeError):
            return Reply(
                0, "The host cannot read that message. Reload the page, or upgrade Takeback."
            )
        command, client = request.command, self.client
        try:
            if isinstance(command, ReadLog):
                return Reply(
                    request.id, log=client.log(command.step, min(command.rows, MOST_LOG_ROWS))
                )
            if isinstance(command, ReadRules):
                rules = client.rulebook()
                return Reply(
                    request.id,
                    rules=rules,
                    rules_html=prose(rules.rules),
                    turn_html=prose(rules.turn),
                )
            is_writing = isinstance(
                command, commands.WriteNote | commands.AnswerSurvey | commands.Rename
            )
            if is_writing and self._written[self.seat] >= MOST_WRITTEN:
                raise Refused(f"A seat can write at most {MOST_WRITTEN} notes.")
            client.send(command)
            self._written[self.seat] += is_writing
        except Refused as error:
            if isinstance(error, GameError):
                client.live.session.notices.append(str(error))
            return Reply(request.id, told(error, to_host=False))
        return Reply(request.id)
