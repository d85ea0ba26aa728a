"""The columns of the three sheets that a designer can edit: skills, missions and goals."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from takeback.core import Refused, kit


class Skill(kit.Card):
    effect: Literal["more food", "better repairs", "cheaper healing", "ignore cold"]
    amount: int


class Mission(kit.Card):
    give_food: int = 0
    give_wood: int = 0
    give_alcohol: int = 0
    give_medicine: int = 0
    get_food: int = 0
    get_wood: int = 0
    get_alcohol: int = 0
    get_medicine: int = 0


class Goal(kit.Card):
    task: Literal[
        "be alive on day",
        "be healthy on day",
        "visit the factory",
        "visit the supermarket",
        "visit the hospital",
        "bring home food",
        "bring home wood",
        "bring home alcohol",
        "bring home medicine",
        "cook",
        "light a fire",
        "repair",
        "heal",
        "defend the house",
    ]
    amount: int


SKILLS = kit.read_cards(Path(__file__).with_name("skills.csv"), Skill, "skill_cards")
MISSIONS = kit.read_cards(Path(__file__).with_name("missions.csv"), Mission, "mission_cards")
GOALS = kit.read_cards(Path(__file__).with_name("goals.csv"), Goal, "goal_cards")


def refuse_numbers_below(least: int, cells: Mapping[str, object]) -> None:
    """A card may always have 0 copies, which takes it out of the game."""
    for name, value in cells.items():
        if type(value) is int and value < least and not name.endswith(".copies"):
            raise Refused(f"{name} must be {least} or more, so it cannot be {value}.")
