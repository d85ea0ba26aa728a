"""The audit's hands: games and forks by the second, always on seeds that are fresh."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from takeback.analytics.balance.branching import Forks, Plan, play_forks
from takeback.analytics.balance.games import Games, play_games
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab
from takeback.analytics.simulation.seatings import first_seating
from takeback.core.bots.names import read_bot
from takeback.core.engine.aims import aim_of

T = TypeVar("T")

LONGEST_TASK = 3.0
_STRIDE = 5040 * 8
"""Between the first games of two tasks. Every usual number of seatings divides it."""


class Prober:
    def __init__(self, lab: Lab, job: Job, seconds: float) -> None:
        self.lab, self.job, self.seconds = lab, job, seconds
        self.game, self.players = job.load(), len(job.bots)
        self.aim = aim_of(self.game, job.typed_rules, self.players)
        self.sides = self.aim.sides
        self.errors: list[str] = []
        self._began, self._next, self._examples = time.monotonic(), 0, 0

    @property
    def left(self) -> float:
        return max(0.0, self.seconds - (time.monotonic() - self._began))

    def report(self) -> None:
        self.lab.report(int(self.seconds - self.left), int(self.seconds))

    def seated(
        self, bot: str, field: str | None = None, rules: Mapping[str, Any] | None = None
    ) -> Job:
        """A job in which `bot` plays one side against the `field`, or every side."""
        names = [str(read_bot(self.game, name)) for name in (bot, field or bot)]
        bots = first_seating(
            [names[0], *[names[1]] * (len(self.sides) - 1)], self.players, self.job.teams
        )
        return replace(self.job, bots=bots, rotate=True, rules=dict(rules or self.job.rules))

    def games(self, job: Job, seconds: float, replay: bool = False, enough: int = 20_000) -> Games:
        found = Games()
        while seconds > 0 and len(found.played) < enough:
            step = min(
                seconds, LONGEST_TASK, max(0.3, seconds / 4) if not found.played else seconds
            )
            began = time.monotonic()
            for part in self._spread(play_games, job, step, replay):
                found.extend(part)
                self.lab.played += len(part.played)
            seconds -= max(time.monotonic() - began, seconds if step == seconds else 0)
        self.errors += found.errors
        return found

    def forks(self, job: Job, plan: Plan, seconds: float) -> Forks:
        found = Forks()
        for part in self._spread(play_forks, job, min(seconds, LONGEST_TASK), plan):
            found.extend(part)
            self.lab.played += sum(len(fork.payoffs) for fork in part.forks)
        return found

    def _spread(
        self, task: Callable[..., T], job: Job, seconds: float, more: object
    ) -> Sequence[T]:
        lab, first = self.lab, self._next
        self._next += lab.size * _STRIDE
        futures = [
            lab.submit(task, job, first + n * _STRIDE, seconds, more) for n in range(lab.size)
        ]
        found = [lab.outcome(future) for future in futures]
        self.report()
        return found

    def keep(self, job: Job, index: int) -> str:
        """Store one of the games, and give its id. It is empty if the run was stopped first."""
        self._examples += 1
        destination = self.lab.destination(f"f{self._examples}")
        batches = list(self.lab.play(job, range(index, index + 1), destination))
        return destination.session_id(index) if any(batch.games for batch in batches) else ""
