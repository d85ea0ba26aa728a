"""Roll a die as often as you dare and bank the sum; a 1 loses all that is not banked.

The first to bank 100 wins. John Scarne described the game in 1945.
"""

from random import Random
from typing import Annotated

from takeback.core import (
    Choose,
    Event,
    Frozen,
    Hooks,
    Names,
    Option,
    Over,
    Prompt,
    Rules,
    put,
    replace,
    roll,
)

players = range(2, 7)
endings = {"target-reached": "Somebody has banked enough."}


class PigRules(Rules, frozen=True):
    target: Annotated[int, Option("Banked points that win", 1, 1000)] = 100
    head_start: Annotated[int, Option("Points for all but seat 1", 0, 50, setup_only=True)] = 0


class Roll(Event, frozen=True, tag="roll"):
    pass


class Hold(Event, frozen=True, tag="hold"):
    pass


class Rolled(Event, frozen=True, tag="rolled"):
    face: int


class State(Frozen, frozen=True):
    banked: tuple[int, ...]
    pot: int = 0
    seat: int = 1
    round: int = 1
    rolling: bool = False


def setup(rules: PigRules, players: int) -> State:
    return State(banked=(0,) + (rules.head_start,) * (players - 1))


def prompt(rules: PigRules, state: State) -> Prompt:
    best = max(state.banked)
    if best >= rules.target:
        return Over("target-reached", [state.banked.index(best) + 1], state.banked)
    if state.rolling:
        stream = f"round {state.round}, seat {state.seat}"
        return roll(stream, Rolled, question="Roll the die", seat=state.seat)
    return Choose(state.seat, [Roll(), Hold()] if state.pot else [Roll()])


def reduce(rules: PigRules, state: State, event: Event) -> State:
    match event:
        case Roll():
            return replace(state, rolling=True)
        case Rolled(face=1):
            return next_turn(state, gain=0)
        case Rolled(face=face):
            return replace(state, pot=state.pot + face, rolling=False)
        case _:
            return next_turn(state, gain=state.pot)


def next_turn(state: State, gain: int) -> State:
    banked = put(state.banked, state.seat - 1, state.banked[state.seat - 1] + gain)
    seat = state.seat % len(banked) + 1
    return State(banked, seat=seat, round=state.round + (seat == 1))


def round_of(rules: PigRules, state: State) -> int:
    return state.round


def standings(rules: PigRules, state: State) -> tuple[int, ...]:
    return state.banked


def describe(rules: PigRules, view: State, event: Event, names: Names) -> str:
    match event:
        case Roll():
            return f"{names[view.seat]} rolls"
        case Rolled(face=1):
            return f"; a 1, and {view.pot} points are gone"
        case Rolled(face=face):
            return f"; a {face}, for a pot of {view.pot + face}"
        case _:
            return f"{names[view.seat]} banks {view.pot}"


def hold_at_20(rules: PigRules, view: State, choice: Choose, rng: Random) -> Event:
    enough = view.pot >= 20 or view.banked[view.seat - 1] + view.pot >= rules.target
    return Hold() if enough else Roll()


bots = {"hold-at-20": hold_at_20}
default_bot = "hold-at-20"

# Optional: with this line, a type checker holds the functions to the same rules and state.
hooks = Hooks(setup, prompt, reduce, round_of, describe=describe, standings=standings, bots=bots)
