"""The home screen."""

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import OptionList, Static

from takeback.core.text.grammar import words
from takeback.events.errors import shorten
from takeback.tui.drawing.colours import plain
from takeback.tui.widgets.base import QUIT, Page

LOGO = """\
╺┳╸┏━┓╻┏ ┏━╸┏┓ ┏━┓┏━╸╻┏
 ┃ ┣━┫┣┻┓┣╸ ┣┻┓┣━┫┃  ┣┻┓
 ╹ ╹ ╹╹ ╹┗━╸┗━┛╹ ╹┗━╸╹ ╹"""

MENU = [
    Binding("n", "new", "New game", False, tooltip="Pick a game, seat people and bots, and play"),
    Binding("f", "free", "Free table", False, tooltip="Play your sheet of cards, with no code"),
    Binding("c", "print", "Print cards", False, tooltip="Make a print-and-play PDF of your sheet"),
    Binding("r", "resume", "Resume", False, tooltip="Go on with the latest session"),
    Binding("p", "past", "Past sessions", False, tooltip="Open any session, with all its lines"),
    Binding("h", "history", "History", False, tooltip="A game's versions, and how each one played"),
    Binding("s", "sql", "SQL console", False, tooltip="Ask questions of every game ever played"),
    Binding("l", "lab", "Lab", False, tooltip="Let bots find out what a rule change does"),
]


class HomeScreen(Page, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [*MENU, Binding("question_mark", "keys", "Keys"), QUIT]
    heading = "Takeback"

    def body(self) -> ComposeResult:
        with Vertical(id="welcome"):
            yield Static(LOGO, id="logo")
            yield Static("Play a prototype. Take any turn back. Ask what a rule does.")
            yield OptionList(id="menu")
            yield Static(plain(f"\nData: {self.folder.path}", lines=True), classes="dim")

    def on_screen_resume(self) -> None:
        menu = self.query_one(OptionList)
        highlighted = menu.highlighted or 0
        hints = {"resume": self._latest()}
        menu.set_options(
            Text.assemble(
                (f" {b.key}  ", "bold"),
                f"{b.description:<15}",
                plain(hints.get(b.action, b.tooltip), "italic"),
            )
            for b in MENU
        )
        menu.highlighted = highlighted

    def _latest(self) -> str:
        for header in filter(None, (files.header for files in self.folder.sessions()[:1])):
            names = ", ".join(dict.fromkeys(seat.name for seat in header.seats))
            return shorten(f"{words(header.game).title()}, with {names}", 50)
        return "Go on with the latest session"

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        await self.run_action(MENU[event.option_index].action)

    def action_new(self) -> None:
        from takeback.tui.screens.picker import PickerScreen

        self.app.push_screen(PickerScreen())

    def action_free(self) -> None:
        from takeback.tui.screens.from_a_sheet import play_sheet

        play_sheet(self)

    def action_print(self) -> None:
        from takeback.tui.screens.from_a_sheet import print_sheet

        print_sheet(self)

    def action_resume(self) -> None:
        self.open_at_table("latest")

    def action_past(self) -> None:
        from takeback.tui.screens.sessions import SessionsScreen

        self.app.push_screen(SessionsScreen())

    def action_history(self) -> None:
        from takeback.tui.screens.history import HistoryScreen, games_played
        from takeback.tui.widgets.dialogs import PickDialog

        def show(game: str) -> None:
            self.app.push_screen(HistoryScreen(game))

        match games_played(self.folder):
            case []:
                self.notify("No game has been played yet.")
            case [game]:
                show(game)
            case games:
                choices = [(plain(game), partial(show, game)) for game in games]
                self.app.push_screen(PickDialog("The history of which game?", choices))

    def action_sql(self) -> None:
        from takeback.tui.screens.console import ConsoleScreen

        self.app.push_screen(ConsoleScreen())

    def action_lab(self) -> None:
        from takeback.tui.screens.lab import LabScreen

        self.app.push_screen(LabScreen())

    def action_keys(self) -> None:
        from takeback.tui.widgets.help import HelpScreen

        self.app.push_screen(HelpScreen(self))
