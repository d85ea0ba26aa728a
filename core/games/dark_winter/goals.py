"""Personal goals: what counts towards each, and when one is met. They change nothing else."""

from takeback.core import Event, replace

from .events import Cook, Defend, Dusk, Fire, GoalMet, Heal, Repair, Wake
from .options import WinterRules
from .sheets import Goal
from .state import Character, State

_CHORES: dict[type[Event], str] = {
    Cook: "cook",
    Fire: "light a fire",
    Repair: "repair",
    Heal: "heal",
}
_COUNTED = {Wake, Dusk, Defend, *_CHORES}


def goal_of(rules: WinterRules, character: Character) -> Goal:
    return rules.goal_cards.by_name[character.goal]


def open_task(rules: WinterRules, character: Character) -> str:
    """The task that this character has yet to finish, or ""."""
    return goal_of(rules, character).task if character.goal and not character.goal_met_on else ""


def count_progress(rules: WinterRules, before: State, event: Event, after: State) -> State:
    """The state after an event, with whatever the event did for each goal added."""
    if type(event) not in _COUNTED:
        return after
    for c in before.living:
        if (task := open_task(rules, c)) and (gain := _gain(task, c, before, event)):
            further = replace(after.characters[c.seat - 1], goal_progress=c.goal_progress + gain)
            after = replace(after, characters=after.having(further))
    return after


def _gain(task: str, character: Character, before: State, event: Event) -> int:
    match event:
        case Wake(health):
            healthy = task == "be healthy on day" and not character.illness
            return int(health[character.seat - 1] > 0 and (healthy or task == "be alive on day"))
        case Dusk() if task.startswith("bring home "):
            return character.pack[task.removeprefix("bring home ")]
        case Dusk():
            return int(task == f"visit the {character.place}")
        case Defend(seats):
            return int(task == "defend the house" and character.seat in seats)
    return int(task == _CHORES[type(event)] and character.seat == before.queue[0])


def newly_met(rules: WinterRules, state: State) -> GoalMet | None:
    for c in state.characters:
        if open_task(rules, c) and c.goal_progress >= goal_of(rules, c).amount:
            return GoalMet(c.seat, c.goal)
    return None


def goal_met(rules: WinterRules, state: State, event: GoalMet) -> State:
    done = replace(state.characters[event.seat - 1], goal_met_on=state.day)
    return replace(state, characters=state.having(done))


def out_of_reach(rules: WinterRules, character: Character) -> bool:
    task = open_task(rules, character)
    spoiled = task == "be healthy on day" and character.illness > 0
    return bool(task) and (spoiled or not character.alive)
