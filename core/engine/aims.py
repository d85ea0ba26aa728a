"""What a game is played for. A game may state each part, and the defaults are worked out here."""

from contextlib import suppress
from functools import lru_cache
from random import Random

from msgspec import Struct

from takeback.core.contract.errors import GAME_FAILURES, GameError
from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules
from takeback.core.engine.playout import Playout
from takeback.core.engine.uniform import uniform

SAMPLE_GAMES = 30
SAMPLE_EVENTS = 30_000


class Aim(Struct, frozen=True):
    sides: tuple[tuple[int, ...], ...]
    """The teams, or else each seat by itself."""
    is_together: bool
    """All seats get the same result, so there is nobody to play against."""
    unit: str
    """What the score counts, if the game is played for a score and not for a win."""
    shared_win: float | None
    """What a win is worth to each of the sides that share it. By default they split one."""
    no_winner: float

    @property
    def has_rivalry(self) -> bool:
        """Whether one side's gain is another's loss. In a race that all may finish, it is not."""
        return (self.shared_win or 0) < 1


@lru_cache(maxsize=256)
def aim_of(game: Game, rules: Rules, players: int) -> Aim:
    teams = game.teams(rules, players)
    sides = teams or tuple((seat,) for seat in range(1, players + 1))
    is_together = len(sides) == 1 or game.played_for == "together"
    if not (is_together or teams or game.played_for):
        is_together = _all_fare_alike(game, rules, players)
    shared_win = 1.0 if is_together else game.shared_win
    no_winner = game.no_winner
    if no_winner is None:  # Rivals have drawn, and each has a share of one win. Others have lost.
        no_winner = 1 / len(sides) if (shared_win or 0) < 1 else 0.0
    elif type(no_winner) not in (int, float) or not 0 <= no_winner <= 1:
        raise GameError(
            f"{game.source}: no_winner must be a number from 0, for a loss, to 1, for a win. "
            f"It is {no_winner!r:.40}."
        )
    return Aim(sides, is_together, game.score_unit, shared_win, float(no_winner))


def _all_fare_alike(game: Game, rules: Rules, players: int) -> bool:
    """In a few games, which must be more than draws. Most rivals show in the first."""
    bots, is_shown, events = [uniform, game.bots.get(game.default_bot, uniform)], False, 0
    for seed in range(SAMPLE_GAMES):
        playout, over = Playout(game, rules, players, None, by_round=False), None
        with suppress(*GAME_FAILURES):  # Whatever plays the game next will tell of its faults.
            playout.state = game.setup(rules, players)
            over = playout.run([bots[seed % 2]] * players, seed, Random(seed), game.max_rounds)
        if over is not None:
            is_scored = bool(game.score_unit and over.scores)
            if len({*over.scores}) > 1 if is_scored else 0 < len(over.winners) < players:
                return False
            is_shown = is_shown or is_scored or bool(over.winners)
        events += len(playout.events) if over else SAMPLE_EVENTS // 4
        if events >= SAMPLE_EVENTS:
            break
    return is_shown
