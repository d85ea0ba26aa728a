"""A live game's clocks: how long each person thinks, and the time that a game allows."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from takeback.core.contract.errors import GameError
from takeback.core.contract.prompts import Choose
from takeback.core.session.storage import Mode
from takeback.core.table.gathering import Gathering
from takeback.core.table.stopwatch import Stopwatch
from takeback.core.table.viewers import Viewer
from takeback.events.tree import Node


class Timekeeper:
    def __init__(self, table: Gathering, now: Callable[[], float]) -> None:
        self._table, self._stopwatch = table, Stopwatch(now)
        self._thinking: defaultdict[int, Stopwatch] = defaultdict(lambda: Stopwatch(now))
        """For seats on their own devices, which may think at the same time."""

    def left_ms(self, node: Node) -> int | None:
        """The time that is left for the decision at `node`, if it has a clock."""
        prompt = self._table.session.at(node).prompt
        if not (isinstance(prompt, Choose) and prompt.clock):
            return None
        return max(0, prompt.clock.left_ms - self._stopwatch.on_clock(node.id))

    def read(self, node: Node, seat: int) -> tuple[int, int]:
        """The seat's thinking time for this decision, and the time on the game's clock."""
        think_ms, clock_ms = self._stopwatch.read(node.id)
        return self._thinking[seat].read(0)[0] if self._table.is_hosting else think_ms, clock_ms

    def forget(self, node: Node, seat: int = 0) -> None:
        self._thinking.pop(seat, None)
        self._stopwatch.forget(node.id)

    def charge(self) -> None:
        """Take the time so far off the game's clock, without a move."""
        session = self._table.session
        spent = self._stopwatch.read(session.node.id)[1]
        self.forget(session.node)
        session.spend(spent)

    def follow(self) -> None:
        """After any change, time whoever is thinking now."""
        table, session = self._table, self._table.session
        prompt = session.position.prompt
        if (
            isinstance(prompt, Choose)
            and not table.paused
            and any(map(self._thinks, table.viewers))
        ):
            is_off = (
                session.in_past or session.bot_of(prompt.seat) or session.mode is Mode.READ_ONLY
            )
            self._stopwatch.watch(session.node.id, clocked=not is_off)
        else:
            self._stopwatch.watch(None)
        thinkers = [viewer for viewer in table.viewers if viewer.thinking and not table.paused]
        asked = table.asked * table.is_hosting
        for seat in {*asked, *self._thinking}:
            if seat in asked:
                self._thinking[seat].watch(0 if any(v.holds(seat) for v in thinkers) else None)
            else:
                del self._thinking[seat]

    def _thinks(self, viewer: Viewer) -> bool:
        with suppress(GameError):
            if viewer.waiting_for is not None:
                return False
        # On another device, hiding the page does not stop the game's clock.
        return (viewer.thinking or not viewer.is_host) and viewer.holds(self._table.host.asked)
