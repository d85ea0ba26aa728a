"""The tree of a session's lines, each with its outcome."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType

from takeback.core.contract.prompts import TABLE
from takeback.core.session import narration
from takeback.core.text.grammar import plural
from takeback.events.errors import shorten
from takeback.events.tree import LineOfPlay, Tree
from takeback.tui.drawing.colours import fitted, plain
from takeback.tui.table.secrecy import Onlookers
from takeback.tui.widgets.canvas import Canvas

DEEPEST = 6


def in_order(tree: Tree) -> list[tuple[LineOfPlay, int]]:
    """Each line with its depth, every branch under the line that it leaves."""
    branches: defaultdict[LineOfPlay | None, list[LineOfPlay]] = defaultdict(list)
    for line in tree.lines:
        branches[line.parent].append(line)
    found, stack = [], [(tree.lines[0], 0)]
    while stack:
        line, depth = stack.pop()
        found.append((line, depth))
        stack += [(branch, depth + 1) for branch in reversed(branches[line])]
    return found


class LinesView(Canvas):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "slide(-1)", show=False),
        Binding("down", "slide(1)", show=False),
        Binding("pageup", "slide(-10)", show=False),
        Binding("pagedown", "slide(10)", show=False),
        Binding("enter", "enter", show=False),
    ]

    def __init__(
        self, onlookers: Onlookers, enter: Callable[[LineOfPlay], object], detailed: bool = False
    ) -> None:
        super().__init__(id="lines")
        self.onlookers, self.enter, self.detailed = onlookers, enter, detailed
        self.can_focus = detailed
        self.picked = onlookers.session.line[-1].line
        self._owners: list[LineOfPlay | None] = []

    def follow(self) -> None:
        self.picked = self.onlookers.session.line[-1].line
        self.redraw()

    def action_slide(self, by: int) -> None:
        lines = [line for line, _ in in_order(self.onlookers.session.tree)]
        self.picked = lines[max(0, min(lines.index(self.picked) + by, len(lines) - 1))]
        self.redraw()

    def action_enter(self) -> None:
        self.enter(self.picked)

    def on_mouse_scroll_down(self) -> None:
        self.action_slide(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_slide(-1)

    def on_click(self, event: events.Click) -> None:
        line = self._owners[event.y] if self.lines and event.y < len(self._owners) else None
        if line and (line is self.picked or not self.detailed):
            self.enter(line)
        elif line:
            self.picked = line
            self.redraw()

    def draw(self, width: int, height: int) -> Sequence[Text]:
        session, tree = self.onlookers.session, self.onlookers.session.tree
        ordered = in_order(tree)
        notes = Counter(tree.nodes[mark.event].line for mark, _ in tree.notes.values())
        fit = max(1, (height - 1) // (3 if self.detailed else 2))
        here = next((n for n, (line, _) in enumerate(ordered) if line is self.picked), 0)
        start = max(0, min(here - fit // 2, len(ordered) - fit))
        rows = [
            self.colours.heading(
                f"{plural(len(ordered), 'line')}" + " (t)" * (not self.detailed), width
            )
        ]
        self._owners = [None]
        for line, depth in ordered[start : start + fit]:
            drawn = self._rows(line, min(depth, DEEPEST), notes[line])
            for row in drawn:
                rows.append(fitted(row, width))
                if self.detailed and line is self.picked:
                    rows[-1].stylize_before(self.colours.chosen)
            self._owners += [line] * len(drawn)
        if len(ordered) == 1 and not session.read_only:
            rows.append(plain("Go back with [ and move again to branch.", self.colours.tone("dim")))
        return rows

    def _rows(self, line: LineOfPlay, depth: int, notes: int) -> list[Text]:
        session, colours = self.onlookers.session, self.colours
        indent, dim = "  " * depth, colours.tone("dim")
        flags = ["main"] * (line is session.tree.main.line) + ["house rule"] * line.tip.house_ruled
        flags += [f"✎ {notes}"] * bool(notes)
        title = Text.assemble(
            (indent[2:] + "└ " * bool(depth), dim),
            ("● " if line is session.line[-1].line else "○ ", colours.tone("accent")),
            plain(shorten(line.title, 200), colours.tone("strong")),
            (f" from {narration.when(session, line.first).lower()}" * bool(line.parent), dim),
            ("".join(f" · {flag}" for flag in flags), colours.tone("warn")),
        )
        rows = [title, plain(f"{indent}  {shorten(narration.line_result(session, line.tip), 200)}")]
        if self.detailed:
            # That one line is finished opens no other.
            hidden = session.game.has_secrets and not (self.onlookers.revealed or line.tip.ended)
            viewer = (self.onlookers.viewer or TABLE) if hidden else None
            told = shorten(narration.passage(session, line.first, viewer), 200)
            rows.append(plain(f"{indent}  {told}", dim))
        return rows
