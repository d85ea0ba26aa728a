"""Before the first morning, each character is dealt a skill and a goal, if those are in play."""

from collections import Counter
from collections.abc import Iterable

from takeback.core import Prompt, draw, replace

from .events import GoalDealt, SkillDealt
from .options import WinterRules
from .state import State


def undrawn(deck: Iterable[str], drawn: Iterable[str]) -> Counter[str]:
    """How many copies of each card are still in the deck."""
    return Counter(map(str, deck)) - Counter(drawn)


def begin(rules: WinterRules, state: State) -> State:
    if rules.skills and (seats := _seats(state, len(rules.skill_cards))):
        return replace(state, step="deal-skill", queue=seats)
    return _begin_goals(rules, state)


def _begin_goals(rules: WinterRules, state: State) -> State:
    if rules.personal_goals and (seats := _seats(state, len(rules.goal_cards))):
        return replace(state, step="deal-goal", queue=seats)
    return state


def _seats(state: State, cards: int) -> tuple[int, ...]:
    """If a sheet has too few cards, the last seats go without."""
    return tuple([c.seat for c in state.characters[:cards]])


def ask_skill(rules: WinterRules, state: State) -> Prompt:
    seat, deck = state.queue[0], undrawn(rules.skill_cards, (c.skill for c in state.characters))
    return draw(f"skill seat {seat}", SkillDealt, deck, "Which skill is dealt?", seat)


def skill_dealt(rules: WinterRules, state: State, event: SkillDealt) -> State:
    characters = state.having(replace(state.actor, skill=event.skill))
    state = replace(state, characters=characters, queue=state.queue[1:])
    return state if state.queue else _begin_goals(rules, replace(state, step="dawn"))


def ask_goal(rules: WinterRules, state: State) -> Prompt:
    seat, deck = state.queue[0], undrawn(rules.goal_cards, (c.goal for c in state.characters))
    return draw(f"goal seat {seat}", GoalDealt, deck, "Which goal is dealt?", seat)


def goal_dealt(rules: WinterRules, state: State, event: GoalDealt) -> State:
    characters = state.having(replace(state.actor, goal=event.goal))
    state = replace(state, characters=characters, queue=state.queue[1:])
    return state if state.queue else replace(state, step="dawn")


STEPS = {"deal-skill": ask_skill, "deal-goal": ask_goal}
REDUCERS = {SkillDealt: skill_dealt, GoalDealt: goal_dealt}
