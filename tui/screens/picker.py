"""Choosing a game."""

from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from takeback.core.contract.game import Game
from takeback.core.contract.prompts import Field
from takeback.core.loading import library, trust
from takeback.core.table.rulebook import rulebook
from takeback.core.versions import lookup
from takeback.tui.drawing.colours import plain
from takeback.tui.screens.setup import SetupScreen
from takeback.tui.widgets.base import Page, colours_of, refusals_shown
from takeback.tui.widgets.dialogs import FormDialog
from takeback.tui.widgets.help import HelpScreen

OWN = "?"


class PickerScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark", "rules", "Rules")]
    heading = "New game"

    def body(self) -> ComposeResult:
        games, faults = library.load_all()
        for fault in faults:
            self.notify(fault, severity="error")
        self.games = {game.id: game for game in games}
        options = []
        for category, title in library.CATEGORIES.items():
            members = [game for game in games if library.catalogue()[game.id].category == category]
            options += [Option(plain(title, "bold"), disabled=True)] * bool(members)
            options += [Option(plain(f"  {game.title}"), game.id) for game in members]
        options.append(Option(plain("Your own", "bold"), disabled=True))
        own = [path for path in trust.trusted() if path.exists()][:8]
        options += [Option(plain(f"  {path.name}"), str(path)) for path in own]
        with Horizontal():
            yield OptionList(*options, Option("  Open a file…", OWN), id="games")
            yield Static(id="about")

    def on_mount(self) -> None:
        self.query_one(OptionList).highlighted = 1

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        game = self.games.get(event.option_id or "")
        own = "A game of your own: a Python file or folder. `takeback new NAME` writes one."
        text = (
            self._about(game) if game else plain(own if event.option_id == OWN else event.option_id)
        )
        self.query_one("#about", Static).update(text)

    def _about(self, game: Game) -> Text:
        colours = colours_of(self)
        credit = f" · by {game.designer}" if game.designer else ""
        note = f"\n\nContent note: {game.content_note}" if game.content_note else ""
        return Text.assemble(
            plain(game.title, colours.title),
            plain(f"\n{game.players_in_words}{credit}\n\n", colours.tone("dim"), True),
            plain(game.summary),
            plain(note, colours.tone("warn"), True),
            ("\n\nEnter sets it up, and ? shows its rules.", colours.tone("dim")),
        )

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_id != OWN:
            with refusals_shown(self):
                self.app.switch_screen(SetupScreen(lookup.load_given(event.option_id or "")))
            return
        loaded: list[Game] = []

        def load(answers: dict[str, Any]) -> None:
            loaded.append(lookup.load_given(answers["path"].strip()))

        def go_on() -> None:
            self.app.switch_screen(SetupScreen(loaded[0]))

        intro = "Its code will run, so give only a game that you trust."
        self.app.push_screen(
            FormDialog("Your own game", [Field("path", "Path")], load, intro, go_on)
        )

    def action_rules(self) -> None:
        option = self.query_one(OptionList).highlighted_option
        if option and option.id in self.games:
            self.app.push_screen(HelpScreen(self, rulebook(self.games[option.id])))
