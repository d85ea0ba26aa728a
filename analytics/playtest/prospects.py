"""A seat's prospects in a position: its chance to win, or its expected score, by bot playouts."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from random import Random

from msgspec import Struct

from takeback.analytics.statistics import stats
from takeback.analytics.statistics.observations import Observations, Scale
from takeback.core.bots.names import make_bot, read_bot, trained_files
from takeback.core.bots.saved import LEARNED
from takeback.core.contract.game import Game
from takeback.core.contract.prompts import TABLE, Choose, Event, Over
from takeback.core.engine import luck
from takeback.core.engine.in_step import in_step
from takeback.core.engine.payoffs import Payoffs
from takeback.core.engine.playout import Playout
from takeback.core.engine.position import Position
from takeback.events.errors import Refused
from takeback.events.records import Seat

Trials = list[Sequence[float] | None]
"""For each playout, what it was worth to each seat; None if it was cut off."""


class Interrupted(Refused):
    pass


class Start(Struct, frozen=True):
    """Where playouts begin."""

    position: Position
    rolls_used: Mapping[str, int]
    viewer: int | None = None
    """Every playout imagines what this seat cannot see."""
    move: Event | None = None
    """It is made first."""


class Evaluator:
    """Playout `n` of a `trial` has the same luck from any position, so differences are sharp.

    That luck is its own, never the session's: a hint cannot see the coming dice.
    """

    def __init__(
        self,
        game: Game,
        players: int,
        bot: str | None = None,
        stopped: Callable[[], bool] = lambda: False,
        trained: Mapping[str, bytes] | None = None,
    ) -> None:
        self.game = game
        self.name = str(read_bot(game, bot or game.default_bot))
        self.stopped = stopped
        self.played = self.capped = 0
        self.trained = trained or trained_files(game, players, [self.name])
        self._bots = [make_bot(game, players, self.name, stopped, self.trained)] * players

    @property
    def is_rate(self) -> bool:
        return not self.game.score_unit

    @property
    def unit(self) -> str:
        return "chance to win" if self.is_rate else f"expected {self.game.score_unit}"

    @property
    def sign(self) -> int:
        """Turns a payoff into the figure that is shown, and back."""
        return -1 if self.game.low_score_wins and not self.is_rate else 1

    def finishes(
        self, start: Start, trial: str, numbers: range
    ) -> Iterator[tuple[Over | None, Playout]]:
        position = start.position
        game, rules, progress = self.game, position.rules, position.progress
        if start.move is not None:
            progress = progress.after_move(getattr(position.prompt, "seat", TABLE))
        last = max(game.max_rounds, position.round + game.max_rounds // 2)

        def play(number: int) -> tuple[Over | None, Playout]:
            if self.stopped():
                raise Interrupted("Stopped.")
            seed, state = luck.derive(0, trial, number), position.state
            rng = Random(seed)
            with game.errors_located():
                if start.viewer is not None:
                    state = game.imagine(rules, position.view(start.viewer), start.viewer, rng)
                if start.move is not None:
                    state = game.reduce(rules, state, start.move)
                playout = Playout(game, rules, position.players, state, by_round=False)
                over = playout.run(self._bots, seed, rng, last, progress, start.rolls_used)
            self.played += 1
            self.capped += over is None
            return over, playout

        return in_step(play, numbers)

    def payoffs(self, start: Start, trial: str, numbers: range) -> Trials:
        worth = Payoffs(self.game, start.position.rules, start.position.players)
        return [
            worth.of(over, None) if over else None
            for over, _ in self.finishes(start, trial, numbers)
        ]

    def observe(self, payoffs: Trials, seat: int, certain: bool = False) -> Observations:
        values = {n: self.sign * payoff[seat - 1] for n, payoff in enumerate(payoffs) if payoff}
        return Observations(
            values, Scale(self.is_rate), {*range(len(payoffs))} - values.keys(), certain
        )

    def caveat(self) -> str:
        if not self.capped:
            return ""
        return f" {self.capped:,} of {self.played:,} playouts were cut off, which widens or removes the intervals."


def judging_bot(game: Game, seats: Iterable[Seat]) -> str:
    """For a screen, where nobody names one: a trained bot that is seated, else the game's own."""
    seated = (seat.bot for seat in seats if seat.bot and seat.bot.split(":")[0] == LEARNED)
    return next(seated, game.default_bot)


class MoveProspects(Struct, frozen=True):
    move: Event
    prospects: stats.Estimate | None
    worse: bool
    """Clearly worse than the move that looks best."""


def what_if(
    evaluator: Evaluator,
    position: Position,
    rolls_used: Mapping[str, int],
    seat: int,
    playouts: int = 400,
) -> Iterator[list[MoveProspects]]:
    """Each listed move's prospects as far as `seat` can know them, anew as playouts come in."""
    choice = position.prompt
    if not isinstance(choice, Choose) or not choice.moves:
        raise Refused("There is no listed move to evaluate here.")
    payoffs: dict[Event, Trials] = {move: [] for move in choice.moves}
    done = 0
    while done < playouts:
        numbers = range(done, min(playouts, done + max(5, min(done, 50))))
        for move, found in payoffs.items():
            found += evaluator.payoffs(Start(position, rolls_used, seat, move), "what if", numbers)
        done = numbers.stop
        observed = {move: evaluator.observe(found, seat) for move, found in payoffs.items()}
        means = {move: each.estimate() for move, each in observed.items()}
        best = max(
            means, key=lambda move: evaluator.sign * e.value if (e := means[move]) else -math.inf
        )
        gaps = [observed[best].change_to(each) for each in observed.values()]
        worse = dict(zip(payoffs, stats.holm([gap.p if gap else 1.0 for gap in gaps]), strict=True))
        yield [MoveProspects(move, means[move], worse[move]) for move in choice.moves]
