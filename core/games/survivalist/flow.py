"""The game as a list of things to do. The first decides the prompt; an event changes the list."""

from takeback.core import Event, Over, Prompt, replace

from . import fights, hand, marching, moving, opening, turn, zombie_cards
from .opening import setup
from .options import SurvivalistRules
from .state import SAFE, Apply, Ask, Due, State

__all__ = ["phase", "prompt", "reduce", "round_of", "setup"]

_PHASES = (opening, turn, moving, hand, fights, zombie_cards, marching)
_ASK: dict[str, Ask] = {kind: ask for part in _PHASES for kind, ask in part.ASK.items()}
_DUE: dict[str, Due] = {kind: due for part in _PHASES for kind, due in part.DUE.items()}
_APPLY: dict[type[Event], Apply] = {
    kind: apply for part in _PHASES for kind, apply in part.APPLY.items()
}


def prompt(rules: SurvivalistRules, state: State) -> Prompt:
    if state.todo:
        task = state.todo[0]
        return _ASK[task.kind](rules, state, task)
    safe = [seat for seat, player in enumerate(state.players, 1) if player.status == SAFE]
    if len(safe) == len(state.players):
        return Over("all-safe", safe)
    return Over("some-safe" if safe else "none-safe", safe)


def reduce(rules: SurvivalistRules, state: State, event: Event) -> State:
    state = _APPLY[type(event)](rules, state, event)
    # Drop what has become pointless, such as a fight with zombies that somebody else has killed.
    while todo := state.todo:
        task = todo[0]
        kind = task.kind
        if kind in _DUE and not _DUE[kind](rules, state, task):
            state = replace(state, todo=todo[1:])
        elif kind == "end-turn":
            state = turn.end_turn(state, task.seat)
        else:
            break
    return state


def round_of(rules: SurvivalistRules, state: State) -> int:
    return state.round


def phase(rules: SurvivalistRules, view: State) -> str:
    if not view.todo:
        return ""
    if not view.round:
        return "Set-up"
    kind = view.todo[0].kind
    if kind in ("fight", "verdict"):
        return "Fight"
    return "Turns" if view.turn or kind == "turn" else "Zombie card"
