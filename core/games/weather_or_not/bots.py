"""The bots. Those that make weather pick an edge on a pawn's way and work towards it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import TypeAlias

from takeback.core import Choose, Event

from .board import Edge, board_of, edge_between
from .events import Collide, Place, PlaceMountain, Push, Put, Step, Take
from .forecast import route, steps_per_point
from .options import WeatherRules
from .routes import distances
from .state import COLD, LAKE, MOUNTAIN, SNOW, THUNDERSTORM, WARM, State, other

Plan: TypeAlias = tuple[float, Sequence[Event]]
"""The steps gained on the opponent for each action spent, and those actions."""
Planner: TypeAlias = Callable[[WeatherRules, State], Iterator[Plan]]

SNOW_ACTIONS = 6
"""From an empty hand and board."""
MOUNTAIN_ACTIONS = 2
"""One to take it, and one to place it."""
DETOUR = 2
"""The steps that it takes to walk round one marker."""
DODGEABLE = 0.25
"""What a storm is worth, against one that forces a detour, where an equal way avoids it."""
CONTESTED = 0.1
"""What snow keeps of its worth where the opponent can reach it first."""
PATIENCE = 0.95
"""What weather keeps of its worth for each turn that it lies waiting."""


def walker(rules: WeatherRules, view: State, choice: Choose, rng: Random) -> Event:
    """Takes a shortest way whatever the weather, and only ever takes resources."""
    if view.stage == "move":
        return _shortest(rules, view, choice, rng)
    return _any([move for move in choice.moves if isinstance(move, Take)] or choice.moves, rng)


def saboteur(rules: WeatherRules, view: State, choice: Choose, rng: Random) -> Event:
    """Walks, and lays thunderstorms in the opponent's way."""
    return _play(rules, view, choice, rng, (_storms,), (COLD, WARM))


def snowmaker(rules: WeatherRules, view: State, choice: Choose, rng: Random) -> Event:
    """Walks, and makes snow on its own way."""
    return _play(rules, view, choice, rng, (_snows,), (COLD, WARM, LAKE))


def mountaineer(rules: WeatherRules, view: State, choice: Choose, rng: Random) -> Event:
    """Makes no weather, and keeps mountains in hand to remove the opponent's."""
    return _play(rules, view, choice, rng, (_mountains,), (MOUNTAIN if rules.mountains else COLD,))


def sensible(rules: WeatherRules, view: State, choice: Choose, rng: Random) -> Event:
    """Works on the snow, storm or mountain that gains most for each action."""
    if rules.mountains and view.players[other(view.seat) - 1].holds(MOUNTAIN):
        # Snow would be removed at once, but a pawn must step round a storm before it can act.
        return _play(rules, view, choice, rng, (_mountains, _storms), (COLD, WARM))
    return _play(rules, view, choice, rng, (_mountains, _snows, _paying_storms), (COLD, WARM, LAKE))


bots = {
    "walker": walker,
    "saboteur": saboteur,
    "snowmaker": snowmaker,
    "mountaineer": mountaineer,
    "sensible": sensible,
}


def _any(moves: Sequence[Event], rng: Random) -> Event:
    return moves[int(rng.random() * len(moves))]


def _shortest(rules: WeatherRules, view: State, choice: Choose, rng: Random) -> Event:
    away = distances(board_of(rules), view.player.goal)
    steps = [move for move in choice.moves if isinstance(move, Step)]
    least = min(away[step.square] for step in steps)
    return _any([step for step in steps if away[step.square] == least], rng)


def _play(
    rules: WeatherRules,
    view: State,
    choice: Choose,
    rng: Random,
    planners: Sequence[Planner],
    stock: Sequence[str],
) -> Event:
    if view.stage == "move":
        step = Step(view.seat, route(rules, view, view.seat)[1])
        return step if step in choice.moves else _shortest(rules, view, choice, rng)

    best, chosen = 0.0, None
    for planner in planners:
        for rate, actions in planner(rules, view):
            if rate > best and (move := _next_move(view, actions)) in choice.moves:
                best, chosen = rate, move
    if chosen:
        return chosen
    take = Take(view.seat, min(stock, key=view.player.holds))
    return take if take in choice.moves else _any(choice.moves, rng)


def _next_move(view: State, actions: Sequence[Event]) -> Event | None:
    if view.stage == "placing":
        return next((a for a in actions if isinstance(a, Put) and a.thing == view.placing), None)
    first = actions[0]
    return Place(first.seat, first.thing) if isinstance(first, Put) else first


def _snows(rules: WeatherRules, view: State) -> Iterator[Plan]:
    worth = rules.snow_points * steps_per_point(rules)
    way = _there_and_back(route(rules, view, view.seat))
    board, theirs = board_of(rules), _there_and_back(route(rules, view, other(view.seat)))
    for turns, pair, actions in _recipes(rules, view, SNOW, way):
        waits = turns - len(actions)
        # The opponent steps next after the snow falls, so they get there first on a tie.
        rival = distances(board, theirs[min(len(actions), len(theirs)) - 1])
        gain = worth * CONTESTED if min(rival[pair[0]], rival[pair[1]]) <= waits else worth
        yield gain * PATIENCE**waits / len(actions), actions


def _storms(rules: WeatherRules, view: State) -> Iterator[Plan]:
    worth = min(DETOUR, -rules.thunderstorm_points * steps_per_point(rules))
    way = route(rules, view, other(view.seat))
    mine = set(_edges(route(rules, view, view.seat)))
    goal = way[-1]
    for turns, (near, far), actions in _recipes(rules, view, THUNDERSTORM, way):
        if edge_between(near, far) not in mine:
            head_on = near % 10 == far % 10 == goal % 10 or near // 10 == far // 10 == goal // 10
            gain = worth if head_on else worth * DODGEABLE
            yield gain * PATIENCE ** (turns - len(actions)) / len(actions), actions


def _paying_storms(rules: WeatherRules, view: State) -> Iterator[Plan]:
    """Stocking up for snow is always possible, so a storm has to gain more than that does."""
    stocking = rules.snow_points * steps_per_point(rules) / SNOW_ACTIONS
    return (plan for plan in _storms(rules, view) if plan[0] > stocking)


def _mountains(rules: WeatherRules, view: State) -> Iterator[Plan]:
    if not rules.mountains:
        return
    seat, board, rate = view.seat, board_of(rules), steps_per_point(rules)
    fetch = [] if view.player.holds(MOUNTAIN) else [Take(seat, MOUNTAIN)]
    if fetch and any(mass.owner != seat for mass in view.masses):
        # Snow is often crossed a turn after it falls, which leaves no time to fetch a mountain.
        yield rate * rules.snow_points / MOUNTAIN_ACTIONS, fetch
    if not view.weather:
        return
    mine, theirs = (_edges(_there_and_back(route(rules, view, s))) for s in (seat, other(seat)))
    pawn, goal = view.player.pawn, view.player.goal
    for marker in view.weather:
        worth = rate * rules.points_for(marker.kind)
        if worth > 0:
            # The opponent steps next, so they get there first on a tie.
            turns = theirs.index(marker.edge) if marker.edge in theirs else -1
            gain = worth if turns >= len(fetch) and marker.edge not in mine[:turns] else 0
        else:
            blocked = distances(board, goal, ((marker.edge, -worth),))
            gain = blocked[pawn] - distances(board, goal)[pawn]
        yield gain / (len(fetch) + 1), [*fetch, PlaceMountain(seat, marker.kind, marker.edge)]


def _edges(way: Sequence[int]) -> list[Edge]:
    return [edge_between(*pair) for pair in pairwise(way)]


def _there_and_back(way: tuple[int, ...]) -> tuple[int, ...]:
    """The next goal is not known yet, but the way to it is likely to start as this one ends."""
    return (*way, *way[-2:-4:-1])


def _recipes(
    rules: WeatherRules, view: State, weather: str, way: Sequence[int]
) -> Iterator[tuple[int, tuple[int, int], list[Event]]]:
    """For the edges of a way: in how many turns it is crossed, and how to have weather by then.

    Both kinds come of pushing an own cold mass onto a warm one: on a lake for snow, else not.
    """
    seat, board, wet = view.seat, board_of(rules), weather == SNOW
    masses = {mass.square: mass for mass in view.masses}
    own_cold = [m.square for m in view.masses if m.owner == seat and m.kind == COLD]
    cold, warm, lakes, _ = view.player.hand
    from_nothing = False

    for turns, pair in enumerate(pairwise(way), 1):
        if not (board.is_inner(pair[0]) and board.is_inner(pair[1])):
            continue
        if view.weather and view.weather_on(edge_between(*pair)):
            continue
        for source, square in (pair, pair[::-1]):
            met, on_lake = masses.get(square), square in view.lakes
            if (on_lake and not wet) or (met and (met.kind != WARM or on_lake != wet)):
                continue
            ready = source in own_cold
            if source in masses and not ready:
                continue
            nearby = [s for s in own_cold if s in board.neighbours[source] and s != square]
            bare = not (ready or nearby or met or on_lake)
            # Starting afresh costs the same on every edge, so only the first in reach matters.
            if bare and from_nothing:
                continue

            takes: list[str] = []
            work: list[Event] = []
            if not ready and nearby:
                work.append(Push(seat, COLD, nearby[0], source))
            elif not ready:
                takes += [] if cold else [COLD]
                work.append(Put(seat, COLD, source))
            if not met:
                thing = LAKE if wet and not on_lake else WARM
                takes += [] if warm else [WARM]
                takes += [LAKE] if thing == LAKE and not lakes else []
                work.append(Put(seat, thing, square))
            if len(takes) + len(work) < turns:
                from_nothing = from_nothing or (bare and wet)
                last = Collide(seat, weather, source, square)
                yield turns, pair, [*(Take(seat, thing) for thing in takes), *work, last]
