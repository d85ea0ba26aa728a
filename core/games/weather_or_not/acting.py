"""The second half of a turn: take something, place something, or push a mass."""

from functools import cache
from typing import Any

from takeback.core import Choose, Event, put, replace

from .board import DIRECTIONS, board_of, edge_between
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
    COLD: "cold air does not collide with cold air",
    WARM: "warm air collides with warm air only over a lake",
}

COSTS = {COLD: (COLD,), WARM: (WARM,), LAKE: (LAKE, WARM)}
"""What placing each thing takes from the hand."""

_TAKES = {seat: tuple(Take(seat, thing) for thing in THINGS) for seat in SEATS}
_put = cache(Put)


def ask(rules: WeatherRules, state: State) -> Choose:
    board, seat, hand = board_of(rules), state.seat, state.player.hand
    moves: list[Event] = list(_TAKES[seat] if rules.mountains else _TAKES[seat][:-1])
    barred: list[tuple[Event, str]] = []

    # Squares need counting only when the pieces could cover them all.
    crowded = len(state.masses) + len(state.lakes) >= len(board.inner)
    for place, lack in _placements(seat, hand[0] > 0, hand[1] > 0, hand[2] > 0):
        if lack:
            barred.append((place, lack))
        elif crowded and not free_squares(rules, state, place.thing):
            barred.append((place, "no square is free for it"))
        else:
            moves.append(place)

    kinds = {mass.square: mass.kind for mass in state.masses}
    pushes = []
    for mass in state.masses:
        if mass.owner != seat:
            continue
        for square, push in _pushes(seat, mass.kind, mass.square):
            if not board.is_inner(square):
                barred.append((push, "the border is closed to air masses"))
            elif square not in kinds:
                pushes.append(push)
            elif makes := COLLISIONS.get((mass.kind, kinds[square], square in state.lakes)):
                moves.append(Collide(seat, makes, mass.square, square))
            else:
                barred.append((push, NO_COLLISION[mass.kind]))
    moves += pushes

    if rules.mountains:
        mountains = [PlaceMountain(seat, marker.kind, marker.edge) for marker in state.weather]
        if state.player.holds(MOUNTAIN):
            moves += mountains
        else:
            barred += [(move, "it takes a mountain from the hand") for move in mountains]
    return Choose(seat, moves, "Take, place or push", barred)


@cache
def _placements(seat: int, cold: bool, warm: bool, lake: bool) -> tuple[tuple[Place, str], ...]:
    return (
        (Place(seat, COLD), "" if cold else "it takes a cold mass from the hand"),
        (Place(seat, WARM), "" if warm else "it takes a warm mass from the hand"),
        (Place(seat, LAKE), "" if lake and warm else "it takes a lake and a warm mass"),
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
    moves = [_put(seat, thing, square) for square in free_squares(rules, state, thing)]
    reasons = dict.fromkeys(state.lakes if thing == LAKE else (), "a lake is already there")
    reasons |= {mass.square: "a mass is already there" for mass in state.masses}
    barred = [(_put(seat, thing, square), reason) for square, reason in reasons.items()]
    what = "lake" if thing == LAKE else f"{thing} mass"
    return Choose(seat, moves, f"Where does the {what} go?", barred)


def take(rules: WeatherRules, state: State, event: Take) -> State:
    return _end_turn(state, players=_hand_changed(state, (event.thing,), +1))


def place(rules: WeatherRules, state: State, event: Place) -> State:
    return replace(state, stage="placing", placing=event.thing)


def put_down(rules: WeatherRules, state: State, event: Put) -> State:
    mass = Mass(event.square, COLD if event.thing == COLD else WARM, event.seat)
    return _end_turn(
        state,
        players=_hand_changed(state, COSTS[event.thing], -1),
        masses=(*state.masses, mass),
        lakes=(*state.lakes, event.square) if event.thing == LAKE else state.lakes,
        placing="",
    )


def push(rules: WeatherRules, state: State, event: Push) -> State:
    moved = Mass(event.square, event.mass, event.seat)
    masses = tuple(moved if mass.square == event.source else mass for mass in state.masses)
    return _end_turn(state, masses=masses)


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
    player = state.player
    hand = player.hand
    for index in map(THINGS.index, things):
        hand = put(hand, index, hand[index] + by)
    return state.with_player(state.seat, replace(player, hand=hand))


def _end_turn(state: State, **changes: Any) -> State:
    now = state.round + (state.seat == SEATS[-1])
    return replace(state, seat=other(state.seat), round=now, stage="move", **changes)
