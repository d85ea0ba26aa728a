"""Labels and log sentences. Where these give None, the kit words a move from its docstring."""

from typing import Any

from takeback.core import Label, Names, Span, Square, join_with_and, plural

from .board import (
    LAKE,
    MASSES,
    MOUNTAIN,
    NOUNS,
    SUN,
    WEATHER_NOUNS,
    Board,
    between,
    board_of,
    edge_of,
    name_of,
)
from .drawing import COIN, SIGNS
from .events import Coin, GoalMet
from .measures import points_of

_USES = {LAKE: "makes snow", MOUNTAIN: "clears rain"}


def label(rules: Any, view: Any, move: Any, names: Names) -> Label | None:
    # The kit makes a class for each move, and gives no way to import it.
    match type(move).__name__:
        case "Take":
            return Label(f"Take {_taken(rules, move.thing)}", _USES.get(move.thing, ""))
        case "Pick":
            return Label(f"Place a {NOUNS[move.thing]}", _USES.get(move.thing, ""))
        case "Place":
            return _placing(board_of(rules, view), view.holding, move.at)
        case "Clear":
            edge = edge_of(view.peak, move.towards)
            return Label(
                f"Turn the rain {between(edge)} to sun", "", move.towards, {edge: SIGNS[SUN]}
            )
        case "DrawGoals":
            kept = min(rules.goals_drawn_kept, rules.goals_drawn)
            return Label(f"Draw {plural(rules.goals_drawn, 'goal')} and keep {kept}")
    if isinstance(move, Coin):
        return Label(move.weather.capitalize())
    return None


def _taken(rules: Any, thing: str) -> str:
    if rules.things_taken == 1:
        return f"a {NOUNS[thing]}"
    return f"{rules.things_taken} {NOUNS[thing]}{'es' if thing in MASSES else 's'}"


def _placing(board: Board, thing: str, at: Square) -> Label:
    made = board.forecast(thing, at)
    effects = [
        f"{weather or 'a coin toss'} towards "
        + join_with_and([name_of(near) for near in made if made[near] == weather])
        for weather in dict.fromkeys(made.values())
    ]
    if thing == MOUNTAIN and board.rainy_neighbours(at):
        effects = ["turns rain to sun"]
    preview: dict[Any, Span] = {edge_of(at, near): SIGNS.get(made[near], COIN) for near in made}
    return Label(
        f"{NOUNS[thing].capitalize()} on {name_of(at)}",
        f"{board.layout.region[at]}: {'; '.join(effects) or 'no new weather'}",
        at,
        preview | {at: SIGNS[thing]},
    )


def describe(rules: Any, view: Any, event: Any, names: Names) -> str | None:
    match event:
        case Coin(first, second, weather):
            return f"The coin picks {WEATHER_NOUNS[weather]} {between((first, second))}"
        case GoalMet(seat, goal, points):
            return f"{names[seat]} reveals {goal}, and scores {plural(points, 'point')}"
    match type(event).__name__:
        case "Take":
            return f"{names[event.seat]} takes {_taken(rules, event.thing)}"
        case "Pick" | "DrawGoals":
            return ""
    return None


def story(rules: Any, state: Any, names: Names) -> list[str]:
    found = []
    for seat, (met, missed) in enumerate(zip(state.met, state.goals, strict=True), 1):
        text = f"{names[seat]} met {plural(len(met), 'goal')}"
        text += f" for {plural(points_of(rules, met), 'point')}" * bool(met)
        if missed:
            lost = plural(rules.unmet_penalty * points_of(rules, missed), "point")
            text += f", and lost {lost} for {'; '.join(missed)}"
        found.append(f"{text}.")
    return found
