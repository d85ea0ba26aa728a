"""Only Control knows the Death Numbers, but every roll tells the carriers something of them."""

from random import Random

from takeback.core import Event, replace

from .events import NumberDrawn, PickNumbers
from .options import NoMaskRules
from .picking import any_set
from .state import CONTROL, HIDDEN, State


def view(rules: NoMaskRules, state: State, seat: int) -> State:
    if _knows(state, seat):
        return state
    return replace(state, numbers=tuple([(HIDDEN,) * len(each) for each in state.numbers]))


def seen(rules: NoMaskRules, state: State, event: Event, seat: int) -> Event:
    if seat != CONTROL and isinstance(event, PickNumbers):
        return replace(event, numbers=(HIDDEN,) * len(event.numbers))
    if seat != CONTROL and isinstance(event, NumberDrawn):
        return replace(event, number=HIDDEN)
    return event


def imagine(rules: NoMaskRules, view: State, seat: int, rng: Random) -> State:
    if _knows(view, seat):
        return view
    numbers = tuple(
        any_set(len(each), rules.sides, rng, *shown(view, index))
        for index, each in enumerate(view.numbers)
    )
    return replace(view, numbers=numbers)


def shown(view: State, index: int) -> tuple[set[int], set[int]]:
    """The numbers that the rolls have shown to be in a set, and those shown not to be."""
    rolled: set[int] = set()
    fatal: set[int] = set()
    for outing in view.outings:
        if outing.roll and view.set_of(outing.seat) == index:
            rolled.update((outing.roll, *outing.rolls))
            fatal.update((outing.roll,) if outing.died else outing.fatal)
    # A death that is about to happen is not in its outing yet.
    if view.stage in ("carrier dies", "contact dies") and view.set_of(view.today.seat) == index:
        fatal.add((view.today.roll, *view.today.rolls)[-1])
    return fatal, rolled - fatal


def _knows(state: State, seat: int) -> bool:
    return seat == CONTROL or state.stage == "over"
