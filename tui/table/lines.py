"""The tree of a session's lines, each with its outcome."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType

from takeback.core.table import commands
from takeback.core.table.views import LineView
from takeback.core.text.grammar import plural
from takeback.events.errors import shorten
from takeback.tui.drawing.colours import fitted, plain
from takeback.tui.table.context import Requested
from takeback.tui.widgets.canvas import Canvas

DEEPEST = 6


class LineList(Canvas):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "slide(-1)", show=False),
        Binding("down", "slide(1)", show=False),
        Binding("pageup", "slide(-10)", show=False),
        Binding("pagedown", "slide(10)", show=False),
        Binding("enter", "enter", show=False),
    ]

    def __init__(self, detailed: bool = False) -> None:
        super().__init__(id="lines")
        self.can_focus = self.detailed = detailed
        self.listed: Sequence[LineView] = ()
        self.index = 0
        self._can_branch = True
        self._owners: list[int | None] = []

    @property
    def picked(self) -> LineView:
        return self.listed[self.index]

    def show(self, listed: Sequence[LineView], picked: int, can_branch: bool) -> None:
        self.listed, self._can_branch = listed, can_branch
        self.index = next(n for n, line in enumerate(listed) if line.number == picked)
        self.redraw()

    def action_slide(self, by: int) -> None:
        self.index = max(0, min(self.index + by, len(self.listed) - 1))
        self.redraw()

    def action_enter(self) -> None:
        self.post_message(Requested(commands.GoTo(self.picked.tip)))

    def on_mouse_scroll_down(self) -> None:
        self.action_slide(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_slide(-1)

    def on_click(self, event: events.Click) -> None:
        index = self._owners[event.y] if self.lines and event.y < len(self._owners) else None
        if index is not None:
            enters = index == self.index or not self.detailed
            self.action_slide(index - self.index)
            if enters:
                self.action_enter()

    def draw(self, width: int, height: int) -> Sequence[Text]:
        listed, fit = self.listed, max(1, (height - 1) // (3 if self.detailed else 2))
        start = max(0, min(self.index - fit // 2, len(listed) - fit))
        rows = [
            self.colours.heading(plural(len(listed), "line") + " (t)" * (not self.detailed), width)
        ]
        self._owners = [None]
        for index, line in enumerate(listed[start : start + fit], start):
            for row in self._rows(line):
                rows.append(fitted(row, width))
                self._owners.append(index)
                if self.detailed and index == self.index:
                    rows[-1].stylize_before(self.colours.chosen)
        if len(listed) == 1 and self._can_branch:
            rows.append(plain("Go back with [ and move again to branch.", self.colours.tone("dim")))
        return rows

    def _rows(self, line: LineView) -> list[Text]:
        colours, indent, dim = (
            self.colours,
            "  " * min(line.depth, DEEPEST),
            self.colours.tone("dim"),
        )
        flags = ["main"] * line.is_main + ["house rule"] * line.house_ruled
        flags += [f"✎ {line.notes}"] * bool(line.notes)
        title = Text.assemble(
            (indent[2:] + "└ " * bool(line.depth), dim),
            ("● " if line.is_current else "○ ", colours.tone("accent")),
            plain(shorten(line.title, 200), colours.tone("strong")),
            (f" from {line.branches_in.lower()}" if line.branches_in else "", dim),
            ("".join(f" · {flag}" for flag in flags), colours.tone("warn")),
        )
        rows = [title, plain(f"{indent}  {shorten(line.result, 200)}")]
        if self.detailed:
            rows.append(plain(f"{indent}  {shorten(line.opening, 200)}", dim))
        return rows
