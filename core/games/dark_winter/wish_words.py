"""Sentences, labels and story lines for the reward, skills, missions and personal goals."""

from takeback.core import Event, Label, Names, join_with_and, plural

from . import events as e
from .goals import goal_of
from .missions import last_day, terms
from .options import WinterRules
from .sheets import Goal, Skill
from .state import State


def skill_text(rules: WinterRules, skill: Skill) -> str:
    n = skill.amount
    match skill.effect:
        case "more food":
            return f"the day's first food loot gives {n} more"
        case "better repairs":
            return f"a repair removes {n} more damage"
        case "cheaper healing":
            return f"healing costs {'no' if n >= rules.heal_alcohol else f'{n} less'} alcohol"
    if n == 1:
        return "the day's first cold from the factory is ignored"
    return f"cold from the factory is ignored {n} times a day"


def goal_text(goal: Goal) -> str:
    task, n = goal.task, goal.amount
    if task.endswith("on day"):
        return f"{task} {n}"
    if task.startswith("bring home "):
        return f"bring home {n} {task.removeprefix('bring home ')}"
    return f"{task} {({1: 'once', 2: 'twice'}).get(n, f'{n} times')}"


def describe(rules: WinterRules, view: State, event: Event, names: Names) -> str | None:
    match event:
        case e.SkillDealt(skill):
            does = skill_text(rules, rules.skill_cards.by_name[skill])
            return f"{names[view.queue[0]]} is dealt the skill {skill}: {does}"
        case e.GoalDealt(goal):
            task = goal_text(rules.goal_cards.by_name[goal])
            return f"{names[view.queue[0]]} is dealt the goal {goal}: {task}"
        case e.GoalMet(seat, goal):
            return f"{names[seat]} meets the goal to {goal_text(rules.goal_cards.by_name[goal])}"
        case e.Reward(amount):
            return f"Supplies arrive, and the store gains {amount} of each resource"
        case e.MissionDrawn(mission):
            price, reward = terms(rules, mission)
            due = f"by the evening of day {last_day(rules, view.day)}"
            return f"The mission {mission} is drawn: hand in {price} {due} to get {reward}"
        case e.HandIn():
            price, reward = terms(rules, view.mission)
            return f"The table completes {view.mission}: it hands in {price} and gets {reward}"
        case e.Postpone():
            if short := view.store.lacks(terms(rules, view.mission)[0]):
                return f"The mission {view.mission} must wait, as the store has too little {short}"
            return f"The table leaves the mission {view.mission} until tomorrow"
        case e.Decline():
            return f"The table declines the mission {view.mission}"
        case e.MissionMissed():
            short = view.store.lacks(terms(rules, view.mission)[0])
            return f"The mission {view.mission} is missed, as the store has too little {short}"
    return None


def label(rules: WinterRules, view: State, move: Event) -> Label | None:
    match move:
        case e.HandIn():
            price, reward = terms(rules, view.mission)
            return Label("Hand in the goods", f"give {price}; get {reward}")
        case e.Postpone():
            due = last_day(rules, view.mission_day)
            return Label("Not tonight", f"the mission stays open until the evening of day {due}")
        case e.Decline():
            return Label("Decline", "keep the goods; the mission is discarded")
    return None


def story(rules: WinterRules, state: State, names: Names) -> list[str]:
    told = []
    if state.missions_drawn:
        drawn, done = plural(len(state.missions_drawn), "mission"), state.missions_done
        which = f"{len(done)}: {join_with_and(done)}" if done else "none"
        told.append(f"Of {drawn}, the house completed {which}.")
    for c in state.characters:
        if c.goal:
            who, goal = names[c.seat], f"the goal to {goal_text(goal_of(rules, c))}"
            if c.goal_met_on:
                told.append(f"On day {c.goal_met_on}, {who} met {goal}.")
            else:
                told.append(f"{who} {'has not yet met' if c.alive else 'did not meet'} {goal}.")
    return told
