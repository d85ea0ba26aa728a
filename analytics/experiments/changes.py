"""What differs between two samples that were played on the same seeds."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from takeback.analytics.simulation.metrics import ROUNDS, Kind, Metric
from takeback.analytics.simulation.sample import Sample
from takeback.analytics.statistics import stats


class Change(Struct, frozen=True):
    metric: Metric
    difference: stats.Difference
    significant: bool
    games_needed: int | None

    @property
    def size(self) -> str:
        """'+1.20 (+0.80 to +1.60)'."""
        return stats.with_interval(self.difference.estimate, self.metric.is_rate, signed=True)

    def json(self) -> dict[str, Any]:
        d, e = self.difference, self.difference.estimate
        return {
            "name": str(self.metric),
            "a": d.a,
            "b": d.b,
            "difference": e.value,
            "low": e.low,
            "high": e.high,
            "significant": self.significant,
            "p": d.p,
            "count": e.count,
            "games_needed": self.games_needed,
        }


def difference_of(a: Sample, b: Sample, metric: Metric) -> stats.Difference | None:
    """Over the seeds on which both games have this metric."""
    xs, ys = a.values(metric), b.values(metric)
    both = [index for index in xs if index in ys]
    return stats.paired([xs[i] for i in both], [ys[i] for i in both]) if both else None


def tested_together(found: Sequence[tuple[Metric, stats.Difference]]) -> list[Change]:
    """Holm-corrected, as one family."""
    tested = stats.holm([difference.p for _, difference in found])
    # With few pairs a rate's interval is more cautious than its test, and then it has the say.
    stands = [sure and not d.estimate.holds(0) for sure, (_, d) in zip(tested, found, strict=True)]
    return [
        Change(metric, d, sure, None if sure else stats.games_needed(d, len(found)))
        for (metric, d), sure in zip(found, stands, strict=True)
    ]


def all_changes(a: Sample, b: Sample) -> list[Change]:
    """Every metric that varies, each once: a score that only repeats a measure is left out."""
    found = []
    measured = {m: difference_of(a, b, m) for m in dict.fromkeys([*a.metrics, *b.metrics])}
    for metric, difference in measured.items():
        if difference is None or not _varies(a, b, metric):
            continue
        twins = (other for other, d in measured.items() if d == difference)
        if metric.kind is not Kind.SCORE or all(twin.kind is Kind.SCORE for twin in twins):
            found.append((metric, difference))
    return tested_together(found)


def _varies(a: Sample, b: Sample, metric: Metric) -> bool:
    return metric == ROUNDS or len({*a.values(metric).values(), *b.values(metric).values()}) > 1
