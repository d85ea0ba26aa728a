"""An expectation weighed against its games, and the verdict in words."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, ClassVar

import msgspec
from msgspec import Struct

from takeback.analytics.documents.document import Block, Document, Heading, Paragraph
from takeback.analytics.experiments.expectations import BOUNDS, Expectation, Quantity
from takeback.analytics.simulation.metrics import Kind
from takeback.analytics.simulation.results import Result
from takeback.analytics.simulation.sample import Sample
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.observations import Observations
from takeback.core.loading.rule_sets import name_rules
from takeback.core.text.commands import suggested
from takeback.core.text.grammar import plural, words
from takeback.events.records import CAPPED, CRASHED

HOLDS, FAILS, UNCLEAR = "holds", "fails", "unclear"


class Trial(Struct):
    expectation: Expectation
    observed: Observations
    """By a simulated game's index, or a stored session's id. None keys a query's one figure."""
    versus: Observations | None
    samples: dict[str, Sample]
    """What was played for it, under the label that a warning about each gets."""
    verdict: str = UNCLEAR
    estimate: stats.Estimate | None = None
    levels: tuple[float, float] | None = None
    example: str | None = None
    ladder: dict[str, str] = {}
    """The verdict with each bot in every seat, the weakest first."""

    @property
    def survives(self) -> bool:
        return all(verdict == self.verdict for verdict in self.ladder.values())

    def weigh(self, alpha: float) -> None:
        """It holds if its whole interval is within the bounds, and fails if none of it is."""
        observed, versus, bounds = self.observed, self.versus, self.expectation.bounds
        if None in observed.values and (versus is None or None in versus.values):
            figure = observed.values[None] - (versus.values[None] if versus else 0)
            end = None if self.unended else figure
            self.estimate = stats.Estimate(figure, end, end, 1)
        elif versus is None:
            self.estimate = observed.estimate(alpha, self.expectation.median)
        elif gap := versus.change_to(observed, alpha):
            self.estimate, self.levels = gap.estimate, (gap.b, gap.a)
        if self.estimate is None:
            return
        ends = [end for end in (self.estimate.low, self.estimate.high) if end is not None]
        kept = [[BOUNDS[name](end, bound) for end in ends] for name, bound in bounds.items()]
        if self.is_never_or_always and self.estimate.value not in bounds.values():
            self.verdict = FAILS
        elif self.is_never_or_always:
            self.verdict = UNCLEAR if self.unended else HOLDS
        elif ends:
            self.verdict = (
                HOLDS if all(map(all, kept)) else UNCLEAR if all(map(any, kept)) else FAILS
            )

    @property
    def is_never_or_always(self) -> bool:
        """No interval can show that, but one game can refute it."""
        absolute = self.expectation.bounds in ({"at_most": 0}, {"at_least": 1})
        values = self.observed.values
        return (
            absolute and self.versus is None and None not in values and {*values.values()} <= {0, 1}
        )

    @property
    def unended(self) -> int:
        """The games that gave no figure because they did not end."""
        return len(self.observed.unended) + (len(self.versus.unended) if self.versus else 0)

    def typical(self) -> int | str | None:
        """The game to look at: the one nearest the figure among those on the verdict's side."""
        if self.estimate is None:
            return None
        others = self.versus.values if self.versus else None
        bounds, centre = self.expectation.bounds, self.estimate.value
        gaps = {
            k: v - (others[k] if others else 0)
            for k, v in self.observed.values.items()
            if not others or k in others
        }

        def fit(key: int | str | None) -> tuple[bool, float]:
            within = all(BOUNDS[name](gaps[key], bound) for name, bound in bounds.items())
            return within == (self.verdict == FAILS), abs(gaps[key] - centre)

        return min(gaps, key=fit, default=None)


class Verdicts(Result, frozen=True):
    kind: ClassVar[str] = "expect"

    title: str
    trials: list[Trial]

    @property
    def game_id(self) -> str:
        jobs = (trial.expectation.quantity.job for trial in self.trials)
        return ", ".join(sorted({job.game for job in jobs if job}))

    @property
    def counts(self) -> dict[str, int]:
        verdicts = [trial.verdict for trial in self.trials]
        return {verdict: verdicts.count(verdict) for verdict in (HOLDS, FAILS, UNCLEAR)}

    @property
    def exit_code(self) -> int:
        return 1 if self.counts[FAILS] else 3 if self.counts[UNCLEAR] else 0

    def json(self) -> dict[str, Any]:
        return {**self.counts, "expectations": list(map(_json, self.trials))}

    def document(self) -> Document:
        counts = self.counts
        lead = f"{counts[HOLDS]} hold, {counts[FAILS]} fail and {counts[UNCLEAR]} are unclear."
        if shaky := sum(not trial.survives for trial in self.trials):
            lead += f" {shaky} of these verdicts did not survive at every level of skill."
        method = (
            "Intervals are widened by Holm's method: the chance that any of them misleads is 5%."
        )
        blocks = (block for trial in self.trials for block in _blocks(trial))
        return Document(
            f"Expectations: {self.title}",
            [Paragraph(lead, "lead"), *blocks, Paragraph(method, "aside")],
        )


def _setting(quantity: Quantity) -> str:
    if quantity.job is None:
        return "the stored sessions"
    game = quantity.job.load()
    return f"{name_rules(game, quantity.job.rules)}; {quantity.job.description}"


def _blocks(trial: Trial) -> Iterator[Block]:
    e, estimate = trial.expectation, trial.estimate
    rate = e.percent or trial.observed.scale.is_rate
    yield Heading(f"{trial.verdict.upper()}: {e.name}")
    wanted = " and ".join(
        f"{words(k)} {v * (100 if rate else 1):g}{'%' * rate}" for k, v in e.bounds.items()
    )
    what = "median " * e.median + (e.quantity.measure or "the query's value")
    if estimate is None:
        found = f"No game gave {what}"
    elif None in trial.observed.values:
        found = f"The query gives {estimate.value:g} for these games, with no interval"
    else:
        found = f"{stats.with_interval(estimate, rate, bool(trial.levels))} over {plural(estimate.count, 'game')}"
        if trial.levels:
            this, that = (stats.number(level, rate) for level in trial.levels)
            found = f"{this} against {that}, a difference of {found}"
        found = f"{what}: {found}"
    yield Paragraph(f"{found}; expected {wanted}.")
    for label, sample in trial.samples.items():
        yield from (Paragraph(wording, "warn") for wording in sample.warnings(label))
    if trial.unended and trial.verdict == UNCLEAR:
        yield Paragraph(
            "The games that ended are not a fair sample, so they alone give no verdict.", "warn"
        )
    elif estimate and trial.is_never_or_always and trial.verdict == HOLDS:
        rarest = 1 - stats.ALPHA ** (1 / estimate.count)
        yield Paragraph(
            f"No game refuted it. An exception rarer than {stats.number(rarest, True)} could have gone unseen."
        )
    elif estimate and estimate.low is None and not trial.unended:
        yield Paragraph(
            "The games are too few, or came out too much alike, to say what a rare one could give.",
            "warn",
        )
    ending = e.quantity.metric.name if e.quantity.metric.kind is Kind.ENDING else ""
    if ending not in ("", CAPPED, CRASHED) and not any(trial.observed.values.values()):
        yield Paragraph(f"No game ended in '{ending}'. Is that its name?", "warn")
    if trial.ladder:
        each = ", ".join(f"{verdict} with {bot}" for bot, verdict in trial.ladder.items())
        said = "It is the same at every level of skill" if trial.survives else "It depends on skill"
        yield Paragraph(f"{said}: {each}.", "" if trial.survives else "warn")
    if e.note:
        yield Paragraph(" ".join(e.note.split()))
    against = (
        f" Against: {_setting(e.versus)}." if e.versus and e.versus.job != e.quantity.job else ""
    )
    example = " A typical game:" if trial.example else ""
    command = suggested("open", trial.example) if trial.example else ""
    yield Paragraph(f"Played: {_setting(e.quantity)}.{against}{example}", "aside", command)


def _json(trial: Trial) -> dict[str, Any]:
    verdict = {"name": trial.expectation.name, "verdict": trial.verdict, "example": trial.example}
    figures = msgspec.to_builtins(trial.estimate) if trial.estimate else {}
    unended = sum((sample.census.endings for sample in trial.samples.values()), Counter[str]())
    figures |= {ending: unended[ending] for ending in (CAPPED, CRASHED)}
    return {
        **verdict,
        **figures,
        "bounds": trial.expectation.bounds,
        "levels": trial.levels,
        "ladder": trial.ladder,
    }
