"""What every table's screen has: it draws seat views, and turns keys and messages into commands."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace
from textual import events
from textual.app import ComposeResult
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Footer

from takeback.core.contract.errors import GameError
from takeback.core.contract.prompts import Label
from takeback.core.table import commands
from takeback.core.table.client import SeatClient
from takeback.core.table.commands import Command
from takeback.core.table.views import Asking, SeatView
from takeback.events.errors import Refused
from takeback.tui.drawing.colours import colours_for
from takeback.tui.table import actions
from takeback.tui.table.context import Request, Requested, TableContext
from takeback.tui.table.dialogs.ending import EndingDialog, game_error
from takeback.tui.table.dialogs.forms import fill_in
from takeback.tui.table.layout import TableLayout
from takeback.tui.table.moves import Item, MoveList
from takeback.tui.table.openers import OPENERS
from takeback.tui.table.question import dice_of, question_of
from takeback.tui.table.repeats import Repeats
from takeback.tui.widgets.base import WIDE, colours_of, refusals_shown
from takeback.tui.widgets.dialogs import Dialog, MessageDialog
from takeback.tui.widgets.help import HelpScreen

HABIT_SECONDS = 0.7
"""An Enter so soon after a typed roll that needed none belongs to it, and does nothing."""


class SeatScreen(Screen[None]):
    AUTO_FOCUS = "#moves"
    MORE_KEYS = actions.MORE_KEYS

    class GameEnded(Message):
        pass

    def __init__(self, client: SeatClient) -> None:
        super().__init__()
        self.client = client
        view = client.view(log_rows=0)
        self.context = TableContext(
            client, view, colours_for(), self._push, self.post_message, self.notify
        )
        self.parts = TableLayout(client, view)
        self.typed = ""
        self._completed: float | None = None
        self._shown: int | None = None
        self._announced = view.moment if view.ending else None
        self._is_stale = False
        self._repeats = Repeats(self.set_timer)

    @property
    def view(self) -> SeatView:
        return self.context.view

    def compose(self) -> ComposeResult:
        yield from self.parts.widgets
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.watch(self.app, "app_focus", self._attend, init=False)
        self.app.theme_changed_signal.subscribe(self, lambda theme: self.show())
        self.set_interval(0.25, self._tick)

    def on_resize(self) -> None:
        self.show()

    def on_screen_resume(self) -> None:
        self.show()

    def on_screen_suspend(self) -> None:
        self._attend()

    def _push(self, screen: Screen[Any]) -> None:
        self.app.push_screen(screen)

    def show(self, announce: bool = True) -> None:
        """An end that is only looked at is not to be announced."""
        self._attend()
        self._is_stale = False
        self.client.longest_name = 20 if self.app.size.width >= WIDE else 12
        before = self.view
        view = self.context.view = self.client.view(log_rows=self.app.size.height)
        self.context.colours = colours_of(self)
        # While others answer at the same time, the highlight stays where the player has put it.
        labels = [move.label for move in view.decision.moves]
        same = len(before.waiting_for) > 1 and labels == [
            move.label for move in before.decision.moves
        ]
        anew, self._shown = view.moment != self._shown and not same, view.moment
        if anew:
            self.typed = ""
        self.parts.moves.ask(question_of(view, self.typed), anew)
        self.parts.draw(view, self.context.colours, self.app.size)
        self._tell_news(before, view)
        if notices := self.client.take_notices():
            self.notify(" ".join(notices), severity="warning")
        if self.is_active and not view.looking and self._announced != view.moment:
            self._announced = view.moment
            if view.ending and announce:
                self.action_open("ending")
                self.post_message(self.GameEnded())
            elif view.decision.asking is Asking.HAND_OVER:
                self.action_open("hand-over")

    def _tell_news(self, before: SeatView, view: SeatView) -> None:
        is_shared = 0 < len(view.held) < sum(not seat.bot for seat in view.seats)
        if view.my_turn and not before.my_turn and is_shared:
            if not (self.app.app_focus and self.is_active) or view.in_past:
                self.app.bell()
            if not self.is_active:
                self.notify("It is your turn.", timeout=3)
        if view.message[0] > before.message[0] and view.game_number == before.game_number:
            self.notify(view.message[1])
        if view.game_number != before.game_number:
            self._announced = None
            if isinstance(self.app.screen, EndingDialog):
                self.app.screen.action_close()
            self.notify(f"Game {view.game_number} begins, with the seats turned.")

    def _attend(self) -> None:
        top = self.app.screen_stack[-1]
        thinking = top is self or (isinstance(top, Dialog) and top.thinking)
        self.client.send(commands.Attend(self.is_active, thinking and self.app.app_focus))

    def show_soon(self) -> None:
        """After a change that came from elsewhere. Several in a row are drawn once."""
        if not self._is_stale:
            self._is_stale = True
            self.call_later(lambda: self.show() if self._is_stale else None)

    def _tick(self) -> None:
        if self.view.clock_ms is not None and self.is_active:
            self.parts.title.show(replace(self.view, clock_ms=self.client.clock_ms()))

    def send(self, command: Command) -> None:
        if not isinstance(command, commands.Look):
            self._change(partial(self.client.send, command))
            return
        with refusals_shown(self):
            self.client.send(command)
        self.show(announce=False)

    def _change(self, act: Callable[[], object]) -> None:
        """Do something to the game, say whatever went wrong, and draw."""
        try:
            act()
        except Refused as error:
            self._complain(error)
        self.show()

    def _complain(self, error: Refused) -> None:
        if not isinstance(error, GameError):
            self.app.clear_notifications()
            self.notify(str(error), severity="error")
        elif self.is_active:
            self._push(game_error(self.context, error))

    async def _request(self, request: Request, label: Label | None = None) -> None:
        if label and label.confirm:
            buttons = {"No": lambda: None, "Yes": self.context.button(request)}
            self._push(MessageDialog(label.text, label.confirm, buttons, thinking=True))
        elif isinstance(request, str):
            await self.run_action(request)
        else:
            self.send(request)

    async def _pick(self, item: Item | None, key: str) -> None:
        if not item:
            return
        if not item.request:
            self.notify(f"{item.label.text}: {item.label.detail}.")
        elif isinstance(item.request, str) or item.label.confirm or self.app.is_headless:
            await self._request(item.request, item.label)
        else:
            self._repeats.press(key, partial(self.send, item.request))

    async def on_requested(self, message: Requested) -> None:
        await self._request(message.request, message.label)

    async def on_move_list_picked(self, message: MoveList.Picked) -> None:
        await self._pick(message.item, "click")

    def on_move_list_aimed(self) -> None:
        self._attend()
        if self.parts.moves.board != self.parts.main_board:
            self.parts.draw(self.view, self.context.colours, self.app.size)
        self.parts.board.redraw()

    async def on_key(self, event: events.Key) -> None:
        completed, self._completed = self._completed, None
        if event.key != "enter" and len(event.key) > 1:
            self._repeats.forget()
        if event.key == "enter" and completed and time.monotonic() - completed < HABIT_SECONDS:
            event.stop()
        elif event.key == "backspace" and self.typed:
            self.typed = self.typed[:-1]
            self.show()
        elif item := self.parts.moves.by_key(event.character or "\0"):
            await self._pick(item, event.key)
        elif len(event.key) == 1 and event.key in "0123456789":
            if dice := dice_of(self.view):
                self.typed += event.key
                if dice.is_complete(self.typed):
                    self.action_use_typed_roll()
                    self._completed = time.monotonic()
                else:
                    self.show()
            elif event.key != "0":
                await self._pick(self.parts.moves.pick_number(int(event.key)), event.key)

    async def action_confirm(self) -> None:
        """The screen has this key, so that each of a quick run of them meets the new moves."""
        if self.parts.board.has_focus:
            await self._pick(self.parts.board.pick(), "enter")
        elif self.parts.moves.has_focus:
            await self._pick(self.parts.moves.current, "enter")

    def action_use_typed_roll(self) -> None:
        view, dice, typed, self.typed = self.view, dice_of(self.view), self.typed, ""
        if dice and typed:
            roll = partial(commands.Roll, view.moment, view.decision.seat)
            self._change(lambda: self.client.send(roll(dice.read(typed))))

    def action_step(self, direction: int, by_round: bool = False) -> None:
        self.send(commands.Browse(direction, by_round))

    def action_start(self) -> None:
        self.send(commands.GoToStart())

    def action_tip(self) -> None:
        self.send(commands.GoToEnd())

    def action_leave(self) -> None:
        if self.parts.moves.square or self.parts.moves.piece:
            self.parts.moves.narrow(None)
        elif not self.parts.moves.has_focus:
            self.parts.moves.focus()
        else:
            self.app.pop_screen()

    def action_fill_in(self, form: int) -> None:
        fill_in(self.context, form)

    def action_open(self, name: str) -> None:
        """Open one of the table's dialogs or pages."""
        with refusals_shown(self):
            if name == "help":
                self._push(HelpScreen(self, self.client.rulebook()))
            else:
                OPENERS[name](self.context)
