"""A game's numbers, in the form in which logs hold them."""

import math
from typing import Any

from takeback.core.contract.errors import GameError
from takeback.core.contract.game import Game
from takeback.core.contract.hooks import Figures
from takeback.core.contract.options import Rules
from takeback.core.contract.prompts import Over
from takeback.core.engine.position import check_prompt
from takeback.events.records import CAPPED, Figure, Outcome

STANDING = "standing"


def round_figures(game: Game, rules: Rules, state: Any) -> tuple[Figure, ...]:
    """What is noted at a round's end: the game's `figures`, and its standings."""
    figures = _flat(game, game.figures(rules, state)) if game.figures else ()
    if game.standings:
        standings = enumerate(game.standings(rules, state), 1)
        figures += tuple((STANDING, seat, float(value)) for seat, value in standings)
    return figures


def outcome_of(game: Game, rules: Rules, players: int, state: Any, over: Over | None) -> Outcome:
    """How a game ended. With no `over` it was cut off, and has only its measures so far."""
    measures = _flat(game, game.measures(rules, state)) if game.measures else ()
    if over is None:
        return Outcome(CAPPED, (), (), measures)
    check_prompt(game, over, players)
    outcome = Outcome(over.ending, tuple(over.winners), tuple(map(float, over.scores)), measures)
    if not outcome.decided:
        raise GameError(f"{game.source}: the ending '{over.ending}' is Takeback's; pick another.")
    return outcome


def _flat(game: Game, figures: Figures) -> tuple[Figure, ...]:
    flat: list[Figure] = []
    for key, value in figures.items():
        if not isinstance(value, int | float) or not math.isfinite(value):
            raise GameError(f"{game.source}: the figure {key!r} is {value!r:.40}, not a number.")
        flat.append((key, None, float(value)) if isinstance(key, str) else (*key, float(value)))
    return tuple(flat)
