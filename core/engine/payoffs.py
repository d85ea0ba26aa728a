"""What an ending is worth to each seat. Search, learning and review all ask here."""

import math
from statistics import fmean
from typing import Any

from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules
from takeback.core.contract.prompts import Over
from takeback.core.engine.aims import aim_of

DRAW = 0.5
"""What a draw is worth to each of two sides, by default."""


class Payoffs:
    """In a game for a score, the score, with its sign turned if low is good. In any other, 1 for a
    sole win or a team's, the game's `shared_win` for one shared with rivals, its `no_winner`
    where nobody wins, and 0 for a loss."""

    def __init__(self, game: Game, rules: Rules, players: int) -> None:
        self.game, self.rules, self.players = game, rules, players
        self.aim = aim_of(game, rules, players)
        self.sides = self.aim.sides
        self.sign = -1.0 if game.low_score_wins else 1.0

    def of(self, over: Over | None, state: Any) -> list[float]:
        """With no `over`, the game was cut off in this state, and the standings are a guess at it."""
        if over is None:
            return self._guessed(state)
        if self.game.score_unit and over.scores:
            return [self.sign * score for score in over.scores]
        winning = sum(any(seat in over.winners for seat in side) for side in self.sides)
        if not winning:
            return [self.aim.no_winner] * self.players
        win = 1 / winning if winning == 1 or self.aim.shared_win is None else self.aim.shared_win
        return [win * (seat in over.winners) for seat in range(1, self.players + 1)]

    def at_end(self, over: Over | None, state: Any) -> list[float]:
        """For a game that will not go on. One that ran to its limit of rounds is worth half a fair
        share on average, so that stalling never pays better than playing to win."""
        if over is None and not self.game.score_unit and self.game.standings:
            return [guess / len(self.sides) for guess in self._guessed(state)]
        return self.of(over, state)

    def _guessed(self, state: Any) -> list[float]:
        game = self.game
        if game.standings is None:
            return [
                0.0 if game.score_unit else 1 / (len(self.sides) + 1) * (len(self.sides) > 1)
            ] * self.players
        if game.score_unit:
            return self.standings(state)
        # As rough chances to win: between 0 and 1, and higher with a larger lead.
        return [0.5 + 0.45 * math.tanh(lead) for lead in self.leads(state)]

    def leads(self, state: Any) -> list[float]:
        """How far each seat is ahead of the mean, as a share of a usual standing."""
        standings = self.standings(state)
        mean, scale = fmean(standings), 1 + fmean(map(abs, standings))
        return [(standing - mean) / scale for standing in standings]

    def margins(self, state: Any) -> list[float]:
        """How far each seat is ahead of the best of its rivals. Without standings or rivals, nothing."""
        if not self.game.standings or len(self.sides) < 2:
            return []
        standings, found = self.standings(state), [0.0] * self.players
        best = [max(standings[seat - 1] for seat in side) for side in self.sides]
        for n, side in enumerate(self.sides):
            for seat in side:
                found[seat - 1] = best[n] - max(best[:n] + best[n + 1 :])
        return found

    def standings(self, state: Any) -> list[float]:
        """The game's own, with an infinite one just beyond the others."""
        assert self.game.standings is not None
        given = self.game.standings(self.rules, state)
        finite = [value for value in given if math.isfinite(value)] or [0.0]
        return [max(min(finite) - 1, min(value, max(finite) + 1)) for value in given]
