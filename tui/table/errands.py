"""The dialogs and screens that open from the table."""

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType

from takeback.core.contract.game import GameError
from takeback.core.contract.options import show, values_of
from takeback.core.contract.prompts import Field, Form
from takeback.core.session import narration
from takeback.core.text.grammar import words
from takeback.events import marks
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.tui.drawing.colours import plain
from takeback.tui.table import asking, notes
from takeback.tui.table.seating import seat_fields, seat_from
from takeback.tui.widgets.base import colours_of, refusals_shown
from takeback.tui.widgets.dialogs import Action, FormDialog, MessageDialog, PickDialog
from takeback.tui.widgets.fields import option_field

if TYPE_CHECKING:
    from takeback.tui.table.screen import TableScreen


class GameErrorDialog(MessageDialog):
    pass


class HandOver(MessageDialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "ready", show=False)]

    guard = 0.5
    """Seconds in which Enter is taken for the last person's, pressed once too often."""

    def on_mount(self) -> None:
        self.shown_at = time.monotonic()

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter" and time.monotonic() < self.shown_at + self.guard:
            event.stop()

    def action_ready(self) -> None:
        self.close_and(next(iter(self.buttons.values())))


def load_database(folder: Folder) -> None:
    from takeback.analytics.db import store

    store.sync_if_free(folder)


def game_error(table: "TableScreen", error: str) -> None:
    if table.is_active:
        message = (
            f"{error}\n\nThe session is safe. Mend the file, then reload (Ctrl+R at the table)."
        )
        buttons = {"Reload": table.action_reload, "Close": lambda: None}
        table.app.push_screen(GameErrorDialog("An error in the game's code", message, buttons))


def hand_over(table: "TableScreen") -> None:
    def accept() -> None:
        table.onlookers.hand_over()
        table.show()

    name, colours = table.names[table.onlookers.asked], colours_of(table)
    message = Text.assemble(
        "Pass the keyboard to ",
        plain(name, colours.seat(table.onlookers.asked) + colours.tone("strong")),
        ".\nWhat comes next is for nobody else to see.",
    )
    table.app.push_screen(
        HandOver("Hand over", message, {"Ready": accept, "Look at the table": lambda: None})
    )


def ending(table: "TableScreen") -> None:
    session, colours = table.session, colours_of(table)
    position, game = session.position, session.game
    try:
        with game.errors_located():
            story = list(game.story(position.rules, position.state, table.names))
    except GameError as error:
        story = [str(error)]
    result = narration.line_result(session, session.cursor)
    told: list[RenderableType] = [Text(), plain(result[:500], colours.title), Text()]
    told += [plain(line[:500]) for line in story or [narration.passage(session, session.cursor)]]
    told.append(plain("\n[ or { goes back, to try another line.", colours.tone("dim"), lines=True))
    buttons: dict[str, Action] = {
        "Close": lambda: None,
        "Review": partial(table.action_errand, "review"),
        "Survey (i)": partial(table.action_errand, "survey"),
    }
    if session.cursor is not session.tree.main:
        main = session.tree.main.line.title[:60]
        told.append(plain(f"This is a branch: SQL and reports count {main}.", colours.tone("warn")))
        promote = partial(session.annotate, marks.Promote())
        buttons["Make main"] = partial(table.change, promote)
    table.app.push_screen(Ending(table, f"{game.title}: the end", Group(*told), buttons))


class Ending(MessageDialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left_square_bracket", "back(False)", show=False),
        Binding("left_curly_bracket", "back(True)", show=False),
    ]

    def __init__(self, table: "TableScreen", *arguments: Any) -> None:
        super().__init__(*arguments)
        self.table = table

    def action_back(self, by_round: bool) -> None:
        self.close_and(partial(self.table.action_step, -1, by_round))


def fill_in(table: "TableScreen", form: Form, seats: list[int]) -> None:
    session, names = table.session, table.names
    if len(seats) > 1:
        who = [(plain(names[seat]), partial(fill_in, table, form, [seat])) for seat in seats]
        table.app.push_screen(PickDialog(f"{form.title}: who?", who))
        return
    (seat,), position = seats, session.position

    def submit(answers: dict[str, Any]) -> None:
        with position.game.errors_located():
            move = form.build(position.rules, position.view(seat), seat, answers)
        table.play(move, seat)

    with refusals_shown(table), position.game.errors_located():
        fields = form.fields(position.rules, position.view(seat), seat, names)
        table.app.push_screen(
            FormDialog(f"{names[seat]}: {form.title}", fields, submit, thinking=True)
        )


def _form(table: "TableScreen") -> None:
    forms = asking.open_forms(table)
    if not forms:
        raise Refused("No typed move is open to a person now.")
    if len(forms) == 1:
        fill_in(table, *forms.popitem())
    else:
        listed = [(plain(f.title), partial(fill_in, table, f, seats)) for f, seats in forms.items()]
        table.app.push_screen(PickDialog("Which move?", listed))


def _seats(table: "TableScreen") -> None:
    session = table.session
    seated = list(enumerate(session.tree.seats, 1))
    fields = [
        f for n, seat in seated for f in seat_fields(session.game, n, seat.bot, seat.name, "  name")
    ]

    def submit(answers: dict[str, Any]) -> None:
        session.annotate(marks.Seats(tuple(seat_from(session.game, n, answers) for n, _ in seated)))

    table.app.push_screen(FormDialog("Seats", fields, submit))


def _title(table: "TableScreen") -> None:
    def submit(answers: dict[str, Any]) -> None:
        table.session.annotate(marks.Title(answers["title"].strip()))

    field = Field("title", "title", table.session.tree.title)
    table.app.push_screen(FormDialog(f"Session {table.session.id}", [field], submit))


def _house_rule(table: "TableScreen") -> None:
    session, colours = table.session, colours_of(table)
    values, options = values_of(session.position.rules), session.game.options
    if not options:
        raise Refused("This game has no options.")

    def ask(name: str) -> None:
        if options[name].option.setup_only:
            table.notify(f"{name} only makes sense at set-up. Start a new game to change it.")
            return

        def submit(answers: dict[str, Any]) -> None:
            if options[name].read(answers[name]) == values[name]:
                raise Refused("That is the rule already.")
            session.house_rule(name, answers[name])
            table.looking = False

        intro = "From this moment on. The line is marked, and is not pooled with either rule set."
        table.app.push_screen(
            FormDialog("House rule", [option_field(options[name], values[name])], submit, intro)
        )

    def entry(name: str) -> Text:
        fixed = options[name].option.setup_only
        told = plain(f"{words(name)}: {show(values[name])}", colours.tone("dim") if fixed else "")
        return Text.assemble(told, (" (set-up only)" * fixed, colours.tone("dim")))

    ordered = sorted(options, key=lambda name: options[name].option.setup_only)
    table.app.push_screen(
        PickDialog("House rule: which option?", [(entry(n), partial(ask, n)) for n in ordered])
    )


def _reveal(table: "TableScreen") -> None:
    onlookers = table.onlookers
    if not table.session.game.has_secrets:
        raise Refused("This game has no secrets.")

    def switch() -> None:
        # Secrets go up only once that is logged, but come down whatever the disk does.
        on, onlookers.revealed = not onlookers.revealed, False
        table.session.annotate(marks.Reveal(on))
        onlookers.revealed = on

    flip = partial(table.change, switch, plays_on=False)
    if onlookers.revealed:
        flip()
    else:
        message = "Everybody at this screen will see every seat's secrets, and the log will say so."
        table.app.push_screen(
            MessageDialog("Reveal all?", message, {"No": lambda: None, "Yes": flip})
        )


def _help(table: "TableScreen") -> None:
    from takeback.tui.widgets.help import HelpScreen

    table.app.push_screen(HelpScreen(table, table.session.game, table.session.position.rules))


def _log(table: "TableScreen") -> None:
    from takeback.tui.table.history import LogScreen

    table.app.push_screen(LogScreen(table))


def _lines(table: "TableScreen") -> None:
    from takeback.tui.table.history import LinesScreen

    table.app.push_screen(LinesScreen(table))


def _review(table: "TableScreen") -> None:
    from takeback.tui.table.review import ReviewScreen

    if not table.onlookers.is_open:
        raise Refused("A review would give secrets away. Finish the game, or reveal all with v.")
    table.app.push_screen(ReviewScreen(table))


def _what_if(table: "TableScreen") -> None:
    from takeback.tui.table.what_if import WhatIf

    table.app.push_screen(WhatIf(table))


BY_NAME: dict[str, Callable[["TableScreen"], None]] = {
    "form": _form,
    "help": _help,
    "house rule": _house_rule,
    "lines": _lines,
    "log": _log,
    "note": notes.write,
    "notes": notes.browse,
    "reveal": _reveal,
    "review": _review,
    "seats": _seats,
    "survey": notes.survey,
    "title": _title,
    "what if": _what_if,
}
