"""The log of the line being looked at. Only the passages on the screen are put into words."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType

from takeback.core.session import narration
from takeback.events.errors import shorten
from takeback.events.tree import Node
from takeback.tui.drawing.colours import fitted, joined, plain, wrapped
from takeback.tui.table.secrecy import Onlookers
from takeback.tui.widgets.canvas import Canvas

LONGEST_PASSAGE = 500
"""Events. A longer run of continued sentences is broken up."""

Row = tuple[Text, int]
"""A row, and the step that picking it goes to."""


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
        self, onlookers: Onlookers, go: Callable[[Node], object], longest: int = 240
    ) -> None:
        super().__init__(id="log")
        self.onlookers, self.go, self.longest = onlookers, go, longest
        self.picked: int | None = None
        """The step that has been scrolled to, if it is not the cursor's."""
        self._steps: list[int | None] = []
        self._told: dict[tuple[Node, narration.Viewer], str] = {}
        self._told_of: object = None

    def follow(self) -> None:
        self.picked = None
        self.redraw()

    def _sentence(self, step: int, viewer: narration.Viewer) -> str:
        session = self.onlookers.session
        if self._told_of != (session, session.tree.seats):
            self._told_of, self._told = (session, session.tree.seats), {}
        key = session.line[step], viewer
        if key not in self._told:
            self._told[key] = narration.sentence(session, *key)
        return self._told[key]

    def _passage(self, step: int, viewer: narration.Viewer) -> range:
        """The steps whose sentences run together with this one's."""

        def continues(at: int) -> bool:
            return at % LONGEST_PASSAGE > 0 and self._sentence(at, viewer).startswith(
                narration.CONTINUES
            )

        start, stop, length = step, step + 1, len(self.onlookers.session.line)
        while continues(start):
            start -= 1
        while stop < length and continues(stop):
            stop += 1
        return range(start, stop)

    @property
    def _centre(self) -> int:
        session = self.onlookers.session
        return min(
            session.cursor.step if self.picked is None else self.picked, len(session.line) - 1
        )

    def action_slide(self, by: int) -> None:
        viewer, last = self.onlookers.viewer, len(self.onlookers.session.line) - 1
        for _ in range(abs(by)):
            passage = self._passage(self._centre, viewer)
            self.picked = max(0, passage.start - 1) if by < 0 else min(last, passage.stop)
        self.redraw()

    def action_jump(self) -> None:
        self.go(self.onlookers.session.line[self._passage(self._centre, self.onlookers.viewer)[-1]])

    def on_mouse_scroll_down(self) -> None:
        self.action_slide(2)

    def on_mouse_scroll_up(self) -> None:
        self.action_slide(-2)

    def on_click(self, event: events.Click) -> None:
        step = self._steps[event.y] if self.lines and event.y < len(self._steps) else None
        if step is not None:
            self.go(self.onlookers.session.line[step])

    def draw(self, width: int, height: int) -> Sequence[Text]:
        viewer, length, room = self.onlookers.viewer, len(self.onlookers.session.line), height - 1
        centre = self._passage(self._centre, viewer)
        before, rows, after = centre, self._rows(centre, viewer, width), centre
        above: list[Row] = []
        below: list[Row] = []
        while len(above) < room and before.start:
            before = self._passage(before.start - 1, viewer)
            above[:0] = self._rows(before, viewer, width)
        wanted = max(room // 3, room - len(above) - len(rows))
        while len(below) < wanted and after.stop < length:
            after = self._passage(after.stop, viewer)
            below += self._rows(after, viewer, width)
        ahead = min(wanted, max(0, room - len(rows)))
        shown = [*above, *rows, *below[:ahead]][-room:] if room else []
        self._steps = [None, *(step for _, step in shown)]
        return [self.title_line("Log", width), *(text for text, _ in shown)]

    def _rows(self, steps: range, viewer: narration.Viewer, width: int) -> list[Row]:
        session, colours = self.onlookers.session, self.colours
        nodes, cursor = session.line[steps.start : steps.stop], session.cursor.step
        first, rows = nodes[0], []
        earlier = first.parent.entry if first.parent else None
        if first.entry and first.entry.round != (earlier.round if earlier else 0):
            rows.append(
                colours.heading(
                    f"  {narration.when(session, first)}",
                    width,
                    colours.tone("dim") + colours.tone("strong"),
                )
            )

        text = Text()
        for node in nodes:
            origin = node.entry.origin if node.entry else "rule"
            style = colours.seat(node.entry.seat) if node.entry and origin == "player" else ""
            told = shorten(self._sentence(node.step, viewer), self.longest)
            told = told if text else told.replace(narration.CONTINUES, "… ", told[0] == ";")
            text.append_text(plain(told, colours.tone("dim") if node.step > cursor else style))
            text.append("*" * bool(node.entry and node.entry.typed), colours.tone("accent"))
        forks = any(node.parent and len(node.parent.children) > 1 for node in nodes)
        mark = "▸" if cursor in steps else "├" if forks else " "
        for number, line in enumerate(wrapped(text, width - 2)):
            row = fitted(
                joined([Text(" " if number else mark, colours.tone("accent")), line], " "), width
            )
            if self._centre in steps and (self.has_focus or self.picked is not None):
                row.stylize_before(colours.chosen)
            rows.append(row)

        ids = {node.id for node in nodes}
        for pinned, used in session.tree.assists:
            if pinned.event in ids:
                rows.append(
                    fitted(
                        plain(f"  ! {narration.assist(used, session.names)}", colours.tone("warn")),
                        width,
                    )
                )
        for pinned, note in session.tree.notes.values():
            if pinned.event in ids:
                said = (
                    f"{shorten(note.author, 40)} ({note.tag}): {shorten(note.text, self.longest)}"
                )
                for number, line in enumerate(
                    wrapped(plain(said, colours.tone("warn")), width - 4)
                ):
                    rows.append(
                        Text.assemble(("    " if number else "  ✎ ", colours.tone("warn")), line)
                    )
        return [(row, steps[-1]) for row in rows]
