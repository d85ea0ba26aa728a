"""The table's title bar."""

import math
from collections.abc import Iterator, Sequence

from rich.style import Style
from rich.text import Text

from takeback.core.table.views import SeatView
from takeback.events.errors import shorten
from takeback.tui.drawing.colours import fitted, plain
from takeback.tui.widgets.canvas import Canvas


class TitleBar(Canvas):
    def __init__(self, view: SeatView) -> None:
        super().__init__(id="title")
        self.view = view

    def show(self, view: SeatView) -> None:
        self.view = view
        self.redraw()

    def draw(self, width: int, height: int) -> Sequence[Text]:
        view, colours = self.view, self.colours
        where = "".join(f" · {part}" for part in dict.fromkeys([view.when, view.phase]) if part)
        left = Text.assemble(" ", plain(view.game_title, colours.title), plain(where))
        if view.session_title:
            left.append_text(plain(f" · {view.session_title[:200]}", colours.tone("dim")))
        right = Text("  ").join(
            plain(text, style + colours.tone("strong")) for text, style in self._flags()
        )
        line = Text.assemble(fitted(left, max(20, width - right.cell_len - 2)), " ", right, " ")
        line.stylize_before(colours.fill("warn" if view.in_past else "info", 0.18))
        return [line]

    def _flags(self) -> Iterator[tuple[str, Style]]:
        view, colours = self.view, self.colours
        if view.clock_ms is not None:
            seconds = math.ceil(view.clock_ms / 1000)
            yield (
                f"{seconds // 60}:{seconds % 60:02}",
                colours.tone("bad" if seconds < 30 else "good"),
            )
        if view.seat:
            yield f"{view.names[view.seat]}'s view", colours.seat(view.seat)
        states = {
            "read-only": view.read_only,
            "revealed": view.revealed,
            "table dice": view.table_dice,
            "house rule": view.house_ruled,
            "paused": view.paused,
            "take-back asked": view.take_back,
            "the host looks back": view.looking and not view.in_past,
            "◂ past": view.in_past,
            "your turn: End": view.in_past and view.my_turn and len(view.held) < len(view.seats),
        }
        yield from ((name, colours.tone("warn")) for name, holds in states.items() if holds)
        if view.line_title:
            yield shorten(view.line_title, 20), colours.tone("info")
