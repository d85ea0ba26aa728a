"""Ways across the board, for the hints beside a move and for the bots."""

from collections.abc import Mapping
from functools import lru_cache
from heapq import heappop, heappush
from typing import TypeAlias

from .board import Board, Edge, edge_between

Tolls: TypeAlias = tuple[tuple[Edge, float], ...]
"""Edges that cost more than one step, and how much more."""


@lru_cache(maxsize=4096)
def distances(board: Board, end: int, tolls: Tolls = ()) -> Mapping[int, float]:
    """The cheapest way from every square to `end`, in steps, never by way of the border."""
    extra = dict(tolls)
    found: dict[int, float] = {}
    frontier: list[tuple[float, int]] = [(0, end)]
    while frontier:
        cost, square = heappop(frontier)
        if square in found:
            continue
        found[square] = cost
        if square == end or board.is_inner(square):
            for near in board.neighbours[square]:
                if near not in found:
                    heappush(frontier, (cost + 1 + extra.get(edge_between(square, near), 0), near))
    return found
