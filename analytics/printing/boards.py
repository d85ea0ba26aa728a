"""A grid as shapes on paper, in millimetres. A large one is spread over several pages."""

import math
from collections.abc import Iterator
from typing import Any

from takeback.core.contract.icons import icon_for
from takeback.core.contract.panels import Cell, Grid, Piece, Square, parts_of, text_of

Shape = dict[str, Any]

SMALLEST_CELL, LARGEST_CELL = 15.0, 36.0
_LABELS = 7.0
_UNPRINTED = (16.0, 28.0)
_SEATS = "#0b62a4 #ad2a72 #436b05 #6440b8 #9a4c00 #06746a #666200 #7a4e33".split()
_TONES = {f"seat{n}": colour for n, colour in enumerate(_SEATS, 1)} | {
    "good": "#1a7030",
    "bad": "#b3261e",
    "warn": "#a87400",
    "info": "#1f5f9e",
    "cold": "#0b6e8a",
    "warm": "#a6450a",
    "dim": "#6b7280",
}


def colour_of(tone: str) -> str:
    return _TONES.get(tone, "#20242a")


def token(piece: Piece) -> Shape:
    return {
        "name": piece.name,
        "text": piece.text.strip() or piece.name[:1].upper(),
        "icon": icon_for(piece.icon or piece.name),
        "colour": colour_of(piece.tone),
        "seat": piece.tone * piece.tone.startswith("seat"),
        "count": piece.count,
    }


class Board:
    def __init__(self, grid: Grid, paper: tuple[float, float]) -> None:
        self.grid, self._is_hexes = grid, grid.shape == "hexes"
        self._room = [side - less for side, less in zip(paper, _UNPRINTED, strict=True)]
        self._pitch = math.sqrt(3) / 2 if self._is_hexes else 1.0
        self._cells = (
            max(map(len, grid.rows), default=1) + 0.5 * self._is_hexes,
            (len(grid.rows) - 1) * self._pitch + 1 / self._pitch,
        )
        least = SMALLEST_CELL * (1.6 if grid.shape == "places" else 1)
        self.pages = [
            math.ceil((cells * least + 2 * _LABELS) / room)
            for cells, room in zip(self._cells, self._room, strict=True)
        ]
        spans = zip(self.pages, self._room, self._cells, strict=True)
        self.cell = min(
            LARGEST_CELL, *((n * room - 2 * _LABELS) / cells for n, room, cells in spans)
        )

    def data(self) -> Shape:
        width, height = (cells * self.cell + 2 * _LABELS for cells in self._cells)
        across, down = width / self.pages[0], height / self.pages[1]
        windows = [
            (c * across, r * down, across, down)
            for r in range(self.pages[1])
            for c in range(self.pages[0])
        ]
        shapes = list(self._shapes())
        return {
            "title": self.grid.title,
            "width": width,
            "height": height,
            "windows": windows,
            "shapes": shapes,
        }

    def _centre(self, square: Square) -> tuple[float, float]:
        row, column = square
        x = column + 0.5 + 0.5 * (self._is_hexes and row % 2)
        return _LABELS + x * self.cell, _LABELS + (
            row * self._pitch + 0.5 / self._pitch
        ) * self.cell

    def _shapes(self) -> Iterator[Shape]:
        grid, size = self.grid, self.cell
        for a, b in grid.roads or {}:
            yield {"kind": "line", "points": [self._centre(a), self._centre(b)], "size": 1.2}
        for r, row in enumerate(grid.rows):
            for c, cell in enumerate(row):
                yield from self._cell(
                    Cell(cell) if isinstance(cell, str) else cell, *self._centre((r, c))
                )
        marks = {edge: mark.text for edge, mark in (grid.edges or {}).items()}
        for (a, b), mark in {**marks, **(grid.roads or {})}.items():
            (x1, y1), (x2, y2) = self._centre(a), self._centre(b)
            x, y, dx, dy = (x1 + x2) / 2, (y1 + y2) / 2, (y2 - y1) / 2, (x2 - x1) / 2
            if mark and mark in "─━═│┃║":
                yield {"kind": "line", "points": [(x - dx, y + dy), (x + dx, y - dy)], "size": 1.2}
            else:
                yield _text(mark, x + 2.5 * bool(grid.roads), y - 2.5 * bool(grid.roads), size / 7)
        for c, name in enumerate(grid.column_names):
            yield _text(name.strip(), self._centre((0, c))[0], _LABELS / 2, 3, "dim")
        for r, name in enumerate(grid.row_names):
            yield _text(name.strip(), _LABELS / 2, self._centre((r, 0))[1], 3, "dim")

    def _cell(self, cell: Cell, x: float, y: float) -> Iterator[Shape]:
        grid, size, parts = self.grid, self.cell, parts_of(cell.text)
        ground = next((part for part in parts if isinstance(part, Piece)), None)
        words = text_of([part for part in parts if part is not ground]).strip(" .·")
        has_lines = grid.edges is not None or text_of(cell.text).strip()
        if not (has_lines or cell.fill or cell.note or ground):
            return
        reach = size * (0.36 if grid.shape == "places" else 0.5)
        points = [
            (x + dx * reach, y + dy * reach) for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1))
        ]
        if self._is_hexes:
            angles = (n * math.pi / 3 for n in range(6))
            points = [
                (x + math.sin(a) * size / 3**0.5, y + math.cos(a) * size / 3**0.5) for a in angles
            ]
        yield {"kind": "outline", "points": points, "fill": _TONES.get(cell.fill, "")}
        if ground and ground.name:
            icon = icon_for(ground.icon or ground.name.partition("(")[0])
            sign = _text(icon or ground.text.strip(), x, y - size / 12, size / 2.4, ground.tone)
            yield sign | {"kind": "icon"} if icon else sign
            yield _text(
                ground.name,
                x,
                y + size / 3.4,
                min(size / 8, 1.5 * size / len(ground.name)),
                ground.tone,
            )
        if words:
            is_over_ground = bool(ground and ground.name)
            height = min(size / (7 if is_over_ground else 3), 2.8 * reach / len(words))
            yield _text(words, x, y - size / 2.7 * is_over_ground, height, "dim")


def _text(text: str, x: float, y: float, size: float, tone: str = "") -> Shape:
    return {"kind": "text", "text": text, "x": x, "y": y, "size": size, "colour": colour_of(tone)}
