"""Running a live game's bot turns off the interface's thread, at a pace that can be followed."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from textual.message import Message

from takeback.core.contract.errors import GameError
from takeback.core.engine.stepping import Step
from takeback.core.table.bots import BotTurn
from takeback.events.errors import Refused
from takeback.tui.widgets.base import start_thread


class BotFinished(Message):
    def __init__(self, turn: BotTurn, result: Step | Refused, cancelled: threading.Event) -> None:
        super().__init__()
        self.turn, self.result, self.cancelled = turn, result, cancelled


class BotRunner:
    def __init__(self, post: Callable[[Message], object]) -> None:
        self._post = post
        self._turn: BotTurn | None = None
        self._cancelled = threading.Event()
        self._hurry = threading.Event()

    def run(self, turn: BotTurn | None) -> None:
        """Work on this turn, unless that is under way. Any other one is dropped."""
        current = self._turn
        if turn and current and (turn.session, turn.node) == (current.session, current.node):
            if not turn.seconds:
                self._hurry.set()
            return
        self._cancelled.set()
        self._hurry.set()
        self._turn = turn
        if turn:
            self._cancelled, self._hurry = threading.Event(), threading.Event()
            start_thread(partial(self._think, turn, self._cancelled, self._hurry))

    def _think(self, turn: BotTurn, cancelled: threading.Event, hurry: threading.Event) -> None:
        due = time.monotonic() + turn.seconds
        result: Step | Refused
        try:
            result = turn.think(cancelled.is_set)
            hurry.wait(max(0, due - time.monotonic()))
        except Exception as error:
            result = error if isinstance(error, Refused) else GameError(repr(error))
        with suppress(RuntimeError):  # The app has quit.
            self._post(BotFinished(turn, result, cancelled))
