"""The training loop: workers play while this process learns, and the best bot so far is kept."""

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from takeback.analytics.learning import selfplay, settings
from takeback.analytics.learning.ppo import Learner, new_network
from takeback.analytics.learning.selfplay import Experience
from takeback.analytics.learning.strength import Match, play_match
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.statistics.stats import Estimate
from takeback.core.bots.learned.advice import Departures
from takeback.core.bots.learned.network import TrainedBot
from takeback.core.bots.learned.policy import Policy
from takeback.core.engine import luck


class Checkpoint(Struct, frozen=True):
    seconds: float
    games: int
    strength: Estimate
    kept: bool


class Trainer:
    def __init__(
        self, lab: Lab, job: Job, seconds: float, start: TrainedBot | None = None, field: str = ""
    ) -> None:
        """With a `field`, it learns only to beat that bot."""
        self.lab, self.job, self.seconds = lab, job if field else replace(job, trained={}), seconds
        self.field = field
        self.game = job.load()
        self.best = start
        self.curve: list[Checkpoint] = []
        self.games = 0
        self._began = time.monotonic()
        self._before = (start.training.games, start.training.seconds) if start else (0, 0.0)
        self._seed = luck.derive(job.seed, "train", self._before[0])
        self._rng = np.random.default_rng(self._seed)
        self._tasks = 0
        self._wary = 1.0
        self._earlier: deque[TrainedBot] = deque(maxlen=settings.EARLIER_KEPT)
        self._matches: list[Match] = []

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    @property
    def yardstick(self) -> str:
        """The bot that its strength is measured against."""
        return (
            self.field
            or (
                self.best
                and self.best.training.adviser in self.game.bots
                and self.best.training.adviser
            )
            or "random"
        )

    def run(self) -> Iterator[None]:
        """Yields after each update. If the lab is stopped, `best` is the best so far."""
        with suppress(Stopped), threadpool_limits(1):
            yield from self._train()

    def measure(self, bot: TrainedBot, rival: TrainedBot | str, seconds: float) -> Match:
        """On seeds that nothing has used before."""
        match = Match()
        for future in [
            self.lab.submit(play_match, self.job, bot, rival, self._new_seed(), seconds)
            for _ in range(self.lab.size)
        ]:
            match.extend(self.lab.outcome(future))
        return match

    def _train(self) -> Iterator[None]:
        job, lab = self.job, self.lab
        if self.best:
            training = replace(
                self.best.training,
                version=job.version,
                version_id=job.version_id,
                digest=job.digest,
                rules=job.rules,
            )
            self.best = TrainedBot(training, self.best.network)
        else:
            training = lab.outcome(
                lab.submit(selfplay.survey, job, min(settings.SURVEY_SECONDS, self.seconds / 10))
            )
            self.best = TrainedBot(training, new_network(self._rng))
        mixes = Policy(self.game, self.best).mixes
        learner = Learner(self.best.network, self._rng, training.games, mixes)
        span = self.seconds * (1 - settings.FINAL_SHARE)
        self._check(self.best, first=True)
        playing = self._play(TrainedBot(training, learner.network()))
        departures, began = Departures(), self.elapsed
        while playing:
            parts = [part for part in map(lab.outcome, playing) if len(part.choices)]
            progress = min(1.0, self.elapsed / span)
            for part in parts:
                self.games += part.games
                departures.extend(part.departures)
            in_all = self._before[0] + self.games * max(1, (span - began) / (self.elapsed - began))
            self._wary = settings.wariness(in_all)
            # The next games are played while these are learned from.
            playing = self._play(TrainedBot(training, learner.network())) if progress < 1 else []
            if parts:
                learner.update(parts, progress, self._wary)
            if progress * settings.CHECKS >= len(self.curve) or not playing:
                done = replace(
                    training,
                    games=self._before[0] + self.games,
                    seconds=self._before[1] + self.elapsed,
                    settled=departures.settled(),
                )
                departures = Departures()
                self._check(TrainedBot(done, learner.network(averaged=True)))
            yield

    def _play(self, bot: TrainedBot) -> list[Future[Experience]]:
        size, seconds = self.lab.size, min(settings.LONGEST_TASK, self.seconds / 40)
        rivals = [
            self.field
            or (self._earlier[self._rng.integers(len(self._earlier))] if self._earlier else None)
            for _ in range(size)
        ]
        decisions = max(settings.DECISIONS // size, settings.MINIBATCH)
        progress = min(1.0, self.elapsed / self.seconds)
        return [
            self.lab.submit(
                selfplay.gather,
                self.job,
                bot,
                rival,
                self._new_seed(),
                decisions,
                seconds,
                progress,
                self._wary,
            )
            for rival in rivals
        ]

    def _check(self, bot: TrainedBot, first: bool = False) -> None:
        """Later bots are usually better, so one is kept unless it is clearly worse."""
        assert self.best is not None
        seconds = self.seconds * settings.CHECK_SHARE / settings.CHECKS
        # Beating `random` more says little. And with secrets, the bot that does best against one
        # opponent is not the soundest. In both cases it must hold its own against the best so far.
        duel = not (bot.training.cooperative or self.field) and (
            self.game.has_secrets or self.yardstick == "random"
        )
        match = self.measure(bot, self.yardstick, seconds / (1 + duel))
        if first:
            kept = True
        elif duel:
            kept = not self.measure(bot, self.best, seconds / 2).is_clearly_below(None)
        else:
            kept = not any(map(match.is_clearly_below, self._standards()))
        if kept:
            self.best = bot
        self._matches.append(match)
        self._earlier.extend([bot] * (not first))
        self.curve.append(Checkpoint(self.elapsed, self.games, match.figure(self.game), kept))

    def _standards(self) -> Iterator[Match]:
        """Every three checks in a row, pooled. A slow decline shows against the best of them, and
        one lucky check does not bar all that follow."""
        for end in range(1, len(self._matches) + 1):
            pooled = Match()
            for match in self._matches[max(0, end - 3) : end]:
                pooled.extend(match)
            yield pooled

    def _new_seed(self) -> int:
        self._tasks += 1
        return luck.derive(self._seed, "task", self._tasks)
