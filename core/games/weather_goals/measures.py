"""The numbers that a designer asks about."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from .board import WEATHERS

Figures: TypeAlias = dict[str | tuple[str, int], float]

measure_help = {
    "coin_share": "Share of the edges with weather whose first weather the coin picked",
    "changes_per_edge": "Changes of weather for each edge that has any",
    "changes_by_lake": "Edges that a lake turned to snow from other weather",
    "changes_by_mountain": "Edges that a mountain turned from rain to sun",
    "coin_tosses": "Tosses of the coin",
    "goals_met": "Goals met",
    "goals_missed": "Goals still secret at the end",
    "goals_met_by_rivals": "Goals that were met on another player's turn",
    "goals_met_when_drawn": "Goals that the board already showed when they were drawn",
    **{f"{weather}_edges": f"Edges with {weather} on them" for weather in WEATHERS},
    "masses": "Masses on the board",
    "scored": "Points from the goals met so far",
}


def points_of(rules: Any, goals: Iterable[str]) -> int:
    return sum(rules.cards[goal].points for goal in goals)


def measures(rules: Any, state: Any) -> Figures:
    found: Figures = {}
    if edges := sum(map(bool, state.weather)):
        found["coin_share"] = state.coin_tosses / edges
        found["changes_per_edge"] = (state.changes_by_lake + state.changes_by_mountain) / edges
    for name in ("changes_by_lake", "changes_by_mountain", "coin_tosses"):
        found[name] = getattr(state, name)
    by_seat = {
        "goals_met": [len(goals) for goals in state.met],
        "goals_missed": [len(goals) for goals in state.goals],
        "goals_met_by_rivals": state.met_by_rivals,
        "goals_met_when_drawn": state.met_when_drawn,
    }
    for name, counts in by_seat.items():
        found[name] = sum(counts)
        for seat, count in enumerate(counts, 1):
            found[name, seat] = count
    for weather in WEATHERS:
        found[f"{weather}_edges"] = state.weather.count(weather)
    return found


def figures(rules: Any, state: Any) -> Figures:
    found: Figures = {"masses": sum(map(bool, state.masses))}
    for seat, goals in enumerate(state.met, 1):
        found["scored", seat] = points_of(rules, goals)
    return found
