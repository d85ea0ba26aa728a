"""What an ending is worth to each seat. Search, learning and review all ask here."""

import math
from statistics import fmean
from typing import Any

from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules
from takeback.core.contract.prompts import Over

DRAW = 0.5
"""When neither of two sides wins. With one side, or more than two, that is a loss for all."""


class Payoffs:
    """In a game for a score, the score, with its sign turned if low is good. In any other, 1 for a
    sole win or a team's, the game's `shared_win` for one shared with rivals, and 0 for a loss."""

    def __init__(self, game: Game, rules: Rules, players: int) -> None:
        self.game, self.rules, self.players = game, rules, players
        self.sides = game.teams(rules, players) or tuple((seat,) for seat in range(1, players + 1))
        self.sign = -1.0 if game.low_score_wins else 1.0

    def of(self, over: Over | None, state: Any) -> list[float]:
        """With no `over`, the game was cut off in this state, and the standings are a guess at it."""
        if over is None:
            return self._guessed(state)
        if self.game.score_unit and over.scores:
            return [self.sign * score for score in over.scores]
        winning = sum(any(seat in over.winners for seat in side) for side in self.sides)
        if not winning:
            return [DRAW * (len(self.sides) == 2)] * self.players
        win = 1.0 if winning == 1 else self.game.shared_win
        return [win * (seat in over.winners) for seat in range(1, self.players + 1)]

    def _guessed(self, state: Any) -> list[float]:
        game = self.game
        if game.standings is None:
            return [
                0.0 if game.score_unit else 1 / (len(self.sides) + 1) * (len(self.sides) > 1)
            ] * self.players
        given = game.standings(self.rules, state)
        finite = [value for value in given if math.isfinite(value)] or [0.0]
        standings = [max(min(finite) - 1, min(value, max(finite) + 1)) for value in given]
        if game.score_unit:
            return standings
        # As rough chances to win: between 0 and 1, and higher with a larger lead.
        mean, scale = fmean(standings), 1 + fmean(map(abs, standings))
        return [0.5 + 0.45 * math.tanh((standing - mean) / scale) for standing in standings]
