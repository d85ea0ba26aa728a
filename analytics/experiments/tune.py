"""`tune`: search options toward a goal with Optuna, then confirm the best on fresh seeds."""

import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from takeback.analytics.db.exporting import check_output, write_output
from takeback.analytics.db.runs import Run
from takeback.analytics.documents.document import Block, Document, Paragraph, TableBlock
from takeback.analytics.experiments.simulate import setting_of
from takeback.analytics.simulation import metrics
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.simulation.metrics import Sample
from takeback.analytics.statistics import stats
from takeback.core.contract.options import Value, changed, show
from takeback.core.engine import luck
from takeback.core.loading.rule_sets import rule_file
from takeback.core.text.grammar import plural
from takeback.events.errors import Refused, shorten

NEAR = 0.1
"""A goal of one number is met by an interval that holds it and is within this share of it."""
CONFIRMING = 4
"""The winner is confirmed on so many times the games of one trial."""

_NUMBER = r"(-?\d+(?:\.\d+)?)\s*(%?)"
_TARGET = re.compile(rf"(?<![\w:.-]){_NUMBER}(?:\s*(?:to|\.\.|-|–)\s*{_NUMBER})?(?![\w-])")


class Goal(Struct, frozen=True):
    text: str
    metric: str
    median: bool
    low: float
    high: float

    @classmethod
    def read(cls, text: str) -> "Goal":
        """'median 10 days', 'seat 1 wins 48 to 52%', 'mean strikes 3', 'ending:conquest 50%'."""
        rest = re.sub(r"seat (\d+) wins", r"win:seat-\1", text.lower().replace("=", " "))
        target = _TARGET.search(rest)
        said = (rest[: target.start()] + " " + rest[target.end() :]).split() if target else []
        name = " ".join(word for word in said if word not in ("mean", "median", "average", "of"))
        if not target or not name:
            raise Refused(
                f"Cannot read the goal '{shorten(text)}'. Give a metric and a number or a range, "
                "as in 'median 10 rounds' or 'seat 1 wins 48 to 52%'."
            )
        scale = 100 if target[2] or target[4] else 1
        ends = sorted(float(end) / scale for end in (target[1], target[3] or target[1]))
        if metrics.is_rate(name) and not 0 <= ends[0] <= ends[1] <= 1:
            raise Refused(f"{name} is a rate, so its goal lies between 0% and 100%.")
        return cls(text, name, "median" in said, *ends)

    def name_in(self, sample: Sample) -> str:
        return metrics.resolve(self.metric, [sample])

    def measure(self, sample: Sample) -> stats.Estimate | None:
        values = sample.values(self.name_in(sample)).values()
        return (stats.median if self.median else stats.mean)(values) if values else None

    def miss(self, sample: Sample) -> float:
        """How far off the goal, relative to its size. Among equals, nearer the middle is better."""
        estimate, middle = self.measure(sample), (self.low + self.high) / 2
        if estimate is None:
            return 1e9
        values = sample.values(self.name_in(sample)).values()
        off = max(self.low - estimate.value, estimate.value - self.high, 0)
        off += 1e6 * sample.is_doubtful(self.name_in(sample))
        return (off + abs(sum(values) / len(values) - middle) / 100) / (abs(middle) or 1)

    def verdict(self, sample: Sample) -> str:
        estimate = None if sample.is_doubtful(self.name_in(sample)) else self.measure(sample)
        if estimate is None or estimate.low is None or estimate.high is None:
            return "unclear"
        if estimate.high < self.low or estimate.low > self.high:
            return "missed"
        slack = NEAR * (abs(self.low) or 1) * (self.low == self.high)
        inside = self.low - slack <= estimate.low and estimate.high <= self.high + slack
        return "met" if inside else "unclear"


def tune(
    lab: Lab,
    base: Job,
    ranges: Mapping[str, Sequence[Value]],
    goals: Sequence[Goal],
    games: int,
    trials: int,
    output: Path,
) -> Run:
    game = base.load()
    check_output(lab.folder, output, ".toml")
    trials = min(trials, math.prod(map(len, ranges.values())))
    lab.plan(games * (trials + CONFIRMING))
    best, tried = _search(lab, base, ranges, goals, games, trials)
    winner = replace(base, rules=base.rules | best, seed=luck.derive(base.seed, "confirm"))
    sample = Sample(winner, lab.play(winner, range(games * CONFIRMING)))
    if lab.stop.is_set():
        raise Stopped("Stopped before a winner was confirmed, so there is no figure to report.")
    write_output(lab.folder, output, rule_file(game, changed(game.rules(), winner.rules)))

    results = [(goal, goal.measure(sample)) for goal in goals]
    verdicts = [goal.verdict(sample) for goal in goals]
    rows = [
        [
            goal.text,
            stats.with_interval(e, metrics.is_rate(goal.metric)) if e else "–",
            f"{e.count if e else 0:,}",
            said,
        ]
        for (goal, e), said in zip(results, verdicts, strict=True)
    ]
    chosen = ", ".join(f"{name}={show(value)}" for name, value in best.items())
    outcome = (
        "meets the goal"
        if set(verdicts) == {"met"}
        else "may meet the goal, but these games cannot tell"
    )
    outcome = "came nearest, but misses the goal" if "missed" in verdicts else outcome
    blocks: list[Block] = [
        Paragraph(f"{chosen} {outcome}.", "lead"),
        *(Paragraph(told, "warn") for told in sample.trouble("Confirming")),
        TableBlock(["goal", "confirmed (95% interval)", "games", "verdict"], rows),
        Paragraph(f"The rules are in {output}. Use them with --rules."),
        Paragraph(
            f"The best of {plural(tried, 'rule set')}, each tried on {plural(games, 'game')}; "
            f"{setting_of(game, base)}. The figures above come from fresh seeds alone, since "
            "the best of many trials flatters itself.",
            "aside",
        ),
    ]
    data: dict[str, Any] = {"options": best, "file": str(output), "trials": tried}
    data["goals"] = [
        {"goal": goal.text, "verdict": said, **(msgspec.to_builtins(e) if e else {})}
        for (goal, e), said in zip(results, verdicts, strict=True)
    ]
    return lab.finish("tune", game.id, Document(f"{game.title}: tuning", blocks), data)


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
            job = replace(base, rules=base.rules | dict(zip(ranges, point, strict=True)))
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
