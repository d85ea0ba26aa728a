"""The list of what can be done now."""

from collections.abc import Sequence
from typing import ClassVar

from msgspec import Struct
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from takeback.core.contract.panels import Square
from takeback.core.contract.prompts import Label
from takeback.tui.drawing.colours import fitted, plain, wrapped
from takeback.tui.table.context import Request
from takeback.tui.widgets.canvas import Canvas


class Item(Struct, frozen=True):
    label: Label
    request: Request | None
    """None for a move that is not allowed; its label's detail says why."""
    taken: str = ""
    """`→` if the line goes on with it, `·` if another line does."""
    numbered: bool = True


class Question(Struct, frozen=True):
    title: str
    items: Sequence[Item] = ()
    note: str = ""
    seat: int = 0


def _piece_of(item: Item | None) -> str:
    return item.label.pieces[0] if item and item.label.pieces else ""


class MoveList(Canvas, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "move(-8)", show=False),
        Binding("pagedown", "move(8)", show=False),
        Binding("left", "hop(0, -1)", show=False),
        Binding("right", "hop(0, 1)", show=False),
        Binding("space", "more", show=False),
    ]

    class Aimed(Message):
        """Another move is highlighted."""

    class Picked(Message):
        def __init__(self, item: Item) -> None:
            super().__init__()
            self.item = item

    def __init__(self) -> None:
        super().__init__(id="moves")
        self.question = Question("")
        self.square: Square | None = None
        """If set, only the moves of this square are listed."""
        self.piece = ""
        """If set, all the moves on this piece are listed, the minor ones too."""
        self.index = self._top = 0
        self.boards: Sequence[str] = ()
        """The titles of the game's boards."""
        self._owners: list[int | None] = []

    @property
    def items(self) -> list[Item]:
        if self.piece:
            return self._on_piece(self.piece)
        listed = (item for item in self.question.items if not item.label.minor)
        return [item for item in listed if self.square in (None, item.label.cell)]

    def _on_piece(self, piece: str) -> list[Item]:
        return [item for item in self.question.items if piece and _piece_of(item) == piece]

    def by_key(self, key: str) -> Item | None:
        """The key's move on the highlighted piece, or else the first that is listed."""
        near = self._on_piece(_piece_of(self.current))
        far = [item for item in self.items if not item.numbered]
        return next((item for item in (*near, *far) if item.label.key[:1] == key), None)

    def action_more(self) -> None:
        piece = _piece_of(self.current)
        if self.piece or any(item.label.minor for item in self._on_piece(piece)):
            self.piece = "" if self.piece else piece
            self._highlight(self._place_of(piece) or 0)

    def _place_of(self, piece: str) -> int | None:
        return next((n for n, item in enumerate(self.items) if _piece_of(item) == piece), None)

    def _hint(self) -> str:
        if self.square or self.piece:
            return f"This {'square' if self.square else 'one'}'s moves. Esc lists all."
        labels = [item.label for item in self._on_piece(_piece_of(self.current))]
        keys = [*(label.key for label in labels if label.key[1:]), "Space more"]
        minor = any(label.minor for label in labels)
        has_any = any(item.label.minor for item in self.question.items)
        return " · ".join(keys) if minor else self.question.note or " " * has_any

    @property
    def current(self) -> Item | None:
        items = self.items
        return items[self.index] if self.index < len(items) else None

    @property
    def squares(self) -> set[Square]:
        return {i.label.cell for i in self._on_board if i.label.cell}

    @property
    def board(self) -> int:
        """Which board moves are picked on: that of the highlighted move, or else of the first."""
        aimed = (i for i in (self.current, *self.question.items) if i and i.label.cell)
        return self._board_of(item) if (item := next(aimed, None)) else 0

    def _board_of(self, item: Item) -> int:
        return self.boards.index(item.label.board) if item.label.board in self.boards else 0

    @property
    def _on_board(self) -> list[Item]:
        board = self.board
        return [i for i in self.question.items if i.request and self._board_of(i) == board]

    def ask(self, question: Question, anew: bool) -> None:
        """Where pieces have minor moves, the highlight stays on its piece, for the next of them."""
        piece, is_same_seat = _piece_of(self.current), question.seat == self.question.seat
        self.question = question
        if anew or self.current is None:
            self.square, self.piece, self._top = None, "", 0
            stays = is_same_seat and any(item.label.minor for item in self._on_piece(piece))
            kept = (self._place_of(piece) or 0) if stays else 0
            self.index = next((n for n, item in enumerate(self.items) if item.taken == "→"), kept)
        self.redraw()

    def _highlight(self, index: int) -> None:
        self.index = max(0, min(index, len(self.items) - 1))
        self.redraw()
        self.post_message(self.Aimed())

    def action_move(self, by: int) -> None:
        wraps = abs(by) == 1 and self.items
        self._highlight((self.index + by) % len(self.items) if wraps else self.index + by)

    def action_hop(self, down: int, right: int) -> None:
        """To the nearest lit square in a direction, a straight one before a slanting one."""
        here = self.current and self.current.label.cell
        row, column = here or (0, 0)
        ways = [
            (ahead + 2 * abs((r - row) * right + (c - column) * down), (r, c))
            for r, c in self.squares
            if (ahead := (r - row) * down + (c - column) * right) > 0 or not here
        ]
        if ways:
            self.aim_at(min(ways)[1])

    def aim_at(self, square: Square) -> None:
        item = next(i for i in self._on_board if i.label.cell == square)
        self.square = None
        self._highlight(self.items.index(item))

    def pick_square(self, square: Square) -> Item | None:
        """The square's move. If it has several, they are listed instead."""
        if sum(item.label.cell == square for item in self._on_board) == 1:
            self.aim_at(square)
            return self.current
        self.narrow(square)
        return None

    def narrow(self, square: Square | None) -> None:
        self.square, self.piece = square, ""
        self._highlight(0)
        self.focus()

    def announce(self, item: Item | None) -> None:
        """Tell the screen that the mouse picked `item`."""
        if item:
            self.post_message(self.Picked(item))

    def pick_number(self, number: int) -> Item | None:
        numbered = [n for n, item in enumerate(self.items) if item.request and item.numbered]
        if number > len(numbered):
            return None
        self._highlight(numbered[number - 1])
        return self.current

    def on_click(self, event: events.Click) -> None:
        owner = self._owners[event.y] if self.lines and event.y < len(self._owners) else None
        if owner is not None:
            self._highlight(owner)
            self.announce(self.current)

    def on_mouse_scroll_down(self) -> None:
        self._highlight(self.index + 1)

    def on_mouse_scroll_up(self) -> None:
        self._highlight(self.index - 1)

    def draw(self, width: int, height: int) -> list[Text]:
        colours, question, items = self.colours, self.question, self.items
        style = (
            colours.seat(question.seat) + colours.tone("strong") if question.seat else colours.title
        )
        titles = wrapped(plain(question.title[:200]), width)[:2]
        head = [plain(title.plain, style) for title in titles[:-1]]
        head.append(colours.heading(titles[-1].plain.rstrip(), width, style))
        note = self._hint()
        head += wrapped(plain(note[:600]), width)[: max(1, height - 3)] if note else []
        room = max(1, height - len(head))

        numbers = [n for n, item in enumerate(items) if item.request and item.numbered][:9]
        column = min(max((len(item.label.text) for item in items), default=0), width // 2)

        def rows(n: int, whole: bool) -> list[Text]:
            other = items[n].label.key[:1] or (" " if items[n].request else "×")
            key = str(numbers.index(n) + 1) if n in numbers else other
            return self._rows(items[n], key, n == self.index, column, width, whole)

        # Every move tells all if there is room for that; else only the highlighted one does.
        shown = {n: rows(n, True) for n in range(len(items))} if len(items) <= room else {}
        if items and (not shown or sum(map(len, shown.values())) > room):
            current = rows(self.index, True)[:room]
            fit = room - len(current)
            self._top = max(0, min(self._top, self.index, len(items) - 1 - fit), self.index - fit)
            window = range(self._top, min(len(items), self._top + fit + 1))
            shown = {n: current if n == self.index else rows(n, False) for n in window}
            if hidden := len(items) - len(window):
                more = f" {hidden} more {'↑' * bool(self._top)}{'↓' * (window.stop < len(items))}"
                short = colours.heading(titles[-1].plain.rstrip(), width - len(more), style)
                head[len(titles) - 1] = Text.assemble(short, (more, colours.tone("dim")))
        self._owners = [*[None] * len(head), *(n for n, lines in shown.items() for _ in lines)]
        return [*head, *(line for lines in shown.values() for line in lines)]

    def _rows(
        self, item: Item, key: str, current: bool, column: int, width: int, whole: bool
    ) -> list[Text]:
        colours, label = self.colours, item.label
        text = plain(label.text[:200].ljust(column), "" if item.request else colours.tone("dim"))
        detail = plain(label.detail[:400], "" if current and item.request else colours.tone("dim"))
        start = Text.assemble(
            (key, colours.tone("accent" if item.request else "dim")), item.taken or " ", text
        )
        rest = width - start.cell_len - 2
        if not whole or detail.cell_len <= rest or not label.detail:
            lines = (
                wrapped(start, width)
                if whole and rest < -2
                else [Text.assemble(start, "  ", detail)]
            )
        elif rest >= 36:
            first, *others = wrapped(detail, rest)
            lines = [
                Text.assemble(start, "  ", first),
                *(Text.assemble(" " * (width - rest), o) for o in others),
            ]
        else:
            lines = [
                *wrapped(start, width),
                *(Text.assemble("   ", part) for part in wrapped(detail, width - 3)),
            ]
        for line in lines:
            line.rstrip()
        lines = [fitted(line, width) for line in lines]
        for line in lines if current else ():
            line.stylize_before(colours.chosen if line is lines[0] else colours.fill("info", 0.3))
        return lines
