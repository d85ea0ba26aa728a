"""The app: its themes, its palette and its first screen."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.theme import Theme

from takeback.core.loading.trust import settings_folder
from takeback.core.text.printable import printable
from takeback.events.errors import Refused, shorten
from takeback.events.folder import Folder
from takeback.events.textfile import read_raw, write_whole
from takeback.tui.drawing.colours import GROUNDS
from takeback.tui.widgets.base import WIDE, SessionChosen, in_background
from takeback.tui.widgets.help import key_names, listed_keys

if TYPE_CHECKING:
    from takeback.core.session.session import Session

THEMES = (
    Theme(
        "takeback-dark",
        primary="#4f8fc9",
        accent="#f2c14e",
        warning="#f2c14e",
        error="#ff8577",
        success="#8fd694",
        foreground="#dde3ea",
        background=GROUNDS[0],
        surface="#1e2530",
        panel="#2a3442",
    ),
    Theme(
        "takeback-light",
        primary="#1f5f9e",
        accent="#8a5d00",
        warning="#8a5d00",
        error="#b3261e",
        success="#1e7a34",
        foreground="#222a33",
        background=GROUNDS[1],
        surface="#f0ede4",
        panel="#e1ddd0",
        dark=False,
    ),
)


class Takeback(App[None]):
    TITLE = "Takeback"
    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit", "Quit", show=False, priority=True),
        Binding("ctrl+t", "flip_theme", "Light or dark", show=False),
    ]

    def __init__(self, folder: Folder, first: Callable[[], Screen[Any]] | None = None) -> None:
        super().__init__()
        self.folder = folder
        folder.use()
        self.has_played = False
        """Whether a journal may have grown, so that the database should catch up at the end."""
        self._first = first
        self.animation_level = "none"
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = THEMES[0].name
        with suppress(Refused):
            self.theme = THEMES[read_raw(settings_folder() / "theme").strip() == b"light"].name

    def on_mount(self) -> None:
        from takeback.tui.screens.home import HomeScreen

        self.push_screen(HomeScreen())
        if self._first:
            self.push_screen(self._first())

    def on_session_chosen(self, chosen: SessionChosen) -> None:
        from takeback.analytics.db import archive
        from takeback.core.session import opening
        from takeback.core.table.live import LiveGame
        from takeback.core.table.sources import BY_KEY
        from takeback.tui.table.screen import TableScreen

        def show(session: "Session") -> None:
            if not chosen.page.is_active:
                session.close()
                return
            if isinstance(chosen.event, int) and chosen.event in session.tree.nodes:
                # This is not a player's rewind, so it is not recorded.
                session.cursor.go(session.tree.nodes[chosen.event])
            self.push_screen(TableScreen(LiveGame(session)))

        def read() -> "Session":
            session = archive.open_session(self.folder, chosen.session)
            opening.offer_today(session, BY_KEY)
            return session

        in_background(self, read, show)

    def on_table_screen_opened(self) -> None:
        self.has_played = True

    def on_seat_screen_game_ended(self) -> None:
        def load_database() -> None:
            from takeback.analytics.db import store

            store.sync_if_free(self.folder)

        in_background(self, load_database)

    def action_flip_theme(self) -> None:
        was_dark = self.current_theme.dark
        self.theme = THEMES[was_dark].name
        with suppress(Refused):
            write_whole(settings_folder() / "theme", b"light" if was_dark else b"dark")

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """The palette lists the same bindings as the footer and the help."""
        for binding in listed_keys(screen):
            keys = ", ".join(key_names(self, binding))
            run = partial(self.run_action, binding.action, screen)
            yield SystemCommand(binding.description, f"{keys}: {binding.tooltip}".rstrip(": "), run)
        yield SystemCommand("Light or dark", "^t", self.action_flip_theme)

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """A toast holds users' text, so it is never markup."""
        text = shorten(printable(message, lines=True), 600)
        timeout = timeout or 3 + len(text) / 20
        super().notify(text, title=title, severity=severity, timeout=timeout, markup=False)
