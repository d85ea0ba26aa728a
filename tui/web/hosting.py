"""A live game that other devices join. It runs on the same event loop as whatever hosts it."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from aiohttp import WSMsgType, web
from msgspec.structs import replace

from takeback.core.contract.prompts import TABLE, put
from takeback.core.session.session import Session
from takeback.core.table import commands
from takeback.core.table.client import Client
from takeback.core.table.live import LiveGame
from takeback.core.text.grammar import plural
from takeback.events import marks
from takeback.events.errors import Refused
from takeback.events.records import HUMAN, Mark
from takeback.tui.web import addresses, protocol
from takeback.tui.web.guests import Guest
from takeback.tui.web.links import Links, new_token
from takeback.tui.web.server import Server

MOST_DEVICES = 6
"""For one seat. A further one takes the place of the oldest."""
MOST_WATCHERS = 50
LOG_ROWS = 40


class Hosting:
    def __init__(
        self,
        live: LiveGame,
        address: str = addresses.LOOPBACK,
        port: int | None = None,
        url: str | None = None,
        host_seat: int | None = None,
    ) -> None:
        """It is listening once this returns. Without a `host_seat`, the host keeps their last one."""
        self.live, self.guests = live, list[Guest]()
        seats = len(live.session.tree.seats)
        if not 0 <= (host_seat or 0) <= seats:
            raise Refused(f"There is no seat {host_seat}.")
        url = addresses.clean_url(url) if url else None
        self._links = Links.of(live.session.id, seats)
        listener = addresses.listen(address, port, self._links.port)
        self._base, self.reach = (
            addresses.base_url(listener, url),
            addresses.who_can_reach(listener, url),
        )
        earlier, self._links.port = self._links.port, listener.getsockname()[1]
        if earlier not in (None, self._links.port) and not url:
            live.session.notices.append(
                f"The links had port {earlier} before. Send the new ones round."
            )
        try:
            self._keep(self._links.host_seat if host_seat is None else host_seat)
        except Refused:
            listener.close()
            raise
        self._server = Server(listener, self._links, self._serve, lambda: live.table.gallery)
        self._written = Counter[int]()
        self._saved_as = live.session.id
        self._changed: Callable[[], object] = lambda: None
        self._due: asyncio.Handle | None = None
        self._frames: dict[object, bytes] = {}
        self._game_number = live.table.game_number
        self._closing: set[asyncio.Task[None]] = set()

    async def start(self, changed: Callable[[], object]) -> None:
        """`changed` is called after whatever a guest does."""
        self._changed = changed
        self.live.on_change.append(self._follow)
        await self._server.start()

    async def stop(self) -> None:
        with suppress(ValueError):
            self.live.on_change.remove(self._follow)
        self._changed = lambda: None
        await asyncio.gather(*(guest.close(1001) for guest in self.guests))
        await self._server.stop()

    # For the host

    def link(self, seat: int) -> str:
        return f"{self._base}/{self._links.tokens[seat]}"

    def status(self, seat: int) -> str:
        devices = sum(guest.seat == seat for guest in self.guests)
        if seat == TABLE:
            return f"{devices} watching"
        bot = self.live.session.tree.seats[seat - 1].bot
        said = [f"the bot {bot} plays"] * bool(bot) + ["you play here"] * (
            seat == self._links.host_seat and not bot
        )
        said += ["connected" + f" on {plural(devices, 'device')}" * (devices > 1)] * bool(devices)
        return ", ".join(said) or "not connected"

    def swap_bot(self, seat: int) -> None:
        """Hand a seat to a bot, or back to its person."""
        seats, own = self.live.session.tree.seats, self._real(seat)
        controller = HUMAN if seats[own].bot else _own_bot(self.live.session, own)
        self._send(
            commands.ChangeSeats(put(seats, own, replace(seats[own], controller=controller)))
        )

    def play_here(self, seat: int) -> None:
        self._real(seat)
        self._keep(TABLE if seat == self._links.host_seat else seat)
        self._changed()

    def renew(self, seat: int) -> None:
        self._links.tokens[seat] = new_token()
        self._links.save(self.live.session.id)
        for guest in [guest for guest in self.guests if guest.seat == seat]:
            self._turn_away(guest, protocol.RENEWED)

    def _real(self, seat: int) -> int:
        if not 1 <= seat <= len(self.live.session.tree.seats):
            raise Refused("Pick one of the players' seats.")
        return seat - 1

    def _keep(self, seat: int) -> None:
        self.live.send(self.live.host, commands.KeepSeats((seat,) if seat else ()))
        self._links.host_seat = seat
        self._links.save(self.live.session.id)

    def _send(self, command: commands.Command) -> None:
        self.live.send(self.live.host, command)
        self._changed()

    # For the guests

    async def _serve(self, socket: web.WebSocketResponse, seat: int) -> None:
        same = [guest for guest in self.guests if guest.seat == seat]
        if seat == TABLE and len(same) >= MOST_WATCHERS:
            await socket.close(code=protocol.TOO_MUCH)
            return
        if seat != TABLE and len(same) >= MOST_DEVICES:
            self._turn_away(same[0], protocol.TOO_MUCH)
        guest = Guest(socket, Client(self.live, self.live.join(seat)), self._written)
        self.guests.append(guest)
        sending = asyncio.create_task(guest.keep_up())
        self._broadcast_soon()
        try:
            with suppress(ConnectionError, TimeoutError):
                async for message in socket:
                    await guest.limiter.acquire()
                    if message.type is not WSMsgType.TEXT or guest not in self.guests:
                        break
                    if message.data == protocol.PING:
                        await guest.send(protocol.PING.encode())
                        continue
                    reply = guest.answer(message.data)
                    if self._due:
                        self._broadcast()
                    self._changed()
                    await guest.flush()  # The frame comes first, so a reply means that it is there.
                    await guest.send(protocol.encode(reply))
        finally:
            sending.cancel()
            self._forget(guest)

    def _turn_away(self, guest: Guest, code: int) -> None:
        self._forget(guest)
        task = asyncio.create_task(guest.close(code))
        self._closing.add(task)
        task.add_done_callback(self._closing.discard)

    def _forget(self, guest: Guest) -> None:
        if guest in self.guests:
            self.guests.remove(guest)
            self.live.leave(guest.client.viewer)

    def _broadcast_soon(self) -> None:
        self._due = self._due or asyncio.get_running_loop().call_soon(self._broadcast)

    def _broadcast(self) -> None:
        """By now the change is on the disk. Devices that look at the same thing share one frame."""
        if self._due:
            self._due.cancel()
        self._due = None
        connected = sorted(
            {guest.seat for guest in self.guests if guest.seat} | {*(self.live.host.kept or ())}
        )
        frames: dict[object, bytes] = {}
        for guest in self.guests:
            client, viewer = guest.client, guest.client.viewer
            key = guest.seat, self.live.revision(viewer), viewer.cursor.node, *connected
            if key not in frames:
                is_current = key in self._frames and client.clock_ms() is None
                frames[key] = self._frames[key] if is_current else self._frame(guest, connected)
            guest.offer(frames[key])
        self._frames = frames

    def _frame(self, guest: Guest, connected: list[int]) -> bytes:
        survey, view = guest.client.survey_of(""), guest.client.view(LOG_ROWS)
        return protocol.encode(
            protocol.Frame(protocol.VERSION, guest.seat, connected, survey, view)
        )

    def _follow(self) -> None:
        """A reload or another game may have begun a new session. Each link stays its person's."""
        links, session = self._links, self.live.session
        if self._game_number != self.live.table.game_number:
            self._game_number, links.tokens[1:] = (
                self.live.table.game_number,
                [*links.tokens[2:], links.tokens[1]],
            )
            links.host_seat = next(iter(self.live.host.kept or ()), TABLE)
        if session.id != self._saved_as:
            with suppress(Refused):
                links.save(session.id)
                self._saved_as = session.id
        self._broadcast_soon()


def _own_bot(session: Session, index: int) -> str:
    """The last that played this seat, or else the game's."""
    tree = session.tree
    changes = (marks.read(r) for r in tree.records if isinstance(r, Mark) and r.kind == "seats")
    seatings = [
        tree.header.seats,
        *(each.seats for each in changes if isinstance(each, marks.Seats)),
    ]
    bots = [seats[index].controller for seats in seatings if seats[index].bot]
    return bots[-1] if bots else f"bot:{session.game.default_bot}"
