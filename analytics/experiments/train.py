"""`train`: learn a game by self-play and save the bot; and retraining it for a comparison."""

from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from msgspec.structs import replace

from takeback.analytics.documents.document import Block, Curve, Document, Paragraph, Series
from takeback.analytics.learning import settings
from takeback.analytics.learning.trainer import Checkpoint, Trainer
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.simulation.results import JobResult
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.stats import Estimate
from takeback.core.bots import saved
from takeback.core.bots.learned.network import read_trained
from takeback.core.loading.rule_sets import name_rules
from takeback.core.text.grammar import plural
from takeback.events.errors import Refused
from takeback.events.textfile import write_whole


class TrainingResult(JobResult, frozen=True):
    kind: ClassVar[str] = "train"

    bot: str
    file: Path
    games: int
    games_in_all: int
    seconds: float
    yardstick: str
    cooperative: bool
    curve: list[Checkpoint]
    strength: Estimate | None
    """Of the bot that was kept, on fresh seeds."""

    def json(self) -> dict[str, Any]:
        return {
            "bot": self.bot,
            "games": self.games,
            "games_in_all": self.games_in_all,
            "seconds": round(self.seconds, 1),
            "file": str(self.file),
            "players": len(self.job.bots),
            "rules": self.job.rules,
            "against": None if self.cooperative else self.yardstick,
            "strength": self.strength,
            "curve": self.curve,
        }

    @property
    def _unit(self) -> str:
        against = "" if self.cooperative else f" against {self.yardstick}"
        return (self.game.score_unit or "% of games won") + against

    def standing(self) -> list[Block]:
        """The curve of its strength."""
        points, scale = [point.strength for point in self.curve], 1 if self.game.score_unit else 100
        series = Series(
            self.bot,
            [point.seconds / 60 for point in self.curve],
            [e.value * scale for e in points],
            [(e.value if e.low is None else e.low) * scale for e in points],
            [(e.value if e.high is None else e.high) * scale for e in points],
        )
        return [Curve("minutes of training", self._unit, [series])] * (len(points) > 1)

    def live(self) -> Document:
        last = self.curve[-1].strength
        now = stats.with_interval(last, not self.game.score_unit)
        said = f"{plural(self.games, 'game')} played. At the last check: {now} {self._unit.removeprefix('% ')}."
        return Document(
            f"{self.game.title}: training {self.bot}", [Paragraph(said), *self.standing()]
        )

    def document(self) -> Document:
        game, players = self.game, len(self.job.bots)
        blocks: list[Block] = [*self.standing(), Paragraph(self._verdict(), "lead")]
        flags = f" --players {players}" * (
            players != game.default_players
        ) + f" --seats You{f',bot:{self.bot}' * (players - 1)}" * (players > 1)
        blocks += [
            Paragraph(
                f"Play it: takeback play {game.reference}{flags}"
                if players > 1
                else f"Use it with --bots {self.bot}."
            ),
            Paragraph(
                f"It learned from {plural(self.games, 'game')} in {self.seconds / 60:.1f} minutes, and from "
                f"{self.games_in_all:,} in all; rules: {name_rules(game, self.job.rules)}; "
                f"{plural(players, 'player')}. It is saved in {self.file}, and the same command goes on training it.",
                "aside",
            ),
        ]
        return Document(f"{game.title}: the bot {self.bot}", blocks)

    def _verdict(self) -> str:
        if self.strength is None:
            return "The best bot so far is kept. It was stopped before its strength could be measured afresh."
        unit, others = self.game.score_unit, len(self.job.bots) - 1
        figure, games = (
            stats.with_interval(self.strength, not unit),
            plural(self.strength.count, "fresh game"),
        )
        does = (
            f"scores {figure} {unit} on average, over {games}"
            if unit
            else f"wins {figure} of {games}"
        )
        if self.cooperative:
            return f"In every seat, it {does}."
        where = " in the other seats" if others > 1 else ""
        return f"Against {self.yardstick}{where}, it {does}."


def train(lab: Lab, job: Job, minutes: float, label: str, fresh: bool) -> TrainingResult:
    game, players = job.load(), len(job.bots)
    if saved.LEARNED in game.bots:
        raise Refused(
            f"{game.title} has a bot of its own called `learned`. Give that one another name."
        )
    path = saved.path_of(game, label, players)
    start = (
        None
        if fresh or not path.exists()
        else read_trained(saved.read_saved(game, label, players), str(path))
    )
    trainer, written = Trainer(lab, job, minutes * 60, start), start

    def result(strength: Estimate | None = None) -> TrainingResult:
        assert trainer.best is not None
        training = trainer.best.training
        counts = trainer.games, training.games, trainer.elapsed
        return TrainingResult(
            job,
            saved.full_name(label),
            path,
            *counts,
            trainer.yardstick,
            training.cooperative,
            trainer.curve,
            strength,
        )

    for _ in trainer.run():
        if trainer.best and trainer.best.training.games and trainer.best is not written:
            write_whole(path, (written := trainer.best).as_bytes())
        lab.played = trainer.games
        lab.report(
            min(int(trainer.elapsed), int(trainer.seconds)), int(trainer.seconds), result().live()
        )
    if written is None or not trainer.curve:
        raise Stopped("Stopped before it had learned anything, so nothing was saved.")
    with suppress(Stopped):
        if not lab.stop.is_set():
            return result(
                trainer.measure(
                    written, trainer.yardstick, trainer.seconds * settings.FINAL_SHARE
                ).figure(game)
            )
    return result()


def retrained(lab: Lab, job: Job, minutes: float) -> Job:
    """The job with each of its trained bots trained further on its rules. Nothing is saved."""
    trained = {}
    for label, content in job.trained.items():
        trainer = Trainer(lab, job, minutes * 60, read_trained(content, saved.full_name(label)))
        for _ in trainer.run():
            lab.report(min(int(trainer.elapsed), int(trainer.seconds)), int(trainer.seconds))
        if lab.stop.is_set() or trainer.best is None:
            raise Stopped("Stopped while the bots were being retrained.")
        trained[label] = trainer.best.as_bytes()
    return replace(job, trained=trained)
