"""The games of one job, kept one by one for experiments that pair them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from statistics import fmean

from takeback.analytics.simulation.census import Census
from takeback.analytics.simulation.jobs import Batch, Job
from takeback.analytics.simulation.metrics import ROUNDS, TIE, Kind, Metric, metrics_of
from takeback.analytics.statistics.observations import Observations
from takeback.core.text.spelling import find, match, normalised
from takeback.events.records import CAPPED, CRASHED


class Sample:
    """Every game's value of every metric, by the game's index."""

    def __init__(self, job: Job, batches: Iterable[Batch] = ()) -> None:
        self.job = job
        self.census = Census(job)
        self.endings: dict[int, str] = {}
        self._values: defaultdict[Metric, dict[int, float]] = defaultdict(dict)
        self.extend(batches)

    def extend(self, batches: Iterable[Batch]) -> None:
        seatings, teams = self.job.seatings, self.job.teams
        for batch in batches:
            self.census.add(batch)
            for game in batch.games:
                self.endings[game.index] = game.outcome.ending
                for metric, value in metrics_of(
                    game, seatings[game.index % len(seatings)], teams
                ).items():
                    self._values[metric][game.index] = value

    def __len__(self) -> int:
        return len(self.endings)

    @property
    def metrics(self) -> list[Metric]:
        return [*self._values, *(Metric(Kind.ENDING, name) for name in sorted(self.census.endings))]

    @property
    def any_shared_win(self) -> bool:
        return any(self._values.get(TIE, {}).values())

    def win_parts(self, metric: Metric) -> list[float]:
        """For a metric of wins: the shares of the finished games won alone, and with rivals."""
        return [fmean(v.values()) for part in metric.win_parts if (v := self._values.get(part))]

    @property
    def unended(self) -> set[int]:
        return {index for index, ending in self.endings.items() if ending in (CAPPED, CRASHED)}

    def observe(self, metric: Metric) -> Observations:
        values = self._values.get(metric, {})
        if metric.kind is Kind.ENDING:
            values = {index: float(ending == metric.name) for index, ending in self.endings.items()}
        lacking = Census.endings_without(metric)
        unended = {index for index, ending in self.endings.items() if ending in lacking}
        return Observations(values, self.census.scale_of(metric), unended, self.census.certain)

    def warnings(self, label: str) -> list[str]:
        return [f"{label}: {warning}" for warning in self.census.warnings()]


def resolve_metric(typed: str, samples: Sequence[Sample]) -> Metric:
    """The metric that `typed` spells.

    One that no game of these happened to give is taken on trust if the game explains it, if no
    game ended at all, or if it is an ending that does not look like a slip for another.
    """
    given = [metric for sample in samples for metric in sample.metrics]
    explained = (Metric(Kind.MEASURE, name) for name in samples[0].job.load().measure_help)
    known = {str(metric): metric for metric in (*given, ROUNDS, *explained)}
    if not find(typed, known):
        metric = Metric.parse(normalised(typed))
        endings = [each.name for each in given if each.kind is Kind.ENDING]
        is_new_ending = metric.kind is Kind.ENDING and not get_close_matches(
            metric.name, endings, 1, 0.8
        )
        if ROUNDS not in given or is_new_ending:
            return metric
    return known[match(typed, known, "metric")]
