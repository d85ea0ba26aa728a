"""The order of play."""

from collections.abc import Callable
from typing import Any

from takeback.core import Event, Over, Prompt

from . import day, events, picking
from .measures import standings
from .options import NoMaskRules
from .state import CONTROL, State

_ASK: dict[str, Callable[[NoMaskRules, State], Prompt]] = {
    "picking": picking.ask,
    "drawing": picking.ask_draw,
    "morning": day.ask_to_play,
    "own roll": day.ask_own_roll,
    "carrier dies": day.ask_carrier_death,
    "exposing": day.ask_exposure,
    "contact roll": day.ask_contact_roll,
    "contact dies": day.ask_contact_death,
    "night": day.ask_night,
    "over": lambda rules, state: Over(state.ending, (), standings(rules, state)),
}

_REDUCE: dict[type[Event], Callable[[NoMaskRules, State, Any], State]] = {
    events.PickNumbers: picking.pick,
    events.DrawNumbers: picking.begin_draw,
    events.NumberDrawn: picking.add_drawn,
    events.PlayDay: day.play,
    events.OwnRoll: day.own_roll,
    events.CarrierDies: day.carrier_dies,
    events.Expose: day.expose,
    events.ContactRoll: day.contact_roll,
    events.ContactDies: day.contact_dies,
    events.DayEnds: day.end_day,
}


def setup(rules: NoMaskRules, players: int) -> State:
    return State(carriers=tuple(range(CONTROL + 1, players + 1)))


def prompt(rules: NoMaskRules, state: State) -> Prompt:
    return _ASK[state.stage](rules, state)


def reduce(rules: NoMaskRules, state: State, event: Event) -> State:
    return _REDUCE[type(event)](rules, state, event)


def round_of(rules: NoMaskRules, state: State) -> int:
    return state.day


def phase(rules: NoMaskRules, view: State) -> str:
    if not view.day:
        return ""
    kind = day.kind_of_day(rules, view.day)
    return "" if kind == day.ORDINARY else kind
