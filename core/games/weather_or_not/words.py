"""The log's sentences, the labels of moves, and the closing story."""

from takeback.core import Event, Label, Names, Span, join_with_and, plural

from . import events as e
from .board import DIAGONALS, DIRECTIONS, Board, Edge, board_of, edge_between, edge_name, name_of
from .drawing import GLYPHS, cell_of, line_of
from .measures import measures
from .options import WeatherRules
from .routes import distances
from .state import (
    COLD,
    EVAPORATION,
    LAKE,
    MOUNTAIN,
    RAIN,
    SEATS,
    SNOW,
    THUNDERSTORM,
    WARM,
    WEATHERS,
    State,
    ms_left,
)

REASONS = {
    THUNDERSTORM: "Cold air pushed under warm air: a cold front, and a thunderstorm",
    RAIN: "Warm air slid up over cold air: a warm front, and rain",
    SNOW: "Cold air picked up a warm lake's moisture: lake-effect snow",
}
_A = {
    COLD: "a cold mass",
    WARM: "a warm mass",
    LAKE: "a lake",
    MOUNTAIN: "a mountain",
    SNOW: "snow",
    RAIN: "rain",
    THUNDERSTORM: "a thunderstorm",
}
_PLACED = {**_A, LAKE: "a lake with a warm mass"}
_COLLIDING = {
    THUNDERSTORM: (COLD, "warm air"),
    RAIN: (WARM, "cold air"),
    SNOW: (COLD, "warm air over the lake"),
    EVAPORATION: (WARM, "warm air over the lake"),
}
_USES = {
    COLD: "for storms or snow",
    WARM: "for any weather",
    LAKE: "for making snow",
    MOUNTAIN: "to remove weather",
}
_SOURCES = {THUNDERSTORM: "thunderstorms", "clock": "the clock"}
_SHORT = {SNOW: "snow", RAIN: "rain", THUNDERSTORM: "storm"}
"""An 80-column screen has room for 18 characters beside an action."""


def signed(points: int) -> str:
    return f"{points:+d}".replace("-", "−") if points else "0"


def minutes(ms: int) -> str:
    """Rounded up, so that 0:00 means out of time."""
    whole, seconds = divmod(-(-ms // 1000), 60)
    return f"{whole}:{seconds:02d}"


def describe(rules: WeatherRules, view: State, event: Event, names: Names) -> str | None:
    def scores(seat: int, points: int) -> str:
        return f"{signed(points)}, now {view.players[seat - 1].score + points}".replace("-", "−")

    match event:
        case e.Start(seat, square):
            return f"{names[seat]} starts on {name_of(square)}"
        case e.Goal(_, square):
            return f"; the {'next' if view.round else 'first'} goal is {name_of(square)}"
        case e.Scatter(seat, mass, square):
            return f"{names[seat]} has {_A[mass]} on {name_of(square)}"
        case e.StartLake(square):
            return f"A lake lies on {name_of(square)}"
        case e.Step(seat, square):
            return f"{names[seat]} steps to {name_of(square)}"
        case e.Cross(seat, weather, _, maker, points):
            whose = "their own" if maker == seat else f"{names[maker]}'s"
            return f"; crosses {whose} {weather}: {scores(seat, points)}"
        case e.Arrive(seat, points):
            return f"; reaches the goal: {scores(seat, points)}"
        case e.Take(seat, thing):
            return f"{names[seat]} takes {_A[thing]}"
        case e.Place(seat, thing):
            return f"{names[seat]} places {_PLACED[thing]}"
        case e.Put(_, _, square):
            return f"; it goes on {name_of(square)}"
        case e.Push(seat, mass, source, square):
            return f"{names[seat]} pushes {mass} air from {name_of(source)} to {name_of(square)}"
        case e.Collide(seat, makes, source, square):
            mass, met = _COLLIDING[makes]
            pushes = f"{names[seat]} pushes {mass} air from {name_of(source)}"
            return f"{pushes} into the {met} on {name_of(square)}"
        case e.WeatherForms(_, weather, edge):
            return f"{REASONS[weather]} on {edge_name(edge)}{_replacing(view, edge)}"
        case e.Evaporate(_, square):
            return f"Warm air heated warm water: the lake on {name_of(square)} evaporates"
        case e.PlaceMountain(seat, weather, edge):
            return f"{names[seat]} places a mountain on {edge_name(edge)}, which ends the {weather}"
        case e.Elapse(seat, ms):
            left = minutes(ms_left(rules, view.players[seat - 1]) - ms)
            took = f"{ms / 1000:.1f} s ({left} left)"
            # Only before the step is there no line of this player's to carry on.
            return f"{names[seat] if view.stage == 'move' else ';'} thinks for {took}"
        case e.TimeOut(seat, points):
            return f"{names[seat]} runs out of time: {scores(seat, points)}"
    return None


def _replacing(view: State, edge: Edge) -> str:
    old = view.weather_on(edge)
    return f", replacing the {old.kind}" if old else ""


def label(rules: WeatherRules, view: State, move: Event, names: Names) -> Label | None:
    board = board_of(rules)
    match move:
        case e.Step():
            return _step(rules, board, view, move)
        case e.Take(_, thing):
            return Label(f"Take {_A[thing]}", _USES[thing])
        case e.Place(_, thing):
            detail = "with a warm mass" if thing == LAKE else "then pick a square"
            return Label(f"Place {_A[thing]}", detail)
        case e.Put(seat, thing, square):
            cell, lake = cell_of(board, square), thing == LAKE or square in view.lakes
            shown = _mass(COLD if thing == COLD else WARM, seat, lake)
            detail = _PLACED[thing] + (" on the lake" if square in view.lakes else "")
            return Label(f"On {name_of(square)}", detail, cell, {cell: shown})
        case e.Push(seat, mass, source, square):
            cell = cell_of(board, square)
            shown = _mass(mass, seat, square in view.lakes)
            return Label(
                f"Push {mass} {name_of(source)} to {name_of(square)}",
                f"one square {DIRECTIONS[square - source]}",
                cell,
                {cell_of(board, source): Span(""), cell: shown},
            )
        case e.Collide():
            return _collision(rules, board, view, move)
        case e.PlaceMountain(_, weather, edge):
            return Label(
                f"Mountain on {edge_name(edge)}",
                f"removes the {_SHORT[weather]}",
                cell_of(board, edge[0]),
                {line_of(board, edge): GLYPHS[MOUNTAIN]},
            )
    return None


def _mass(kind: str, owner: int, on_lake: bool) -> Span:
    ground = GLYPHS[LAKE].text if on_lake else " "
    return Span(f"{ground}{GLYPHS[kind].text}{owner}", GLYPHS[kind].tone)


def _step(rules: WeatherRules, board: Board, view: State, move: e.Step) -> Label:
    player, square, cell = view.players[move.seat - 1], move.square, cell_of(board, move.square)
    way = (DIRECTIONS | DIAGONALS).get(square - player.pawn, "step")
    if square == player.goal:
        detail = f"reaches the goal: {signed(rules.goal_points)}"
    else:
        detail = f"{plural(int(distances(board, player.goal)[square]), 'step')} from the goal"
    if marker := view.weather_on(edge_between(player.pawn, square)):
        detail = f"crosses {_A[marker.kind]}: {signed(rules.points_for(marker.kind))}; {detail}"
    return Label(f"{way.capitalize()} to {name_of(square)}", detail, cell)


def _collision(rules: WeatherRules, board: Board, view: State, move: e.Collide) -> Label:
    edge = edge_between(move.source, move.square)
    source, cell = cell_of(board, move.source), cell_of(board, move.square)
    text = f"Push {_COLLIDING[move.makes][0]} {name_of(move.source)} onto {name_of(move.square)}"
    if move.makes == EVAPORATION:
        detail = "dries up the lake"
        return Label(text, detail, cell, {source: Span(""), cell: Span(" × ", "warm")})
    points = signed(rules.points_for(move.makes))
    made = "a storm" if move.makes == THUNDERSTORM else move.makes
    return Label(
        text,
        f"makes {made} ({points}){_replacing(view, edge)}",
        cell,
        {source: Span(""), cell: Span(""), line_of(board, edge): GLYPHS[move.makes]},
    )


def story(rules: WeatherRules, state: State, names: Names) -> list[str]:
    counted = measures(rules, state)
    lines = [f"{names[state.seat]} ran out of time."] if state.stage == "out of time" else []
    for seat in SEATS:
        sources = [
            f"{signed(int(points))} from {_SOURCES.get(source, source)}"
            for source in ("goals", *WEATHERS, "clock")
            if (points := counted.get((f"points_{source}", seat)))
        ]
        score = str(state.players[seat - 1].score).replace("-", "−")
        detail = f", with {join_with_and(sources)}" if sources else ""
        lines.append(f"{names[seat]} ends on {score}{detail}.")
    made = [f"{_A[w]} {plural(int(n), 'time')}" for w in WEATHERS if (n := counted[f"{w}_made"])]
    if not made:
        return [*lines, "The sky stayed clear all game."]
    return [*lines, f"The players made {join_with_and(made)}."]
