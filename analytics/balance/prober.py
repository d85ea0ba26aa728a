"""The audit's hands: games by the second, always on seeds that are fresh."""

import re
import time
from collections.abc import Iterator, Sequence
from statistics import stdev

from msgspec.structs import replace

from takeback.analytics.balance.games import Arena, Games, Prices, Trial, play_games, thing_of
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab
from takeback.analytics.simulation.seatings import first_seating
from takeback.analytics.statistics.stats import Estimate
from takeback.core.bots.names import read_bot
from takeback.core.contract.prompts import Chance, Choose
from takeback.core.engine.aims import aim_of
from takeback.core.engine.playout import Playout

LONGEST_TASK = 2.0
_STRIDE = 5040 * 8
"""Between the first games of two tasks. Every usual number of seatings divides it."""
SPREADS_TO_A_WIN = 2.5
"""In a game for a shared score. A normal curve is as steep as that."""


class Prober:
    def __init__(self, lab: Lab, job: Job, seconds: float) -> None:
        self.lab, self.job, self.seconds = lab, job, seconds
        self.game, self.players = job.load(), len(job.bots)
        self.aim = aim_of(self.game, job.typed_rules, self.players)
        self.sides = () if self.aim.is_together else self.aim.sides
        """None where all play together."""
        self.fair = 1 / (len(self.sides) or 1)
        self.judge = "random"
        self.unit = 1.0
        """The change in a payoff that counts as a whole win."""
        self.crashes: list[tuple[Job, int, str]] = []
        self.cells: dict[str, list[str]] = {}
        """By a card's name, those of its cells that hold a number, its price first."""
        costs: dict[str, float] = {}
        for key, value in job.rules.items():
            card, _, column = key.partition(".")[2].rpartition(".")
            numbers = re.findall(r"\d+", str(value))
            if card and column in ("cost", "price") and numbers:
                self.cells.setdefault(card, []).insert(0, key)
                costs[card] = sum(map(int, numbers)) if type(value) is str else value
            elif card and column not in ("copies", "name") and numbers:
                self.cells.setdefault(card, []).append(key)
        self.price_options = self.game.prices(job.typed_rules)
        self.prices = Prices({name: job.rules[o] for name, o in self.price_options.items()}, costs)
        self._began, self._next, self._examples = time.monotonic(), 0, 0

    @property
    def spent(self) -> float:
        return time.monotonic() - self._began

    @property
    def left(self) -> float:
        return max(0.0, self.seconds - self.spent)

    def cells_of(self, *cards: str) -> list[str]:
        return [cell for card in cards for cell in self.cells.get(card, ())]

    def report(self) -> None:
        self.lab.report(int(self.seconds - self.left), int(self.seconds))

    def seated(self, bot: str, field: str | None = None) -> Job:
        """A job in which `bot` plays one side against the `field`, or every side."""
        ours, theirs = (str(read_bot(self.game, name)) for name in (bot, field or bot))
        named = [ours, *[theirs] * (len(self.sides) - 1)]
        return replace(
            self.job, bots=first_seating(named, self.players, self.job.teams), rotate=True
        )

    def match(self, bot: str, field: str) -> Trial:
        """Where all play together, each takes every seat in turn."""
        return Trial(self.seated(bot, field), () if self.sides else self.seated(field).bots)

    def command_for(self, trial: Trial) -> list[str]:
        ours, control = (
            ",".join(bots if len({*bots}) > 1 else bots[:1])
            for bots in (trial.job.bots, trial.control)
        )
        return (
            ["compare", "--bots", control, "--bots-b", ours]
            if control
            else ["simulate", "--bots", ours]
        )

    def games(self, trial: Trial, seconds: float, enough: int = 20_000) -> Games:
        found, lab, until = Games(), self.lab, self.spent + seconds
        while not (found.played or found.crashes) or (
            self.spent < until - 0.05 and len(found.played) < enough
        ):
            step = min(
                until - self.spent, LONGEST_TASK, seconds if found.played else max(0.5, seconds / 4)
            )
            firsts = [self._next + n * _STRIDE for n in range(lab.size)]
            self._next += lab.size * _STRIDE
            for future in [lab.submit(play_games, trial, first, step) for first in firsts]:
                found.extend(part := lab.outcome(future))
                lab.played += len(part.played) * (1 + bool(trial.control))
            self.report()
            if self.spent >= until:
                break
        if trial.job.rules == self.job.rules:
            self.crashes += [(trial.job, *crash) for crash in found.crashes]
        return found

    def set_unit(self, payoffs: Sequence[float]) -> None:
        if self.aim.unit and not self.sides and payoffs[1:]:
            self.unit = SPREADS_TO_A_WIN * stdev(payoffs) or 1.0

    def in_words(self, size: Estimate, signed: bool = False) -> str:
        """'7.2 points (4.1 to 10.3)', of the chance to win; or in the unit of a shared score."""
        is_score = self.aim.unit and not self.sides
        scale, unit = (self.unit, self.aim.unit) if is_score else (100, "points")
        value, low, high = (
            f"{scale * (end or 0):{'+' * signed}z.1f}".replace("-", "−")
            for end in (size.value, size.low, size.high)
        )
        return f"{value} {unit} ({low} to {high})"

    def keep(self, job: Job, index: int, subject: str) -> tuple[str, int | None]:
        """Store one of the games. Gives its id, and the event at which its subject first comes up."""
        changes = job.lineups[job.seed_of(index) % len(job.lineups)] if job.lineups else {}
        job, step = replace(job, rules=job.rules | changes, lineups=()), None
        self._examples += 1
        destination = self.lab.destination(f"f{self._examples}")
        batches = self.lab.play(job, range(index, index + 1), destination)
        games = [game for batch in batches for game in batch.games]
        if games and not games[0].error and not games[0].too_many_events:
            arena = Arena(Trial(job))
            seating = arena.seatings[index % len(arena.seatings)]
            _, playout = arena.play(index, [arena.bots[name] for name in seating])
            step = next(_moments_of(subject, playout), None)
        return destination.session_id(index) if games else "", step


def _moments_of(subject: str, playout: Playout) -> Iterator[int]:
    for at, (prompt, event) in enumerate(zip(playout.prompts, playout.events, strict=True)):
        if type(prompt) is Choose and subject in (str(thing_of(move)) for move in prompt.moves):
            yield at
        elif type(prompt) is Chance and prompt.seat and thing_of(event).subject == subject:
            yield at + 1
