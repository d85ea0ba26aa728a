"""Every panel in full, for when the table's screen has had to leave some out."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from takeback.tui.drawing.packing import pack, with_legends
from takeback.tui.table.pages.base import TablePage
from takeback.tui.widgets.base import WIDE


class WholeTable(TablePage):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("b", "app.pop_screen", show=False)]
    AUTO_FOCUS = "VerticalScroll"
    heading = "The whole table"

    def body(self) -> ComposeResult:
        with VerticalScroll(classes="page"):
            yield Static(id="everything")

    def on_resize(self) -> None:
        view, width = self.context.view, self.app.size.width - 3
        panels = with_legends(view.panels, extra=False)
        lines = pack(panels, view.earlier_panels, self.context.colours, width, None, width >= WIDE)
        self.query_one("#everything", Static).update(Text("\n").join(lines))
