"""Where the bots expect a pawn to go, weighing weather against the length of the way."""

from collections.abc import Mapping
from functools import lru_cache

from .board import Board, board_of, edge_between
from .options import WeatherRules
from .routes import Tolls, distances
from .state import State, Weather


def steps_per_point(rules: WeatherRules) -> float:
    """A crossing takes about as many steps as the board is wide, and earns a goal's points."""
    return rules.board_size / max(1, rules.goal_points)


def route(rules: WeatherRules, view: State, seat: int) -> tuple[int, ...]:
    """The squares of the best way for a seat's pawn, from where it stands to its goal."""
    player = view.players[seat - 1]
    # Of equal ways, the one past own masses and lakes keeps a half-made plan alive.
    liked = (*view.lakes, *(mass.square for mass in view.masses if mass.owner == seat))
    worths = _worths(view.weather, rules) if view.weather else ()
    return _route(board_of(rules), player.pawn, player.goal, worths, liked)


def _worths(weather: tuple[Weather, ...], rules: WeatherRules) -> Tolls:
    rate = steps_per_point(rules)
    return tuple((marker.edge, rate * rules.points_for(marker.kind)) for marker in weather)


@lru_cache(maxsize=4096)
def _route(
    board: Board, pawn: int, goal: int, worths: Tolls, liked: tuple[int, ...]
) -> tuple[int, ...]:
    tolls = tuple((edge, -worth) for edge, worth in worths if worth < 0)
    home = distances(board, goal, tolls)
    best, crossing = home[pawn], None
    for (a, b), worth in worths:
        if worth > 0:
            for near, far in ((a, b), (b, a)):
                cost = distances(board, near, tolls)[pawn] + 1 - worth + home[far]
                if cost < best:
                    best, crossing = cost, (near, far)
    if crossing is None:
        return tuple(_descend(board, pawn, goal, home, tolls, liked))
    near, far = crossing
    there = _descend(board, pawn, near, distances(board, near, tolls), tolls, liked)
    return (*there, *_descend(board, far, goal, home, tolls, liked))


def _descend(
    board: Board,
    square: int,
    end: int,
    costs: Mapping[int, float],
    tolls: Tolls,
    liked: tuple[int, ...],
) -> list[int]:
    extra = dict(tolls)
    way = [square]
    while square != end:
        here, least = square, float("inf")
        for near in board.steps(here, end):
            cost = costs[near] - _NUDGE * liked.count(near)
            if extra:
                cost += extra.get(edge_between(here, near), 0)
            if cost < least:
                square, least = near, cost
        way.append(square)
    return way


_NUDGE = 0.001
"""Small enough that it only breaks ties."""
