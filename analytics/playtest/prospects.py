"""A seat's prospects in a position: its chance to win, or its expected score, by bot playouts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random

from msgspec import Struct

from takeback.analytics.statistics import stats
from takeback.analytics.statistics.observations import Observations, Scale
from takeback.core.bots.names import make_bot, read_bot
from takeback.core.contract.game import Game
from takeback.core.contract.prompts import Choose, Event, Over
from takeback.core.engine import luck
from takeback.core.engine.playout import Playout
from takeback.core.engine.position import Position
from takeback.events.errors import Refused

Payoffs = list[Sequence[float] | None]
"""For each playout, what it was worth to each seat; None if it was cut off."""


class Interrupted(Refused):
    pass


class Evaluator:
    """Playout `n` of a `trial` has the same luck from any position, so differences are sharp.

    That luck is the judge's own, never the session's: a hint cannot see the coming dice.
    """

    def __init__(
        self,
        game: Game,
        players: int,
        bot: str | None = None,
        stopped: Callable[[], bool] = lambda: False,
    ) -> None:
        self.game = game
        self.name = str(read_bot(game, bot or game.default_bot))
        self.stopped = stopped
        self.played = self.capped = 0
        self._bots = [make_bot(game, players, self.name, stopped)] * players

    @property
    def is_rate(self) -> bool:
        return not self.game.score_unit

    @property
    def unit(self) -> str:
        return "chance to win" if self.is_rate else f"expected {self.game.score_unit}"

    def finishes(
        self,
        position: Position,
        rolls_used: Mapping[str, int],
        trial: str,
        numbers: range,
        viewer: int | None = None,
        move: Event | None = None,
    ) -> Iterator[tuple[Over | None, Playout]]:
        """Games played on from here, after `move` if given, knowing only what `viewer` knows."""
        game, rules = self.game, position.rules
        for number in numbers:
            if self.stopped():
                raise Interrupted("Stopped.")
            seed = luck.derive(0, trial, number)
            rng, state, progress = Random(seed), position.state, position.progress
            with game.errors_located():
                if viewer is not None:
                    state = game.imagine(rules, position.view(viewer), viewer, rng)
                if move is not None:
                    progress = position.progress.after_move(getattr(position.prompt, "seat", 0))
                    state = game.reduce(rules, state, move)
                playout = Playout(game, rules, position.players, state)
                last = max(game.max_rounds, position.round + game.max_rounds // 2)
                over = playout.run(self._bots, seed, rng, last, progress, rolls_used)
            self.played += 1
            self.capped += over is None
            yield over, playout

    def payoffs(
        self,
        position: Position,
        rolls_used: Mapping[str, int],
        trial: str,
        numbers: range,
        viewer: int | None = None,
        move: Event | None = None,
    ) -> Payoffs:
        finishes = self.finishes(position, rolls_used, trial, numbers, viewer, move)
        return [self.payoff(over, position.players) if over else None for over, _ in finishes]

    def payoff(self, over: Over, players: int) -> Sequence[float]:
        if self.is_rate:
            return [float(seat in over.winners) for seat in range(1, players + 1)]
        return tuple(over.scores) or [0.0] * players

    def observe(self, payoffs: Payoffs, seat: int, certain: bool = False) -> Observations:
        values = {number: payoff[seat - 1] for number, payoff in enumerate(payoffs) if payoff}
        return Observations(
            values, Scale(self.is_rate), {*range(len(payoffs))} - values.keys(), certain
        )

    def caveat(self) -> str:
        if not self.capped:
            return ""
        return f" {self.capped:,} of {self.played:,} playouts were cut off, which widens or removes the intervals."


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
        raise Refused("There is no listed move to weigh here.")
    payoffs: dict[Event, Payoffs] = {move: [] for move in choice.moves}
    done = 0
    while done < playouts:
        numbers = range(done, min(playouts, done + max(5, min(done, 50))))
        for move, found in payoffs.items():
            found += evaluator.payoffs(position, rolls_used, "what if", numbers, seat, move)
        done = numbers.stop
        observed = {move: evaluator.observe(found, seat) for move, found in payoffs.items()}
        means = {move: each.estimate() for move, each in observed.items()}
        best = max(means, key=lambda move: getattr(means[move], "value", -1e18))
        gaps = [observed[best].change_to(each) for each in observed.values()]
        worse = dict(zip(payoffs, stats.holm([gap.p if gap else 1.0 for gap in gaps]), strict=True))
        yield [MoveProspects(move, means[move], worse[move]) for move in choice.moves]
