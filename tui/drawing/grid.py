"""A board as lines of text, and the way back from a point on the screen to a square."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

from rich.style import Style
from rich.text import Text

from takeback.core.contract.panel_checks import WIDEST_CELL
from takeback.core.contract.panels import Cell, Grid, Line, Span, Square
from takeback.tui.drawing.colours import Colours, fitted, joined, plain
from takeback.tui.drawing.panels import draw_line


class Board:
    flows = False

    def __init__(
        self, grid: Grid, before: object, colours: Colours, room: tuple[int, int] = (0, 0)
    ) -> None:
        """Squares grow as far as `room` allows."""
        self.grid, self.colours = grid, colours
        self.before = before if isinstance(before, Grid) else grid
        self.cells = _cells(grid)
        self.gap = int(grid.edges is not None)
        self.columns = max(map(len, self.cells), default=0)
        self.margin = max((len(str(name)) + 1 for name in grid.row_names), default=0)
        texts = {_frozen(cell.text) for row in self.cells for cell in row}
        widest = max((draw_line(text, colours).cell_len for text in texts), default=1)
        self.cell = max(min(widest, WIDEST_CELL), 3 * self.gap, 1), 1
        wide, _ = self.cell
        for larger in ((wide + 2, 1), (wide + 4, 3)) if self.gap else ():
            if all(need <= has for need, has in zip(self._size(larger), room, strict=True)):
                self.cell = larger
        self.width, self.height = self._size(self.cell)

    def _size(self, cell: tuple[int, int]) -> tuple[int, int]:
        width = self.margin + self.columns * (cell[0] + self.gap) - self.gap
        return width, bool(self.grid.column_names) + len(self.cells) * (
            cell[1] + self.gap
        ) - self.gap

    def square_at(self, x: int, y: int) -> Square | None:
        row = (y - bool(self.grid.column_names)) // (self.cell[1] + self.gap)
        column = (x - self.margin) // (self.cell[0] + self.gap)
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
        if self.grid.column_names:
            names = (fitted(plain(str(n).center(wide), dim), wide) for n in self.grid.column_names)
            found.append(joined([margin, joined(names, " " * self.gap)]))
        for r, row in enumerate(self.cells):
            if r and self.gap:
                edges = (
                    self._edge((r - 1, c), (r, c), "─" * wide, preview) for c in range(len(row))
                )
                found.append(joined([margin, *[part for e in edges for part in (cross, e)][1:]]))
            for y in range(tall):
                middle = y == tall // 2
                name = self.grid.row_names[r] if middle and r < len(self.grid.row_names) else ""
                parts = [fitted(plain(name, dim), self.margin)]
                for c, cell in enumerate(row):
                    if c and self.gap:
                        parts.append(
                            self._edge((r, c - 1), (r, c), "│", preview if middle else None)
                        )
                    over = preview.get((r, c))
                    old = olds[r][c] if r < len(olds) and c < len(olds[r]) else cell
                    if (r, c) == aim or (r, c) in lit:
                        style = self.colours.aimed if (r, c) == aim else self.colours.lit
                    elif over:
                        style = self.colours.fill(over.tone or "accent", 0.3)
                    else:
                        style = (
                            self.colours.fill(cell.fill)
                            if old.text == cell.text
                            else self.colours.changed
                        )
                    shown = over if over and over.text else cell.text
                    parts.append(
                        _square(
                            _frozen(shown) if middle else "", style, wide, self.gap, self.colours
                        )
                    )
                found.append(joined(parts))
        return found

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
