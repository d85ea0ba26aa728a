"""The second half of a turn: take something, place something, or push a mass."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from takeback.core import Choose, Event, lazy, replace

from .board import DIRECTIONS, Board, board_of, board_sized, edge_between
from .events import Collide, Evaporate, Place, PlaceMountain, Push, Put, Take, WeatherForms
from .options import WeatherRules
from .state import (
    COLD,
    EVAPORATION,
    LAKE,
    MOUNTAIN,
    RAIN,
    SEATS,
    SNOW,
    THINGS,
    THUNDERSTORM,
    WARM,
    Mass,
    Player,
    State,
    Weather,
    other,
)

COLLISIONS = {
    (COLD, WARM, False): THUNDERSTORM,
    (COLD, WARM, True): SNOW,
    (WARM, COLD, False): RAIN,
    (WARM, COLD, True): RAIN,
    (WARM, WARM, True): EVAPORATION,
}
"""By the mass that moves, the mass that it meets, and whether that one is on a lake."""

NO_COLLISION = {
    COLD: "both are cold air",
    WARM: "that needs a lake",
}

COSTS = {COLD: (COLD,), WARM: (WARM,), LAKE: (LAKE, WARM)}
"""What placing each thing takes from the hand."""

_TAKES = {seat: tuple(Take(seat, thing) for thing in THINGS) for seat in SEATS}
_put, _mass = cache(Put), cache(Mass)
_mountain = {
    seat: cache(partial(lambda s, w: PlaceMountain(s, w.kind, w.edge), seat)) for seat in SEATS
}


def ask(rules: WeatherRules, state: State) -> Choose:
    seat, masses = state.seat, state.masses
    ways_of = _ways_for(rules.board_size, rules.goal_spots, seat)
    cold, warm, lakes, mountains = state.players[seat - 1].hand
    moves = list(_from_hand(seat, rules.mountains, cold > 0, warm > 0, lakes > 0))
    # Squares need counting only when the pieces could cover them all.
    if len(masses) + len(state.lakes) >= len(ways_of.board.inner):
        moves = [m for m in moves if type(m) is not Place or free_squares(rules, state, m.thing)]

    kinds, own = {}, []
    for mass in masses:
        kinds[mass.square] = mass.kind
        if mass.owner == seat:
            own.append(ways_of[mass])
    pushes: list[Push] = []
    for ways in own:
        for square, push, collisions in ways:
            if square not in kinds:
                pushes.append(push)
            elif collision := collisions[kinds[square]][square in state.lakes]:
                moves.append(collision)
    moves += pushes
    if mountains and rules.mountains:
        moves += map(_mountain[seat], state.weather)
    return Choose(seat, moves, "Take, place or push", lazy(_barred, rules, state))


def _barred(rules: WeatherRules, state: State) -> Iterator[tuple[Event, str]]:
    board, seat, hand = board_of(rules), state.seat, state.player.hand
    for place, lack in _placements(seat, hand[0] > 0, hand[1] > 0, hand[2] > 0):
        if lack or not free_squares(rules, state, place.thing):
            yield place, lack or "no square is free"
    kinds = {mass.square: mass.kind for mass in state.masses}
    for mass in state.masses:
        for square, push in _pushes(seat, mass.kind, mass.square) if mass.owner == seat else ():
            if not board.is_inner(square):
                yield push, "that is the border"
            elif (
                square in kinds
                and (mass.kind, kinds[square], square in state.lakes) not in COLLISIONS
            ):
                yield push, NO_COLLISION[mass.kind]
    if rules.mountains and not state.player.holds(MOUNTAIN):
        for marker in state.weather:
            yield _mountain[seat](marker), "needs a mountain"


@cache
def _from_hand(seat: int, mountains: bool, cold: bool, warm: bool, lake: bool) -> tuple[Event, ...]:
    places = (place for place, lack in _placements(seat, cold, warm, lake) if not lack)
    return (*(_TAKES[seat] if mountains else _TAKES[seat][:-1]), *places)


_Way = tuple[int, Push, dict[str, list[Collide | None]]]
"""A square, the push onto it, and by the mass there and whether it is on a lake, the collision."""


class _Ways(dict[Mass, tuple[_Way, ...]]):
    """For any mass of one seat, where it may be pushed."""

    def __init__(self, size: int, goal_spots: int, seat: int) -> None:
        self.board, self.seat = board_sized(size, goal_spots), seat

    def __missing__(self, mass: Mass) -> tuple[_Way, ...]:
        def collision(square: int, met: str, on_lake: bool) -> Collide | None:
            makes = COLLISIONS.get((mass.kind, met, on_lake))
            return Collide(self.seat, makes, mass.square, square) if makes else None

        self[mass] = tuple(
            (
                square,
                push,
                {
                    met: [collision(square, met, lake) for lake in (False, True)]
                    for met in (COLD, WARM)
                },
            )
            for square, push in _pushes(self.seat, mass.kind, mass.square)
            if self.board.is_inner(square)
        )
        return self[mass]


_ways_for = cache(_Ways)


@cache
def _placements(seat: int, cold: bool, warm: bool, lake: bool) -> tuple[tuple[Place, str], ...]:
    return (
        (Place(seat, COLD), "" if cold else "needs a cold mass"),
        (Place(seat, WARM), "" if warm else "needs a warm mass"),
        (Place(seat, LAKE), "needs a lake" if not lake else "" if warm else "needs a warm mass"),
    )


@cache
def _pushes(seat: int, kind: str, source: int) -> tuple[tuple[int, Push], ...]:
    return tuple((source + way, Push(seat, kind, source, source + way)) for way in DIRECTIONS)


def free_squares(rules: WeatherRules, state: State, thing: str) -> list[int]:
    taken = {mass.square for mass in state.masses}
    if thing == LAKE:
        taken.update(state.lakes)
    return [square for square in board_of(rules).downwards if square not in taken]


def ask_where(rules: WeatherRules, state: State) -> Choose:
    seat, thing = state.seat, state.placing
    free = _puts(board_of(rules), seat, thing).copy()
    for mass in state.masses:
        free.pop(mass.square, None)
    for square in state.lakes if thing == LAKE else ():
        free.pop(square, None)
    moves = list(free.values())
    what = "lake" if thing == LAKE else f"{thing} mass"
    return Choose(seat, moves, f"Where does the {what} go?", lazy(_taken_squares, state))


@cache
def _puts(board: Board, seat: int, thing: str) -> dict[int, Put]:
    return {square: _put(seat, thing, square) for square in board.downwards}


def _taken_squares(state: State) -> list[tuple[Event, str]]:
    reasons = dict.fromkeys(state.lakes if state.placing == LAKE else (), "a lake is already there")
    reasons |= {mass.square: "a mass is already there" for mass in state.masses}
    return [(_put(state.seat, state.placing, square), reason) for square, reason in reasons.items()]


def take(rules: WeatherRules, state: State, event: Take) -> State:
    players, seat = _hand_changed(state, (event.thing,), +1), event.seat
    return replace(
        state, players=players, seat=3 - seat, round=state.round + seat - 1, stage="move"
    )


def place(rules: WeatherRules, state: State, event: Place) -> State:
    return replace(state, stage="placing", placing=event.thing)


def put_down(rules: WeatherRules, state: State, event: Put) -> State:
    mass = _mass(event.square, COLD if event.thing == COLD else WARM, event.seat)
    return _end_turn(
        state,
        players=_hand_changed(state, COSTS[event.thing], -1),
        masses=(*state.masses, mass),
        lakes=(*state.lakes, event.square) if event.thing == LAKE else state.lakes,
        placing="",
    )


def push(rules: WeatherRules, state: State, event: Push) -> State:
    masses, seat = list(state.masses), event.seat
    masses[masses.index(_mass(event.source, event.mass, seat))] = _mass(
        event.square, event.mass, seat
    )
    return replace(
        state, masses=tuple(masses), seat=3 - seat, round=state.round + seat - 1, stage="move"
    )


def collide(rules: WeatherRules, state: State, event: Collide) -> State:
    edge = edge_between(event.source, event.square)
    due: Event = WeatherForms(event.seat, event.makes, edge)
    if event.makes == EVAPORATION:
        due = Evaporate(event.seat, event.square)
    return replace(state, masses=tuple(m for m in state.masses if m.square not in edge), due=due)


def form_weather(rules: WeatherRules, state: State, event: WeatherForms) -> State:
    weather = (*state.cleared(event.edge), Weather(event.edge, event.weather, event.seat))
    return _end_turn(state, weather=weather, record=(*state.record, event), due=None)


def evaporate(rules: WeatherRules, state: State, event: Evaporate) -> State:
    lakes = tuple(square for square in state.lakes if square != event.square)
    return _end_turn(state, lakes=lakes, record=(*state.record, event), due=None)


def place_mountain(rules: WeatherRules, state: State, event: PlaceMountain) -> State:
    return _end_turn(
        state,
        players=_hand_changed(state, (MOUNTAIN,), -1),
        weather=state.cleared(event.edge),
        record=(*state.record, event),
    )


def _hand_changed(state: State, things: tuple[str, ...], by: int) -> tuple[Player, Player]:
    first, second = state.players
    if state.seat == 1:
        return replace(first, hand=_added(first.hand, things, by)), second
    return first, replace(second, hand=_added(second.hand, things, by))


def _added(hand: tuple[int, ...], things: tuple[str, ...], by: int) -> tuple[int, ...]:
    counts = list(hand)
    for thing in things:
        counts[THINGS.index(thing)] += by
    return tuple(counts)


def _end_turn(state: State, **changes: Any) -> State:
    now = state.round + (state.seat == SEATS[-1])
    return replace(state, seat=other(state.seat), round=now, stage="move", **changes)
