"""Handing the keyboard over, and revealing every secret."""

import time
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType

from takeback.core.table import commands
from takeback.tui.drawing.colours import plain
from takeback.tui.table.context import TableContext
from takeback.tui.widgets.dialogs import MessageDialog


class HandOver(MessageDialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "ready", show=False)]

    guard = 0.5
    """Seconds in which Enter is taken for the last person's, pressed once too often."""

    def on_mount(self) -> None:
        self.shown_at = time.monotonic()

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter" and time.monotonic() < self.shown_at + self.guard:
            event.stop()

    def action_ready(self) -> None:
        self.close_and(next(iter(self.buttons.values())))


def hand_over(context: TableContext) -> None:
    view, colours, seat = context.view, context.colours, context.view.decision.seat
    message = Text.assemble(
        "Pass the keyboard to ",
        plain(view.names[seat], colours.seat(seat) + colours.tone("strong")),
        ".\nWhat comes next is for nobody else to see.",
    )
    ready = context.button(commands.TakeKeyboard(view.moment))
    context.push(
        HandOver("Hand over", message, {"Ready": ready, "Look at the table": lambda: None})
    )


def reveal(context: TableContext) -> None:
    switch = context.button(commands.Reveal(not context.view.revealed))
    if context.view.revealed or not context.view.has_secrets:
        switch()
    else:
        message = "Everybody at this screen will see every seat's secrets, and the log will say so."
        context.push(MessageDialog("Reveal all?", message, {"No": lambda: None, "Yes": switch}))
