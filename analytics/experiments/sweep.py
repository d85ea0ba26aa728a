"""`sweep`: one or two options over ranges, on the same seeds."""

import math
from collections.abc import Mapping, Sequence
from itertools import product

import msgspec
from msgspec.structs import replace

from takeback.analytics.db.runs import Run
from takeback.analytics.documents.document import (
    Block,
    Curve,
    Document,
    HeatMap,
    Paragraph,
    Series,
    TableBlock,
)
from takeback.analytics.experiments.ranges import MAX_POINTS
from takeback.analytics.experiments.simulate import setting_of
from takeback.analytics.simulation import metrics
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.simulation.metrics import Sample
from takeback.analytics.statistics import stats
from takeback.core.contract.options import Value, changed, show
from takeback.core.loading.rule_sets import name_rules
from takeback.core.text.grammar import plural
from takeback.events.errors import Refused

Point = tuple[Value, ...]


def sweep(
    lab: Lab, base: Job, ranges: Mapping[str, Sequence[Value]], games: int, metric: str | None
) -> Run:
    game = base.load()
    size = math.prod(map(len, ranges.values()))
    if len(ranges) > 2 or size > MAX_POINTS:
        raise Refused(
            f"A sweep takes one or two options and {MAX_POINTS} points; this has "
            f"{plural(len(ranges), 'option')} and {size:,} points."
        )
    jobs = {
        point: replace(base, rules=base.rules | dict(zip(ranges, point, strict=True)))
        for point in product(*ranges.values())
    }
    for job in jobs.values():
        changed(game.rules(), job.rules)
    lab.plan(games * size)

    found: dict[Point, stats.Estimate] = {}
    unended: dict[Point, int] = {}
    name, crashes = "", []
    for point, job in jobs.items():
        sample = Sample(job, lab.play(job, range(games)))
        if not sample:
            break
        name = metrics.resolve(metric or metrics.headline(game, sample.names), [sample])
        if values := sample.values(name):
            found[point] = stats.mean(values.values())
        unended[point] = len(sample) - len(sample.values(metrics.ROUNDS))
        crashes += sample.trouble(_named(ranges, point))[-1:] if sample.errors else []
    if not found:
        raise Stopped(f"No game came far enough to give {name or 'a figure'}.")

    rate = metrics.is_rate(name)
    if name.startswith(metrics.ENDING) and not any(e.value for e in found.values()):
        lab.warnings.append(f"No game ended in '{name[len(metrics.ENDING) :]}'. Is that its name?")
    least, most = (pick(found, key=lambda point: found[point].value) for pick in (min, max))
    rows = [
        [
            *map(show, point),
            stats.with_interval(e, rate) if e else "–",
            f"{e.count if e else 0:,}",
            f"{n:,}",
        ]
        for point, n in unended.items()
        for e in [found.get(point)]
    ]
    blocks: list[Block] = [
        Paragraph(
            f"{name} runs from {stats.with_interval(found[least], rate)} at {_named(ranges, least)} "
            f"to {stats.with_interval(found[most], rate)} at {_named(ranges, most)}.",
            "lead",
        ),
        *(Paragraph(told, "warn") for told in crashes[:3]),
        _chart(ranges, found, name),
        TableBlock([*ranges, f"{name} (95% interval)", "games", "capped or crashed"], rows),
        Paragraph(
            f"{plural(games, 'game')} a point, on the same seeds; other rules: "
            f"{name_rules(game, base.rules)}; {setting_of(game, base)}.",
            "aside",
        ),
    ]
    points = [
        {"options": dict(zip(ranges, point, strict=True)), "not_ended": unended[point]}
        | (msgspec.to_builtins(found[point]) if point in found else {})
        for point in unended
    ]
    document = Document(f"{game.title}: {name} by {' and '.join(ranges)}", blocks)
    return lab.finish("sweep", game.id, document, {"metric": name, "points": points})


def _named(ranges: Mapping[str, object], point: Point) -> str:
    return ", ".join(f"{name}={show(value)}" for name, value in zip(ranges, point, strict=True))


def _chart(
    ranges: Mapping[str, Sequence[Value]], found: Mapping[Point, stats.Estimate], name: str
) -> Block:
    rate = metrics.is_rate(name)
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
