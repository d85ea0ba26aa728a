"""The games of one job, counted up."""

from collections import Counter, defaultdict
from typing import Any

from takeback.analytics.simulation.census import Census
from takeback.analytics.simulation.course import Course
from takeback.analytics.simulation.jobs import Batch, Job
from takeback.analytics.simulation.metrics import TIE, Kind, Metric, metrics_of, worth_showing
from takeback.analytics.simulation.sides import Sides
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.observations import estimate
from takeback.analytics.statistics.stats import Estimate


class Tally:
    """Counts of values rather than the values, so that memory does not grow with the games."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.census = Census(job)
        self.examples: dict[str, int] = {}
        self.values: defaultdict[Metric, Counter[float]] = defaultdict(Counter)
        self.uptake: defaultdict[tuple[str, str], Counter[tuple[float, float]]] = defaultdict(
            Counter
        )
        """By bot and move: in how many games it was taken so often, and offered so often."""
        self.kinds: set[str] = set()
        self.events = 0
        self.course, self.sides = Course(), Sides(job)

    def add(self, batch: Batch) -> None:
        self.census.add(batch)
        seatings, teams = self.job.seatings, self.job.teams
        # Games that came out alike are counted once, which is most of a small game's.
        alike: dict[object, list[Any]] = {}
        for game in batch.games:
            turn = game.index % len(seatings)
            key = turn, game.outcome, game.rounds, game.lead_changes, game.comeback
            alike.setdefault(key, [game, turn, 0])[2] += 1
        for game, turn, times in alike.values():
            self.examples.setdefault(game.outcome.ending, game.index)
            for metric, value in metrics_of(game, seatings[turn], teams).items():
                self.values[metric][float(value)] += times
        for (bot, move, taken, offered), games in batch.uptake.items():
            self.uptake[bot, move][taken, offered] += games
        self.kinds |= batch.kinds
        self.course.extend(batch.course)
        self.sides.add(game.outcome for game in batch.games)
        self.events += batch.events

    def estimates(self) -> dict[Metric, Estimate]:
        census, endings = self.census, self.census.endings
        found = {
            Metric(Kind.ENDING, name): stats.rate(n, endings.total())
            for name, n in endings.most_common()
        }
        for metric in worth_showing(self.values, 1 in self.values.get(TIE, ())):
            unended = sum(endings[ending] for ending in Census.endings_without(metric))
            found[metric] = estimate(
                self.values[metric], census.scale_of(metric), unended, census.certain
            )
        return found
