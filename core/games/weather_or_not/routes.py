"""Ways across the board, for the hints beside a move and for the bots."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TypeAlias

from takeback.core import kit

from .board import Board, Edge, edge_between

Tolls: TypeAlias = tuple[tuple[Edge, float], ...]
"""Edges that cost more than one step, and how much more."""


@lru_cache(maxsize=4096)
def distances(board: Board, end: int, tolls: Tolls = ()) -> Mapping[int, float]:
    """The cheapest way from every square to `end`, in steps, never by way of the border."""
    extra = dict(tolls)

    def steps(square: int) -> list[tuple[int, float]]:
        around = board.neighbours[square] if square == end or board.is_inner(square) else ()
        return [(near, 1 + extra.get(edge_between(square, near), 0)) for near in around]

    return kit.distances([end], steps)
