"""Maps: squares, hexes, and named places with roads; their neighbours, distances and paths."""

import math
import re
import threading
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from heapq import heappop, heappush
from typing import Generic, NamedTuple, TypeVar

from takeback.core.contract.errors import GameError
from takeback.core.contract.panels import Cell, Edge, Grid, Piece, Span, Square
from takeback.core.sheets.grid import letters

P = TypeVar("P", bound=Hashable)
Steps = Callable[[P], Iterable[tuple[P, float]]]

MOST_SEARCHES = 400
"""So many are remembered, in each direction."""


class _Search(Generic[P]):
    """Dijkstra's, which goes only as far as it is asked to, and on from there the next time."""

    def __init__(self, starts: Iterable[P], steps: Steps[P], limit: float = math.inf) -> None:
        self.costs: dict[P, float] = {}
        """The nearest first."""
        self.before: dict[P, P] = {}
        self._steps, self._limit, self._lock = steps, limit, threading.Lock()
        self._frontier: list[tuple[float, int, P, P]] = [(0, n, p, p) for n, p in enumerate(starts)]
        self._count = len(self._frontier)

    def reach(self, end: object = None) -> dict[P, float]:
        costs, frontier = self.costs, self._frontier
        with self._lock:
            while frontier and (end is None or end not in costs):
                cost, _, place, before = heappop(frontier)
                if place not in costs:
                    costs[place], self.before[place] = cost, before
                    for near, toll in self._steps(place):
                        if near not in costs and cost + toll <= self._limit:
                            self._count += 1
                            heappush(frontier, (cost + toll, self._count, near, place))
        return costs


def distances(starts: Iterable[P], steps: Steps[P], limit: float = math.inf) -> dict[P, float]:
    """The cheapest way to every place in reach, the nearest first.

    `steps(place)` gives the places that are one step on, each with the cost of that step.
    """
    return _Search(starts, steps, limit).reach()


class Terrain(NamedTuple):
    name: str
    cost: float | None = 1
    """Of stepping onto it. None closes it."""
    tone: str = ""


class Map(Generic[P]):
    title = ""

    def __init__(self, steps: Mapping[P, Mapping[P, float]], squares: Mapping[P, Square]) -> None:
        self._steps, self._squares = steps, squares
        self._back: dict[P, dict[P, float]] = {place: {} for place in steps}
        for place, ways in steps.items():
            for near, cost in ways.items():
                self._back[near][place] = cost
        self._from: dict[P, _Search[P]] = {}
        self._to: dict[P, _Search[P]] = {}
        self._asked: set[P] = set()

    @property
    def places(self) -> list[P]:
        return list(self._steps)

    def neighbours(self, place: P) -> list[P]:
        """The places that one can step to."""
        return list(self._steps[place])

    def distance(self, start: P, end: P) -> float:
        """The cost of the cheapest way. It is infinite if there is none."""
        # Most games ask again and again about a few goals, or from a few places.
        if end not in self._to and (start in self._from or end not in self._asked):
            self._asked.update([end] * (end in self._steps))
            search, goal = self._search(self._from, start, self._steps), end
        else:
            search, goal = self._to.get(end) or self._search(self._to, end, self._back), start
        found = search.costs.get(goal)
        if found is None:
            self._check(start)
            return search.reach(goal).get(goal, math.inf)
        return found

    def within(self, start: P, cost: float, avoiding: Collection[P] = ()) -> list[P]:
        """The other places that one can reach for that cost, the nearest first."""
        return list(self._round(start, avoiding, cost).reach())[1:]

    def path(self, start: P, end: P, avoiding: Collection[P] = ()) -> list[P]:
        """The places on a cheapest way, without `start`. It is empty if there is no way."""
        search = (
            self._round(start, avoiding)
            if avoiding
            else self._search(self._from, start, self._steps)
        )
        way = [end] if end in search.reach(end) else [start]
        while way[-1] != start:
            way.append(search.before[way[-1]])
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

    def _check(self, place: P) -> None:
        if place not in self._steps:
            raise ValueError(f"{place!r} is not a place on the map.")

    def _search(
        self, known: dict[P, _Search[P]], start: P, steps: Mapping[P, Mapping[P, float]]
    ) -> _Search[P]:
        if (search := known.get(start)) is None:
            self._check(start)
            if len(known) >= MOST_SEARCHES:
                known.clear()
            search = known[start] = _Search([start], lambda place: steps[place].items())
        return search

    def _round(self, start: P, avoiding: Collection[P], limit: float = math.inf) -> _Search[P]:
        self._check(start)
        steps, barred = self._steps, {*avoiding}
        return _Search(
            [start], lambda p: [s for s in steps[p].items() if s[0] not in barred], limit
        )


class Squares(Map[Square]):
    """A picture with one sign for each square. A place is its (row, column), from (0, 0)."""

    shape = "squares"

    def __init__(
        self, picture: str, terrain: Mapping[str, Terrain] | None = None, diagonal: bool = False
    ) -> None:
        self._signs = self._read(
            [line for line in picture.expandtabs().splitlines() if line.strip()]
        )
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
        self._found: dict[str, list[Square]] = {}
        for place in self._signs:
            self._found.setdefault(self.terrain(place), []).append(place)

    def _read(self, lines: list[str]) -> dict[Square, str]:
        rows = (line.replace(" ", "") for line in lines)
        return {(r, c): sign for r, row in enumerate(rows) for c, sign in enumerate(row)}

    def _around(self, row: int, column: int) -> list[Square]:
        ways = [(-1, 0), (0, -1), (0, 1), (1, 0)]
        ways += [(-1, -1), (-1, 1), (1, -1), (1, 1)] * self._diagonal
        return [(row + down, column + right) for down, right in ways]

    def terrain(self, place: Square) -> str:
        return self._terrain[self._signs[place]].name

    def find(self, terrain: str) -> list[Square]:
        """The places with the terrain of that name."""
        return self._found.get(terrain, [])[:]

    def name(self, place: Square) -> str:
        return f"{letters(place[1]).lower()}{place[0] + 1}"

    def about(self, place: Square) -> str:
        return self.terrain(place)

    def grid(self, contents: Mapping[Square, Sequence[Span]]) -> Grid:
        def cell(place: Square) -> Cell:
            if place not in self._signs:
                return Cell()
            sign, pieces = self._signs[place], contents.get(place, ())
            each, text = self._terrain[sign], sign.replace(".", "·") * (not pieces)
            name = each.name + f" ({_cost(each)})" * (each.cost != 1)
            ground = Piece(text, each.tone or "dim", name * (sign != "."), ground=True)
            return Cell((ground, *pieces), each.tone, f"{self.name(place)}: {each.name}")

        rows, columns = (range(max(each) + 1) for each in zip(*self._signs, strict=True))
        cells = [[cell((r, c)) for c in columns] for r in rows]
        names = [letters(c).lower() for c in columns], [str(r + 1) for r in range(len(cells))]
        return Grid(self.title, cells, None, *names, shape=self.shape)


def _cost(terrain: Terrain) -> str:
    return f"costs {terrain.cost:g}" if terrain.cost else "closed"


class Hexes(Squares):
    """The same with six neighbours: the second row, the fourth and so on lie half a hex to the right."""

    shape = "hexes"

    def _read(self, lines: list[str]) -> dict[Square, str]:
        """Rows that are typed half a hex apart lie as they look."""
        signs = {
            (r, m.start()): m[0] for r, line in enumerate(lines) for m in re.finditer(r"\S", line)
        }
        if len({(row + at) % 2 for row, at in signs}) == 1:
            left = min(at - row % 2 for row, at in signs)
            return {(row, (at - row % 2 - left) // 2): sign for (row, at), sign in signs.items()}
        indents = [len(line) - len(line.lstrip()) for line in lines]
        if (
            len({*indents[::2]}) > 1
            or len({*indents[1::2]}) > 1
            or min(indents[1:2], default=99) < indents[0]
        ):
            raise GameError(
                "The hexes of this map do not line up. Put one space between the hexes of a row, and "
                "each row one space to the left or the right of the row above."
            )
        return super()._read(lines)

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
            if a not in steps or b not in steps or min(length, default=1) < 0:
                raise GameError(
                    f"The road from {a} to {b} needs two places of the map, and a length of 0 or more."
                )
            steps[a][b] = steps[b][a] = min(length[0] if length else 1, steps[a].get(b, math.inf))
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
