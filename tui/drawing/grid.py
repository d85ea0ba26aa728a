"""A board as lines of text, and the way back from a point on the screen to a square."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

from rich.style import Style
from rich.text import Text

from takeback.core.contract.panel_checks import WIDEST_CELL
from takeback.core.contract.panels import Cell, Grid, Line, Piece, Span, Square, parts_of
from takeback.tui.drawing.colours import Colours, fitted, joined, plain
from takeback.tui.drawing.panels import draw_line
from takeback.tui.drawing.roads import Roads

Pair = tuple[int, int]


class Board:
    flows = False

    def __init__(
        self, grid: Grid, before: object, colours: Colours, room: tuple[int, int] = (0, 0)
    ) -> None:
        """Squares grow as far as `room` allows."""
        self.grid, self.colours = grid, colours
        self.before = before if isinstance(before, Grid) else grid
        self.cells = _cells(grid)
        self.ruled = grid.edges is not None and grid.shape == "squares"
        self.columns = max(map(len, self.cells), default=0)
        self.margin = max((len(str(name)) + 1 for name in grid.row_names), default=0)
        texts = {_frozen(cell.text) for row in self.cells for cell in row}
        widest = min(
            WIDEST_CELL, max((draw_line(text, colours).cell_len for text in texts), default=1)
        )
        sizes = self._sizes(widest)
        fitting = (
            s for s in sizes if all(n <= has for n, has in zip(self._size(*s), room, strict=True))
        )
        self.cell, self.gap = [sizes[0], *fitting][-1]
        self.width, self.height = self._size(self.cell, self.gap)

    def _sizes(self, widest: int) -> list[tuple[Pair, Pair]]:
        """The sizes that a cell and the gap after it may have, the smallest first."""
        if self.grid.shape == "places":
            return [((widest, 1), gap) for gap in ((3, 1), (5, 2), (7, 3))]
        if self.grid.shape == "hexes":
            wide = max(widest, 3) | 1
            return [
                ((wide, 1), (1, 0)),
                ((wide, 1), (1, 1)),
                ((wide + 2, 1), (1, 1)),
                ((wide + 4, 3), (1, 1)),
            ]
        if self.ruled:
            wide = max(widest, 3)
            cells = (wide, 1), (wide + 2, 1), (wide + 2, 2), (wide + 4, 3), (wide + 8, 5)
            return [(cell, (1, 1)) for cell in cells]
        wide = max(widest, 1)
        return [(cell, (0, 0)) for cell in ((wide, 1), (wide + 1, 1), (wide + 2, 2), (wide + 4, 3))]

    def _size(self, cell: Pair, gap: Pair) -> Pair:
        across, down = cell[0] + gap[0], cell[1] + gap[1]
        width = (
            self.margin
            + self.columns * across
            - gap[0]
            + across // 2 * (self.grid.shape == "hexes")
        )
        return width, bool(self.grid.column_names) + len(self.cells) * down - gap[1]

    def _shift(self, row: int) -> int:
        return (self.cell[0] + self.gap[0]) // 2 * (row % 2) if self.grid.shape == "hexes" else 0

    def square_of(self, seat: int) -> Square | None:
        """Where the seat's pawn stands."""
        for r, row in enumerate(self.cells):
            for c, cell in enumerate(row):
                if any(
                    type(p) is Piece and (p.seat, p.icon) == (seat, "pawn")
                    for p in parts_of(cell.text)
                ):
                    return r, c
        return None

    def square_at(self, x: int, y: int) -> Square | None:
        row = (y - bool(self.grid.column_names)) // (self.cell[1] + self.gap[1])
        column = (x - self.margin - self._shift(row)) // (self.cell[0] + self.gap[0])
        inside = 0 <= row < len(self.cells) and 0 <= column < len(self.cells[row])
        return (row, column) if inside else None

    def lines(
        self,
        width: int = 0,
        lit: Collection[Square] = (),
        aim: Square | None = None,
        preview: Mapping[Any, Span] | None = None,
    ) -> list[Text]:
        (wide, tall), preview, olds = self.cell, preview or {}, _cells(self.before)
        dim, margin, found = self.colours.tone("dim"), Text(" " * self.margin), []
        cross = Text("┼", self.colours.tone("rule"))
        roads = Roads(self.grid.roads or {}, self._centre, self.colours)
        centred = int(self.ruled or self.grid.shape != "squares" or tall > 1)
        if self.grid.column_names:
            names = (fitted(plain(str(n).center(wide), dim), wide) for n in self.grid.column_names)
            found.append(joined([margin, joined(names, " " * self.gap[0])]))
        for r, row in enumerate(self.cells):
            if r and not self.ruled:
                top = len(found)
                found += [roads.piece(top + y, 0, self.width) for y in range(self.gap[1])]
            elif r:
                edges = (
                    self._edge((r - 1, c), (r, c), "─" * wide, preview) for c in range(len(row))
                )
                found.append(joined([margin, *[part for e in edges for part in (cross, e)][1:]]))
            for y in range(tall):
                middle = y == tall // 2
                name = self.grid.row_names[r] if middle and r < len(self.grid.row_names) else ""
                parts = [fitted(plain(name, dim), self.margin + self._shift(r))]
                for c, cell in enumerate(row):
                    x = self.margin + c * (wide + self.gap[0])
                    if c and not self.ruled and self.gap[0]:
                        parts.append(roads.piece(len(found), x - self.gap[0], self.gap[0]))
                    elif c and self.ruled:
                        parts.append(
                            self._edge((r, c - 1), (r, c), "│", preview if middle else None)
                        )
                    if self.grid.shape == "places" and not cell.text:
                        parts.append(roads.piece(len(found), x, wide))
                        continue
                    over = preview.get((r, c))
                    old = olds[r][c] if r < len(olds) and c < len(olds[r]) else cell
                    if (r, c) == aim or (r, c) in lit:
                        style = self.colours.aimed if (r, c) == aim else self.colours.lit
                    elif over:
                        style = self.colours.fill(over.tone or "accent", 0.3)
                    else:
                        style = (
                            self.colours.fill(cell.fill or self._ground)
                            if old.text == cell.text
                            else self.colours.changed
                        )
                    shown = over if over and over.text else cell.text
                    parts.append(
                        _square(
                            _frozen(shown) if middle else "", style, wide, centred, self.colours
                        )
                    )
                found.append(joined(parts))
        return found

    @property
    def _ground(self) -> str:
        """Without lines round them, hexes and places are told apart by a tint."""
        return "" if self.grid.shape == "squares" else "dim"

    def _centre(self, square: Square) -> Pair:
        x = self.margin + square[1] * (self.cell[0] + self.gap[0]) + self.cell[0] // 2
        return x, bool(self.grid.column_names) + square[0] * (self.cell[1] + self.gap[1])

    def _edge(self, a: Square, b: Square, bare: str, preview: Mapping[Any, Span] | None) -> Text:
        """With no `preview`, not even an empty one, it is a stretch that never has a marker."""

        def on(edges: Mapping[Any, Span] | None) -> Span | None:
            return (edges.get((a, b)) or edges.get((b, a))) if edges else None

        marker = None if preview is None else on(preview) or on(self.grid.edges)
        if marker is None:
            return _square(Span(bare, "rule"), Style.null(), len(bare), 0, self.colours)
        style = (
            self.colours.tone("strong") if marker == on(self.before.edges) else self.colours.changed
        )
        return _square(
            Span(marker.text[:1] * len(bare), marker.tone), style, len(bare), 0, self.colours
        )


def _frozen(line: Line) -> Any:
    return tuple(line) if isinstance(line, list) else line


@lru_cache(maxsize=4096)
def _square(line: Any, style: Style, wide: int, centred: int, colours: Colours) -> Text:
    """A board has hundreds of squares, and few kinds of them."""
    text = draw_line(line, colours)
    square = fitted(Text.assemble(" " * ((wide - text.cell_len) // 2 * centred), text), wide)
    square.stylize(style)
    return square


def _cells(grid: Grid) -> list[list[Cell]]:
    return [[c if isinstance(c, Cell) else Cell(c) for c in row] for row in grid.rows]
