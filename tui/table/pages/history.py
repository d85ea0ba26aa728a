"""The whole log, all the lines, and two lines side by side."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from typing import Any, ClassVar

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from takeback.core.contract.prompts import Field
from takeback.core.session import narration
from takeback.core.table import commands
from takeback.core.table.views import LinePreview, LineView
from takeback.events.errors import Refused, shorten
from takeback.tui.drawing.colours import fitted, plain
from takeback.tui.drawing.packing import pack
from takeback.tui.table.context import TableContext
from takeback.tui.table.lines import LineTree
from takeback.tui.table.log import LogView
from takeback.tui.table.pages.base import TablePage
from takeback.tui.widgets.base import refusals_shown
from takeback.tui.widgets.canvas import Canvas
from takeback.tui.widgets.dialogs import FormDialog, PickDialog

MOST_ROWS = 150


class LogScreen(TablePage):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("l", "app.pop_screen", show=False)]
    heading = "↑ and ↓ pick an entry, and Enter goes to that moment. * marks a typed roll."

    def body(self) -> ComposeResult:
        yield LogView(self.context.view.log, self.context.client.log, longest=2000)


class Preview(Canvas):
    """How the chosen line begins and ends, and the table at its end."""

    def __init__(self) -> None:
        super().__init__(id="preview")
        self.shown: tuple[LineView, LinePreview] | None = None

    def draw(self, width: int, height: int) -> Sequence[Text]:
        if self.shown is None:
            return []
        (line, preview), colours = self.shown, self.colours
        told = [("Ends", preview.closing[0] if preview.closing else "Nothing has happened yet.")]
        told += [("", passage) for passage in preview.closing[1:]]
        if line.depth:
            told.insert(0, ("Begins", f"{line.branches_in}: {preview.opening}"))
        rows = [colours.heading(shorten(f"{line.title}: {line.result}", 200), width)]
        rows += [
            fitted(
                Text.assemble((f"{head:<8}", colours.tone("dim")), plain(shorten(text, 300))), width
            )
            for head, text in told
        ]
        room = height - len(rows) - 1
        return [*rows, Text(), *pack(preview.panels, [], colours, width, room, room > 20)]


class LinesScreen(TablePage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "name", "Name"),
        Binding("m", "promote", "Make main", tooltip="Metrics count only the main line"),
        Binding("c", "compare", "Compare", tooltip="Side by side with another line"),
        Binding("t", "app.pop_screen", show=False),
    ]
    heading = "Lines. ● is the one at the table; Enter goes to another."

    def __init__(self, context: TableContext) -> None:
        if not context.host.lines():
            raise Refused(
                "The lines could give secrets away. Finish the game, or reveal all with v."
            )
        super().__init__(context)

    def body(self) -> ComposeResult:
        self.list, self.preview = LineTree(self.context.host.game.round_name), Preview()
        self._show(self.context.view.line)
        yield from (self.list, self.preview)

    def _show(self, picked: int) -> None:
        self.list.show(self.context.host.lines(), picked, not self.context.view.read_only)
        self.on_line_tree_highlighted()

    def on_line_tree_highlighted(self) -> None:
        self.preview.shown = self.list.picked, self.context.host.preview(self.list.picked.number)
        self.preview.redraw()

    def action_name(self) -> None:
        line = self.list.picked

        def submit(answers: dict[str, Any]) -> None:
            self.context.client.send(commands.NameLine(line.number, answers["name"]))

        field, then = Field("name", "name", line.name), partial(self._show, line.number)
        self.app.push_screen(FormDialog(f"Line {line.number}", [field], submit, then=then))

    def action_promote(self) -> None:
        with refusals_shown(self):
            self.context.client.send(commands.PromoteLine(self.list.picked.number))
        self._show(self.list.picked.number)

    def action_compare(self) -> None:
        picked = self.list.picked
        others = sorted(
            (line for line in self.list.listed if line is not picked), key=lambda line: line.number
        )

        def compare(other: LineView) -> None:
            self.app.push_screen(SideBySide(self.context, *sorted((picked.number, other.number))))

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

    def __init__(self, context: TableContext, a: int, b: int) -> None:
        super().__init__(context)
        self.pair = a, b
        self.comparison = context.host.compare(a, b)
        self.index = len(self.comparison.rounds) - 1

    def body(self) -> ComposeResult:
        with VerticalScroll(classes="page"):
            yield Static(self._drawing(), id="drawing")

    def action_round(self, by: int) -> None:
        rounds = self.comparison.rounds
        self.index = max(0, min(self.index + by, len(rounds) - 1))
        self.comparison = self.context.host.compare(*self.pair, rounds[self.index])
        self.query_one("#drawing", Static).update(self._drawing())

    def _drawing(self) -> RenderableType:
        found, title, dim = (
            self.comparison,
            self.context.colours.title,
            self.context.colours.tone("dim"),
        )
        titles = list(map(shorten, found.titles))
        return Group(
            plain(found.parted),
            _columns(["", *titles], [["next", *found.openings], ["result", *found.results]], title),
            plain(f"\nHow they differ {found.compared_at}", title, lines=True),
            _columns(["", *titles], found.differences or [["nothing", "", ""]], dim),
            plain("\nWhat happened", title, lines=True),
            _columns(titles, list(zip_longest(*found.logs, fillvalue="")), dim),
        )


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
