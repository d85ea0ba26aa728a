"""A board as lines of text, and the way back from a point on the screen to a square."""

from collections.abc import Collection, Mapping
from typing import Any

from rich.text import Text

from takeback.core.panels import Cell, Grid, Span, Square
from takeback.tui.drawing.ink import Ink, fitted, plain
from takeback.tui.drawing.panels import draw_line


class Board:
    flows = False

    def __init__(
        self, grid: Grid, before: object, ink: Ink, room: tuple[int, int] = (0, 0)
    ) -> None:
        """Squares grow as far as `room` allows."""
        self.grid, self.ink = grid, ink
        self.before = before if isinstance(before, Grid) else grid
        self.cells = _cells(grid)
        self._texts: dict[str, Text] = {}
        self.gap = int(grid.edges is not None)
        self.columns = max(map(len, self.cells), default=0)
        self.margin = max((len(str(name)) + 1 for name in grid.row_names), default=0)
        widest = max((self._text(cell).cell_len for row in self.cells for cell in row), default=1)
        self.cell = max(min(widest, 12), 3 * self.gap, 1), 1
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

    def _text(self, cell: Cell) -> Text:
        key = repr(cell.text)
        if key not in self._texts:
            self._texts[key] = draw_line(cell.text, self.ink)
        return self._texts[key]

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
        ink, (wide, tall), preview = self.ink, self.cell, preview or {}
        olds, dim, found = _cells(self.before), ink.tone("dim"), []
        if self.grid.column_names:
            names = (fitted(plain(str(n).center(wide)), wide) for n in self.grid.column_names)
            found.append(
                Text.assemble(" " * self.margin, Text(" " * self.gap).join(names), style=dim)
            )
        for r, row in enumerate(self.cells):
            if r and self.gap:
                edges = (
                    self._edge((r - 1, c), (r, c), "─" * wide, preview) for c in range(len(row))
                )
                found.append(
                    Text.assemble(" " * self.margin, Text("┼", ink.tone("rule")).join(edges))
                )
            for y in range(tall):
                middle = y == tall // 2
                name = self.grid.row_names[r] if middle and r < len(self.grid.row_names) else ""
                line = Text.assemble(fitted(plain(name, dim), self.margin))
                for c, cell in enumerate(row):
                    if c and self.gap:
                        line.append_text(self._edge((r, c - 1), (r, c), "│", preview, middle))
                    over = preview.get((r, c))
                    text = draw_line(over, ink) if over and over.text else self._text(cell)
                    start = len(line)
                    pad = (wide - text.cell_len) // 2 * self.gap
                    line.append_text(fitted(Text.assemble(" " * pad, text if middle else ""), wide))
                    old = olds[r][c] if r < len(olds) and c < len(olds[r]) else cell
                    if (r, c) == aim:
                        line.stylize(ink.aimed, start)
                    elif (r, c) in lit:
                        line.stylize(ink.lit, start)
                    elif over:
                        line.stylize(ink.fill(over.tone or "accent", 0.3), start)
                    else:
                        line.stylize(
                            ink.changed if old.text != cell.text else ink.fill(cell.fill), start
                        )
                found.append(line)
        return found

    def _edge(
        self, a: Square, b: Square, bare: str, preview: Mapping[Any, Span], shown: bool = True
    ) -> Text:
        def on(edges: Mapping[Any, Span] | None) -> Span | None:
            return (edges.get((a, b)) or edges.get((b, a))) if edges else None

        marker = on(preview) or on(self.grid.edges)
        if marker is None or not shown:
            return Text(bare, self.ink.tone("rule"))
        style = self.ink.tone(marker.tone) + self.ink.tone("strong")
        style += self.ink.changed if marker != on(self.before.edges) else None
        return fitted(plain(marker.text[:1] * len(bare), style), len(bare))


def _cells(grid: Grid) -> list[list[Cell]]:
    return [[c if isinstance(c, Cell) else Cell(c) for c in row] for row in grid.rows]
