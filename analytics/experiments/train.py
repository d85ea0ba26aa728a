"""`train`: learn a game by self-play and save the bot; and retraining it for a comparison."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from msgspec.structs import replace

from takeback.analytics.documents.document import Block, Curve, Document, Paragraph, Series
from takeback.analytics.learning import settings
from takeback.analytics.learning.keeping import SavedTraining
from takeback.analytics.learning.trainer import Checkpoint, Trainer
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.simulation.results import JobResult
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.stats import Estimate
from takeback.core.bots import saved
from takeback.core.bots.learned.network import read_trained
from takeback.core.contract.game import Game
from takeback.core.contract.options import differences, values_of
from takeback.core.loading.rule_sets import name_rules
from takeback.core.text.commands import suggested
from takeback.core.text.grammar import plural
from takeback.events.errors import Refused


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
    naming: str
    """What has become of the other bots of the name that was asked for, if that needs saying."""
    goes_on: bool
    """The same command would go on from this bot."""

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
        blocks += [Paragraph(self.naming)] * bool(self.naming)
        seats = ",".join(["You", *[f"bot:{self.bot}"] * (players - 1)])
        flags = ["--players", str(players)] * (players != game.default_players)
        flags += _rule_flags(game, self.job.rules)
        play = suggested("play", game.reference, *flags, "--seats", seats)
        blocks += [
            Paragraph("To play against it:", command=play)
            if players > 1
            else Paragraph(f"Use it with --bots {self.bot}."),
            Paragraph(
                f"It learned from {plural(self.games, 'game')} in {self.seconds / 60:.1f} minutes, and from "
                f"{self.games_in_all:,} in all; rules: {name_rules(game, self.job.rules)}; "
                f"{plural(players, 'player')}. It is saved in {self.file}"
                f"{', and the same command goes on training it' * self.goes_on}.",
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


def _rule_flags(game: Game, rules: Mapping[str, Any]) -> list[str]:
    """The nearest preset, and what differs from it. A whole file's content cannot be typed."""
    gaps = {name: differences(values_of(game.preset(name)), rules) for name in ["", *game.presets]}
    preset = min(gaps, key=lambda name: len(gaps[name]))
    pairs = (f"{name}={value}" for name, value in gaps[preset].items())
    return ["--preset", preset] * bool(preset) + [f"--set={p}" for p in pairs if "\n" not in p]


def train(lab: Lab, job: Job, minutes: float, label: str, fresh: bool) -> TrainingResult:
    game, players = job.load(), len(job.bots)
    if saved.LEARNED in game.bots:
        raise Refused(
            f"{game.title} has a bot of its own called `learned`. Give that one another name."
        )
    run = SavedTraining(lab, job, minutes * 60, label, fresh)
    trainer, name = run.trainer, saved.full_name(label)

    def result(path: Path, strength: Estimate | None = None, naming: str = "") -> TrainingResult:
        assert trainer.best is not None
        training = trainer.best.training
        counts = trainer.games, training.games, trainer.elapsed
        return TrainingResult(
            job,
            saved.full_name(run.label),
            path,
            *counts,
            trainer.yardstick,
            training.cooperative,
            trainer.curve,
            strength,
            naming,
            not (fresh or naming),
        )

    for _ in run.run():
        lab.played = trainer.games
        done, planned = int(trainer.elapsed), int(trainer.seconds)
        lab.report(min(done, planned), planned, result(run.path).live())
    if run.written is None and (lab.stop.is_set() or run.start is None):
        why = lab.failure or ("It was stopped." if lab.stop.is_set() else "Its time ran out.")
        raise Stopped(f"{why} The bot had not learned anything yet, so nothing was saved.")

    assert trainer.best is not None
    strength, earlier = None, ""
    with suppress(Stopped):
        if not lab.stop.is_set():
            seconds = trainer.seconds * settings.FINAL_SHARE
            strength = trainer.measure(trainer.best, trainer.yardstick, seconds).figure(game)
            earlier = run.challenge() if run.is_challenger else ""
    best = saved.best_saved(game, run.label, players, job.rules)
    if run.written is None:
        return result(best.path, strength, f"It found no better play, so {name} is as it was.")
    naming = ""
    if run.is_challenger:
        naming = f"It has not shown itself stronger than {name}, so that bot keeps its name."
    elif earlier:
        naming = f"It is stronger than the bot that had this name, which is now {saved.full_name(earlier)}."
    elif best.path != run.path:
        naming = (
            f"Another training of {name} ran at the same time, and both are kept. The name means "
            f"the other one, which has learned from {best.training.games:,} games."
        )
    return result(run.path, strength, naming)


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
