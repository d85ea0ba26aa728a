"""Estimates and tests, from SciPy. Every figure carries its interval and its count."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

ALPHA = 0.05
FEW_DIFFERENCES = 30
"""With fewer pairs that differ than this, a t-test alone is not trusted."""
FEW_ALIKE = 20
"""Fewer games than this that all came out alike give no interval, rather than one of no width."""


def _scipy() -> Any:
    from scipy import stats  # Most of a second, so only when a figure is asked for.

    return stats


class Estimate(Struct, frozen=True):
    value: float
    low: float | None
    """None where there are too few games for an interval."""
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


def rate(times: int, count: int, alpha: float = ALPHA) -> Estimate:
    """With the exact (Clopper-Pearson) interval."""
    low, high = _scipy().binomtest(times, count).proportion_ci(1 - alpha)
    return Estimate(times / count, float(low), float(high), count)


def mean(values: Iterable[float] | Mapping[float, int], alpha: float = ALPHA) -> Estimate:
    """Of values, or of counts of values: a rate if all are 0 or 1, else with a t interval."""
    counted = Counter(values)
    if set(counted) <= {0, 1}:
        return rate(counted[1], counted.total(), alpha)
    return _t_interval(counted, alpha)[0]


def _t_interval(counted: Counter[float], alpha: float) -> tuple[Estimate, float]:
    count = counted.total()
    centre = math.fsum(value * times for value, times in counted.items()) / count
    if len(counted) == 1 and count < FEW_ALIKE:
        return Estimate(centre, None, None, count), 0.0
    squares = math.fsum((value - centre) ** 2 * times for value, times in counted.items())
    spread = math.sqrt(squares / (count - 1)) if len(counted) > 1 else 0.0
    reach = float(_scipy().t.isf(alpha / 2, count - 1)) * spread / math.sqrt(count)
    return Estimate(centre, centre - reach, centre + reach, count), spread


def median(values: Iterable[float] | Mapping[float, int], alpha: float = ALPHA) -> Estimate:
    """With the distribution-free interval from the order of the values."""
    ordered = sorted(Counter(values).elements())
    low, high = _scipy().quantile_test(ordered).confidence_interval(1 - alpha)
    centre = (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
    if math.isnan(low) or math.isnan(high):
        return Estimate(centre, None, None, len(ordered))
    return Estimate(centre, float(low), float(high), len(ordered))


def paired(a: Sequence[float], b: Sequence[float], alpha: float = ALPHA) -> Difference:
    """A paired t-test. Where the pairs differ seldom, or only by one, the exact sign test
    (McNemar's, for rates) must agree."""
    stats = _scipy()
    gaps = Counter(y - x for x, y in zip(a, b, strict=True))
    estimate, spread = _t_interval(gaps, alpha)
    count, up = len(a), sum(times for gap, times in gaps.items() if gap > 0)
    differing = count - gaps[0]
    p = 0.0
    if spread:
        p = 2 * float(stats.t.sf(abs(estimate.value) * math.sqrt(count) / spread, count - 1))
    if differing < FEW_DIFFERENCES or set(gaps) <= {-1, 0, 1}:
        p = max(p, float(stats.binomtest(up, differing).pvalue) if differing else 1.0)
    if differing < FEW_DIFFERENCES and {*a, *b} <= {0, 1}:
        # Too few for a t interval: the exact rates of gains and of losses bound it instead.
        gains, losses = (rate(times, count, alpha / 2) for times in (up, differing - up))
        low, high = (gains.low or 0) - (losses.high or 0), (gains.high or 0) - (losses.low or 0)
        estimate = Estimate(estimate.value, low, high, count)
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
    if not difference.estimate.value or not difference.spread:
        return None
    z = _scipy().norm.isf([ALPHA / 2 / tests, 0.2]).sum()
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
        return "too few games"
    low, high = (number(end, is_rate, signed) for end in (estimate.low, estimate.high))
    return f"{low.rstrip('%')} to {high}"


def with_interval(estimate: Estimate, is_rate: bool = False, signed: bool = False) -> str:
    """'7.42 (7.39 to 7.45)'."""
    return f"{number(estimate.value, is_rate, signed)} ({interval(estimate, is_rate, signed)})"
