"""A game's rules, the options in force, and every key of the screen underneath."""

from collections.abc import Mapping
from typing import Any, ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import Screen
from textual.widgets import Markdown, Static, TabbedContent, TabPane

from takeback.core.contract.game import Game
from takeback.core.contract.options import show, values_of
from takeback.core.contract.rule_changes import sheet_table
from takeback.core.text.grammar import words
from takeback.core.text.printable import printable
from takeback.tui.drawing.documents import table
from takeback.tui.widgets.base import Page

EVERYWHERE = [
    ["↑ ↓ Enter", "Pick", "Any move or entry; the mouse does too"],
    ["Tab", "Next part", "At the table: the moves, the board, the log"],
    ["^p", "Palette", "Every command, by name"],
    ["^t", "Light or dark", ""],
    ["^c", "Quit", "From anywhere"],
]


class HelpScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,tab", "turn(1)", "Next tab", priority=True),
        Binding("left", "turn(-1)", show=False, priority=True),
        Binding("question_mark", "app.pop_screen", show=False),
    ]

    def __init__(
        self, of: Screen[Any], game: Game | None = None, rules: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__()
        self.of, self.game, self.rules = of, game, rules
        self.heading = f"Help: {game.title}" if game else "Help"

    def body(self) -> ComposeResult:
        keys = [
            [" ".join(key_names(self.app, b)), b.description, b.tooltip]
            for b in listed_keys(self.of)
        ]
        with TabbedContent():
            if self.game:
                with TabPane("Rules"), VerticalScroll():
                    yield Markdown(printable(self.game.manual, lines=True), open_links=False)
            with TabPane("Keys"), VerticalScroll(classes="page"):
                yield Static(
                    table(["", "", ""], [*getattr(self.of, "MORE_KEYS", ()), *keys, *EVERYWHERE])
                )
            if self.game and self.game.options:
                values = self.rules or values_of(self.game.preset())
                rows = [
                    [n, show(values[n]), o.option.help]
                    for n, o in self.game.options.items()
                    if not o.is_sheet
                ]
                with TabPane("Options in force"), VerticalScroll(classes="page"):
                    yield Static(table(["", "", ""], rows))
                for sheet in (name for name, found in self.game.options.items() if found.is_sheet):
                    with TabPane(words(sheet).capitalize()), VerticalScroll(classes="page"):
                        yield Static(table(*sheet_table(values, sheet)))

    def on_mount(self) -> None:
        self.query(VerticalScroll).first().focus()

    def action_turn(self, by: int) -> None:
        tabs, panes = self.query_one(TabbedContent), list(self.query(TabPane))
        here = next((n for n, pane in enumerate(panes) if pane.id == tabs.active), 0)
        pane = panes[(here + by) % len(panes)]
        self.set_focus(None)
        tabs.active = pane.id or ""
        pane.query_one(VerticalScroll).focus()


def listed_keys(screen: Screen[Any]) -> list[Binding]:
    return [b for b in type(screen).BINDINGS if isinstance(b, Binding) and b.description]


def key_names(app: App[Any], binding: Binding) -> list[str]:
    return [app.get_key_display(Binding(key, "")) for key in binding.key.split(",")]
