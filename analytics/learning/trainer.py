"""The training loop: workers play while this process learns, and the best bot so far is kept."""

import math
import time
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
from takeback.analytics.learning.strength import MOST_GAMES, Match, play_match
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
        self._length = 0.0
        """Its decisions in a game, of late."""
        self._updates = (start.training.updates or settings.SETTLING) if start else 0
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

    def measure(
        self, bot: TrainedBot, rival: TrainedBot | str, seconds: float, games: int = MOST_GAMES
    ) -> Match:
        """On seeds that nothing has used before."""
        match = Match()
        for future in [
            self.lab.submit(
                play_match,
                self.job,
                bot,
                rival,
                self._new_seed(),
                seconds,
                -(-games // self.lab.size),
            )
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
            training = lab.outcome(lab.submit(selfplay.survey, job, self.seconds / 3))
            self.best = TrainedBot(training, new_network(self._rng))
        mixes = Policy(self.game, self.best).mixes
        learner = Learner(self.best.network, self._rng, mixes)
        self._check(self.best, 2 * settings.FEWEST_TO_JUDGE, first=True)
        playing = self._play(TrainedBot(training, learner.network()))
        departures, first, checked, games_then = Departures(), self._updates, 0, 0
        while playing:
            parts = [part for part in map(lab.outcome, playing) if len(part.choices)]
            for part in parts:
                self.games += part.games
                departures.extend(part.departures)
            self._updates += 1
            if parts:
                self._length = sum(len(p.choices) for p in parts) / sum(p.games for p in parts)
            # The next games are played while these are learned from.
            playing = self._play(TrainedBot(training, learner.network())) if self._left > 0 else []
            if parts:
                learner.update(parts, self._stage)
            if self._updates - first >= max(2, checked * settings.CHECK_EVERY) or not playing:
                done = replace(
                    training,
                    games=self._before[0] + self.games,
                    seconds=self._before[1] + self.elapsed,
                    updates=self._updates,
                    settled=departures.settled(),
                )
                games = int(settings.CHECK_SHARE * (self.games - games_then))
                self._check(TrainedBot(done, learner.network(averaged=True)), games)
                departures, checked, games_then = Departures(), self._updates - first, self.games
            yield

    @property
    def _left(self) -> float:
        return self.seconds * (1 - 2 * settings.FINAL_SHARE) - self.elapsed

    @property
    def _stage(self) -> settings.Stage:
        assert self.best is not None
        return settings.stage(self.best.training, self._updates, self._before[0] + self.games)

    def _play(self, bot: TrainedBot) -> list[Future[Experience]]:
        size, stage = self.lab.size, self._stage
        stage = stage._replace(decisions=max(stage.decisions // size, settings.MINIBATCH))
        games = math.ceil(stage.decisions / (self._length or bot.training.usual_length or 100))
        return [
            self.lab.submit(
                selfplay.gather,
                self.job,
                bot,
                self.field,
                self._new_seed(),
                games,
                stage,
                self._left,
            )
            for _ in range(size)
        ]

    def _check(self, bot: TrainedBot, games: int, first: bool = False) -> None:
        """Later bots are usually better, so one is kept unless it is clearly worse."""
        assert self.best is not None
        seconds, games = (
            max(self._left / 10, self.seconds * settings.FINAL_SHARE / 2),
            max(games, 2),
        )
        # Beating `random` more says little. And with secrets, the bot that does best against one
        # opponent is not the soundest. In both cases it must hold its own against the best so far.
        duel = not (bot.training.cooperative or self.field) and (
            self.game.has_secrets or self.yardstick == "random"
        )
        match = self.measure(bot, self.yardstick, seconds, max(1, games // (1 + duel)))
        if first:
            kept = True
        elif duel:
            kept = not self.measure(bot, self.best, seconds, games // 2).is_clearly_below(None)
        else:
            kept = not any(map(match.is_clearly_below, self._standards()))
        if kept:
            self.best = bot
        self._matches.append(match)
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
