"""The game's own drawing: its board, where moves are picked, and its other panels."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType

from takeback.tui.drawing.colours import fitted, joined, plain
from takeback.tui.drawing.grid import Board
from takeback.tui.drawing.packing import framed
from takeback.tui.table.moves import Item, MoveList
from takeback.tui.widgets.canvas import Canvas


class BoardView(Canvas, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "hop(-1, 0)", show=False),
        Binding("down", "hop(1, 0)", show=False),
        Binding("left", "hop(0, -1)", show=False),
        Binding("right", "hop(0, 1)", show=False),
    ]
    FOCUS_ON_CLICK = False

    def __init__(self, moves: MoveList) -> None:
        super().__init__(id="board")
        self.moves = moves
        self.board: Board | None = None
        self.is_framed, self.seat = False, 0
        self._origin = (0, 0)
        """Where the board's corner is drawn. It is negative once a large board has scrolled."""

    def draw(self, width: int, height: int) -> Sequence[Text]:
        board, item = self.board, self.moves.current
        if board is None:
            return []
        aim = item.label.cell if item and item.request else None
        lines = board.lines(0, self.moves.squares, aim, item.label.preview if item else None)
        if self.is_framed:
            spare = height - 2 - len(lines)
            self._origin = (2, 1 + spare // 2)
            lines = [*[Text()] * (spare // 2), *lines, *[Text()] * (spare - spare // 2)]
            return framed("▸ " * self.has_focus + board.grid.title, lines, width, self.colours)
        row, column = aim or board.square_of(self.seat) or (0, 0)
        centre = (
            column * board.width // max(1, board.columns),
            row * board.height // max(1, len(board.cells)),
        )
        x, y = (
            (room - size) // 2 if size <= room else -max(0, min(at - room // 2, size - room))
            for at, room, size in zip(
                centre, (width, height), (board.width, board.height), strict=True
            )
        )
        self._origin = (x, min(0, y))
        # The names of the columns and rows stay on the edge, however far it has scrolled.
        names, margin = bool(board.grid.column_names), board.margin
        lines = [*lines[:names], *lines[names + max(0, -y) :]]
        return [
            joined([Text(" " * x), line] if x >= 0 else [line[:margin], line[margin - x :]])
            for line in lines
        ]

    def action_hop(self, down: int, right: int) -> None:
        self.moves.action_hop(down, right)

    def pick(self) -> Item | None:
        """The move that Enter makes while the board has the focus."""
        item = self.moves.current
        return (
            self.moves.pick_square(item.label.cell)
            if item and item.request and item.label.cell
            else item
        )

    def on_click(self, event: events.Click) -> None:
        board = self.board
        square = board and board.square_at(event.x - self._origin[0], event.y - self._origin[1])
        if square in self.moves.squares:
            self.moves.announce(self.moves.pick_square(square))
        elif board and square and (note := board.cells[square[0]][square[1]].note):
            self.notify(note)


class PanelsView(Canvas):
    """Scrolls, in the rare state in which the panels need more rows than there are."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "slide(-1)", show=False),
        Binding("down", "slide(1)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(id="panels")
        self.drawing: Sequence[Text] = ()
        self._top = 0

    def draw(self, width: int, height: int) -> Sequence[Text]:
        hidden = len(self.drawing) - height
        if hidden <= 0:
            return self.drawing
        self._top = max(0, min(self._top, hidden + 1))
        hint = f"{'↑' * bool(self._top)}{'↓' * (self._top <= hidden)} more: Tab here, or scroll"
        style = self.colours.tone("accent" if self.has_focus else "dim")
        return [
            *self.drawing[self._top : self._top + height - 1],
            fitted(plain(hint, style), width),
        ]

    def action_slide(self, by: int) -> None:
        self._top += by
        self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self.action_slide(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_slide(-1)
