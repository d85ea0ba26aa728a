"""The games of one job, counted up."""

from collections import Counter, defaultdict
from typing import Any

from takeback.analytics.simulation.jobs import Batch, Job
from takeback.analytics.simulation.metrics import Metric, metrics_of

MOST_CRASHES = 20


class Tally:
    """Counts of values rather than the values, so that memory does not grow with the games."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.endings: Counter[str] = Counter()
        self.examples: dict[str, int] = {}
        self.values: defaultdict[Metric, Counter[float]] = defaultdict(Counter)
        self.crashes: list[tuple[int, str]] = []
        self.offered: Counter[tuple[str, str]] = Counter()
        self.taken: Counter[tuple[str, str]] = Counter()
        self.kinds: set[str] = set()
        self.events = 0

    def add(self, batch: Batch) -> None:
        seatings = self.job.seatings
        # Games that came out alike are counted once, which is most of a small game's.
        alike: dict[object, list[Any]] = {}
        for p in batch.games:
            turn = p.index % len(seatings)
            key = turn, p.outcome, p.rounds, p.lead_changes, p.comeback
            alike.setdefault(key, [p, turn, 0])[2] += 1
            if p.error and len(self.crashes) < MOST_CRASHES:
                self.crashes.append((self.job.seed_of(p.index), p.error))
        for played, turn, times in alike.values():
            self.endings[played.outcome.ending] += times
            self.examples.setdefault(played.outcome.ending, played.index)
            for metric, value in metrics_of(played, seatings[turn]).items():
                self.values[metric][float(value)] += times
        self.offered += batch.offered
        self.taken += batch.taken
        self.kinds |= batch.kinds
        self.events += batch.events
