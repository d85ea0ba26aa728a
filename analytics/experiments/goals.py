"""What `tune` aims for: a goal as it is said, and how near a sample comes to it."""

import re
from statistics import fmean

from msgspec import Struct

from takeback.analytics.simulation.metrics import Metric
from takeback.analytics.simulation.sample import Sample, resolve_metric
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.observations import MOST_UNENDED
from takeback.events.errors import Refused, shorten

NEAR = 0.1
"""A goal of one number is met by an interval that holds it and is within this share of it."""

_NUMBER = r"(-?\d+(?:\.\d+)?)\s*(%?)"
_TARGET = re.compile(rf"(?<![\w:.-]){_NUMBER}(?:\s*(?:to|\.\.|-|–)\s*{_NUMBER})?(?![\w-])")


class Goal(Struct, frozen=True):
    text: str
    metric: str
    median: bool
    low: float
    high: float

    @classmethod
    def read(cls, text: str) -> "Goal":
        """'median 10 days', 'seat 1 wins 48 to 52%', 'mean strikes 3', 'ending:conquest 50%'."""
        rest = re.sub(r"seat (\d+) wins", r"win:seat-\1", text.lower())
        rest = re.sub(r"=+(?=\s|-?\d)", " ", rest)  # Any other belongs to a card's name.
        target = _TARGET.search(rest)
        said = (rest[: target.start()] + " " + rest[target.end() :]).split() if target else []
        name = " ".join(word for word in said if word not in ("mean", "median", "average", "of"))
        if not target or not name:
            raise Refused(
                f"Cannot read the goal '{shorten(text)}'. Give a metric and a number or a range, "
                "as in 'median 10 rounds' or 'seat 1 wins 48 to 52%'."
            )
        scale = 100 if target[2] or target[4] else 1
        ends = sorted(float(end) / scale for end in (target[1], target[3] or target[1]))
        if Metric.parse(name).is_rate and not 0 <= ends[0] <= ends[1] <= 1:
            raise Refused(f"{name} is a rate, so its goal lies between 0% and 100%.")
        return cls(text, name, "median" in said, *ends)

    def metric_in(self, sample: Sample) -> Metric:
        return resolve_metric(self.metric, [sample])

    def measure(self, sample: Sample) -> stats.Estimate | None:
        return sample.observe(self.metric_in(sample)).estimate(median=self.median)

    def miss(self, sample: Sample) -> float:
        """How far off the goal, relative to its size. Among equals, nearer the middle is better."""
        observed, middle = sample.observe(self.metric_in(sample)), (self.low + self.high) / 2
        estimate = observed.estimate(median=self.median)
        if estimate is None:
            return 1e9
        off = max(self.low - estimate.value, estimate.value - self.high, 0)
        # A figure that rests on the games that happened to end cannot be confirmed.
        off += 1e6 * (len(observed.unended) > MOST_UNENDED * len(sample))
        return (off + abs(fmean(observed.values.values()) - middle) / 100) / (abs(middle) or 1)

    def verdict(self, sample: Sample) -> str:
        estimate = self.measure(sample)
        if estimate is None or estimate.low is None or estimate.high is None:
            return "unclear"
        if estimate.high < self.low or estimate.low > self.high:
            return "missed"
        slack = NEAR * (abs(self.low) or 1) * (self.low == self.high)
        inside = self.low - slack <= estimate.low and estimate.high <= self.high + slack
        return "met" if inside else "unclear"
