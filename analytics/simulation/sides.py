"""What seats bring: crossing it with the seats, and its share of the wins apart from them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations, product
from random import Random
from statistics import fmean
from typing import Any

from takeback.analytics.simulation.jobs import Job
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.stats import Estimate
from takeback.core.contract.options import values_of
from takeback.core.engine.bringing import LEFT_OPEN, seat_options
from takeback.core.engine.payoffs import Payoffs
from takeback.events.records import Outcome

MOST_LINEUPS = 240


def win_shares(payoffs: Payoffs, winners: Sequence[int], scores: Sequence[float]) -> list[float]:
    """Each side's part of the win. In a draw all have the same, and without winners the best score wins."""
    won = [float(side[0] in winners) for side in payoffs.sides]
    if not any(won) and payoffs.aim.unit and scores:
        own = [payoffs.sign * scores[side[0] - 1] for side in payoffs.sides]
        won = [float(score == max(own)) for score in own]
    if not payoffs.aim.has_rivalry:
        return won
    return [each / sum(won) for each in won] if any(won) else [1 / len(won)] * len(won)


def lineups_of(job: Job, keep_set: bool = False) -> tuple[dict[str, Any], ...]:
    """Changes to the rules that put everything that can be brought in every seat.

    With `keep_set`, what the game deals or lets players choose is left to it, and what somebody has
    set only goes round the seats.
    """
    game, players, ways = job.load(), len(job.bots), []
    usual = values_of(game.preset())
    for names in seat_options(game, players).values():
        now = [job.rules[name] for name in names]
        choices = [each for each in game.options[names[0]].choices if each not in LEFT_OPEN]
        if keep_set and (now != [usual[name] for name in names] or {*now} <= {*LEFT_OPEN}):
            orders = list(dict.fromkeys(tuple(now[n:] + now[:n]) for n in range(players)))
        else:
            orders = _orders(choices, players)
        ways.append([dict(zip(names, order, strict=True)) for order in orders])
    lineups = [
        {name: value for part in parts for name, value in part.items()} for parts in product(*ways)
    ]
    return tuple(
        lineups if len(lineups) <= MOST_LINEUPS else Random(0).sample(lineups, MOST_LINEUPS)
    ) * (len(lineups) > 1)


def _orders(choices: Sequence[str], players: int) -> list[tuple[str, ...]]:
    """Where there are too many, a fixed sample with its rotations."""
    pool = [*choices] * -(-players // len(choices))
    if len(pool) ** players <= 20 * MOST_LINEUPS:
        return list(dict.fromkeys(permutations(pool, players)))
    rng = Random(0)
    drawn = [rng.sample(pool, players) for _ in range(MOST_LINEUPS // players)]
    return [tuple(each[n:] + each[:n]) for each in drawn for n in range(players)]


class Sides:
    """Finished games, counted by what each side brought and how it fared."""

    def __init__(self, job: Job) -> None:
        self._payoffs = Payoffs(job.load(), job.typed_rules, len(job.bots))
        self._games: Counter[tuple[tuple[str, ...], tuple[float, ...]]] = Counter()

    def add(self, outcomes: Iterable[Outcome]) -> None:
        payoffs = self._payoffs
        for each in outcomes:
            if each.brought and payoffs.sides[1:]:
                names = (
                    " and ".join(sorted(each.brought[seat - 1] for seat in side))
                    for side in payoffs.sides
                )
                self._games[
                    tuple(names), tuple(win_shares(payoffs, each.winners, each.scores))
                ] += 1

    @property
    def names(self) -> list[str]:
        return sorted({name for names, _ in self._games for name in names})

    @property
    def is_tied_to_seats(self) -> bool:
        return len({names for names, _ in self._games}) == 1 < len(self.names)

    def wins(self) -> dict[str, Estimate]:
        """The best first. Each seat counts the same, however often the thing sat there."""
        by_seat: defaultdict[str, defaultdict[int, Counter[float]]] = defaultdict(
            lambda: defaultdict(Counter)
        )
        for (names, shares), times in self._games.items():
            for seat, (name, share) in enumerate(zip(names, shares, strict=True)):
                by_seat[name][seat][share] += times * (len({*names}) > 1)
        found = {}
        for name, seats in by_seat.items():
            if counted := [+each for each in seats.values() if each.total()]:
                value = fmean(
                    sum(s * n for s, n in each.items()) / each.total() for each in counted
                )
                size = round(len(counted) ** 2 / sum(1 / each.total() for each in counted))
                rate = stats.rate(round(value * size), size)
                found[name] = Estimate(
                    value, rate.low, rate.high, sum(each.total() for each in counted)
                )
        return dict(sorted(found.items(), key=lambda pair: -pair[1].value))

    def pairs(self) -> dict[tuple[str, str], Estimate]:
        """The first one's part of the wins that the two take, in the games that both are in."""
        counts: defaultdict[tuple[str, str], Counter[tuple[float, float]]] = defaultdict(Counter)
        for (names, shares), times in self._games.items():
            for a, b in permutations(dict.fromkeys(names), 2):
                own, both = (
                    sum(s for n, s in zip(names, shares, strict=True) if n in pair)
                    for pair in ((a,), (a, b))
                )
                counts[a, b][own, both] += times * bool(both)
        return {pair: stats.share(+games) for pair, games in counts.items() if games.total()}

    def seats(self) -> list[Estimate]:
        counted: list[Counter[float]] = [Counter() for _ in self._payoffs.sides]
        for (_, shares), times in self._games.items():
            for own, share in zip(counted, shares, strict=True):
                own[share] += times
        return [stats.mean_rate(each) for each in counted]
