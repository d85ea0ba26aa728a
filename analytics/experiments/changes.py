"""What differs between two samples that were played on the same seeds."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from takeback.analytics.simulation.metrics import ROUNDS, Kind, Metric, worth_showing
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
            "not_ended": d.unended,
            "games_needed": self.games_needed,
        }


def tested_together(
    found: Sequence[tuple[Metric, stats.Difference]], alpha: float = stats.ALPHA
) -> list[Change]:
    """Holm-corrected, as one family."""
    tested = stats.holm([difference.p for _, difference in found], alpha)
    # With few pairs a rate's interval is more cautious than its test, and then it has the say.
    stands = [sure and not d.estimate.holds(0) for sure, (_, d) in zip(tested, found, strict=True)]
    return [
        Change(metric, d, sure, None if sure else stats.games_needed(d, len(found)))
        for (metric, d), sure in zip(found, stands, strict=True)
    ]


def all_changes(
    a: Sample, b: Sample, asked: Metric | None = None, alpha: float = stats.ALPHA
) -> list[Change]:
    """Every metric that varies, each once: a score that only repeats a measure is left out."""
    metrics = worth_showing([*a.metrics, *b.metrics], a.any_shared_win or b.any_shared_win)
    measured = {}
    for metric in dict.fromkeys([*metrics, *([asked] if asked else [])]):
        ours, theirs = a.observe(metric), b.observe(metric)
        varies = len({*ours.values.values(), *theirs.values.values()}) > 1
        if (varies or metric in (ROUNDS, asked)) and (difference := ours.change_to(theirs, alpha)):
            measured[metric] = difference
    others = [d for metric, d in measured.items() if metric.kind is not Kind.SCORE]
    return tested_together(
        [
            (m, d)
            for m, d in measured.items()
            if m.kind is not Kind.SCORE or m == asked or d not in others
        ],
        alpha,
    )
