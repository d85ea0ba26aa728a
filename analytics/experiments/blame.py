"""`compare --blame`: each differing option or card switched alone, and the code."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from takeback.analytics.documents.bars import estimate_bar
from takeback.analytics.documents.document import Bars, Block, Heading, Paragraph
from takeback.analytics.experiments.changes import (
    Change,
    all_changes,
    tested_together,
)
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab
from takeback.analytics.simulation.sample import Sample
from takeback.analytics.statistics import stats
from takeback.core.contract.options import changed, values_of
from takeback.core.contract.rule_changes import RuleChange, rule_changes
from takeback.core.text.grammar import join_with_and
from takeback.core.versions.carrying import that_fit
from takeback.core.versions.changes import code_changes
from takeback.core.versions.keeping import facts_of
from takeback.events.errors import Refused, shorten


class OptionEffect(Struct, frozen=True):
    switched: RuleChange
    effect: Change
    changes: list[Change]
    """What it does to every metric."""

    def json(self) -> dict[str, Any]:
        switched = self.switched
        switch = {"option": switched.subject, "from": switched.before, "to": switched.after}
        return switch | self.effect.json() | {"metrics": [each.json() for each in self.changes]}


class Blame(Struct, frozen=True):
    whole: Change
    """What all the options do together."""
    effects: list[OptionEffect]
    """The largest first."""
    warnings: list[str]

    def blocks(self) -> Iterator[Block]:
        metric, effects = self.whole.metric, self.effects
        yield Heading(f"Each change made alone, and what it does to {metric}")
        yield from (Paragraph(warning, "warn") for warning in self.warnings)
        if not effects:
            yield Paragraph("The two sides differ in no option.")
            return
        mattered = join_with_and(e.switched.subject for e in effects if e.effect.significant)
        unclear = join_with_and(e.switched.subject for e in effects if not e.effect.significant)
        said = f"What mattered, the most first: {mattered}." if mattered else ""
        said += f" No clear effect alone: {unclear}." if unclear else ""
        yield Paragraph(said.strip(), "lead")
        labels = [e.switched.said for e in effects]
        bars = [
            replace(
                estimate_bar(label, e.effect.difference.estimate, metric.is_rate),
                text=e.effect.size,
            )
            for label, e in zip(labels, effects, strict=True)
        ]
        yield Bars(f"change in {metric}", bars)
        if len(effects) > 1:
            alone = sum(e.effect.difference.estimate.value for e in effects)
            sums = [
                stats.number(v, metric.is_rate, True)
                for v in (alone, self.whole.difference.estimate.value)
            ]
            yield Paragraph(
                f"Alone they add up to {sums[0]}, and together they make {sums[1]}. The rest is "
                "how the changes affect each other, and chance.",
                "aside",
            )


def switches(a: Job, b: Job) -> list[tuple[RuleChange, Job]]:
    """Each difference, with the job whose code plays it. An option or a column that only one side
    has is part of the code."""
    old, new = a.load(), b.load()
    code = "" if a.digest == b.digest else " ".join(code_changes(facts_of(old), facts_of(new)))
    if not code and a.rules.keys() & old.options == b.rules.keys() & new.options:
        return [(change, a) for change in rule_changes(a.rules, b.rules)]
    reached = {name: a.rules[name] for name in old.options} | that_fit(old.rules(), b.rules)
    try:  # A column that B has dropped keeps A's cells.
        reached = values_of(changed(a.typed_rules, reached))
    except Refused:
        reached = {name: v for name, v in a.rules.items() if name not in b.rules} | reached
    values = that_fit(new.rules(), a.rules)
    recoded = RuleChange(
        "the code",
        a.version_id,
        b.version_id,
        shorten(code or "The options have changed.", 200),
        values,
    )
    under_b = replace(b, bots=a.bots, trained=a.trained)
    return [*((change, a) for change in rule_changes(a.rules, reached)), (recoded, under_b)]


def blame_options(lab: Lab, a: Sample, b: Sample, whole: Change, games: int) -> Blame:
    warnings = []
    tried: list[tuple[RuleChange, stats.Difference, list[Change]]] = []
    for switched, side in switches(a.job, b.job):
        name = switched.subject
        try:
            job = replace(side, rules=values_of(changed(side.load().rules(), switched.values)))
        except Refused as error:
            warnings.append(f"{name} cannot be switched alone: {error}")
            continue
        alone = b if job == b.job else Sample(job, lab.play(job, range(games)))
        warnings += alone.warnings(name)
        if difference := a.observe(whole.metric).change_to(alone.observe(whole.metric)):
            tried.append((switched, difference, all_changes(a, alone)))
    tested = tested_together([(whole.metric, difference) for _, difference, _ in tried])
    effects = [
        OptionEffect(switched, effect, changes)
        for (switched, _, changes), effect in zip(tried, tested, strict=True)
    ]
    effects.sort(key=lambda each: -abs(each.effect.difference.estimate.value))
    return Blame(whole, effects, warnings)
