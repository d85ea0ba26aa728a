"""Past sessions."""

from textual.app import ComposeResult
from textual.widgets import DataTable, Static

from takeback.analytics.db import archive
from takeback.events.errors import shorten
from takeback.tui.drawing.colours import plain
from takeback.tui.widgets.base import Page, in_background
from takeback.tui.widgets.results import ResultTable


class SessionsScreen(Page):
    heading = "Past sessions"

    def body(self) -> ComposeResult:
        yield Static("Loading…", id="status")
        yield ResultTable()

    def on_screen_resume(self) -> None:
        folder = self.folder_reporting_to(self.query_one("#status", Static))
        in_background(self, lambda: archive.listing(folder), self._show)

    def _show(self, found: tuple[list[archive.Listed], list[str]]) -> None:
        listed, warnings = found
        table = self.query_one(ResultTable)
        row = table.cursor_row
        table.clear(columns=True).add_columns(*archive.COLUMNS)
        for each in listed:
            table.add_row(*(plain(shorten(cell, 50)) for cell in each.row()), key=each.session_id)
        table.move_cursor(row=row)
        hint = "Enter opens a session." if listed else "No session has been played yet."
        self.query_one("#status", Static).update(plain(" ".join([hint, *warnings])))

    def on_data_table_row_selected(self, event: DataTable.RowSelected) -> None:
        self.open_at_table(event.row_key.value or "")
