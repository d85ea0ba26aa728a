"""Changing a session in mid-game: its seats, its title and its rules."""

from functools import partial
from typing import Any

from rich.text import Text

from takeback.core.contract.options import show
from takeback.core.contract.prompts import Field
from takeback.core.contract.rule_changes import sheet_rows
from takeback.core.table import commands
from takeback.core.text.grammar import words
from takeback.events.errors import Refused
from takeback.tui.drawing.colours import plain
from takeback.tui.table.context import TableContext
from takeback.tui.widgets.dialogs import FormDialog, PickDialog
from takeback.tui.widgets.fields import option_field
from takeback.tui.widgets.seating import seat_fields, seat_from


def change_seats(context: TableContext) -> None:
    game, seated = context.host.game, list(enumerate(context.view.seats, 1))
    fields = [f for n, seat in seated for f in seat_fields(game, n, seat.bot, seat.name, "  name")]

    def submit(answers: dict[str, Any]) -> None:
        seats = tuple(seat_from(game, n, answers) for n, _ in seated)
        context.client.send(commands.ChangeSeats(seats))

    context.push(FormDialog("Seats", fields, submit))


def set_title(context: TableContext) -> None:
    def submit(answers: dict[str, Any]) -> None:
        context.client.send(commands.SetTitle(answers["title"]))

    field = Field("title", "title", context.view.session_title)
    context.push(FormDialog(f"Session {context.host.session_id}", [field], submit))


def house_rule(context: TableContext) -> None:
    view, options, dim = context.view, context.host.game.options, context.colours.tone("dim")
    if not options:
        raise Refused("This game has no options.")

    intro = "From this moment on. The line is marked, and its results count for neither rule set."

    def ask(name: str) -> None:
        def submit(answers: dict[str, Any]) -> None:
            context.client.send(commands.MakeHouseRule(view.moment, name, answers[name]))

        if options[name].is_sheet:
            _change_cell(context, name, intro)
            return
        if options[name].option.setup_only:
            context.notify(f"{name} only makes sense at set-up. Start a new game to change it.")
            return
        field = option_field(options[name], view.rules[name])
        context.push(FormDialog("House rule", [field], submit, intro))

    def entry(name: str) -> Text:
        if options[name].is_sheet:
            return plain(f"{words(name)}: any cell of the sheet")
        fixed = options[name].option.setup_only
        text = plain(f"{words(name)}: {show(view.rules[name])}", dim if fixed else "")
        return Text.assemble(text, (" (set-up only)" * fixed, dim))

    ordered = sorted(options, key=lambda n: (not options[n].is_sheet, options[n].option.setup_only))
    context.push(
        PickDialog("House rule: which option?", [(entry(n), partial(ask, n)) for n in ordered])
    )


def _change_cell(context: TableContext, sheet: str, intro: str) -> None:
    view = context.view
    rows = sheet_rows(view.rules, sheet)

    def ask(card: str) -> None:
        was = {
            column: str(value).lower() if type(value) is bool else str(value)
            for column, value in rows[card].items()
            if column not in ("name", "copies")
        }

        def submit(answers: dict[str, Any]) -> None:
            edited = {column: text for column, text in answers.items() if text != was[column]}
            if not edited:
                raise Refused("The card already has that value.")
            for column, text in edited.items():
                context.client.send(
                    commands.MakeHouseRule(context.host.moment, f"{sheet}.{card}.{column}", text)
                )
                was[column] = text

        fields = [Field(column, words(column), text) for column, text in was.items()]
        context.push(FormDialog(f"House rule: {card}", fields, submit, intro))

    context.push(
        PickDialog("House rule: which card?", [(plain(card), partial(ask, card)) for card in rows])
    )
