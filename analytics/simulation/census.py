"""What must be known of a job's games besides their figures: how they ended, and how many differ."""

from collections import Counter

from msgspec.structs import replace

from takeback.analytics.simulation.jobs import Batch, Job
from takeback.analytics.simulation.metrics import ROUNDS, Kind, Metric
from takeback.analytics.statistics.observations import Scale
from takeback.core.engine.stepping import MAX_EVENTS
from takeback.core.text.grammar import plural
from takeback.events.records import CAPPED, CRASHED

MOST_CRASHES = 20
MOST_DISTINCT = 100_000
"""Beyond this many, distinct games are no longer counted, so that memory stays flat."""


class Census:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.endings: Counter[str] = Counter()
        self.crashes: list[tuple[int, str]] = []
        """The seeds and errors of the first few."""
        self.certain = True
        self._fingerprints: set[int] = set()
        self._too_many_events: list[int] = []
        """The round in which each was stopped."""

    def add(self, batch: Batch) -> None:
        self.certain &= batch.certain
        self.endings.update(game.outcome.ending for game in batch.games)
        if len(self._fingerprints) < MOST_DISTINCT:
            self._fingerprints.update(game.fingerprint for game in batch.games)
        for game in batch.games:
            if game.error and len(self.crashes) < MOST_CRASHES:
                self.crashes.append((self.job.seed_of(game.index), game.error))
            if game.too_many_events:
                self._too_many_events.append(game.rounds)

    @property
    def distinct(self) -> int:
        return min(len(self._fingerprints), MOST_DISTINCT)

    @staticmethod
    def endings_without(metric: Metric) -> tuple[str, ...]:
        """The endings that keep a game from giving this metric."""
        return (
            ()
            if metric.kind is Kind.ENDING
            else (CAPPED, CRASHED)
            if metric.needs_an_end
            else (CRASHED,)
        )

    def scale_of(self, metric: Metric) -> Scale:
        return (
            replace(metric.scale, at_cut=self.job.max_rounds) if metric == ROUNDS else metric.scale
        )

    def warnings(self) -> list[str]:
        endings, warnings = self.endings, []
        games, stopped = plural(endings.total(), "game"), self._too_many_events
        widened = "They give no length, win or score, so those intervals are wider or missing."
        if by_round := endings[CAPPED] - len(stopped):
            warnings.append(
                f"{by_round:,} of {games} were cut off at round {self.job.max_rounds}. {widened}"
            )
        if stopped:
            warnings.append(
                f"{len(stopped):,} of {games} were stopped after {MAX_EVENTS:,} events, the first "
                f"of them in round {stopped[0]}. Does the game go round in circles? {widened}"
            )
        if endings[CRASHED]:
            seed, error = self.crashes[0]
            warnings.append(
                f"{endings[CRASHED]:,} of {games} crashed, and count only among the endings. "
                f"The first, with seed {seed}: {error}"
            )
        elif self.distinct < min(MOST_DISTINCT, endings.total() / 2):
            different = (
                "1 distinct game" if self.distinct == 1 else f"{self.distinct:,} distinct games"
            )
            advice = (
                " With no luck and no chance in the bots, more games will tell no more."
                * self.certain
            )
            warnings.append(
                f"These {games} hold only {different}; the others are exact repeats.{advice}"
            )
        return warnings
