"""The whole log, all the lines, and two lines side by side."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, ClassVar

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from takeback.core.contract.defaults import flattened, value_text
from takeback.core.contract.game import GameError
from takeback.core.contract.options import values_of
from takeback.core.contract.prompts import TABLE, Field
from takeback.core.session import narration
from takeback.events import marks
from takeback.events.errors import shorten
from takeback.events.tree import LineOfPlay, Node, common_ancestor
from takeback.tui.drawing.colours import plain
from takeback.tui.table.lines import LinesView
from takeback.tui.table.log import LogView
from takeback.tui.widgets.base import Page, colours_of, refusals_shown
from takeback.tui.widgets.dialogs import FormDialog, PickDialog

if TYPE_CHECKING:
    from takeback.tui.table.screen import TableScreen

MOST_ROWS = 150


class TablePage(Page):
    """A page about the table underneath."""

    def __init__(self, table: "TableScreen") -> None:
        super().__init__()
        self.table, self.session = table, table.session

    def go(self, node: Node) -> None:
        if self.is_active:
            self.table.look_at(node)
            self.app.pop_screen()


class LogScreen(TablePage):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("l", "app.pop_screen", show=False)]
    heading = "↑ and ↓ pick a line, and Enter goes to that moment. * marks a typed roll."

    def body(self) -> ComposeResult:
        yield LogView(self.table.onlookers, self.go, longest=2000)


class LinesScreen(TablePage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "name", "Name"),
        Binding("m", "promote", "Make main", tooltip="Metrics count only the main line"),
        Binding("c", "compare", "Compare", tooltip="Side by side with another line"),
        Binding("t", "app.pop_screen", show=False),
    ]
    heading = "Lines. ● is the one at the table; Enter goes to another."

    def body(self) -> ComposeResult:
        self.view = LinesView(self.table.onlookers, lambda line: self.go(line.tip), detailed=True)
        yield self.view

    def action_name(self) -> None:
        line = self.view.picked

        def submit(answers: dict[str, Any]) -> None:
            self.session.annotate(marks.Name(answers["name"].strip()), line.first)

        field = Field("name", "name", line.name)
        self.app.push_screen(
            FormDialog(f"Line {line.number}", [field], submit, then=self.view.redraw)
        )

    def action_promote(self) -> None:
        with refusals_shown(self):
            self.session.annotate(marks.Promote(), self.view.picked.tip)
        self.view.redraw()

    def action_compare(self) -> None:
        picked = self.view.picked
        others = [line for line in self.session.tree.lines if line is not picked]

        def compare(other: LineOfPlay) -> None:
            self.app.push_screen(
                SideBySide(self.table, *sorted((picked, other), key=lambda line: line.number))
            )

        if len(others) == 1:
            compare(others[0])
        elif others:
            listed = [(plain(shorten(line.title)), partial(compare, line)) for line in others]
            self.app.push_screen(PickDialog(f"Compare {picked.title} with", listed))
        else:
            self.notify("There is only one line so far.")


class SideBySide(TablePage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left_square_bracket,left", "round(-1)", "Earlier round", priority=True),
        Binding("right_square_bracket,right", "round(1)", "Later round", priority=True),
    ]
    heading = "Two lines side by side"

    def __init__(self, table: "TableScreen", a: LineOfPlay, b: LineOfPlay) -> None:
        super().__init__(table)
        self.pair = a, b
        self.shared = common_ancestor(a.tip, b.tip)
        self.ways = [line.tip.path()[self.shared.step + 1 :] for line in self.pair]
        self.rounds = sorted({node.entry.round for way in self.ways for node in way if node.entry})
        self.index = len(self.rounds) - 1
        hidden = self.session.game.has_secrets and not table.onlookers.revealed
        finished = a.tip.ended and b.tip.ended
        self.viewer = (table.onlookers.viewer or TABLE) if hidden and not finished else None

    def body(self) -> ComposeResult:
        with VerticalScroll(classes="page"):
            yield Static(self._drawing(), id="drawing")

    def action_round(self, by: int) -> None:
        self.index = max(0, min(self.index + by, len(self.rounds) - 1))
        self.query_one("#drawing", Static).update(self._drawing())

    def _drawing(self) -> RenderableType:
        session, colours, last = self.session, colours_of(self), self.rounds[self.index]
        ways = [
            [node for node in way if node.entry and node.entry.round <= last] for way in self.ways
        ]
        states = [self._facts(way[-1] if way else self.shared) for way in ways]
        names = dict.fromkeys([*states[0], *states[1]])
        differing = [
            [n, *(s.get(n, "–") for s in states)]
            for n in names
            if states[0].get(n) != states[1].get(n)
        ]
        logs = [
            [text for _, text in narration.passages(session, way[: MOST_ROWS * 3], self.viewer)]
            for way in ways
        ]
        firsts = [
            narration.passage(session, way[0], self.viewer) if way else "–" for way in self.ways
        ]
        titles = [shorten(line.title) for line in self.pair]
        outcomes = [narration.line_result(session, line.tip) for line in self.pair]
        at = (
            "at their ends"
            if last == self.rounds[-1]
            else f"after {session.game.round_name.lower()} {last}"
        )
        after = shorten(narration.passage(session, self.shared, self.viewer), 200)
        return Group(
            plain(f"They part in {narration.when(session, self.shared).lower()}, after: {after}"),
            _columns(["", *titles], [["goes on", *firsts], ["result", *outcomes]], colours.title),
            plain(f"\nHow they differ {at}", colours.title, lines=True),
            _columns(["", *titles], differing or [["nothing", "", ""]], colours.tone("dim")),
            plain("\nWhat happened", colours.title, lines=True),
            _columns(titles, list(zip_longest(*logs, fillvalue="")), colours.tone("dim")),
        )

    def _facts(self, node: Node) -> dict[str, str]:
        position = self.session.at(node)
        try:
            state = dict(flattened(narration.known(position, self.viewer), self.table.names))
        except GameError as error:
            state = {"state": str(error)}
        return {
            f"rule: {name}": value_text(value) for name, value in values_of(position.rules).items()
        } | state


def _columns(heads: Sequence[str], rows: Sequence[Sequence[str]], style: Any) -> Table:
    table = Table(box=None, expand=True, pad_edge=False, header_style=style)
    for head in heads:
        table.add_column(plain(head), ratio=3 if head else 2, overflow="fold")
    for row in rows[:MOST_ROWS]:
        table.add_row(
            *(plain(shorten(cell.removeprefix(narration.CONTINUES), 240)) for cell in row)
        )
    if len(rows) > MOST_ROWS:
        table.add_row(Text("…"))
    return table
