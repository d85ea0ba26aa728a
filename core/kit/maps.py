"""Maps: squares, hexes, and named places with roads; their neighbours, distances and paths."""

import math
import textwrap
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from heapq import heappop, heappush
from typing import Generic, NamedTuple, TypeVar

from takeback.core.contract.errors import GameError
from takeback.core.contract.panels import Cell, Edge, Grid, Line, Span, Square
from takeback.core.sheets.grid import letters

P = TypeVar("P", bound=Hashable)


def distances(
    starts: Iterable[P], steps: Callable[[P], Iterable[tuple[P, float]]], limit: float = math.inf
) -> dict[P, float]:
    """The cheapest way to every place in reach, the nearest first.

    `steps(place)` gives the places that are one step on, each with the cost of that step.
    """
    found: dict[P, float] = {}
    frontier: list[tuple[float, int, P]] = [(0, n, start) for n, start in enumerate(starts)]
    count = len(frontier)
    while frontier:
        cost, _, place = heappop(frontier)
        if place not in found:
            found[place] = cost
            for near, toll in steps(place):
                if near not in found and cost + toll <= limit:
                    heappush(frontier, (cost + toll, count := count + 1, near))
    return found


class Terrain(NamedTuple):
    name: str
    cost: float | None = 1
    """Of stepping onto it. None closes it."""
    tone: str = ""


class Map(Generic[P]):
    title = ""

    def __init__(self, steps: Mapping[P, Mapping[P, float]], squares: Mapping[P, Square]) -> None:
        self._steps, self._squares = steps, squares
        self._from: dict[P, dict[P, float]] = {}

    @property
    def places(self) -> list[P]:
        return list(self._steps)

    def neighbours(self, place: P) -> list[P]:
        """The places that one can step to."""
        return list(self._steps[place])

    def distance(self, start: P, end: P) -> float:
        """The cost of the cheapest way. It is infinite if there is none."""
        return self._costs(start).get(end, math.inf)

    def within(self, start: P, cost: float, avoiding: Collection[P] = ()) -> list[P]:
        """The other places that one can reach for that cost, the nearest first."""
        return [
            p for p, c in self._costs(start, avoiding, cost).items() if c <= cost and p != start
        ]

    def path(self, start: P, end: P, avoiding: Collection[P] = ()) -> list[P]:
        """The places on a cheapest way, without `start`. It is empty if there is no way."""
        costs = self._costs(start, avoiding)
        way = [end] if end in costs else [start]
        while (here := way[-1]) != start:
            before = (p for p in costs if here in self._steps[p])
            way.append(min(before, key=lambda p: costs[p] + self._steps[p][here]))
        return way[-2::-1]

    def name(self, place: P) -> str:
        return str(place)

    def square(self, place: object) -> Square | None:
        """Where a place is drawn. None for what is no place of this map."""
        return self._squares.get(place)  # type: ignore[arg-type]

    def about(self, place: P) -> str:
        return ""

    def grid(self, contents: Mapping[P, Sequence[Span]]) -> Grid:
        """The map as a panel, with what stands on each place."""
        raise NotImplementedError

    def _costs(
        self, start: P, avoiding: Collection[P] = (), limit: float = math.inf
    ) -> dict[P, float]:
        if start not in self._steps:
            raise ValueError(f"{start!r} is not a place on the map.")
        if avoiding:
            return distances(
                [start],
                lambda p: (s for s in self._steps[p].items() if s[0] not in avoiding),
                limit,
            )
        if start not in self._from:
            self._from[start] = distances([start], lambda place: self._steps[place].items())
        return self._from[start]


class Squares(Map[Square]):
    """A picture with one sign for each square. A place is its (row, column), from (0, 0)."""

    shape = "squares"

    def __init__(
        self, picture: str, terrain: Mapping[str, Terrain] | None = None, diagonal: bool = False
    ) -> None:
        rows = [line.replace(" ", "") for line in textwrap.dedent(picture).splitlines()]
        self._rows = list(filter(None, rows))
        self._signs = {(r, c): s for r, row in enumerate(self._rows) for c, s in enumerate(row)}
        self._terrain, self._diagonal = {".": Terrain("open ground"), **(terrain or {})}, diagonal
        if unknown := sorted({*self._signs.values()} - {*self._terrain}):
            raise GameError(
                f"The map has the sign '{unknown[0]}', which its terrain does not explain."
            )
        costs = {place: self._terrain[sign].cost for place, sign in self._signs.items()}
        steps = {
            place: {near: cost for near in self._around(*place) if (cost := costs.get(near))}
            for place in self._signs
        }
        super().__init__(steps, {place: place for place in self._signs})

    def _around(self, row: int, column: int) -> list[Square]:
        ways = [(-1, 0), (0, -1), (0, 1), (1, 0)]
        ways += [(-1, -1), (-1, 1), (1, -1), (1, 1)] * self._diagonal
        return [(row + down, column + right) for down, right in ways]

    def terrain(self, place: Square) -> str:
        return self._terrain[self._signs[place]].name

    def find(self, terrain: str) -> list[Square]:
        """The places with the terrain of that name."""
        return [place for place in self._signs if self.terrain(place) == terrain]

    def name(self, place: Square) -> str:
        return f"{letters(place[1]).lower()}{place[0] + 1}"

    def about(self, place: Square) -> str:
        return self.terrain(place)

    def grid(self, contents: Mapping[Square, Sequence[Span]]) -> Grid:
        def cell(place: Square) -> Cell:
            if place not in self._signs:
                return Cell()
            sign = self._signs[place]
            tone = self._terrain[sign].tone
            text: Line = tuple(contents.get(place, ())) or Span(
                sign.replace(".", "·"), tone or "dim"
            )
            return Cell(text, tone, f"{self.name(place)}: {self.terrain(place)}")

        columns = range(max(map(len, self._rows)))
        cells = [[cell((r, c)) for c in columns] for r in range(len(self._rows))]
        names = [letters(c).lower() for c in columns], [str(r + 1) for r in range(len(cells))]
        return Grid(self.title, cells, None, *names, shape=self.shape)

    def legend(self) -> list[Line]:
        return [
            (
                Span(sign, each.tone),
                f" {each.name}",
                Span(f" ({_cost(each)})" * (each.cost != 1), "dim"),
            )
            for sign, each in self._terrain.items()
            if sign != "."
        ]


def _cost(terrain: Terrain) -> str:
    return f"costs {terrain.cost:g}" if terrain.cost else "closed"


class Hexes(Squares):
    """The same with six neighbours: the second row, the fourth and so on lie half a hex to the right."""

    shape = "hexes"

    def _around(self, row: int, column: int) -> list[Square]:
        left = column - 1 + row % 2
        beside = [(row, column - 1), (row, column + 1)]
        return [(row - 1, left), (row - 1, left + 1), *beside, (row + 1, left), (row + 1, left + 1)]


class Places(Map[str]):
    """Named places, each drawn at a (row, column). A road is two names, and perhaps its length."""

    def __init__(
        self,
        places: Mapping[str, Square],
        roads: Iterable[tuple[str, str] | tuple[str, str, float]],
    ) -> None:
        steps: dict[str, dict[str, float]] = {name: {} for name in places}
        for a, b, *length in roads:
            if a not in steps or b not in steps or min(length, default=1) <= 0:
                raise GameError(
                    f"The road from {a} to {b} needs two places of the map, and a length above 0."
                )
            steps[a][b] = steps[b][a] = length[0] if length else 1
        if len({*places.values()}) < len(places):
            raise GameError("Two places of the map are drawn at the same row and column.")
        super().__init__(steps, places)

    def grid(self, contents: Mapping[str, Sequence[Span]]) -> Grid:
        squares = self._squares
        height, width = (max(each) + 1 for each in zip(*squares.values(), strict=True))
        cells = [[Cell() for _ in range(width)] for _ in range(height)]
        for name, (row, column) in squares.items():
            pieces = contents.get(name, ())
            room = max(1, 11 - sum(len(piece.text) for piece in pieces))
            cells[row][column] = Cell((name[:room], " " * bool(pieces), *pieces), note=name)
        roads: dict[Edge, str] = {
            (squares[a], squares[b]): f"{length:g}" * (length != 1)
            for a, ways in self._steps.items()
            for b, length in ways.items()
            if squares[a] < squares[b]
        }
        return Grid(self.title, cells, shape="places", roads=roads)
