"""Setting a game up: seats, preset, seed, and a form made from its rules struct."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalGroup, VerticalScroll
from textual.widgets import Button, Input, Static

from takeback.core.contract.game import Game
from takeback.core.contract.options import Setting, values_of
from takeback.core.contract.prompts import Field
from takeback.core.contract.rule_changes import sheet_rows
from takeback.core.engine import luck
from takeback.core.free.remembering import last_set_up
from takeback.core.loading.rule_sets import name_rules, with_values
from takeback.core.session.session import Session
from takeback.core.table.live import LiveGame
from takeback.core.table.rulebook import rulebook
from takeback.core.text.grammar import some
from takeback.events.errors import Refused, shorten
from takeback.events.records import Seat
from takeback.tui.drawing.colours import plain
from takeback.tui.table.screen import TableScreen
from takeback.tui.widgets.base import Page, refusals_shown
from takeback.tui.widgets.fields import (
    FORM_KEYS,
    Cycler,
    FieldRow,
    TextBox,
    answers,
    choices,
    hint_for,
    option_field,
    option_text,
)
from takeback.tui.widgets.help import HelpScreen
from takeback.tui.widgets.seating import seat_fields, seat_from

WORTH_SEARCHING = 12
"""Options."""


class SetupScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        *FORM_KEYS,
        Binding("enter", "start", "Start", priority=True),
        Binding("ctrl+f", "search", "Find an option", priority=True),
        Binding("f1", "rules", "Rules"),
    ]
    AUTO_FOCUS = "Cycler"

    def __init__(self, game: Game, table: Callable[[LiveGame], TableScreen] = TableScreen) -> None:
        super().__init__()
        self.game, self._table = game, table
        self.heading = f"Set up {game.title}"

    def body(self) -> ComposeResult:
        game, (usual, seats) = self.game, last_set_up(self.folder, self.game)
        values = values_of(usual)
        if len(game.options) >= WORTH_SEARCHING:
            prompt = f"Find among {len(game.options)} options (Ctrl+F)"
            yield TextBox(placeholder=prompt, id="search", compact=True)
        with VerticalScroll(classes="page", can_focus=False):
            with VerticalGroup(id="basics"):
                yield from self._basics(values, seats)
            groups: dict[str, list[Setting]] = {"": []}
            for setting in (
                s for s in game.options.values() if game.has_rules or not s.option.file
            ):
                groups.setdefault(setting.option.group, []).append(setting)
            for group, settings in groups.items():
                with VerticalGroup(classes="group"):
                    if group:
                        yield Static(plain(group), classes="section")
                    for setting in settings:
                        yield FieldRow(option_field(setting, values[setting.name]), "option")
            yield Static(id="unmatched", classes="dim")
        yield Static(classes="hint")
        with Horizontal(classes="buttons"):
            yield Button("Start (Enter)", "primary", compact=True)

    def _basics(self, values: Mapping[str, Any], seats: Sequence[Seat]) -> ComposeResult:
        game, players = self.game, len(seats) or self.game.default_players
        names = [each.name * (each.name != game.seat_name(n)) for n, each in enumerate(seats, 1)]
        keys = "← and → change a choice; ↑ and ↓ move between rows; Enter starts."
        yield Static("Seats", classes="section")
        yield FieldRow(Field("players", "players", players, choices(game.players), help=keys))
        for seat in range(1, max(game.players) + 1):
            with Horizontal(classes="seat") as row:
                row.display = seat <= players
                bot = game.default_bot if seat > 1 and game.has_rules else None
                who, called = seat_fields(game, seat, bot, "".join(names[seat - 1 : seat]))
                yield from (FieldRow(who), FieldRow(called, "name"))
        yield Static("Luck", classes="section")
        yield FieldRow(
            Field("seed", "seed", help="The same seed gives the same dice. Empty: a new one.")
        )
        dice = [("the app rolls", "app"), ("typed in from a real table", "table")]
        yield FieldRow(
            Field("dice", "dice", "app", dice, help="It can be changed in mid-game, with d.")
        )
        if game.options:
            yield Static(plain("Rules" if game.has_rules else _decks_of(values)), classes="section")
        if game.presets:
            preset = Field("preset", "preset", name_rules(game, values), choices(game.presets))
            yield FieldRow(preset)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "search" or len(self.game.options) >= WORTH_SEARCHING

    def action_search(self) -> None:
        self.query_one("#search").focus()

    @on(Input.Changed, "#search")
    def _show_matches(self, event: Input.Changed) -> None:
        """Every word must be in an option's name, help or group. Hidden rows keep their values."""
        wanted, found = event.value.replace("_", " ").casefold().split(), False
        for group in self.query(".group"):
            rows = list(group.query(FieldRow))
            for row in rows:
                heading = self.game.options[row.field.name].option.group
                text = f"{row.field.label} {row.field.help} {heading}".casefold()
                row.display = all(word in text for word in wanted)
            group.display = any(row.display for row in rows)
            found |= group.display
        self.query_one("#basics").display = not wanted
        nothing = "" if found else f"No option mentions “{shorten(event.value)}”."
        self.query_one("#unmatched", Static).update(plain(nothing))

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self.query_one(".hint", Static).update(hint_for(event.widget))

    def _answers(self) -> dict[str, Any]:
        return answers(self.query(FieldRow).exclude(".option"))

    def on_cycler_changed(self, event: Cycler.Changed) -> None:
        given = self._answers()
        for seat, row in enumerate(self.query(".seat"), 1):
            row.display = seat <= given["players"]
        if event.name == "preset":
            with refusals_shown(self):
                values = values_of(self.game.preset(given["preset"]))
                for option in self.query(".option").results(FieldRow):
                    name = option.field.name
                    option.set(option_text(self.game.options[name], values[name]))

    @on(Button.Pressed)
    @on(Input.Submitted)
    def action_start(self) -> None:
        if self.focused and self.focused.id == "search":
            self.focus_next()
            return
        game, given = self.game, self._answers()
        typed = answers(self.query(".option").results(FieldRow))
        pairs = [
            (n, value) for n, value in typed.items() if value or not game.options[n].option.file
        ]
        with refusals_shown(self):
            rules = with_values(game, game.preset(given.get("preset")), pairs, Path())
            seats = [seat_from(game, seat, given) for seat in range(1, given["players"] + 1)]
            seed = _seed(given["seed"].strip())
            session = Session.begin(self.folder, game, rules, seats, seed, given["dice"] == "table")
            self.app.switch_screen(self._table(LiveGame(session)))

    def action_rules(self) -> None:
        self.app.push_screen(HelpScreen(self, rulebook(self.game)))


def _decks_of(values: Mapping[str, Any]) -> str:
    decks = dict.fromkeys(row["deck"] for row in sheet_rows(values, "cards").values())
    return f"The table, for {some(list(decks))}"


def _seed(text: str) -> int:
    if text and not (text.isdecimal() and len(text) < 20 and int(text) <= luck.MAX_SEED):
        raise Refused(f"A seed is a whole number from 0 to {luck.MAX_SEED}.")
    return int(text) if text else luck.new_seed()
