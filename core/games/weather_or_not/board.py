"""The board's geometry.

A square is a number whose digits are its column and row: 13 is a3 and 86 is h6.
"""

from functools import cache
from typing import TypeAlias

from .options import WeatherRules

Edge: TypeAlias = tuple[int, int]
"""Two neighbouring squares, the lower first."""

COLUMNS = "abcdefghi"
DIRECTIONS = {10: "east", -10: "west", 1: "north", -1: "south"}
DIAGONALS = {11: "north-east", 9: "south-east", -9: "north-west", -11: "south-west"}
START_SPOTS = 4
"""On each side, when goals lie anywhere on the border."""


def name_of(square: int) -> str:
    return f"{COLUMNS[square // 10 - 1]}{square % 10}"


def square_named(name: str) -> int:
    return 10 * (COLUMNS.index(name[0]) + 1) + int(name[1])


def edge_between(a: int, b: int) -> Edge:
    return (a, b) if a < b else (b, a)


def edge_name(edge: Edge) -> str:
    return f"{name_of(edge[0])}-{name_of(edge[1])}"


class Board:
    def __init__(self, size: int, goal_spots: int) -> None:
        lines, ends = range(1, size + 1), (1, size)
        squares = [10 * column + row for column in lines for row in lines]
        self.size = size
        self.border = tuple(s for s in squares if s // 10 in ends or s % 10 in ends)
        self.inner = tuple(s for s in squares if s not in self.border)
        self.downwards = tuple(sorted(self.inner, key=lambda s: (s // 10, -s)))
        """The inner squares, so that going down a list of them goes down the board."""
        self.is_inner = frozenset(self.inner).__contains__
        self.goals_anywhere = goal_spots == len(self.border)

        count = START_SPOTS if self.goals_anywhere else goal_spots // 2
        rows = lines[(size - count) // 2 :][:count]
        self.west = tuple(10 + row for row in rows)
        self.east = tuple(10 * size + row for row in rows)

        corners = {10 * column + row for column in ends for row in ends}

        def joined(a: int, b: int) -> bool:
            return b - a in (DIAGONALS if a in corners or b in corners else DIRECTIONS)

        self.neighbours = {a: tuple(b for b in squares if joined(a, b)) for a in squares}
        """A corner's only neighbour is the inner square diagonal to it."""
        self.inner_neighbours = {
            square: tuple(filter(self.is_inner, around))
            for square, around in self.neighbours.items()
        }

    def steps(self, pawn: int, goal: int) -> tuple[int, ...]:
        """Where a pawn may go: the border is closed but for its goal."""
        inward = self.inner_neighbours[pawn]
        return (goal, *inward) if goal in self.neighbours[pawn] else inward


board_sized = cache(Board)


def board_of(rules: WeatherRules) -> Board:
    return board_sized(rules.board_size, rules.goal_spots)
