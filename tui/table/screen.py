"""The table's screen: it runs the game, with its bots and its files, and may host others."""

import gc
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType
from textual.message import Message

from takeback.core.table import commands
from takeback.core.table.bot_play import PACES
from takeback.core.table.client import Client
from takeback.core.table.live import LiveGame
from takeback.core.text.grammar import join_with_and
from takeback.events.errors import Refused
from takeback.tui.table import actions
from takeback.tui.table.bots import BotFinished, BotRunner
from takeback.tui.table.dialogs.ending import GameErrorDialog, another_game
from takeback.tui.table.dialogs.hosting import TakeBackDialog, ask_take_back
from takeback.tui.table.seat_screen import SeatScreen
from takeback.tui.widgets.dialogs import MessageDialog

if TYPE_CHECKING:
    from takeback.tui.web.hosting import Hosting


class TableScreen(SeatScreen):
    BINDINGS: ClassVar[list[BindingType]] = list(actions.BINDINGS)

    class Opened(Message):
        """From now on a journal may grow."""

    def __init__(self, live: LiveGame, hosting: "Hosting | None" = None) -> None:
        super().__init__(Client(live))
        self.live, self.hosting = live, hosting
        self.bots = BotRunner(self.post_message)
        self._answered: object = None
        self._keen: Sequence[int] = ()

    def on_mount(self) -> None:
        self.post_message(self.Opened())
        if not self.app.is_headless:
            # A long session is millions of objects that never die. Sweeping them stalls a key.
            gc.freeze()
        self._change(self.live.start)
        if self.hosting:
            self.call_later(self._host, self.hosting)

    async def on_unmount(self) -> None:
        self.bots.run(None)
        if self.hosting:
            await self.hosting.stop()
        self.live.close()
        gc.unfreeze()

    def on_screen_suspend(self) -> None:
        if not self.live.table.is_hosting:
            self.bots.run(None)

    def show(self, announce: bool = True) -> None:
        super().show(announce)
        self.bots.run(self.live.bots.turn())
        asked, top = self.live.take_backs.request, self.app.screen
        if asked is not self._answered and isinstance(top, TakeBackDialog):
            top.close_and(lambda: None)  # Its request has lapsed.
        elif asked is not self._answered and self.is_active:
            self._answered = asked
            ask_take_back(self.context)
        if keen := [self.view.names[seat] for seat in self.view.keen if seat not in self._keen]:
            self.notify(f"{join_with_and(keen)} would like another game. Press a to begin it.")
        self._keen = self.view.keen

    def _tick(self) -> None:
        super()._tick()
        try:
            if self.live.tick():
                self.show()
            if self.is_active and (news := self.live.take_sheet_news()):
                buttons = {"Use the new cards": self.action_reload, "Not now": lambda: None}
                said = f"{news}\n\nCtrl+R brings them in at any time."
                self._push(MessageDialog("The sheet has been saved", said, buttons))
        except Refused as error:
            self._complain(error)
        if self.live.files_changed:
            if isinstance(self.app.screen, GameErrorDialog):
                self.app.screen.action_close()
            if self.is_active:
                self.action_reload()

    def on_bot_finished(self, message: BotFinished) -> None:
        if not message.cancelled.is_set():
            self.bots.run(None)
            self._change(partial(self.live.finish_bot_turn, message.turn, message.result))

    def action_fresh_luck(self) -> None:
        self.send(commands.TryFreshLuck(self.view.moment))

    def action_again(self) -> None:
        if self.view.ending:
            another_game(self.context)
        else:
            self.notify("This game is not over yet.")

    def action_pause(self) -> None:
        self.send(commands.Pause(not self.view.paused))

    def action_skip(self) -> None:
        self.send(commands.HurryBots())

    def action_pace(self, slower: int) -> None:
        self.send(commands.ChangePace(slower))
        self.notify(f"A bot takes {PACES[self.live.bots.pace]:g} seconds a move.", timeout=1.5)

    def action_dice(self) -> None:
        self.send(commands.UseTableDice(not self.view.table_dice))

    def action_reload(self) -> None:
        def reload() -> None:
            self._shown = None
            self.client.send(commands.Reload())
            if not self.live.session.notices:
                self.notify("Reloaded. The rules still allow all that was played.", timeout=2)

        self._change(reload)

    # Other devices

    def action_host(self) -> None:
        from takeback.tui.table.pages.hosting import HostingScreen, start_hosting

        if self.hosting:
            self._push(HostingScreen(self.context, self.hosting))
        else:
            start_hosting(self.context, self.live, lambda made: self.call_later(self._host, made))

    async def _host(self, hosting: "Hosting") -> None:
        self.hosting = hosting
        await hosting.start(self.show_soon)
        self.show()
        self.action_host()

    def action_leave(self) -> None:
        moves = self.parts.moves
        if self.hosting and moves.has_focus and not (moves.square or moves.piece):
            buttons = {"No": lambda: None, "Yes": self.app.pop_screen}
            said = "The others cannot play until you host this session again. Their links stay the same."
            self._push(MessageDialog("Stop hosting?", said, buttons))
        else:
            super().action_leave()
