"""Dialogs: a form, a list to pick from, and a message with buttons."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Input, OptionList, Static

from takeback.core.contract.prompts import Field
from takeback.events.errors import Refused, shorten
from takeback.tui.drawing.colours import plain
from takeback.tui.widgets.fields import FORM_KEYS, Cycler, FieldRow, answers, hint_for

Action = Callable[[], object]


class Dialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", show=False)]
    thinking = False
    """Whether time spent here is time spent on the decision at the table."""

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.heading = heading

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title = plain(shorten(self.heading, 200))
            yield from self.body()

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def action_close(self) -> None:
        self.close_and(lambda: None)

    def close_and(self, action: Action) -> None:
        if self.is_active:  # A second key may already be on its way.
            self.dismiss()
            action()


class FormDialog(Dialog):
    """If `submit` refuses, the form stays as it was typed and says why."""

    BINDINGS: ClassVar[list[BindingType]] = FORM_KEYS

    def __init__(
        self,
        heading: str,
        fields: Sequence[Field],
        submit: Callable[[dict[str, Any]], object],
        intro: str = "",
        then: Action = lambda: None,
        thinking: bool = False,
    ) -> None:
        super().__init__(heading)
        self.fields, self.submit, self.intro, self.then = fields, submit, intro, then
        self.thinking = thinking
        self.rows: list[FieldRow] = []

    def body(self) -> ComposeResult:
        self.rows = list(map(FieldRow, self.fields))
        if self.intro:
            yield Static(plain(shorten(self.intro, 300)))
        with VerticalScroll(classes="scrolling", can_focus=False):
            yield from self.rows
        if any(field.help for field in self.fields):
            yield Static(classes="hint")
        yield Static(classes="error")
        with Horizontal(classes="buttons"):
            yield Button("OK (Enter)", "primary", id="ok", compact=True)
            yield Button("Cancel (Esc)", id="cancel", compact=True)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        for hint in self.query(".hint").results(Static):
            hint.update(hint_for(event.widget))

    @on(Button.Pressed, "#cancel")
    def _cancel(self) -> None:
        self.action_close()

    @on(Button.Pressed, "#ok")
    @on(Input.Submitted)
    @on(Cycler.Submitted)
    def _submit(self) -> None:
        if not self.is_active:
            return
        try:
            self.submit(answers(self.rows))
        except Refused as error:
            self.query_one(".error", Static).update(plain(shorten(str(error), 300)))
        else:
            self.close_and(self.then)


class PickDialog(Dialog):
    def __init__(
        self, heading: str, options: Sequence[tuple[Text, Action]], intro: str = ""
    ) -> None:
        super().__init__(heading)
        self.options, self.intro = options, intro

    def body(self) -> ComposeResult:
        if self.intro:
            yield Static(plain(self.intro), classes="dim")
        yield OptionList(*(text for text, _ in self.options))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.close_and(self.options[event.option_index][1])


class MessageDialog(Dialog):
    """The first button has the focus. A button's first letter, or one in brackets, presses it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "app.focus_previous", show=False),
        Binding("right", "app.focus_next", show=False),
        Binding("up", "scroll(-1)", show=False),
        Binding("down", "scroll(1)", show=False),
        Binding("q", "app.quit", show=False),
    ]

    def __init__(
        self,
        heading: str,
        message: RenderableType,
        buttons: Mapping[str, Action] | None = None,
        thinking: bool = False,
    ) -> None:
        super().__init__(heading)
        self.message = plain(message, lines=True) if isinstance(message, str) else message
        self.buttons = buttons or {"Close": lambda: None}
        self.thinking = thinking

    def body(self) -> ComposeResult:
        with VerticalScroll(classes="scrolling", can_focus=False):
            yield Static(self.message)
        with Horizontal(classes="buttons"):
            for name in self.buttons:
                label = Text(name)
                label.stylize("underline", _key_at(name), _key_at(name) + 1)
                yield Button(label, name=name, compact=True)

    def action_scroll(self, by: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=by, animate=False)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.close_and(self.buttons[event.button.name or ""])

    def on_key(self, event: events.Key) -> None:
        for name, action in self.buttons.items():
            if event.character == name[_key_at(name)].lower():
                event.stop()
                self.close_and(action)


def _key_at(name: str) -> int:
    return name.find("(") + 1
