"""The chess clock."""

from functools import partial

from takeback.core import Choose, Clock, Happen, replace

from .events import Elapse, TimeOut
from .options import WeatherRules
from .state import State, ms_left


def timed(rules: WeatherRules, state: State, choice: Choose) -> Choose | Happen:
    left = ms_left(rules, state.player)
    if not left:
        return Happen(TimeOut(state.seat, rules.timeout_points))
    # The action is the one decision that every turn has, so a bot pays for its turn there.
    bot_ms = 1000 * rules.bot_seconds if state.stage == "action" else 0
    return replace(choice, clock=Clock(left, partial(Elapse, state.seat), bot_ms))


def elapse(rules: WeatherRules, state: State, event: Elapse) -> State:
    player = replace(state.player, used_ms=state.player.used_ms + event.ms)
    return replace(state, players=state.with_player(event.seat, player))


def time_out(rules: WeatherRules, state: State, event: TimeOut) -> State:
    return replace(
        state,
        players=state.scored(event.seat, event.points),
        record=(*state.record, event),
        stage="out of time",
    )
