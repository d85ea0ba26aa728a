"""The table of somebody who has joined a host. It has none of the game's code."""

from functools import partial
from typing import ClassVar

from textual.binding import BindingType

from takeback.core.table import commands
from takeback.tui.table import actions
from takeback.tui.table.dialogs.hosting import welcome
from takeback.tui.table.seat_screen import SeatScreen
from takeback.tui.web.remote import RemoteClient
from takeback.tui.widgets.base import later


class JoinedScreen(SeatScreen):
    BINDINGS: ClassVar[list[BindingType]] = list(actions.JOINED)

    def __init__(self, remote: RemoteClient) -> None:
        super().__init__(remote)
        self.remote = remote

    def on_mount(self) -> None:
        self.remote.on_change = partial(later, self, self.show_soon)
        self.show()
        if not self.view.ending:
            welcome(self.context, self.remote.connected)

    def on_unmount(self) -> None:
        self.remote.close()

    def action_again(self) -> None:
        self.send(commands.AskForAnother())
        if self.view.keen:
            self.notify("The host is told that you would like another game.")

    def action_take_back(self) -> None:
        self.send(commands.AskTakeBack(self.view.moment))
