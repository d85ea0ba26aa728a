"""Measuring a bot in training: against the game's own bot, or against an earlier self."""

import math
import time
from collections.abc import Callable
from itertools import takewhile
from statistics import fmean

import numpy as np
from msgspec import Struct

from takeback.analytics.learning import settings
from takeback.analytics.learning.selfplay import Arena, Ending
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.statistics.observations import Scale, estimate
from takeback.analytics.statistics.stats import Estimate
from takeback.core.bots.learned.network import TrainedBot
from takeback.core.bots.learned.policy import Policy
from takeback.core.bots.names import make_bot
from takeback.core.contract.game import Game
from takeback.core.engine import luck
from takeback.core.engine.in_step import in_step

MOST_GAMES = 20_000


class Match(Struct):
    """Games in which the bot plays one side, each side in turn; or all, in a co-operative game."""

    results: list[float] = []
    """Whether it won, or its score."""
    margins: list[float] = []
    """Its payoff less the mean of the others'; or its payoff, where there are no others."""

    def extend(self, other: "Match") -> None:
        self.results += other.results
        self.margins += other.margins

    def figure(self, game: Game) -> Estimate:
        return estimate(self.results, Scale(is_rate=not game.score_unit))

    def is_clearly_below(self, other: "Match | None") -> bool:
        """By two standard errors. With no `other`, below an even match."""
        sides = [np.array(match.margins) for match in (self, other) if match]
        if min(map(len, sides)) < settings.FEWEST_TO_JUDGE:
            return False
        error = math.sqrt(sum(side.var() / len(side) for side in sides))
        return bool(sides[0].mean() + 2 * error < (sides[1].mean() if other else 0))


def play_match(
    job: Job,
    trained: TrainedBot,
    rival: TrainedBot | str,
    seed: int,
    seconds: float,
    games: int = MOST_GAMES,
    stopped: Callable[[], bool] = lambda: False,
) -> Match:
    arena, deadline, match = Arena(job), time.monotonic() + seconds, Match()
    game, sides = arena.game, arena.payoffs.sides
    ours = Policy(game, trained)
    theirs = (
        make_bot(game, arena.players, rival, stopped, job.trained)
        if isinstance(rival, str)
        else Policy(game, rival)
    )
    alone = trained.training.cooperative

    def is_wanted(index: int) -> bool:
        return (
            bool(index % len(sides)) or not index or not (time.monotonic() > deadline or stopped())
        )

    def play(index: int) -> tuple[int, Ending]:
        bots = arena.seat(ours, ours if alone else theirs, [side := index % len(sides)])
        return side, arena.play(bots, luck.derive(seed, "match", index))

    for side, (over, payoffs, *_) in in_step(
        play, takewhile(is_wanted, range(games + -games % len(sides))), True
    ):
        seat = sides[side][0]
        others = [payoff for n, payoff in enumerate(payoffs, 1) if n not in sides[side]]
        match.margins.append(payoffs[seat - 1] - (0 if alone else fmean(others)))
        won = over is not None and seat in over.winners
        match.results.append(
            payoffs[seat - 1] * arena.payoffs.sign if game.score_unit else float(won)
        )
    return match
