"""An estimate that grows game by game, with an interval that may be looked at any number of times."""

import math
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from takeback.analytics.statistics.stats import Estimate

Game = TypeVar("Game")
TIGHTEST_AT = 400
"""Roughly a tenth of the number of games at which the interval is to be at its best."""


class Evidence(Generic[Game]):
    """The ratio of two sums over games. The game is the unit, however much happens in one."""

    def __init__(
        self, measure: Callable[[Game], tuple[float, float] | None], games: Iterable[Game] = ()
    ) -> None:
        self._measure, self._sums = measure, [0.0] * 5
        self.count, self._most = 0, -math.inf
        self.best: Game
        """The game that shows it most."""
        self.add(games)

    def add(self, games: Iterable[Game]) -> None:
        tops, bottoms, squares, products, weights = self._sums
        for game in games:
            if (pair := self._measure(game)) and pair[1]:
                top, bottom = pair
                tops, bottoms, self.count = tops + top, bottoms + bottom, self.count + 1
                squares, products, weights = (
                    squares + top**2,
                    products + top * bottom,
                    weights + bottom**2,
                )
                if top > self._most:
                    self._most, self.best = top, game
        self._sums = [tops, bottoms, squares, products, weights]

    @property
    def value(self) -> float:
        return self._sums[0] / self._sums[1] if self.count else 0.0

    @property
    def error(self) -> float:
        """Two games that went the other way are allowed for, so that a streak is not yet sure."""
        _, bottoms, squares, products, weights = self._sums
        if not self.count:
            return math.inf
        scatter = max(0, squares - 2 * self.value * products + self.value**2 * weights)
        return math.sqrt(scatter + 2 * weights / self.count) / bottoms

    def estimate(self, errors: float = 1.96) -> Estimate:
        reach = min(1.0, errors * self.error)
        return Estimate(self.value, self.value - reach, self.value + reach, self.count)

    def at_any_time(self, alpha: float) -> Estimate:
        """Robbins's normal mixture, with the games' own variance (Waudby-Smith and others, 2024)."""
        count = max(1, self.count)
        grown = 1 + count / TIGHTEST_AT
        return self.estimate(math.sqrt((1 + TIGHTEST_AT / count) * math.log(grown / alpha**2)))
