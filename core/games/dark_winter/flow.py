"""The order of a day, the deaths and goals that interrupt it, and the end."""

from collections.abc import Callable
from typing import Any

from takeback.core import Event, Happen, Over, Prompt, replace

from . import daytime, dealing, evening, goals, house, missions, morning, night, sites
from .events import Death, GoalMet
from .options import WinterRules
from .state import HOUSE, NOTHING, Character, Goods, State

_PHASES = (
    ("Set-up", dealing),
    ("Morning", morning),
    ("Daytime", daytime),
    ("Daytime", house),
    ("Daytime", sites),
    ("Evening", evening),
    ("Evening", missions),
    ("Night", night),
)


def setup(rules: WinterRules, players: int) -> State:
    state = State(
        tuple(Character(seat) for seat in range(1, players + 1)),
        Goods(rules.start_food, rules.start_wood, rules.start_alcohol, rules.start_medicine),
        rules.start_damage,
    )
    return dealing.begin(rules, state)


def prompt(rules: WinterRules, state: State) -> Prompt:
    if state.dying:
        dead = state.characters[state.dying[0] - 1]
        food = rules.corpse_food if dead.place == HOUSE else 0
        return Happen(Death(dead.seat, dead.cause, dead.place, food))
    if rules.personal_goals and (met := goals.newly_met(rules, state)):
        return Happen(met)
    return _STEPS[state.step](rules, state)


def reduce(rules: WinterRules, state: State, event: Event) -> State:
    after = _REDUCERS[type(event)](rules, state, event)
    return goals.count_progress(rules, state, event, after) if rules.personal_goals else after


def round_of(rules: WinterRules, state: State) -> int:
    return state.day


def phase(rules: WinterRules, view: State) -> str:
    # While a death is being told, the step has already moved on to what follows it.
    return "A death" if view.dying else _PHASE_NAMES.get(view.step, "")


def _death(rules: WinterRules, state: State, event: Death) -> State:
    dead = state.characters[event.seat - 1]
    return replace(
        state,
        characters=state.having(replace(dead, pack=NOTHING)),
        store=state.store.plus("food", event.food),
        lost=state.lost + dead.pack,
        dying=state.dying[1:],
        step=state.step if state.living else "over",
    )


def _over(rules: WinterRules, state: State) -> Prompt:
    return Over("all-dead", scores=(state.days,) * len(state.characters))


_PHASE_NAMES = {step: name for name, part in _PHASES for step in part.STEPS}
_STEPS: dict[str, Callable[[WinterRules, State], Prompt]] = {
    step: ask for _, part in _PHASES for step, ask in part.STEPS.items()
} | {"over": _over}
_REDUCERS: dict[type[Event], Callable[[WinterRules, State, Any], State]] = {
    kind: reducer for _, part in _PHASES for kind, reducer in part.REDUCERS.items()
} | {Death: _death, GoalMet: goals.goal_met}
