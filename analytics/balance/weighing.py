"""Measuring what each move is worth, and judging whether that is too much or too little."""

import math
from collections.abc import Iterable, Mapping
from statistics import NormalDist, fmean, stdev
from typing import Any

from msgspec.structs import replace

from takeback.analytics.balance.branching import DEALT, Fork, Forks, Plan, is_declining
from takeback.analytics.balance.findings import (
    ALPHA,
)
from takeback.analytics.balance.games import Games
from takeback.analytics.balance.prober import Prober
from takeback.analytics.balance.worth import FEWEST_FORKS, LARGE_FAMILY, Worth, Worths
from takeback.analytics.statistics import stats
from takeback.core.bots.names import read_bot, with_carelessness

SLIPS = 8
"""The percentage of random moves in the games that are sampled, so that rare moments come up."""
MATTERS = 0.02
"""In the chance to win, each time. It is less for a move that comes up many times in a game."""
STANDS_OUT = 2.5
"""Times the spread among its peers."""
ALWAYS, NEVER = 0.88, 0.03
"""Shares of the times that it is offered."""


class Weighing:
    def __init__(self, prober: Prober, judge: str, games: Games) -> None:
        self.prober, self.judge, self.games = prober, judge, games
        self.job = prober.seated(with_carelessness(judge, SLIPS))
        self.price_options = prober.game.prices(prober.job.typed_rules)
        payoffs = [payoff for game in games.played for payoff in game.payoffs]
        self.unit = 2 * (stdev(payoffs) or 1) if prober.game.score_unit and payoffs[1:] else 1.0
        """A change of this size in the score is taken to matter as much as a whole win."""
        cards = frozenset(name.partition(" ")[2] for name in self.price_options) - {""}
        self.plan = Plan(judge, {}, cards, frozenset(self.price_options), self._lead_scale())
        self.forks, self.worths = Forks(), Worths([], {})
        self._solved = 0
        """How many of the forks the worths rest on."""

    def _lead_scale(self) -> float:
        """Only where the leader in the final standings is the winner."""
        ended = [game for game in self.games.played if game.ending and game.leads]
        agree = sum(
            all(
                lead == 0 or (lead > 0) == (seat in game.winners)
                for seat, lead in enumerate(game.leads, 1)
            )
            for game in ended
        )
        if self.prober.game.score_unit or len(ended) < 20 or agree < 0.97 * len(ended):
            return 0.0
        return stdev(lead for game in ended for lead in game.leads)

    def _prices(self, rules: Mapping[str, Any]) -> dict[str, float]:
        return {move: rules[option] for move, option in self.price_options.items()}

    # Measuring

    def measure(self, seconds: float) -> None:
        """The forks go where a verdict is still open, and to the moves that seldom come up."""
        until = max(0.0, self.prober.left - seconds)
        first = not self.forks.seats
        while first or (
            self.prober.left > until + 0.05 and self.forks.forks and len(self.forks.forks) < 150_000
        ):
            interest = {
                name: self._doubt(name) / (0.2 + times / self.forks.seats)
                for name, times in self.forks.offered.items()
            }
            step = max(0.05, min(self.prober.left - until, seconds / 3))
            self.forks.extend(
                self.prober.forks(self.job, replace(self.plan, interest=interest), step)
            )
            first = False
            # Solving takes a while with many forks, and new ones then change little.
            if len(self.forks.forks) > 1.2 * self._solved or self.prober.left <= until + 0.05:
                self._solve()
        if self._solved < len(self.forks.forks):
            self._solve()

    def _solve(self) -> None:
        self.worths = Worths(self.forks.forks, self._prices(self.job.rules))
        self._solved = len(self.forks.forks)

    def _doubt(self, name: str) -> float:
        worth = self.worths.moves.get(name)
        if worth is None:
            return 2.0
        near = abs(abs(worth.value) - self._bar(worth)) / (worth.error or 1e-9)
        return (0.15 + math.exp(-(near**2) / 18)) * (0.3 if name.startswith(DEALT) else 1)

    def _floor(self, name: str) -> float:
        times = self.forks.offered[name] / max(1, self.forks.seats)
        return (
            self.unit
            * MATTERS
            * (1.5 if name.startswith(DEALT) else max(0.4, min(1, 4 / (times or 1))))
        )

    def _bar(self, worth: Worth) -> float:
        return max(self._floor(worth.name), STANDS_OUT * worth.spread)

    @property
    def _sure(self) -> float:
        """How many errors an estimate must be clear by."""
        return -NormalDist().inv_cdf(2 * ALPHA / max(1, len(self.worths.moves)))

    @property
    def is_open(self) -> bool:
        return any(map(self._is_open, self.worths.moves.values()))

    def _is_open(self, worth: Worth) -> bool:
        size, bar = abs(worth.value), self._bar(worth)
        return (
            size + 2 * worth.error > bar > size - 2 * self._sure * worth.error
            and not is_declining(worth.name)
        )

    # Judging

    def liking(self, name: str) -> float | None:
        """How often the judge makes it, where it has another real move."""
        if read_bot(self.prober.game, self.judge).base == "random":
            return None
        beside = [
            f.liked == name
            for f in self.forks.forks
            if f.liked
            and name in f.payoffs
            and sum(not is_declining(n) for n in f.payoffs) > 1
            and not is_declining(f.liked)
        ]
        return fmean(beside) if len(beside) >= FEWEST_FORKS else None

    def is_free(self, name: str) -> bool:
        """Making it costs the seat none of its other moves, so there is no choice against it."""
        return self.forks.free[name] > 0.8 * self.forks.taken[name] > 0

    def _sign(self, worth: Worth) -> int:
        """+1 if it is too strong, and −1 if it is too weak."""
        name, sign = worth.name, 1 if worth.value > 0 else -1
        if is_declining(name) or not worth.peers:
            return 0
        size, bar = abs(worth.value), self._bar(worth)
        if len(worth.peers) + 1 >= LARGE_FAMILY and worth.family:
            stands_out = size > bar and size - self._sure * worth.error > bar / 2
            # Where moves suit different moments, one that is bad on average may be right at times.
            suits = sign < 0 and worth.price is None and not self._is_wrong_even_if_chosen(worth)
            return sign * (stands_out and not suits and not (sign < 0 and name.startswith(DEALT)))
        if name.startswith(DEALT) or self.is_free(name):
            return 0
        return sign * (self._is_always_right(worth) if sign > 0 else self._is_never_worth_it(worth))

    def _is_always_right(self, worth: Worth) -> bool:
        gaps = [self.worths.gap(worth.name, peer) for peer in worth.peers]
        floor = self._floor(worth.name)
        if any(gap < floor or gap - self._sure * error < floor / 2 for gap, error in gaps):
            return False
        if (self.liking(worth.name) or 0) >= ALWAYS and not self._has_exceptions(worth, 1):
            return True
        return self._even_against_the_judge(worth, 1)

    def _is_never_worth_it(self, worth: Worth) -> bool:
        floor, liking = self._floor(worth.name), self.liking(worth.name)
        if -worth.value < floor or -worth.value - self._sure * worth.error < floor / 2:
            return False
        if all(self.is_free(peer) for peer in worth.peers):
            return False
        if liking is not None and liking <= NEVER and not self._has_exceptions(worth, -1):
            return True
        return self._even_against_the_judge(worth, -1)

    def _is_wrong_even_if_chosen(self, worth: Worth) -> bool:
        """The judge never makes it, or loses by it just where it thinks the move is right."""
        gaps = self._against(worth, -1, self.forks.forks)
        is_a_mistake = (
            len(gaps) >= FEWEST_FORKS
            and (stats.mean(gaps, 2 * ALPHA).low or 0) > self._bar(worth) / 2
        )
        return is_a_mistake or self._is_never_worth_it(worth)

    def _against(self, worth: Worth, sign: int, forks: Iterable[Fork]) -> list[float]:
        """How much better, or worse, it was where the judge thought otherwise."""
        contrary = (
            f for f in forks if worth.name in f.payoffs and (f.liked == worth.name) != (sign > 0)
        )
        return [sign * gap for fork in contrary if (gap := edge(fork.payoffs, worth)) is not None]

    def _has_exceptions(self, worth: Worth, sign: int) -> bool:
        """The few times that the judge does otherwise may be what the game is about."""
        gaps = self._against(worth, sign, self.forks.forks)
        return len(gaps) >= FEWEST_FORKS and (stats.mean(gaps, 0.2).high or 0) < 0

    def _even_against_the_judge(self, worth: Worth, sign: int) -> bool:
        """A bot that has not learned may be wrong. Then the move is better, or worse, even where
        the bot thinks otherwise, and in every part of the game."""
        if read_bot(self.prober.game, self.judge).is_trained:
            return False
        for third in range(3):
            forks = [
                f for f in self.forks.forks if int(3 * f.stage) == third and worth.name in f.payoffs
            ]
            gaps = self._against(worth, sign, forks)
            if len(forks) >= FEWEST_FORKS and (
                len(gaps) < FEWEST_FORKS or (stats.mean(gaps).low or 0) <= 0
            ):
                return False
        return True

    def _surely_loses(self, worth: Worth) -> bool:
        return -worth.value - self._sure * worth.error > self._floor(worth.name) / 2

    def _is_trap(self, worth: Worth) -> bool:
        """It gains more at once than its peers do, and loses in the end."""
        if worth.name.startswith(DEALT) or not self._surely_loses(worth):
            return False
        if worth.price is None and not self._is_never_worth_it(worth):
            return False
        gains = [
            gap
            for f in self.forks.forks
            if worth.name in f.gains and (gap := edge(f.gains, worth)) is not None
        ]
        return len(gains) >= FEWEST_FORKS and fmean(gains) > 0


def edge(values: Mapping[str, float], worth: Worth) -> float | None:
    others = [values[peer] for peer in values if peer in worth.peers]
    return values[worth.name] - fmean(others) if others else None
