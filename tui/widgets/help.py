"""A game's rules, the options in force, and every key of the screen underneath."""

from typing import Any, ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Markdown, Static, TabbedContent, TabPane

from takeback.core.sheets.faces import in_words
from takeback.core.table.views import Rulebook
from takeback.core.text.printable import printable
from takeback.tui.drawing.colours import plain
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

    def __init__(self, of: Screen[Any], rules: Rulebook | None = None) -> None:
        super().__init__()
        self.of, self.rules = of, rules
        self.heading = f"Help: {rules.title}" if rules else "Help"

    def body(self) -> ComposeResult:
        keys = [
            [" ".join(key_names(self.app, b)), b.description, b.tooltip]
            for b in listed_keys(self.of)
        ]
        with TabbedContent():
            if self.rules:
                with TabPane("Rules"), VerticalScroll():
                    if self.rules.designer:
                        yield Static(plain(f"A prototype by {self.rules.designer}."), classes="dim")
                    yield Markdown(printable(self.rules.rules, lines=True), open_links=False)
            with TabPane("Keys"), VerticalScroll(classes="page"):
                yield Static(
                    table(["", "", ""], [*getattr(self.of, "MORE_KEYS", ()), *keys, *EVERYWHERE])
                )
            if self.rules and self.rules.manual:
                with TabPane("Manual"), VerticalScroll():
                    yield Markdown(printable(self.rules.manual, lines=True), open_links=False)
            for title, (columns, rows) in _tables(self.rules).items() if self.rules else ():
                with TabPane(Content(printable(title))), VerticalScroll(classes="page"):
                    yield Static(table(columns, rows))

    def on_mount(self) -> None:
        self.query(VerticalScroll).first().focus()

    def action_turn(self, by: int) -> None:
        tabs, panes = self.query_one(TabbedContent), list(self.query(TabPane))
        here = next((n for n, pane in enumerate(panes) if pane.id == tabs.active), 0)
        pane = panes[(here + by) % len(panes)]
        self.set_focus(None)
        tabs.active = pane.id or ""
        pane.query_one(VerticalScroll).focus()


def _tables(rules: Rulebook) -> dict[str, Any]:
    cards = {
        t: (["", ""], [[f.name, in_words(f)] for f in faces]) for t, faces in rules.cards.items()
    }
    return rules.tables | {
        title: each for title, each in cards.items() if title not in rules.tables
    }


def listed_keys(screen: Screen[Any]) -> list[Binding]:
    return [b for b in type(screen).BINDINGS if isinstance(b, Binding) and b.description]


def key_names(app: App[Any], binding: Binding) -> list[str]:
    return [app.get_key_display(Binding(key, "")) for key in binding.key.split(",")]
