"""An estimate as a bar of a chart."""

from takeback.analytics.documents.document import Bar
from takeback.analytics.statistics import stats


def estimate_bar(label: str, estimate: stats.Estimate, is_rate: bool = True) -> Bar:
    scale = 100 if is_rate else 1
    low, high = (None if end is None else end * scale for end in (estimate.low, estimate.high))
    return Bar(label, estimate.value * scale, stats.with_interval(estimate, is_rate), low, high)
