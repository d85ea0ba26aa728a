"""The host's page: who is connected, and each seat's link and QR code."""

from collections.abc import Callable
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import OptionList, Static

from takeback.core.contract.prompts import TABLE, Field
from takeback.core.table.live import LiveGame
from takeback.events.errors import shorten
from takeback.tui.drawing.colours import plain
from takeback.tui.table.context import TableContext
from takeback.tui.table.pages.base import TablePage
from takeback.tui.web.addresses import EVERYWHERE, LOOPBACK, qr_code
from takeback.tui.web.hosting import Hosting
from takeback.tui.widgets.base import refusals_shown
from takeback.tui.widgets.dialogs import FormDialog


def start_hosting(context: TableContext, live: LiveGame, then: Callable[[Hosting], object]) -> None:
    people = [(shorten(s.name), n) for n, s in enumerate(context.view.seats, 1) if not s.bot]
    reach = [("this computer, or a tunnel", LOOPBACK), ("the local network", EVERYWHERE)]
    fields = [
        Field("seat", "I play", people[0][1] if people else TABLE, [*people, ("no seat", TABLE)]),
        Field("listen", "who can reach it", LOOPBACK, reach),
        Field("url", "a tunnel's address", help="If you use one, such as https://play.example.org"),
    ]

    def submit(answers: dict[str, Any]) -> None:
        then(
            Hosting(live, answers["listen"], None, answers["url"].strip() or None, answers["seat"])
        )

    context.push(
        FormDialog("Host this table", fields, submit, "Each seat gets a link for its own device.")
    )


class HostingScreen(TablePage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "copy", "Copy"),
        Binding("b", "bot", "Bot", tooltip="Hand the seat to a bot, or back"),
        Binding("p", "play", "Play here", tooltip="Play the seat at this screen, or stop"),
        Binding("r", "renew", "New link", tooltip="The old one stops working"),
        Binding("H", "app.pop_screen", show=False),
    ]
    heading = "Send each player their own link. Esc goes to the table, and H comes back here."

    def __init__(self, context: TableContext, hosting: Hosting) -> None:
        super().__init__(context)
        self.hosting = hosting
        self._seats = [*range(1, len(context.view.seats) + 1), TABLE]
        self._listed: list[Text] = []

    def body(self) -> ComposeResult:
        with Horizontal(id="hosting"):
            with Vertical(classes="page"):
                yield OptionList()
                yield Static(plain(self.hosting.reach), classes="dim")
            yield Static(id="code")
        yield Static(id="link", classes="page")

    def on_mount(self) -> None:
        self._list()
        self.set_interval(0.5, self._list)

    @property
    def seat(self) -> int:
        return self._seats[self.query_one(OptionList).highlighted or 0]

    def _list(self) -> None:
        names, colours = (
            ["Watchers", *(s.name for s in self.context.view.seats)],
            self.context.colours,
        )
        rows = [
            Text.assemble(
                plain(shorten(names[seat], 16).ljust(17), colours.seat(seat)),
                plain(self.hosting.status(seat)),
            )
            for seat in self._seats
        ]
        if rows != self._listed:
            listed, self._listed = self.query_one(OptionList), rows
            here = listed.highlighted or 0
            listed.set_options(rows).highlighted = here

    def on_option_list_option_highlighted(self) -> None:
        link = self.hosting.link(self.seat)
        self.query_one("#link", Static).update(plain(link, "bold"))
        self.query_one("#code", Static).update(
            Text(qr_code(link), "#ffffff on #000000", no_wrap=True)
        )

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.hosting.link(self.seat))
        self.notify("The link is copied, if your terminal allows that.", timeout=2)

    def action_bot(self) -> None:
        self._change(self.hosting.swap_bot)

    def action_play(self) -> None:
        self._change(self.hosting.play_here)

    def action_renew(self) -> None:
        self._change(self.hosting.renew)

    def _change(self, act: Callable[[int], object]) -> None:
        with refusals_shown(self):
            act(self.seat)
        self._list()
        self.on_option_list_option_highlighted()
