"""The order of play, and how the game ends."""

from collections.abc import Callable
from typing import Any

from takeback.core import Choose, Event, Happen, Over, Prompt

from . import acting, clock, events, moving, opening
from .options import WeatherRules
from .state import State

_ASK: dict[str, Callable[[WeatherRules, State], Prompt]] = {
    "set-up": opening.ask,
    "move": moving.ask,
    "new goal": lambda rules, state: opening.ask_goal(rules, state, state.seat),
    "action": acting.ask,
    "placing": acting.ask_where,
}

_REDUCE: dict[type[Event], Callable[[WeatherRules, State, Any], State]] = {
    events.Start: opening.start,
    events.Goal: opening.set_goal,
    events.Scatter: opening.scatter,
    events.StartLake: opening.start_lake,
    events.Step: moving.step,
    events.Cross: moving.cross,
    events.Arrive: moving.arrive,
    events.Take: acting.take,
    events.Place: acting.place,
    events.Put: acting.put_down,
    events.Push: acting.push,
    events.Collide: acting.collide,
    events.WeatherForms: acting.form_weather,
    events.Evaporate: acting.evaporate,
    events.PlaceMountain: acting.place_mountain,
    events.Elapse: clock.elapse,
    events.TimeOut: clock.time_out,
}


def setup(rules: WeatherRules, players: int) -> State:
    return State()


def prompt(rules: WeatherRules, state: State) -> Prompt:
    if state.due is not None:
        return Happen(state.due)
    first, second = state.players
    if state.stage == "out of time":
        return _over("out-of-time", first.score, second.score)
    if 0 < rules.target <= (first.score if first.score > second.score else second.score):
        return _over("target-reached", first.score, second.score)
    asked = _ASK[state.stage](rules, state)
    if rules.clock_seconds and isinstance(asked, Choose):
        return clock.timed(rules, state, asked)
    return asked


def _target_reached(rules: WeatherRules, state: State) -> bool:
    first, second = state.players
    return 0 < rules.target <= max(first.score, second.score)


def _over(ending: str, first: int, second: int) -> Over:
    winners = () if first == second else (1,) if first > second else (2,)
    return Over(ending, winners, (first, second))


def reduce(rules: WeatherRules, state: State, event: Event) -> State:
    return _REDUCE[type(event)](rules, state, event)


def round_of(rules: WeatherRules, state: State) -> int:
    return state.round


def phase(rules: WeatherRules, view: State) -> str:
    return "" if _target_reached(rules, view) else view.stage.capitalize()
