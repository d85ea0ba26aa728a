"""A page about the table underneath."""

from takeback.tui.table.context import Requested, TableContext
from takeback.tui.widgets.base import Page


class TablePage(Page):
    def __init__(self, context: TableContext) -> None:
        super().__init__()
        self.context = context

    def on_requested(self, message: Requested) -> None:
        """Whatever is picked here happens at the table, so the page closes."""
        message.stop()
        if self.is_active:
            self.context.post(Requested(message.request, message.label))
            self.app.pop_screen()
