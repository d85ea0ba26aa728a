"""The board: its squares, edges and regions, and the weather that a placed thing makes."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from takeback.core import Edge, Square, kit, put

WARM, COLD, LAKE, MOUNTAIN = "warm", "cold", "lake", "mountain"
MASSES = (WARM, COLD)
NOUNS = {WARM: "warm mass", COLD: "cold mass", LAKE: "lake", MOUNTAIN: "mountain"}
SUN, RAIN, THUNDERSTORM, SNOW = WEATHERS = ("sun", "rain", "thunderstorm", "snow")
WEATHER_NOUNS = {SUN: "sun", RAIN: "rain", THUNDERSTORM: "a thunderstorm", SNOW: "snow"}
REGIONS = ("NW", "NE", "SW", "SE")

LARGEST_REGION = 4
LARGEST_MAP = kit.Squares("\n".join(["." * 2 * LARGEST_REGION] * 2 * LARGEST_REGION))
"""A kit map has one size. This one gives the squares their names on a board of any size."""


def name_of(square: Square) -> str:
    return LARGEST_MAP.name(square)


def between(edge: Edge) -> str:
    return f"between {name_of(edge[0])} and {name_of(edge[1])}"


def edge_of(a: Square, b: Square) -> Edge:
    return (a, b) if a < b else (b, a)


class Layout:
    """What follows from the board's size alone."""

    def __init__(self, region_size: int) -> None:
        self.size = 2 * region_size
        lines = range(self.size)
        squares = [(row, column) for row in lines for column in lines]
        self.squares = {square: index for index, square in enumerate(squares)}
        self.neighbours = {
            square: [near for near in LARGEST_MAP.neighbours(square) if near in self.squares]
            for square in squares
        }
        edges = [(a, b) for a in squares for b in self.neighbours[a] if a < b]
        self.edges = {edge: index for index, edge in enumerate(edges)}
        self.sides = {a: [edge_of(a, b) for b in self.neighbours[a]] for a in squares}
        self.region = {
            (row, column): REGIONS[2 * (row // region_size) + column // region_size]
            for row, column in squares
        }
        self.region_edges = {
            region: [(a, b) for a, b in edges if region in (self.region[a], self.region[b])]
            for region in REGIONS
        }


layout_of = cache(Layout)


class Board(NamedTuple):
    """Each tuple follows the layout's order, and has an empty text where nothing lies."""

    layout: Layout
    masses: tuple[str, ...]
    landmarks: tuple[str, ...]
    weather: tuple[str, ...]

    def mass(self, square: Square) -> str:
        return self.masses[self.layout.squares[square]]

    def landmark(self, square: Square) -> str:
        return self.landmarks[self.layout.squares[square]]

    def on(self, edge: Edge) -> str:
        return self.weather[self.layout.edges[edge]]

    def around(self, square: Square) -> list[str]:
        return [self.on(edge) for edge in self.layout.sides[square]]

    def has(self, weather: str, region: str) -> bool:
        return any(self.on(edge) == weather for edge in self.layout.region_edges[region])

    def group(self, start: Square, belongs: Callable[[str], bool]) -> set[Square]:
        """The square, and all that are joined to it through masses that belong."""
        found, frontier = {start}, [start]
        while frontier:
            for near in self.layout.neighbours[frontier.pop()]:
                if near not in found and belongs(self.mass(near)):
                    found.add(near)
                    frontier.append(near)
        return found

    def places_for(self, thing: str) -> list[Square]:
        squares = zip(self.layout.squares, self.masses, self.landmarks, strict=True)
        if thing in MASSES:
            return [square for square, mass, _ in squares if not mass]
        bears = (WARM,) if thing == LAKE else MASSES
        return [square for square, mass, landmark in squares if mass in bears and not landmark]

    def rainy_neighbours(self, square: Square) -> list[Square]:
        return [n for n in self.layout.neighbours[square] if self.on(edge_of(square, n)) == RAIN]

    def forecast(self, thing: str, square: Square) -> dict[Square, str]:
        """The weather that placing it makes, by the neighbour across each edge. An empty text is
        left to the coin. A mountain makes none until its player has chosen an edge."""
        found = {}
        for near in self.layout.neighbours[square]:
            mass = self.mass(near)
            if thing == LAKE and mass == COLD:
                found[near] = SNOW
            elif thing in MASSES and mass:
                found[near] = SUN if mass == thing else SNOW if self.landmark(near) == LAKE else ""
        return found

    def undecided(self) -> Iterable[Edge]:
        """The edges between two masses that still wait for the coin."""
        edges = zip(self.layout.edges, self.weather, strict=True)
        return ((a, b) for (a, b), lies in edges if not lies and self.mass(a) and self.mass(b))

    def with_weather(self, changes: Mapping[Edge, str]) -> tuple[str, ...]:
        weather = self.weather
        for edge, kind in changes.items():
            weather = put(weather, self.layout.edges[edge], kind)
        return weather


def board_of(rules: Any, state: Any) -> Board:
    """The kit's table can stand for both the rules and the state."""
    return Board(layout_of(rules.region_size), state.masses, state.landmarks, state.weather)
