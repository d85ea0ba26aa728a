"""Race up a mountain. The weather is rolled first, and each way of climbing suits one weather.

Everybody has as many turns, so no seat is favoured.
"""

from typing import Annotated

from takeback.core import Choose, Event, Frozen, Option, Over, Rules, put, replace, roll

players = 2
max_rounds = 40


class Mountain(Rules):
    top: Annotated[int, Option("The height that ends it", 10, 100)] = 36
    rope: Annotated[int, Option("What the rope climbs at best", 0, 9)] = 3
    head_start: Annotated[int, Option("Height of seat 2", 0, 10)] = 0
    snowball: Annotated[int, Option("Extra height for the leader", 0, 5)] = 0
    avalanche: Annotated[int, Option("Percent chance to fall from high up", 0, 100)] = 0
    photo_finish: Annotated[int, Option("A gap that still counts as level", 0, 10)] = 0
    lottery: Annotated[int, Option("Percent chance that lots pick the winner", 0, 100)] = 0


class Walk(Event):
    pass


class Rope(Event):
    pass


class Axe(Event):
    pass


class Rolled(Event):
    face: int


class State(Frozen):
    heights: tuple
    seat: int = 1
    round: int = 1
    weather: int = 0
    gain: int | None = None
    lot: int = 0
    leader: int = 0


WAYS = Walk(), Rope(), Axe()


def setup(rules, players):
    return State((0, rules.head_start))


def prompt(rules, state):
    first, second = state.heights
    if state.seat == 1 and max(first, second) >= rules.top:
        if not state.lot:
            return roll("lots", Rolled, 200)
        if state.lot <= 2 * rules.lottery:
            return Over("lots", [1 + state.lot % 2])
        level = abs(first - second) <= rules.photo_finish
        return Over("summit", [1, 2] if level else [1 + (second > first)])
    if not state.weather:
        return roll(f"weather {state.seat}", Rolled, 3)
    return (
        Choose(state.seat, WAYS) if state.gain is None else roll(f"grip {state.seat}", Rolled, 500)
    )


def reduce(rules, state, event):
    if state.seat == 1 and max(state.heights) >= rules.top:
        return replace(state, lot=event.face)
    if not state.weather:
        return replace(state, weather=event.face)
    if state.gain is None:
        best = rules.rope if isinstance(event, Rope) else 3
        return replace(state, gain=best - 2 * (WAYS.index(event) + 1 != state.weather))
    here = state.heights[state.seat - 1]
    here += state.gain + event.face % 5 + rules.snowball * (state.leader == state.seat)
    if here > rules.top // 2 and event.face <= 5 * rules.avalanche:
        here = 0
    heights = put(state.heights, state.seat - 1, here)
    if state.seat == 1:
        return State(heights, 2, state.round, leader=state.leader)
    return State(
        heights,
        1,
        state.round + 1,
        leader=(heights[0] > heights[1]) + 2 * (heights[1] > heights[0]),
    )


def round_of(rules, state):
    return state.round


def standings(rules, state):
    return state.heights
