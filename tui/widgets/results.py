"""Rows to choose from: the past sessions, or the answer to a query."""

from rich.text import Text
from textual.events import Click
from textual.widgets import DataTable


class ResultTable(DataTable[Text]):
    def __init__(self, zebra_stripes: bool = False) -> None:
        super().__init__(cursor_type="row", id="results", zebra_stripes=zebra_stripes)

    def on_click(self, event: Click) -> None:
        if not self.columns:  # Textual would look for the column under the pointer, and crash.
            event.prevent_default()
