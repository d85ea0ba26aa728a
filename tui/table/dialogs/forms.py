"""Typed moves, such as a trade."""

from functools import partial
from typing import Any

from takeback.core.table import commands
from takeback.core.table.views import FormView
from takeback.events.errors import Refused
from takeback.tui.drawing.colours import plain
from takeback.tui.table.context import TableContext
from takeback.tui.widgets.dialogs import FormDialog, PickDialog


def pick_form(context: TableContext) -> None:
    titles = {form.number: form.title for form in context.view.decision.forms}
    if not titles:
        raise Refused("No typed move is open to a person now.")
    if len(titles) == 1:
        fill_in(context, next(iter(titles)))
    else:
        listed = [(plain(title), partial(fill_in, context, n)) for n, title in titles.items()]
        context.push(PickDialog("Which move?", listed))


def fill_in(context: TableContext, number: int) -> None:
    view = context.view
    forms = [form for form in view.decision.forms if form.number == number]

    def ask(form: FormView) -> None:
        def submit(answers: dict[str, Any]) -> None:
            # Others may have moved meanwhile. The rules judge the move as things stand now.
            now = context.view
            still = (f for f in now.decision.forms if (f.title, f.seat) == (form.title, form.seat))
            moment, current = next(((now.moment, f) for f in still), (view.moment, form))
            context.client.send(commands.FillIn(moment, form.seat, current.number, answers))

        heading = f"{view.names[form.seat]}: {form.title}"
        context.push(FormDialog(heading, form.fields, submit, thinking=True))

    if len(forms) == 1:
        ask(forms[0])
    elif forms:
        who = [(plain(view.names[form.seat]), partial(ask, form)) for form in forms]
        context.push(PickDialog(f"{forms[0].title}: who?", who))
