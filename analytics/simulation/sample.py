"""The games of one job, kept one by one for experiments that pair them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

from takeback.analytics.simulation.jobs import Batch, Job
from takeback.analytics.simulation.metrics import ROUNDS, Kind, Metric, metrics_of
from takeback.core.text.grammar import plural
from takeback.core.text.spelling import find, match, normalised
from takeback.events.records import CAPPED, CRASHED

MOST_CAPPED = 0.1


class Sample:
    """Every game's value of every metric, by the game's index."""

    def __init__(self, job: Job, batches: Iterable[Batch] = ()) -> None:
        self.job = job
        self.endings: dict[int, str] = {}
        self.errors: dict[int, str] = {}
        self._values: defaultdict[Metric, dict[int, float]] = defaultdict(dict)
        self.extend(batches)

    def extend(self, batches: Iterable[Batch]) -> None:
        seatings = self.job.seatings
        for batch in batches:
            for game in batch.games:
                self.endings[game.index] = game.outcome.ending
                if game.error:
                    self.errors[game.index] = game.error
                for metric, value in metrics_of(game, seatings[game.index % len(seatings)]).items():
                    self._values[metric][game.index] = float(value)

    def __len__(self) -> int:
        return len(self.endings)

    @property
    def metrics(self) -> list[Metric]:
        endings = sorted({*self.endings.values()})
        return [*self._values, *(Metric(Kind.ENDING, name) for name in endings)]

    def unended(self) -> dict[str, int]:
        counted = Counter(self.endings.values())
        return {CAPPED: counted[CAPPED], CRASHED: counted[CRASHED]}

    def is_doubtful(self, metric: Metric) -> bool:
        """Whether the games that did not end leave too little of a metric to judge it by."""
        capped = self.unended()[CAPPED] > MOST_CAPPED * len(self)
        return metric.kind is not Kind.ENDING and (
            bool(self.errors) or (metric.needs_an_end and capped)
        )

    def values(self, metric: Metric) -> Mapping[int, float]:
        if metric.kind is Kind.ENDING:
            return {index: float(ending == metric.name) for index, ending in self.endings.items()}
        return self._values.get(metric, {})

    def trouble(self, label: str) -> list[str]:
        crashes = [(self.job.seed_of(index), error) for index, error in self.errors.items()]
        return [
            f"{label}: {each}"
            for each in trouble(self.job, Counter(self.endings.values()), crashes)
        ]


def trouble(job: Job, endings: Counter[str], crashes: Sequence[tuple[int, str]]) -> list[str]:
    """What must be said of the games that did not end."""
    warnings = []
    if endings[CAPPED]:
        warnings.append(
            f"{endings[CAPPED]:,} of {plural(endings.total(), 'game')} were cut off at round "
            f"{job.max_rounds}. They count in no length, win or score."
        )
    if endings[CRASHED]:
        seed, error = crashes[0]
        warnings.append(
            f"{endings[CRASHED]:,} of {plural(endings.total(), 'game')} crashed, and count only "
            f"among the endings. The first, with seed {seed}: {error}"
        )
    return warnings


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
