"""`compare`: two rule sets on the same seeds, and which option is to blame."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from takeback.analytics.db.runs import Run
from takeback.analytics.documents.document import (
    Bars,
    Block,
    Document,
    Heading,
    Paragraph,
    TableBlock,
)
from takeback.analytics.experiments.simulate import bar, setting_of
from takeback.analytics.simulation import metrics
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.simulation.metrics import Sample, is_rate
from takeback.analytics.statistics import stats
from takeback.core.contract.game import Game
from takeback.core.contract.options import changed, differences, show
from takeback.core.loading.rule_sets import name_rules
from takeback.core.text.grammar import join_with_and, plural
from takeback.events.errors import Refused

MOST_ROWS = 20
TURN = 200


class Change(Struct, frozen=True):
    name: str
    difference: stats.Difference
    significant: bool
    games_needed: int | None

    def told(self) -> str:
        return stats.with_interval(self.difference.estimate, is_rate(self.name), signed=True)

    def data(self) -> dict[str, Any]:
        d, e = self.difference, self.difference.estimate
        return {
            "name": self.name,
            "a": d.a,
            "b": d.b,
            "difference": e.value,
            "low": e.low,
            "high": e.high,
            "significant": self.significant,
            "p": d.p,
            "count": e.count,
            "games_needed": self.games_needed,
        }


def pair(a: Sample, b: Sample, name: str) -> stats.Difference | None:
    """Over the seeds on which both games have this metric."""
    xs, ys = a.values(name), b.values(name)
    both = [index for index in xs if index in ys]
    return stats.paired([xs[i] for i in both], [ys[i] for i in both]) if both else None


def judged(found: Sequence[tuple[str, stats.Difference]]) -> list[Change]:
    """Holm-corrected, as one family."""
    tested = stats.holm([difference.p for _, difference in found])
    # With few pairs a rate's interval is more cautious than its test, and then it has the say.
    stands = [sure and not d.estimate.holds(0) for sure, (_, d) in zip(tested, found, strict=True)]
    return [
        Change(name, d, sure, None if sure else stats.games_needed(d, len(found)))
        for (name, d), sure in zip(found, stands, strict=True)
    ]


def changes(a: Sample, b: Sample) -> list[Change]:
    """Every metric that varies, each once: a score that only repeats a measure is left out."""
    found: dict[str, stats.Difference] = {}
    measured = {name: pair(a, b, name) for name in dict.fromkeys([*a.names, *b.names])}
    for name, difference in measured.items():
        if difference is None or not _varies(a, b, name):
            continue
        twins = (other for other, d in measured.items() if d == difference and other != name)
        if not name.startswith(metrics.SCORE) or all(t.startswith(metrics.SCORE) for t in twins):
            found[name] = difference
    return judged(list(found.items()))


def _varies(a: Sample, b: Sample, name: str) -> bool:
    return name == metrics.ROUNDS or len({*a.values(name).values(), *b.values(name).values()}) > 1


def compare(
    lab: Lab, a: Job, b: Job, games: int, blame: bool = False, metric: str | None = None
) -> Run:
    game = a.load()
    differing = differences(a.rules, b.rules)
    lab.plan(games * (2 + (len(differing) if blame and len(differing) > 1 else 0)))
    sides = [Sample(a), Sample(b)]
    # The sides take turns, so that a run that is stopped has pairs to compare.
    for start in range(0, games, turn := max(TURN, games // 20)):
        for name, side in zip("ab", sides, strict=True):
            side.extend(
                lab.play(side.job, range(start, min(start + turn, games)), lab.destination(name))
            )
    if a == b:
        lab.warnings.append("A and B are the same rules with the same bots.")
    if not all(sides):
        raise Stopped("Stopped before any pair of games had finished.")
    found = changes(*sides)
    if not found:
        raise Refused(" ".join(["There is nothing to compare.", *sides[0].trouble("A")]))
    lead = _lead(game, found, metric and metrics.resolve(metric, sides))
    names = [name_rules(game, job.rules) for job in (a, b)]
    if a.bots != b.bots:
        names = [
            f"{name} with {'/'.join(dict.fromkeys(j.bots))}"
            for name, j in zip(names, (a, b), strict=True)
        ]
    blocks: list[Block] = [Paragraph(_verdict(lead, found), "lead")]
    blocks += [
        Paragraph(t, "warn") for n, side in zip("AB", sides, strict=True) for t in side.trouble(n)
    ]
    data: dict[str, Any] = {"games": games, "seed": a.seed, "a": a.rules, "b": b.rules}
    data["metrics"] = [change.data() for change in found]
    data["endings"] = {n: _endings(side) for n, side in zip("ab", sides, strict=True)}
    if blame:
        options, said = _blame(lab, game, sides, lead, games)
        blocks += said
        data["blame"] = options
    elif differing:
        rows = [[name, show(a.rules[name]), show(value)] for name, value in differing.items()]
        blocks += [Heading("What differs"), TableBlock(["option", "A", "B"], rows)]
    blocks += _all_changes(found)
    blocks.append(
        Paragraph(
            f"{plural(games, 'game')} each on the same seeds; {setting_of(game, a)}. Intervals are "
            f"95%, each by itself; what counts as changed is Holm-corrected over all "
            f"{len(found)} metrics. Open a pair: {lab.destination('a').session_id(0)} and "
            f"{lab.destination('b').session_id(0)}.",
            "aside",
        )
    )
    title = f"{game.title}: {names[0]} (A) against {names[1]} (B)"
    return lab.finish("compare", game.id, Document(title, blocks), data)


def _endings(sample: Sample) -> dict[str, int]:
    endings = list(sample.endings.values())
    return {ending: endings.count(ending) for ending in sorted(set(endings))}


def _lead(game: Game, found: Sequence[Change], asked: str | None) -> Change:
    by_name = {change.name: change for change in found}
    if asked and asked not in by_name:
        raise Refused(f"No pair of games has the metric {asked}.")
    usual = by_name.get(asked or metrics.headline(game, by_name))
    if usual and (asked or usual.significant or usual.name == game.score_unit):
        return usual
    clearest = min(found, key=lambda change: change.difference.p)
    return clearest if clearest.significant or not usual else usual


def _verdict(lead: Change, found: Sequence[Change]) -> str:
    d, rate = lead.difference, is_rate(lead.name)
    levels = f"from {stats.number(d.a, rate)} to {stats.number(d.b, rate)}"
    others = sum(change.significant for change in found if change is not lead)
    rest = f"{others or 'None'} of the other {len(found) - 1} metrics changed."
    if lead.significant:
        way = "raises" if d.estimate.value > 0 else "lowers"
        return f"B {way} {lead.name} {levels}: a change of {lead.told()}. {rest}"
    if not d.spread and not d.estimate.value:
        return f"{lead.name} is the same in all {d.estimate.count:,} pairs. {rest}"
    needed = (
        f" One that small needs about {lead.games_needed:,} games." if lead.games_needed else ""
    )
    return f"Cannot tell whether {lead.name} changed: {levels} is {lead.told()}.{needed} {rest}"


def _all_changes(found: Sequence[Change]) -> Iterator[Block]:
    def row(change: Change) -> list[str]:
        d, rate = change.difference, is_rate(change.name)
        levels = [stats.number(d.a, rate), stats.number(d.b, rate)]
        return [change.name, *levels, change.told(), f"{d.estimate.count:,}"]

    columns = ["metric", "A", "B", "B − A (interval)", "pairs"]
    # The table's own figures come before a seat's, and the clearest first.
    ranked = sorted(
        found, key=lambda c: (":seat-" in c.name and not is_rate(c.name), c.difference.p)
    )
    sure = [change for change in ranked if change.significant]
    unsure = [change for change in ranked if not change.significant]
    for title, group in (("What changed", sure), ("Cannot tell", unsure)):
        most = MOST_ROWS if group is sure else MOST_ROWS // 2
        if group is sure and group:
            yield from (Heading(title), TableBlock(columns, list(map(row, group[:most]))))
        elif group:
            rows = [
                [*row(c), f"{c.games_needed:,}" if c.games_needed else "–"] for c in group[:most]
            ]
            yield from (Heading(title), TableBlock([*columns, "would need"], rows))
        if len(group) > most:
            yield Paragraph(f"{len(group) - most} more are in --json.", "aside")


def _blame(
    lab: Lab, game: Game, sides: Sequence[Sample], lead: Change, games: int
) -> tuple[list[dict[str, Any]], list[Block]]:
    a, b = sides
    differing = differences(a.job.rules, b.job.rules)
    blocks: list[Block] = [Heading(f"Each option switched alone, and what it does to {lead.name}")]
    tried: dict[str, tuple[stats.Difference, list[Change]]] = {}
    for name, value in differing.items():
        job = replace(a.job, rules={**a.job.rules, name: value})
        try:
            changed(game.rules(), job.rules)
        except Refused as error:
            blocks.append(Paragraph(f"{name} cannot be switched alone: {error}", "warn"))
            continue
        alone = b if job == b.job else Sample(job, lab.play(job, range(games)))
        blocks += [Paragraph(told, "warn") for told in alone.trouble(name)]
        if difference := pair(a, alone, lead.name):
            tried[name] = difference, changes(a, alone)
    if not tried:
        return [], [*blocks, Paragraph("There is no option to switch.")]

    effects = judged([(lead.name, difference) for difference, _ in tried.values()])
    ranked = sorted(
        zip(tried, effects, strict=True), key=lambda e: -abs(e[1].difference.estimate.value)
    )
    labels = {n: f"{n} {show(a.job.rules[n])} → {show(differing[n])}" for n in tried}
    mattered = [name for name, effect in ranked if effect.significant]
    unclear = [name for name, effect in ranked if not effect.significant]
    said = f"What mattered, the most first: {join_with_and(mattered)}." if mattered else ""
    said += f" No clear effect alone: {join_with_and(unclear)}." if unclear else ""
    rate, total = is_rate(lead.name), sum(e.difference.estimate.value for e in effects)
    bars = [replace(bar(labels[n], e.difference.estimate, rate), text=e.told()) for n, e in ranked]
    blocks += [Paragraph(said.strip(), "lead"), Bars(f"change in {lead.name}", bars)]
    if len(tried) > 1:
        blocks.append(
            Paragraph(
                f"Alone they add up to {stats.number(total, rate, True)}, and together they make "
                f"{stats.number(lead.difference.estimate.value, rate, True)}. The rest is how "
                "they work on each other, and noise.",
                "aside",
            )
        )
    options = [
        {"option": n, "from": a.job.rules[n], "to": differing[n], **effect.data()}
        | {"metrics": [change.data() for change in tried[n][1]]}
        for n, effect in ranked
    ]
    return options, blocks
