"""The log of the line being looked at."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType

from takeback.core.session.narration import CONTINUES
from takeback.core.table import commands
from takeback.core.table.views import LogWindow, Passage
from takeback.events.errors import shorten
from takeback.tui.drawing.colours import fitted, joined, plain, wrapped
from takeback.tui.table.context import Requested
from takeback.tui.widgets.canvas import Canvas

Row = tuple[Text, int]
"""A row, and the moment that picking it goes to."""


class LogView(Canvas, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "slide(-1)", show=False),
        Binding("down", "slide(1)", show=False),
        Binding("pageup", "slide(-10)", show=False),
        Binding("pagedown", "slide(10)", show=False),
        Binding("enter", "jump", show=False),
    ]
    FOCUS_ON_CLICK = False

    def __init__(
        self, window: LogWindow, fetch: Callable[[int, int], LogWindow], longest: int = 240
    ) -> None:
        """`fetch(step, rows)` gives another stretch of the log, for scrolling."""
        super().__init__(id="log")
        self.window, self.fetch, self.longest = window, fetch, longest
        self.scrolled = False
        self.since: int | None = None
        self._moments: list[int | None] = []

    def show(self, window: LogWindow, since: int | None = None) -> None:
        """What comes after the place `since` is marked as news."""
        self.window, self.scrolled, self.since = window, False, since
        self.redraw()

    def action_slide(self, by: int) -> None:
        window = self.fetch(self.window.centre.steps[0], abs(by))
        passages = [*window.before, window.centre, *window.after]
        target = passages[max(0, min(len(window.before) + by, len(passages) - 1))]
        self.window, self.scrolled = self.fetch(target.steps[0], self.app.size.height), True
        self.redraw()

    def action_jump(self) -> None:
        self.post_message(Requested(commands.GoTo(self.window.centre.moment)))

    def on_mouse_scroll_down(self) -> None:
        self.action_slide(2)

    def on_mouse_scroll_up(self) -> None:
        self.action_slide(-2)

    def on_click(self, event: events.Click) -> None:
        moment = self._moments[event.y] if self.lines and event.y < len(self._moments) else None
        if moment is not None:
            self.post_message(Requested(commands.GoTo(moment)))

    def draw(self, width: int, height: int) -> Sequence[Text]:
        window, room = self.window, height - 1
        rows = self._rows(window.centre, width)
        above: list[Row] = []
        below: list[Row] = []
        for passage in reversed(window.before):
            if len(above) >= room:
                break
            above[:0] = self._rows(passage, width)
        wanted = max(room // 3, room - len(above) - len(rows))
        for passage in window.after:
            if len(below) >= wanted:
                break
            below += self._rows(passage, width)
        ahead = min(wanted, max(0, room - len(rows)))
        shown = [*above, *rows, *below[:ahead]][-room:] if room else []
        self._moments = [None, *(moment for _, moment in shown)]
        moments = {*self._moments}
        unseen = sum(self._is_news(p) and p.moment not in moments for p in window.before)
        title = f"Log · l shows {unseen} more new" if unseen else "Log"
        return [self.title_line(title, width), *(text for text, _ in shown)]

    def _is_news(self, passage: Passage) -> bool:
        is_said = any(each.text and not each.ahead for each in passage.sentences)
        return is_said and self.since is not None and passage.steps[0] > self.since

    def _rows(self, passage: Passage, width: int) -> list[Row]:
        colours, rows, text = self.colours, [], Text()
        accent, dim, warn = map(colours.tone, ("accent", "dim", "warn"))
        if passage.heading:
            rows.append(
                colours.heading(f"  {passage.heading}", width, dim + colours.tone("strong"))
            )
        for sentence in passage.sentences:
            shown = shorten(sentence.text, self.longest)
            if not text and shown.startswith(CONTINUES):
                shown = "… " + shown.removeprefix(CONTINUES)
            text.append_text(plain(shown, dim if sentence.ahead else colours.seat(sentence.mover)))
            text.append("*" * sentence.typed, accent)
        edge = "▏" if self._is_news(passage) else " "
        mark = "▸" if passage.at_cursor else "├" if passage.forks else edge
        for number, line in enumerate(wrapped(text, width - 2)):
            row = fitted(joined([Text(edge if number else mark, accent), line], " "), width)
            if passage is self.window.centre and (self.has_focus or self.scrolled):
                row.stylize_before(colours.chosen)
            rows.append(row)
        rows += [fitted(plain(f"  ! {assist}", warn), width) for assist in passage.assists]
        for note in passage.notes:
            said = f"{shorten(note.author, 40)} ({note.tag}): {shorten(note.text, self.longest)}"
            for number, line in enumerate(wrapped(plain(said, warn), width - 4)):
                rows.append(Text.assemble(("    " if number else "  ✎ ", warn), line))
        return [(row, passage.moment) for row in rows]
