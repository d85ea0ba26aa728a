"""Estimates and tests. Every figure carries its interval and its count, or says that it has none.

The distributions are from `scipy.special`, which loads in a fifth of the time of `scipy.stats`.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any, TypeAlias

from msgspec import Struct

ALPHA = 0.05
FEW_DIFFERENCES = 30
"""With fewer values than this that differ from the usual one, a t interval alone is not trusted."""

Counts: TypeAlias = Iterable[float] | Mapping[float, int]
"""Values, or how often each value occurred."""


def distributions() -> Any:
    """SciPy's special functions, loaded when they are first needed."""
    from scipy import special

    return special


class Estimate(Struct, frozen=True):
    value: float
    low: float | None
    """None where the games cannot give an interval."""
    high: float | None
    count: int

    def holds(self, value: float) -> bool:
        return self.low is not None and self.high is not None and self.low <= value <= self.high


class Difference(Struct, frozen=True):
    """Of `b` less `a`, over `count` pairs."""

    a: float
    b: float
    estimate: Estimate
    p: float
    spread: float
    unended: int = 0
    """The pairs that lack a value because a game did not end."""


def rate(times: int, count: int, alpha: float = ALPHA) -> Estimate:
    """With the exact (Clopper-Pearson) interval."""
    return Estimate(times / count, *_exact_bounds(times / count, count, alpha), count)


def _exact_bounds(share: float, size: float, alpha: float) -> tuple[float, float]:
    hits, misses, inverse = share * size, (1 - share) * size, distributions().betaincinv
    low = float(inverse(hits, misses + 1, alpha / 2)) if share > 0 else 0.0
    high = float(inverse(hits + 1, misses, 1 - alpha / 2)) if share < 1 else 1.0
    return low, high


def share(games: Mapping[tuple[float, float], int], alpha: float = ALPHA) -> Estimate:
    """A rate of things that come many to a game, from counts of (taken, offered) by game.

    The game is the unit: this is the exact interval at the number of independent trials that
    would vary as much as these games do (Korn and Graubard, 1998).
    """
    count = sum(games.values())
    taken, offered = (math.fsum(key[i] * n for key, n in games.items()) for i in (0, 1))
    value = taken / offered
    squares = math.fsum((t - value * o) ** 2 * n for (t, o), n in games.items())
    size = float(count)
    if count > 1 and squares > 1e-12:
        quantile = distributions().stdtrit
        allowance = (
            quantile(max(offered, count) - 1, alpha / 2) / quantile(count - 1, alpha / 2)
        ) ** 2
        variance = squares * count / (count - 1) / offered**2
        size = min(max(offered, count), max(1.0, value * (1 - value) / variance * allowance))
    return Estimate(value, *_exact_bounds(value, size, alpha), round(offered))


def mean_rate(values: Counts, alpha: float = ALPHA) -> Estimate:
    """Of a yes or no for each game, or of a part of one, such as half of a bot's seats."""
    counted = Counter(values)
    if set(counted) <= {0, 1}:
        return rate(counted[1], counted.total(), alpha)
    return share({(value, 1): times for value, times in counted.items()}, alpha)


def mean(values: Counts, alpha: float = ALPHA) -> Estimate:
    """With a t interval. Games that all came out alike give none: a rare one could be anything."""
    return _mean_and_spread(Counter(values), alpha)[0]


def _mean_and_spread(counted: Counter[float], alpha: float) -> tuple[Estimate, float]:
    count = counted.total()
    if len(counted) == 1:
        return Estimate(next(iter(counted)), None, None, count), 0.0
    centre = math.fsum(value * times for value, times in counted.items()) / count
    squares = math.fsum((value - centre) ** 2 * times for value, times in counted.items())
    spread = math.sqrt(squares / (count - 1))
    reach = -float(distributions().stdtrit(count - 1, alpha / 2)) * spread / math.sqrt(count)
    low, high = centre - reach, centre + reach
    ((usual, times),) = counted.most_common(1)
    if count - times < min(FEW_DIFFERENCES, times):
        # The mean rests on a few unusual games, so their exact rate must bound it too.
        size = (centre - usual) * count / (count - times)
        ends = [usual + size * end for end in _exact_bounds(1 - times / count, count, alpha)]
        low, high = min(low, *ends), max(high, *ends)
    return Estimate(centre, low, high, count), spread


def median(values: Counts, alpha: float = ALPHA) -> Estimate:
    """With the distribution-free interval from the order of the values."""
    ordered = sorted(Counter(values).elements())
    count, below = len(ordered), distributions().bdtr
    centre = (ordered[count // 2] + ordered[(count - 1) // 2]) / 2
    rank = bisect_left(range(count), alpha / 2, key=lambda k: below(k, count, 0.5)) - 1
    if rank < 0:
        return Estimate(centre, None, None, count)
    return Estimate(centre, float(ordered[rank]), float(ordered[-1 - rank]), count)


def quantile(values: Mapping[float, int], share: float) -> float:
    """The lowest value that so large a share of them does not exceed."""
    ordered = sorted(values)
    totals = list(accumulate(values[each] for each in ordered))
    return ordered[bisect_left(totals, share * totals[-1])]


def paired(
    a: Sequence[float], b: Sequence[float], alpha: float = ALPHA, is_rate: bool = False
) -> Difference:
    """A paired t-test. Where the pairs differ seldom, or only by one, the exact sign test
    (McNemar's, for rates) must agree."""
    special = distributions()
    gaps = Counter(y - x for x, y in zip(a, b, strict=True))
    estimate, spread = _mean_and_spread(gaps, alpha)
    count, up = len(a), sum(times for gap, times in gaps.items() if gap > 0)
    differing = count - gaps[0]
    p = 0.0
    if spread:
        p = 2 * float(special.stdtr(count - 1, -abs(estimate.value) * math.sqrt(count) / spread))
    if differing < FEW_DIFFERENCES or set(gaps) <= {-1, 0, 1}:
        p = max(p, min(1.0, 2 * float(special.bdtr(min(up, differing - up), differing, 0.5))))
    if is_rate and (differing < FEW_DIFFERENCES or not spread):
        # Too few for a t interval: the exact rates of gains and of losses bound it instead.
        gains, losses = (
            _exact_bounds(
                math.fsum(max(0, sign * gap) * n for gap, n in gaps.items()) / count,
                count,
                alpha / 2,
            )
            for sign in (1, -1)
        )
        estimate = Estimate(estimate.value, gains[0] - losses[1], gains[1] - losses[0], count)
    return Difference(math.fsum(a) / count, math.fsum(b) / count, estimate, p, spread)


def holm(ps: Sequence[float], alpha: float = ALPHA) -> list[bool]:
    """Which of several tests stand, if the chance of any false alarm is to be `alpha`.

    SciPy has no Holm procedure; it only orders the p-values that SciPy gave.
    """
    stands = [False] * len(ps)
    for rank, index in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        if ps[index] > alpha / (len(ps) - rank):
            break
        stands[index] = True
    return stands


def games_needed(difference: Difference, tests: int) -> int | None:
    """About how many pairs would show a difference of this size, four times in five."""
    if not difference.estimate.value or not difference.spread or difference.unended:
        return None
    z = -distributions().ndtri([ALPHA / 2 / tests, 0.2]).sum()
    needed = max(
        (z * difference.spread / difference.estimate.value) ** 2, 2 * difference.estimate.count
    )
    return int(float(f"{needed:.2g}"))


def number(value: float, is_rate: bool = False, signed: bool = False) -> str:
    """'7.42', '53.5%', '+1.20'."""
    value *= 100 if is_rate else 1
    digits = 0 if abs(value) >= 1000 else 1 if is_rate or abs(value) >= 100 else 2
    digits += 0 < abs(value) < 10**-digits
    text = f"{value + 0.0:{'+' if signed else ''},.{digits}f}"
    return text.replace("-", "−") + "%" * is_rate


def interval(estimate: Estimate, is_rate: bool = False, signed: bool = False) -> str:
    if estimate.low is None or estimate.high is None:
        return "no interval"
    if estimate.low == estimate.high:
        return "exact"
    low, high = (number(end, is_rate, signed) for end in (estimate.low, estimate.high))
    return f"{low.rstrip('%')} to {high}"


def with_interval(estimate: Estimate, is_rate: bool = False, signed: bool = False) -> str:
    """'7.42 (7.39 to 7.45)'."""
    return f"{number(estimate.value, is_rate, signed)} ({interval(estimate, is_rate, signed)})"


def shifted(estimate: Estimate, by: float, sign: float = 1) -> Estimate:
    """`sign` times the estimate, plus `by`."""
    low, high = sorted(sign * (end or 0) + by for end in (estimate.low, estimate.high))
    return Estimate(sign * estimate.value + by, low, high, estimate.count)


def percent(estimate: Estimate) -> str:
    """'62% (58 to 66)'."""
    low, high = (100 * max(0, min(end or 0, 1)) for end in (estimate.low, estimate.high))
    return f"{estimate.value:.0%} ({low:.0f} to {high:.0f})"
