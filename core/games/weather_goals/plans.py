"""What a player could place to meet a goal, and how much work each way would be."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeAlias

from takeback.core import Square

from .board import LAKE, MASSES, MOUNTAIN, RAIN, SNOW, SUN, WARM, Board, edge_of
from .goals import Goal

Step: TypeAlias = tuple[str, Square]
"""A thing, and where to place it."""


class Plan(NamedTuple):
    steps: frozenset[Step] = frozenset()
    chance: float = 1
    """That every coin falls as it must."""
    later: float = 0
    """The work that remains after these steps."""

    @property
    def work(self) -> float:
        """About how many things must be placed, counting the tries that fail."""
        return len(self.steps) / self.chance + self.later


def work_by_step(board: Board, goal: Goal, rain_chance: float) -> dict[Step, float]:
    """For each step that helps, the least work of a plan with it. It is empty if none helps."""
    group = ("", 0) if goal.has_its_group(board) else (goal.mass, goal.joined)
    regions = tuple(region for region in goal.regions() if not board.has(goal.weather, region))
    sides = () if goal.has_its_square(board) else tuple(goal.sides())
    return _work_by_step(board, group, goal.weather, regions, sides, rain_chance)


@lru_cache(maxsize=256)
def _work_by_step(
    board: Board,
    group: tuple[str, int],
    weather: str,
    regions: tuple[str, ...],
    sides: tuple[str, ...],
    rain_chance: float,
) -> dict[Step, float]:
    found: dict[Step, float] = {}
    for plan in (
        *_for_group(board, *group),
        *_for_regions(board, weather, regions, rain_chance),
        *_for_square(board, sides, rain_chance),
    ):
        work = plan.work
        for step in plan.steps:
            found[step] = min(work, found.get(step, work))
    return found


def _for_group(board: Board, kind: str, count: int) -> Iterator[Plan]:
    room: dict[Square, int] = {}
    for square in board.places_for(kind) if kind else ():
        if square not in room:
            reach = board.group(square, lambda mass: mass in (kind, ""))
            room |= dict.fromkeys(reach, len(reach))
        if room[square] >= count:
            joined = len(board.group(square, lambda mass: mass == kind))
            yield Plan(frozenset([(kind, square)]), later=max(0, count - joined))


def _for_regions(
    board: Board, weather: str, regions: tuple[str, ...], rain_chance: float
) -> Iterator[Plan]:
    ways = {
        region: [
            (plan, {board.layout.region[a], board.layout.region[b]})
            for a, b in board.layout.region_edges[region]
            for kind in _kinds(board, a)
            for plan in _for_edge(board, a, kind, b, weather, rain_chance)
        ]
        for region in regions
    }
    if all(ways.values()):
        least = {region: min(plan.work for plan, _ in ways[region]) for region in regions}
        for region in regions:
            for plan, covered in ways[region]:
                yield plan._replace(later=sum(least[r] for r in regions if r not in covered))


def _for_square(board: Board, sides: tuple[str, ...], rain_chance: float) -> Iterator[Plan]:
    for square, neighbours in board.layout.neighbours.items():
        for kind in _kinds(board, square) if 0 < len(sides) <= len(neighbours) else ():
            ways = [
                (plan, weather, near)
                for weather, near in product(dict.fromkeys(sides), neighbours)
                for plan in _for_edge(board, square, kind, near, weather, rain_chance)
            ]
            wanted, free, whole = list(sides), set(neighbours), Plan()
            for plan, weather, near in sorted(ways, key=lambda way: way[0].work):
                if weather in wanted and near in free:
                    wanted.remove(weather)
                    free.remove(near)
                    whole = Plan(whole.steps | plan.steps, whole.chance * plan.chance)
            if not wanted:
                yield whole


def _for_edge(
    board: Board, square: Square, kind: str, near: Square, weather: str, rain_chance: float
) -> Iterator[Plan]:
    """The ways to that weather on an edge, if its first square has or gets a mass of that kind."""
    lies = board.on(edge_of(square, near))
    if lies == weather:
        yield Plan()
        return
    if (lies, weather) == (RAIN, SUN):
        yield from (
            Plan(frozenset([(MOUNTAIN, s)])) for s in (square, near) if not board.landmark(s)
        )
        return
    for other in _kinds(board, near):
        if (other == kind) != (weather == SUN):
            continue
        steps = frozenset(s for s in ((kind, square), (other, near)) if not board.mass(s[1]))
        warm = square if kind == WARM else near
        landmark, chance = board.landmark(warm), rain_chance if weather == RAIN else 1 - rain_chance
        if weather == SUN:
            yield Plan(steps)
        elif weather == SNOW and landmark != MOUNTAIN:
            yield Plan(steps if landmark else steps | {(LAKE, warm)})
        elif weather != SNOW and not lies and landmark != LAKE and chance:
            yield Plan(steps, chance)


def _kinds(board: Board, square: Square) -> tuple[str, ...]:
    return (mass,) if (mass := board.mass(square)) else MASSES
