"""The only secret is a ballot, until the votes are counted."""

from random import Random

from takeback.core import Event, replace

from .events import Vote
from .options import MadRules
from .state import AGAINST, FOR, HIDDEN, State


def view(rules: MadRules, state: State, seat: int) -> State:
    if not state.ballots:
        return state
    ballots = tuple(
        HIDDEN if ballot and voter != seat else ballot
        for voter, ballot in enumerate(state.ballots, 1)
    )
    return replace(state, ballots=ballots)


def seen(rules: MadRules, state: State, event: Event, seat: int) -> Event:
    if isinstance(event, Vote) and event.seat != seat:
        return Vote(event.seat, HIDDEN)
    return event


def imagine(rules: MadRules, view: State, seat: int, rng: Random) -> State:
    if HIDDEN not in view.ballots:
        return view
    ballots = tuple(
        (FOR if rng.random() < 0.5 else AGAINST) if ballot == HIDDEN else ballot
        for ballot in view.ballots
    )
    return replace(view, ballots=ballots)
