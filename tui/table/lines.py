"""A session's lines: listed beside the table, or drawn as a tree against the rounds."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from takeback.core.table import commands
from takeback.core.table.views import LineView
from takeback.core.text.grammar import plural
from takeback.events.errors import shorten
from takeback.tui.drawing.colours import fitted, plain
from takeback.tui.table.context import Requested
from takeback.tui.widgets.canvas import Canvas

DEEPEST = 6


class LineList(Canvas):
    def __init__(self, id: str = "lines") -> None:
        super().__init__(id=id)
        self.listed: Sequence[LineView] = ()
        self.index = 0
        self._can_branch = True
        self._owners: list[int | None] = []
        """For each row that is drawn, the place in `listed` of its line."""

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
            enters = index == self.index or not self.can_focus
            self.action_slide(index - self.index)
            if enters:
                self.action_enter()

    def draw(self, width: int, height: int) -> Sequence[Text]:
        colours, dim = self.colours, self.colours.tone("dim")
        rows = [colours.heading(plural(len(self.listed), "line") + " (t)", width)]
        self._owners = [None]
        for index in self._in_sight((height - 1) // 2):
            line = self.listed[index]
            indent = "  " * min(line.depth, DEEPEST)
            title = Text.assemble(
                (indent[2:] + "└ " * bool(line.depth), dim),
                self._title(line, f" from {line.branches_in.lower()}" if line.depth else ""),
            )
            result = plain(f"{indent}  {shorten(line.result, 200)}")
            rows += [fitted(title, width), fitted(result, width)]
            self._owners += [index, index]
        return rows + self._advice()

    def _in_sight(self, fit: int) -> range:
        fit = max(1, min(fit, len(self.listed)))
        start = max(0, min(self.index - fit // 2, len(self.listed) - fit))
        return range(start, start + fit)

    def _title(self, line: LineView, aside: str = "") -> Text:
        colours = self.colours
        flags = ["main"] * line.is_main + ["house rule"] * line.house_ruled
        flags += [f"✎ {line.notes}"] * bool(line.notes)
        return Text.assemble(
            ("● " if line.is_current else "○ ", colours.tone("accent")),
            plain(shorten(line.title, 200), colours.tone("strong")),
            (aside, colours.tone("dim")),
            ("".join(f" · {flag}" for flag in flags), colours.tone("warn")),
        )

    def _advice(self) -> list[Text]:
        advice = plain("Go back with [ and move again to branch.", self.colours.tone("dim"))
        return [advice] * (len(self.listed) == 1 and self._can_branch)


class LineTree(LineList, can_focus=True):
    """A row for each line: its name, a track from where it branches to where it ends, its result."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "slide(-1)", show=False),
        Binding("down", "slide(1)", show=False),
        Binding("pageup", "slide(-10)", show=False),
        Binding("pagedown", "slide(10)", show=False),
        Binding("enter", "enter", "Go there"),
    ]

    class Highlighted(Message):
        pass

    def __init__(self, round_name: str) -> None:
        super().__init__("tree")
        self.round_name = round_name

    def show(self, listed: Sequence[LineView], picked: int, can_branch: bool) -> None:
        self.styles.height = len(listed) + 1 + (len(listed) == 1 and can_branch)
        super().show(listed, picked, can_branch)

    def action_slide(self, by: int) -> None:
        super().action_slide(by)
        self.post_message(self.Highlighted())

    def draw(self, width: int, height: int) -> Sequence[Text]:
        colours, dim = self.colours, self.colours.tone("dim")
        titles = [self._title(line) for line in self.listed]
        left = min(width // 3, max(len(self.round_name), *(t.cell_len for t in titles)) + 2)
        right = min(width // 3, max(Text(line.result).cell_len for line in self.listed) + 2)
        last = max(1, *(line.rounds[1] for line in self.listed))
        room = max(3, min(width - left - right, 8 * last + 2))
        columns = [number * (room - 2) // last for number in range(last + 1)]
        scale = ""
        for number, x in enumerate(columns):
            if len(scale) <= x and x + len(str(number)) <= room:
                scale = f"{scale:<{x}}{number} "
        rows = [Text.assemble(fitted(plain(self.round_name, dim), left), (scale, dim))]
        shown, tracks = self._in_sight(height - 1), _tracks(self.listed, columns, room)
        self._owners = [None, *shown]
        for index in shown:
            is_picked = index == self.index
            row = Text.assemble(
                fitted(titles[index], left - 1),
                " ",
                (tracks[index], colours.tone("accent") if is_picked else dim),
                plain(f"  {shorten(self.listed[index].result, 200)}"),
            )
            rows.append(fitted(row, width))
            if is_picked:
                rows[-1].stylize_before(colours.chosen)
        return rows + self._advice()


def _tracks(listed: Sequence[LineView], columns: Sequence[int], room: int) -> list[str]:
    """Every line is listed under its parent, so a branch is joined upward to the last shallower."""
    grid = [[" "] * room for _ in listed]
    for row, line in enumerate(listed):
        start, end = (columns[max(0, min(n, len(columns) - 1))] for n in line.rounds)
        end = max(start, end) + 1
        grid[row][start : end + 1] = ["╰" if line.depth else "─", *"─" * (end - start - 1), "■"]
        for above in range(row - 1, -1, -1) if line.depth else ():
            there, is_parent = grid[above][start], listed[above].depth < line.depth
            joints = {"─": "┬", "╰": "├"} if is_parent else {" ": "│", "╰": "├"}
            grid[above][start] = joints.get(there, there)
            if is_parent:
                break
    return ["".join(cells) for cells in grid]
