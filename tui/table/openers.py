"""The dialogs and pages that the action `open(name)` opens."""

from collections.abc import Callable

from takeback.tui.table.context import TableContext
from takeback.tui.table.dialogs import ending, forms, notes, secrets, settings
from takeback.tui.table.pages.history import LinesScreen, LogScreen
from takeback.tui.table.pages.whole_table import WholeTable


def _review(context: TableContext) -> None:
    from takeback.tui.table.pages.review import ReviewScreen

    context.push(ReviewScreen(context))


def _what_if(context: TableContext) -> None:
    from takeback.tui.table.dialogs.what_if import WhatIf

    context.push(WhatIf(context))


OPENERS: dict[str, Callable[[TableContext], object]] = {
    "ending": ending.show_ending,
    "form": forms.pick_form,
    "hand-over": secrets.hand_over,
    "house rule": settings.house_rule,
    "lines": lambda context: context.push(LinesScreen(context)),
    "log": lambda context: context.push(LogScreen(context)),
    "note": notes.write_note,
    "notes": notes.browse_notes,
    "reveal": secrets.reveal,
    "review": _review,
    "seats": settings.change_seats,
    "survey": notes.survey,
    "title": settings.set_title,
    "what if": _what_if,
    "whole table": lambda context: context.push(WholeTable(context)),
}
