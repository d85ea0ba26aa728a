"""The numbers that a designer asks about."""

from collections import Counter
from functools import cache
from typing import TypeAlias

from .board import Board, board_of
from .events import Arrive, Cross, Evaporate, PlaceMountain, TimeOut, WeatherForms
from .options import WeatherRules
from .routes import distances
from .state import SEATS, WEATHERS, State

Figures: TypeAlias = dict[str | tuple[str, int], float]

_COUNTS = {
    "goals": "Goals reached",
    "points_goals": "Points from reaching goals",
    **{f"points_{w}": f"Points from crossing {w}" for w in WEATHERS},
    "points_clock": "Points from running out of time",
    **{f"{w}_made": f"Markers of {w} made" for w in WEATHERS},
    **{f"{w}_crossed_by_maker": f"Markers of {w} made, and crossed by the maker" for w in WEATHERS},
    **{
        f"{w}_crossed_by_opponent": f"Markers of {w} made, and crossed by the maker's opponent"
        for w in WEATHERS
    },
    "lakes_evaporated": "Lakes evaporated",
    "mountains_placed": "Markers removed by a mountain",
}

measure_help = {
    **_COUNTS,
    "margin": "Points between the two players at the end",
    "score": "Points so far",
    "hand": "Things in the hand",
    "masses": "Own masses on the board",
    "weather": "Weather markers on the board",
}

questions = {
    "Where do winners' and losers' points come from?": """\
SELECT source, rules_hash, won, m.name AS points, round(avg(value), 2) AS mean
FROM distinct_sessions JOIN seats USING (session_id) JOIN measures m USING (session_id, seat)
WHERE game = 'weather-or-not' AND starts_with(m.name, 'points_')
GROUP BY ALL ORDER BY ALL""",
    "What becomes of the weather that is made?": """\
SELECT source, rules_hash, data ->> 'weather' AS weather,
    count(*) FILTER (kind = 'weather') AS made,
    count(*) FILTER (kind = 'cross' AND (data ->> 'maker')::INT = seat) AS crossed_by_maker,
    count(*) FILTER (kind = 'cross' AND (data ->> 'maker')::INT <> seat) AS crossed_by_opponent,
    count(*) FILTER (kind = 'place-mountain') AS removed_by_mountain
FROM distinct_sessions JOIN events USING (session_id)
WHERE game = 'weather-or-not' AND main_line AND kind IN ('weather', 'cross', 'place-mountain')
GROUP BY ALL ORDER BY ALL""",
}


def measures(rules: WeatherRules, state: State) -> Figures:
    counts: Counter[tuple[str, int]] = Counter()
    for event in state.record:
        match event:
            case Arrive(seat, points):
                counts["goals", seat] += 1
                counts["points_goals", seat] += points
            case Cross(seat, weather, _, maker, points):
                by = "maker" if seat == maker else "opponent"
                counts[f"{weather}_crossed_by_{by}", maker] += 1
                counts[f"points_{weather}", seat] += points
            case WeatherForms(seat, weather):
                counts[f"{weather}_made", seat] += 1
            case Evaporate(seat):
                counts["lakes_evaporated", seat] += 1
            case PlaceMountain(seat):
                counts["mountains_placed", seat] += 1
            case TimeOut(seat, points):
                counts["points_clock", seat] += points

    applies = {"points_clock": rules.clock_seconds > 0, "mountains_placed": rules.mountains}
    found: Figures = {"margin": abs(state.players[0].score - state.players[1].score)}
    for name in _COUNTS:
        each = {(name, seat): counts[name, seat] for seat in SEATS}
        if applies.get(name, True) or any(each.values()):
            found[name] = sum(each.values())
            found.update(each.items())
    return found


def figures(rules: WeatherRules, state: State) -> Figures:
    found: Figures = {"weather": len(state.weather)}
    for seat, player in zip(SEATS, state.players, strict=True):
        found["score", seat] = player.score
        found["hand", seat] = sum(player.hand)
        found["masses", seat] = sum(mass.owner == seat for mass in state.masses)
    return found


def standings(rules: WeatherRules, state: State) -> list[float]:
    """Scores, with credit for the way already walked to the next goal."""
    board, points, (first, second) = board_of(rules), rules.goal_points, state.players
    return [
        first.score + points * _progress(board, first.pawn, first.goal),
        second.score + points * _progress(board, second.pawn, second.goal),
    ]


@cache
def _progress(board: Board, pawn: int, goal: int) -> float:
    return 1 - distances(board, goal)[pawn] / board.size if goal else 0
