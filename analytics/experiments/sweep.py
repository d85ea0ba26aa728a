"""`sweep`: one or two options over ranges, on the same seeds."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, ClassVar

import msgspec

from takeback.analytics.documents.document import (
    Block,
    Curve,
    Document,
    HeatMap,
    Paragraph,
    Series,
    TableBlock,
)
from takeback.analytics.experiments.ranges import MAX_POINTS, PLAYERS
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.simulation.metrics import Kind, Metric, headline
from takeback.analytics.simulation.results import JobResult
from takeback.analytics.simulation.sample import Sample, resolve_metric
from takeback.analytics.statistics import stats
from takeback.core.contract.options import Value, changed, show
from takeback.core.loading.rule_sets import name_rules
from takeback.core.text.grammar import plural
from takeback.events.errors import Refused

Point = tuple[Value, ...]


class SweepResult(JobResult, frozen=True):
    kind: ClassVar[str] = "sweep"

    ranges: Mapping[str, Sequence[Value]]
    games: int
    metric: Metric
    estimates: dict[Point, stats.Estimate]
    unended: dict[Point, int]
    """For every point that was played."""
    warnings: list[str]
    win_parts: dict[Point, list[float]]
    """If `metric` is of wins and any were shared: the sole wins and the shared ones."""

    def json(self) -> dict[str, Any]:
        points = [
            {"options": dict(zip(self.ranges, point, strict=True)), "not_ended": unended}
            | (msgspec.to_builtins(self.estimates[point]) if point in self.estimates else {})
            for point, unended in self.unended.items()
        ]
        return {"metric": str(self.metric), "points": points}

    def document(self) -> Document:
        ranges, found, metric = self.ranges, self.estimates, self.metric

        def figure(point: Point) -> str:
            return stats.with_interval(found[point], metric.is_rate) if point in found else "–"

        least, most = (pick(found, key=lambda point: found[point].value) for pick in (min, max))
        doubt = " Some games did not end, so read the intervals and not the single figures." * any(
            self.unended.values()
        )
        parts = {p: [stats.number(r, True) for r in rates] for p, rates in self.win_parts.items()}
        ties = "".join(
            f" At {_named(ranges, point)}, {metric.whose} wins alone in {parts[point][0]} of its "
            f"games and shares the win in {parts[point][1]}."
            for point in dict.fromkeys([least, most])
            if point in parts
        )
        apart = ["wins alone", "shares the win"] * bool(parts)
        rows = [
            [
                *map(show, point),
                figure(point),
                *parts.get(point, ["–"] * len(apart)),
                f"{found[point].count if point in found else 0:,}",
                f"{n:,}",
            ]
            for point, n in self.unended.items()
        ]
        about = self.job.description.split("; ", PLAYERS in ranges)[-1]
        blocks: list[Block] = [
            Paragraph(
                f"{metric} runs from {figure(least)} at {_named(ranges, least)} "
                f"to {figure(most)} at {_named(ranges, most)}.{ties}{doubt}",
                "lead",
            ),
            *(Paragraph(warning, "warn") for warning in self.warnings),
            _chart(ranges, found, metric),
            TableBlock(
                [*ranges, f"{metric} (95% interval)", *apart, "games", "capped or crashed"], rows
            ),
            Paragraph(
                f"{plural(self.games, 'game')} a point, on the same seeds; other rules: "
                f"{name_rules(self.game, self.job.rules)}; {about}.",
                "aside",
            ),
        ]
        return Document(f"{self.game.title}: {metric} by {' and '.join(ranges)}", blocks)


def sweep(
    lab: Lab, base: Job, ranges: Mapping[str, Sequence[Value]], games: int, typed: str | None
) -> SweepResult:
    game = base.load()
    size = math.prod(map(len, ranges.values()))
    if len(ranges) > 2 or size > MAX_POINTS:
        raise Refused(
            f"A sweep takes one or two options and {MAX_POINTS} points; this has "
            f"{plural(len(ranges), 'option')} and {size:,} points."
        )

    def job_at(point: Point) -> Job:
        changes = dict(zip(ranges, point, strict=True))
        players = None if PLAYERS in game.options else changes.pop(PLAYERS, None)
        return (base.for_players(int(players)) if players else base).under(base.rules | changes)

    jobs = {point: job_at(point) for point in product(*ranges.values())}
    for job in jobs.values():
        changed(game.rules(), job.rules)
    lab.plan(games * size)

    found: dict[Point, stats.Estimate] = {}
    unended: dict[Point, int] = {}
    parts: dict[Point, list[float]] = {}
    metric, crashes, any_shared = None, [], False
    for point, job in jobs.items():
        sample = Sample(job, lab.play(job, range(games)))
        if not sample:
            break
        metric = resolve_metric(typed, [sample]) if typed else headline(game, sample.metrics)
        if estimate := sample.observe(metric).estimate():
            found[point] = estimate
        if rates := sample.win_parts(metric):
            parts[point] = rates
        any_shared |= sample.any_shared_win
        unended[point] = len(sample.unended)
        crashes += sample.warnings(_named(ranges, point))
    if not found or metric is None:
        raise Stopped(f"No game came far enough to give {metric or 'a figure'}.")
    if metric.kind is Kind.ENDING and not any(e.value for e in found.values()):
        lab.warnings.append(f"No game ended in '{metric.name}'. Is that its name?")
    return SweepResult(
        base, ranges, games, metric, found, unended, crashes[:3], parts if any_shared else {}
    )


def _named(ranges: Mapping[str, object], point: Point) -> str:
    return ", ".join(f"{name}={show(value)}" for name, value in zip(ranges, point, strict=True))


def _chart(
    ranges: Mapping[str, Sequence[Value]], found: Mapping[Point, stats.Estimate], metric: Metric
) -> Block:
    name, rate = str(metric), metric.is_rate
    (x_name, xs), *second = ranges.items()
    if second:
        y_name, ys = second[0]
        cells = [[found.get((x, y)) for x in xs] for y in ys]
        values = [[cell.value if cell else None for cell in row] for row in cells]
        texts = [[stats.number(cell.value, rate) if cell else "–" for cell in row] for row in cells]
        return HeatMap(x_name, y_name, list(map(show, xs)), list(map(show, ys)), values, texts)
    places = {x: float(x) if type(x) in (int, float) else n for n, x in enumerate(xs)}
    drawn = sorted((places[x], found[x,]) for x in xs if (x,) in found)
    scale = 100 if rate else 1
    series = Series(
        name,
        [place for place, _ in drawn],
        [e.value * scale for _, e in drawn],
        [(e.value if e.low is None else e.low) * scale for _, e in drawn],
        [(e.value if e.high is None else e.high) * scale for _, e in drawn],
    )
    ticks = [(places[x], show(x)) for x in xs][:: -(-len(xs) // 10)]
    return Curve(x_name, name + " (%)" * rate, [series], ticks)
