"""The panels for the reward, skills, missions and personal goals. Each shows only while in play."""

from collections.abc import Sequence

from takeback.core import Line, Panel, Span, Table, Text, join_with_and

from .goals import goal_of, out_of_reach
from .missions import last_day, next_mission_day, terms
from .options import WinterRules
from .rewards import next_reward_day
from .state import Character, State
from .wish_words import goal_text, skill_text

CARD_LINES = 7
"""The cards' panel keeps this height, so that the smaller panels stack up beside it."""


def _next_morning(view: State) -> int:
    """The first day whose reward and mission are still to come."""
    return view.day + (
        view.step not in ("deal-skill", "deal-goal", "dawn", "reward", "new-mission")
    )


def reward(rules: WinterRules, view: State) -> list[Line]:
    """A line on the next staged reward, if one is still to come."""
    day = next_reward_day(rules, _next_morning(view))
    return [Span(f"Day {day} brings {rules.staged_reward} of each.", "info")] if day else []


def cards(rules: WinterRules, view: State, names: Sequence[Span]) -> Panel | None:
    """Each character's skill and goal, the mission, and the next reward."""
    parts = {
        "skills": rules.skills,
        "goals": rules.personal_goals,
        "mission": rules.missions or view.mission,
    }
    if not any(parts.values()):
        return None
    lines = _characters(rules, view, names) if rules.skills or rules.personal_goals else []
    lines += [*_mission(rules, view), *reward(rules, view)]
    title = join_with_and([part for part, shown in parts.items() if shown]).capitalize()
    return Text(title, [*lines, *[""] * (CARD_LINES - len(lines))])


def _characters(rules: WinterRules, view: State, names: Sequence[Span]) -> list[Line]:
    name_width = max(len(name.text) for name in names) + 1
    skill_width = max(len(c.skill) for c in view.characters) + rules.skills
    return [
        (
            Span(name.text.ljust(name_width), name.tone),
            Span(c.skill.ljust(skill_width), "strong" if c.alive else "dim"),
            _goal(rules, c),
        )
        for c, name in zip(view.characters, names, strict=True)
    ]


def _goal(rules: WinterRules, character: Character) -> Span:
    if not character.goal:
        return Span("")
    goal = goal_of(rules, character)
    text = goal_text(goal).replace("visit the ", "").replace("bring home", "bring")
    if character.goal_met_on:
        return Span(f"✓ {text}", "good")
    if out_of_reach(rules, character):
        return Span(f"✗ {text}", "dim")
    return Span(text if goal.task.endswith("on day") else f"{text} ({character.goal_progress})")


def _mission(rules: WinterRules, view: State) -> list[Line]:
    if view.mission:
        price, gain = terms(rules, view.mission)
        due = last_day(rules, view.mission_day)
        when = "tonight" if due <= view.day else f"on day {due}"
        give = Span(str(price), "warn" if view.store.lacks(price) else "good")
        return [Span(f"Mission: {view.mission}, due {when}", "strong"), (give, f" → {gain}")]
    day = next_mission_day(rules, _next_morning(view))
    return [Span(f"The next mission comes on day {day}.", "dim")] if day else []


def skill_guide(rules: WinterRules, view: State) -> list[Panel]:
    held = dict.fromkeys(c.skill for c in view.living if c.skill)
    rows: list[list[Line]] = [
        [Span(name, "strong"), skill_text(rules, rules.skill_cards.by_name[name])] for name in held
    ]
    return [Table("What the skills do", (), rows, extra=True)] if rows else []
