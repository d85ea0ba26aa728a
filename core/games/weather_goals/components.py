"""What it takes to play on paper, besides the goal cards."""

from typing import Any

from takeback.core import Panel, Piece, Table, Text, replace

from .board import COLD, LAKE, MOUNTAIN, WARM, Board, layout_of
from .drawing import SIGNS, grid


def components(rules: Any, players: int) -> list[Panel | Piece]:
    layout = layout_of(rules.region_size)
    squares, edges = len(layout.squares), len(layout.edges)
    empty = Board(layout, ("",) * squares, ("",) * squares, ("",) * edges)
    counts = {WARM: squares, COLD: squares, LAKE: squares // 2, MOUNTAIN: squares // 2}
    seats = [f"Player {seat}" for seat in range(1, players + 1)]
    rows = [[row, *[""] * players] for row in ("Goals met", "Goals not met", "Total")]
    return [
        grid(empty),
        Text(
            "Setting up",
            ["You need a coin: heads is rain. Lay weather on the line between two squares."],
        ),
        Table("Score pad", ["", *seats], rows),
        *(replace(sign, count=counts.get(kind, 2 * edges // 3)) for kind, sign in SIGNS.items()),
    ]
