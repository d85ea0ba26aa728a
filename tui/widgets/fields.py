"""A row of a form. Every form in the app is made of these, from the contract's `Field`."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, Static

from takeback.core.contract.options import Option, Setting
from takeback.core.contract.prompts import Field
from takeback.core.text.grammar import words
from takeback.core.text.printable import printable
from takeback.events.errors import shorten
from takeback.events.records import MAX_TEXT
from takeback.tui.drawing.colours import plain

FORM_KEYS: list[BindingType] = [
    Binding("up", "app.focus_previous", show=False),
    Binding("down", "app.focus_next", show=False),
]


class Cycler(Widget, can_focus=True):
    """One of a few choices, changed with the arrows, the space bar or a click."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)", show=False),
        Binding("right,space", "turn(1)", show=False),
        Binding("enter", "submit", show=False),
    ]

    class Changed(Message):
        def __init__(self, name: str | None) -> None:
            super().__init__()
            self.name = name

    class Submitted(Message):
        pass

    def __init__(self, choices: Sequence[tuple[str, Any]], value: object, name: str) -> None:
        super().__init__(name=name)
        self.choices, self.index = choices, 0
        self.select(value)

    @property
    def value(self) -> Any:
        return self.choices[self.index][1]

    def select(self, value: object) -> None:
        self.index = next((n for n, (_, v) in enumerate(self.choices) if v == value), 0)
        self.refresh()

    def render(self) -> Text:
        room = max(4, self.size.width - 4)
        return Text.assemble(
            ("‹ ", "dim"), plain(shorten(self.choices[self.index][0], room)), (" ›", "dim")
        )

    def action_turn(self, by: int) -> None:
        self.index = (self.index + by) % len(self.choices)
        self.refresh()
        self.post_message(self.Changed(self.name))

    def action_submit(self) -> None:
        self.post_message(self.Submitted())

    def on_click(self, event: events.Click) -> None:
        self.action_turn(-1 if event.x < 2 else 1)


class TextBox(Input):
    """An input in which a pasted control character is made visible before it can be shown."""

    def validate_value(self, value: str) -> str:
        return printable(value)


class FieldRow(Horizontal):
    def __init__(self, field: Field, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.field = field
        self.entry: Cycler | TextBox = (
            Cycler(field.choices, field.default, field.name)
            if field.choices
            else TextBox(str(field.default), name=field.name, compact=True, max_length=MAX_TEXT)
        )

    def compose(self) -> ComposeResult:
        yield Static(plain(shorten(self.field.label, 100)), classes="label")
        yield self.entry
        yield Static(plain(self.field.help), classes="help")

    @property
    def value(self) -> Any:
        """A number's field gives a number in its range, or refuses."""
        field = self.field
        if field.choices or isinstance(field.default, str):
            return self.entry.value
        number = Setting(field.label, int, 0, (), Option("", field.low, field.high))
        return number.read(self.entry.value or 0)

    def set(self, value: Any) -> None:
        if isinstance(self.entry, Cycler):
            self.entry.select(value)
        else:
            self.entry.value = str(value)


def answers(rows: Iterable[FieldRow]) -> dict[str, Any]:
    return {row.field.name: row.value for row in rows}


def choices(values: Iterable[Any]) -> list[tuple[str, Any]]:
    return [(str(value), value) for value in values]


def option_field(setting: Setting, value: object) -> Field:
    """An option of a game as a field. One that holds a file takes its path, or nothing."""
    listed = setting.choices or (("false", "true") if setting.type is bool else ())
    hint = f"{setting.option.help.rstrip('.')} ({setting.allowed})".strip()
    if setting.option.file:
        hint = f"{setting.option.help.rstrip('.')} (a file's path, or empty to leave it)"
    return Field(
        setting.name, words(setting.name), option_text(setting, value), choices(listed), help=hint
    )


def option_text(setting: Setting, value: object) -> str:
    return "" if setting.option.file else str(value).lower() if setting.type is bool else str(value)


def hint_for(widget: Widget) -> Text:
    """The help of the row that holds the focus."""
    row = widget.parent
    return plain(row.field.help if isinstance(row, FieldRow) else "")
