"""Bots at the table: thinking off the interface's thread, at a pace that can be followed."""

import threading
import time
from collections.abc import Callable

from textual.widget import Widget

from takeback.core.contract.prompts import Choose, Event
from takeback.core.session.session import Session
from takeback.tui.widgets.base import in_background

PACES = (0.0, 0.15, 0.3, 0.6, 1.2, 2.5)
"""Seconds from one bot's move to the next."""


class Pacer:
    pace = 3

    def __init__(
        self, owner: Widget, play: Callable[[Event, str], None], fail: Callable[[str], None]
    ) -> None:
        self.owner, self.play, self.fail = owner, play, fail
        self.paused = False
        self.skipping = False
        self._turn: tuple[Session, int] | None = None
        self._cancelled = threading.Event()
        self._hurry = threading.Event()

    def change_pace(self, by: int) -> float:
        self.pace = max(0, min(self.pace + by, len(PACES) - 1))
        return PACES[self.pace]

    def skip(self) -> None:
        self.skipping, self.paused = True, False
        self._hurry.set()

    def halt(self) -> None:
        self._turn = None
        self._cancelled.set()
        self._hurry.set()

    def prompt(self, session: Session, bot: str) -> None:
        """Have the bot at the cursor move, unless it is already thinking."""
        turn = session, session.cursor.id
        if turn == self._turn:
            return
        self.halt()
        self._turn = turn
        cancelled = self._cancelled = threading.Event()
        hurry = self._hurry = threading.Event()
        recorded, think = _recorded(session), session.bot_move(cancelled.is_set)
        choice = session.position.prompt
        forced = isinstance(choice, Choose) and len(choice.moves) == 1
        due = time.monotonic() + (0 if self.skipping else PACES[self.pace] / (1 + forced))

        def work() -> Event:
            move = recorded or think()
            hurry.wait(max(0, due - time.monotonic()))
            return move

        def done(result: Event | str) -> None:
            if not cancelled.is_set():
                self._turn = None
                self.fail(result) if isinstance(result, str) else self.play(result, bot)

        in_background(self.owner, work, done, done)


def _recorded(session: Session) -> Event | None:
    """On a line that is being followed, a bot's next move is the one that it made there."""
    choice, step = session.position.prompt, session.cursor.step
    for node in session.line[step + 1 : step + 3]:
        if node.entry and isinstance(choice, Choose) and not session.is_clock_event(node):
            own = node.entry.origin == "player" and (node.entry.seat or 0) == choice.seat
            return session.moments[node.id].event if own else None
    return None
