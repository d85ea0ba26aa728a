"""A game's numbers, in the form in which logs hold them."""

import math
from typing import Any

from takeback.core.contract.errors import GameError
from takeback.core.contract.game import Game
from takeback.core.contract.hooks import Figures
from takeback.core.contract.options import Rules
from takeback.core.contract.prompts import Over
from takeback.core.engine.bringing import brought
from takeback.core.engine.position import check_prompt
from takeback.events.records import CAPPED, Figure, Outcome

STANDING = "standing"


def round_figures(game: Game, rules: Rules, players: int, state: Any) -> tuple[Figure, ...]:
    """What is noted at a round's end: the game's `figures`, and its standings. A seat whose
    standing is infinite, as one that is out of the running may be, has none on record."""
    figures = _flat(game, players, game.figures(rules, state)) if game.figures else ()
    if game.standings:
        standings = enumerate(game.standings(rules, state), 1)
        figures += _flat(
            game, players, {(STANDING, n): v for n, v in standings if abs(v) != math.inf}
        )
    return figures


def outcome_of(game: Game, rules: Rules, players: int, state: Any, over: Over | None) -> Outcome:
    """How a game ended. With no `over` it was cut off, and has only its measures so far."""
    measures = _flat(game, players, game.measures(rules, state)) if game.measures else ()
    if game.score_parts:
        named = enumerate(game.score_parts(rules, state), 1)
        parts: Figures = {
            (f"{name}_points", seat): n for seat, own in named for name, n in own.items()
        }
        measures += _flat(game, players, parts)
    if over is None:
        return Outcome(CAPPED, (), (), measures)
    check_prompt(game, over, players)
    outcome = Outcome(
        over.ending,
        tuple(dict.fromkeys(map(int, over.winners))),
        tuple(map(float, over.scores)),
        measures,
        brought(game, rules, players, state),
    )
    if not outcome.decided:
        raise GameError(f"{game.source}: the ending '{over.ending}' is Takeback's; pick another.")
    return outcome


def _flat(game: Game, players: int, figures: Figures) -> tuple[Figure, ...]:
    flat: list[Figure] = []
    for key, value in figures.items():
        if not hasattr(value, "__float__") or not math.isfinite(value):
            raise GameError(f"{game.source}: the figure {key!r} is {value!r:.40}, not a number.")
        match key:
            case str():
                flat.append((key, None, float(value)))
            case (str(name), int(seat)) if 1 <= seat <= players:
                flat.append((name, seat, float(value)))
            case _:
                raise GameError(
                    f"{game.source}: {key!r:.60} cannot name a figure. Give a text, or a pair of "
                    f"a text and a seat from 1 to {players}."
                )
    return tuple(flat)
