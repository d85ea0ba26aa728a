"""The rules for turning games into a figure. Every command that gives a verdict comes here.

The game is the unit. A game that did not end is never just left out, since those that end are not
a fair sample of all: the interval is widened to hold whatever it might have given.
"""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Set
from statistics import fmean
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from takeback.analytics.statistics import stats
from takeback.analytics.statistics.stats import ALPHA, Counts, Difference, Estimate

MOST_UNENDED = 0.01
"""An amount has no natural bounds. Up to this share of games, those that did not end are taken at
the extremes of the others; beyond it there is no interval."""


class Scale(Struct, frozen=True):
    """What is known of a figure's values before any game is played."""

    is_rate: bool = False
    least: float = -math.inf
    at_cut: float | None = None
    """What a game that was cut off had already come to, as a length has."""


def estimate(
    values: Counts,
    scale: Scale,
    unended: int = 0,
    certain: bool = False,
    alpha: float = ALPHA,
    median: bool = False,
) -> Estimate:
    """The mean or median of the games that gave a value. `certain` means that no luck and no
    bot's chance was in them, so that more games would be the same ones."""
    counted = Counter(values)
    method = stats.median if median else stats.mean_rate if scale.is_rate else stats.mean
    found = method(counted, alpha)
    low, high = found.low, found.high
    if unended:
        extremes = _extremes(counted, scale, unended / (unended + found.count))
        if median and not extremes:
            extremes = -math.inf, math.inf
        low = high = None
        if extremes:
            worst, best = (method(counted + Counter({end: unended}), alpha) for end in extremes)
            low, high = worst.low, best.high
    elif certain and len(counted) == 1 and not scale.is_rate:
        low = high = found.value
    if low is None or high is None or math.isinf(high - low):
        return replace(found, low=None, high=None)
    return replace(found, low=max(low, scale.least), high=high)


def _extremes(
    values: Collection[float], scale: Scale, unended: float
) -> tuple[float, float] | None:
    if scale.is_rate:
        return 0.0, 1.0
    if unended > MOST_UNENDED:
        return None
    return min(values), max(*values, -math.inf if scale.at_cut is None else scale.at_cut)


class Observations(Struct, frozen=True):
    """One figure's value in each of some games, by any key that tells the games apart."""

    values: Mapping[Any, float]
    scale: Scale
    unended: Set[Any] = frozenset()
    """The games that lack the figure because they did not end."""
    certain: bool = False

    def estimate(self, alpha: float = ALPHA, median: bool = False) -> Estimate | None:
        if not self.values:
            return None
        return estimate(
            self.values.values(), self.scale, len(self.unended), self.certain, alpha, median
        )

    def change_to(self, other: "Observations", alpha: float = ALPHA) -> Difference | None:
        """`other` less this, over the games that the two have in common."""
        keys = [
            key
            for key in (*self.values, *self.unended)
            if key in other.values or key in other.unended
        ]
        xs, ys = (
            [side.values[key] for key in keys if key in side.values] for side in (self, other)
        )
        if not xs or not ys:
            return None
        unended = sum(key not in self.values or key not in other.values for key in keys)
        if not unended:
            found = stats.paired(xs, ys, alpha, self.scale.is_rate)
            if self.certain and other.certain and found.estimate.low is None:
                exact = replace(found.estimate, low=found.estimate.value, high=found.estimate.value)
                return replace(found, estimate=exact)
            return found

        a, b = fmean(xs), fmean(ys)
        unknown = Difference(
            a, b, Estimate(b - a, None, None, len(keys) - unended), 1.0, 0.0, unended
        )
        extremes = _extremes([*xs, *ys], self.scale, unended / len(keys) / 2)
        if extremes is None:
            return unknown

        def filled(ours: float, theirs: float) -> Difference:
            first = [self.values.get(key, ours) for key in keys]
            return stats.paired(
                first, [other.values.get(key, theirs) for key in keys], alpha, self.scale.is_rate
            )

        worst, best = filled(extremes[1], extremes[0]), filled(*extremes)
        if worst.estimate.low is None or best.estimate.high is None:
            return unknown
        agree = worst.estimate.value * best.estimate.value > 0
        interval = replace(unknown.estimate, low=worst.estimate.low, high=best.estimate.high)
        return replace(unknown, estimate=interval, p=max(worst.p, best.p) if agree else 1.0)
