"""The daytime's order: all pick a place, then those at home act, and then the explorers."""

from functools import cache

from takeback.core import Choose, Prompt, replace

from .events import Explore, Stay
from .options import WinterRules
from .state import HOUSE, State

STAY = Stay()
EXPLORE = {site: Explore(site) for site in ("factory", "supermarket", "hospital")}


def ask_plan(rules: WinterRules, state: State) -> Prompt:
    return _plan(state.queue[0])


@cache
def _plan(seat: int) -> Choose:
    return Choose(seat, (STAY, *EXPLORE.values()), "Where to spend the day?")


def stay(rules: WinterRules, state: State, event: Stay) -> State:
    return _next_planner(state)


def explore(rules: WinterRules, state: State, event: Explore) -> State:
    explorer = replace(state.actor, place=event.site)
    return _next_planner(replace(state, characters=state.having(explorer)))


def _next_planner(state: State) -> State:
    if len(state.queue) > 1:
        return replace(state, queue=state.queue[1:])
    living = state.living
    home = [c.seat for c in living if c.place == HOUSE]
    away = [c.seat for c in living if c.place != HOUSE]
    return _begin_turn(state, (*home, *away))


def end_turn(state: State) -> State:
    return _begin_turn(state, state.queue[1:])


def _begin_turn(state: State, queue: tuple[int, ...]) -> State:
    step = "dusk"
    if queue:
        step = "house" if state.characters[queue[0] - 1].place == HOUSE else "site"
    return replace(state, step=step, queue=queue, acted=False, dice=())


STEPS = {"plan": ask_plan}
REDUCERS = {Stay: stay, Explore: explore}
