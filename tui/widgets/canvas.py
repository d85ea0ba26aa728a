"""A widget that is given its lines ready drawn, so that painting costs only what is visible."""

from collections.abc import Sequence

from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from takeback.tui.drawing.ink import Ink
from takeback.tui.widgets.base import ink_of


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._lines: Sequence[Text] | None = None

    @property
    def ink(self) -> Ink:
        return ink_of(self)

    def draw(self, width: int, height: int) -> Sequence[Text]:
        raise NotImplementedError

    def redraw(self) -> None:
        self._lines = None
        self.refresh()

    def on_resize(self) -> None:
        self.redraw()

    def on_focus(self) -> None:
        self.redraw()

    def on_blur(self) -> None:
        self.redraw()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._lines = None

    @property
    def lines(self) -> Sequence[Text]:
        if self._lines is None:
            self._lines = self.draw(max(self.size.width, 8), max(self.size.height, 1))
        return self._lines

    def render_line(self, y: int) -> Strip:
        line, base = self.lines[y] if y < len(self.lines) else Text(), self.rich_style
        # Text.render leaves out a text's own style when it has no spans.
        segments = Text.assemble(line).render(self.app.console)
        return Strip(segments).apply_style(base).adjust_cell_length(self.size.width, base)

    def title_line(self, title: str, width: int) -> Text:
        """A heading that shows whether the keys go here."""
        focused = self.has_focus and len(self.screen.focus_chain) > 1
        style = self.ink.tone("accent") + self.ink.tone("strong") if focused else None
        return self.ink.heading("▸ " * focused + title, width, style)
