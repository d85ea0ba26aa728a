"""`tune`: search options toward a goal with Optuna, then confirm the best on fresh seeds."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from takeback.analytics.db.exporting import check_output, write_output
from takeback.analytics.documents.document import Block, Document, Paragraph, TableBlock
from takeback.analytics.experiments.goals import Goal
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.simulation.metrics import Metric
from takeback.analytics.simulation.results import JobResult
from takeback.analytics.simulation.sample import Sample
from takeback.analytics.statistics import stats
from takeback.core.contract.options import Value, changed, show
from takeback.core.engine import luck
from takeback.core.loading.rule_sets import rule_file
from takeback.core.text.commands import suggested
from takeback.core.text.grammar import plural
from takeback.events.errors import Refused

CONFIRMING = 4
"""The winner is confirmed on so many times the games of one trial."""


class GoalOutcome(Struct, frozen=True):
    goal: Goal
    metric: Metric
    estimate: stats.Estimate | None
    verdict: str


class Tuning(JobResult, frozen=True):
    kind: ClassVar[str] = "tune"

    options: dict[str, Value]
    outcomes: list[GoalOutcome]
    trials: int
    games: int
    file: Path
    warnings: list[str]

    def json(self) -> dict[str, Any]:
        goals = [
            {"goal": each.goal.text, "verdict": each.verdict}
            | (msgspec.to_builtins(each.estimate) or {})
            for each in self.outcomes
        ]
        return {
            "options": self.options,
            "file": str(self.file),
            "trials": self.trials,
            "goals": goals,
        }

    def document(self) -> Document:
        rows = [
            [
                each.goal.text,
                stats.with_interval(each.estimate, each.metric.is_rate) if each.estimate else "–",
                f"{each.estimate.count if each.estimate else 0:,}",
                each.verdict,
            ]
            for each in self.outcomes
        ]
        verdicts, outcome = {each.verdict for each in self.outcomes}, "meets the goal"
        if "missed" in verdicts:
            outcome = "came nearest, but misses the goal"
        elif verdicts != {"met"}:
            outcome = "may meet the goal, but these games cannot tell"
        chosen = ", ".join(f"{name}={show(value)}" for name, value in self.options.items())
        seats = len(self.job.bots)
        players = ["--players", seats] * (seats != self.game.default_players)
        blocks: list[Block] = [
            Paragraph(f"{chosen} {outcome}.", "lead"),
            *(Paragraph(warning, "warn") for warning in self.warnings),
            TableBlock(["goal", "confirmed (95% interval)", "games", "verdict"], rows),
            Paragraph(
                f"The rules are in {self.file}. To play by them:",
                command=suggested("play", self.game.reference, *players, "--rules", self.file),
            ),
            Paragraph(
                f"The best of {plural(self.trials, 'rule set')}, each tried on "
                f"{plural(self.games, 'game')}; {self.job.description}. The figures above come "
                "from fresh seeds alone, since the best of many trials has usually been lucky.",
                "aside",
            ),
        ]
        return Document(f"{self.game.title}: tuning", blocks)


def tune(
    lab: Lab,
    base: Job,
    ranges: Mapping[str, Sequence[Value]],
    goals: Sequence[Goal],
    games: int,
    trials: int,
    output: Path,
) -> Tuning:
    game = base.load()
    check_output(lab.folder, output, ".toml")
    trials = min(trials, math.prod(map(len, ranges.values())))
    lab.plan(games * (trials + CONFIRMING))
    best, tried = _search(lab, base, ranges, goals, games, trials)
    winner = replace(base.under(base.rules | best), seed=luck.derive(base.seed, "confirm"))
    sample = Sample(winner, lab.play(winner, range(games * CONFIRMING)))
    if lab.stop.is_set():
        raise Stopped("Stopped before a winner was confirmed, so there is no figure to report.")
    write_output(lab.folder, output, rule_file(game, changed(game.rules(), winner.rules)))
    outcomes = [
        GoalOutcome(g, g.metric_in(sample), g.measure(sample), g.verdict(sample)) for g in goals
    ]
    return Tuning(base, best, outcomes, tried, games, output, sample.warnings("Confirming"))


def _search(
    lab: Lab,
    base: Job,
    ranges: Mapping[str, Sequence[Value]],
    goals: Sequence[Goal],
    games: int,
    trials: int,
) -> tuple[dict[str, Value], int]:
    """The best values found, and how many different ones were tried."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    rules, seed = base.load().rules(), base.seed % 2**32
    whole = trials == math.prod(map(len, ranges.values()))
    samplers = optuna.samplers
    grid = {name: list(range(len(values))) for name, values in ranges.items()}
    study = optuna.create_study(
        sampler=samplers.GridSampler(grid, seed) if whole else samplers.TPESampler(seed=seed)
    )
    misses: dict[tuple[Value, ...], float] = {}

    def miss(trial: optuna.Trial) -> float:
        point = tuple(vs[trial.suggest_int(name, 0, len(vs) - 1)] for name, vs in ranges.items())
        if point not in misses:
            job = base.under(base.rules | dict(zip(ranges, point, strict=True)))
            try:
                changed(rules, job.rules)
            except Refused:
                raise optuna.TrialPruned from None
            sample = Sample(job, lab.play(job, range(games)))
            misses[point] = sum(goal.miss(sample) for goal in goals) if sample else math.inf
        if lab.stop.is_set() or len(misses) >= trials:
            study.stop()
        return misses[point]

    # Optuna may suggest a point again, which costs nothing here and is not counted.
    study.optimize(miss, n_trials=trials * 5)
    if not misses:
        raise Refused("The game refuses every combination of these values that was tried.")
    return dict(zip(ranges, min(misses, key=misses.__getitem__), strict=True)), len(misses)
