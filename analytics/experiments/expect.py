"""`expect`: a designer's intentions, put to the test."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from takeback.analytics.db import query, store
from takeback.analytics.db.runs import Run
from takeback.analytics.documents.document import Block, Document, Heading, Paragraph
from takeback.analytics.experiments.expectations import BOUNDS, Expectation, Quantity
from takeback.analytics.experiments.simulate import setting_of
from takeback.analytics.simulation import metrics
from takeback.analytics.simulation.jobs import Batch, Destination, Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.simulation.metrics import Sample
from takeback.analytics.statistics import stats
from takeback.core.loading.rule_sets import name_rules
from takeback.core.text.grammar import plural, words
from takeback.core.text.spelling import normalised
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.records import CAPPED, CRASHED

HOLDS, FAILS, UNCLEAR = "holds", "fails", "unclear"

Values = Mapping[int | str | None, float]
"""By a simulated game's index, or a stored session's id. None keys a query's one exact figure."""


class Trial(Struct):
    expectation: Expectation
    values: Values
    others: Values | None
    samples: dict[str, Sample]
    """What was played for it, under the label that a warning about each gets."""
    verdict: str = UNCLEAR
    estimate: stats.Estimate | None = None
    levels: tuple[float, float] | None = None
    example: str | None = None

    def weigh(self, alpha: float) -> None:
        """It holds if its whole interval is within the bounds, and fails if none of it is."""
        values, others = self.values, self.others
        keys = [key for key in values if others is None or key in others]
        if not keys:
            return
        if keys == [None]:
            exact = values[None] - (others[None] if others else 0)
            self.estimate = stats.Estimate(exact, exact, exact, 1)
        elif others is not None:
            gap = stats.paired([others[k] for k in keys], [values[k] for k in keys], alpha)
            self.estimate, self.levels = gap.estimate, (gap.b, gap.a)
        else:
            self.estimate = (stats.median if self.expectation.median else stats.mean)(
                values.values(), alpha
            )
        ends = [end for end in (self.estimate.low, self.estimate.high) if end is not None]
        kept = [
            [BOUNDS[k](end, bound) for end in ends] for k, bound in self.expectation.bounds.items()
        ]
        if ends:
            self.verdict = (
                HOLDS if all(map(all, kept)) else UNCLEAR if all(map(any, kept)) else FAILS
            )
        if self.is_never_or_always:
            self.verdict = (
                HOLDS if self.estimate.value in self.expectation.bounds.values() else FAILS
            )
        if self.is_doubtful:
            self.verdict = UNCLEAR

    @property
    def is_never_or_always(self) -> bool:
        """No interval can show that, but one game can refute it."""
        absolute = self.expectation.bounds in ({"at_most": 0}, {"at_least": 1})
        return absolute and self.others is None and {*self.values.values()} <= {0, 1}

    @property
    def is_doubtful(self) -> bool:
        measure = normalised(self.expectation.figure.measure)
        return any(sample.is_doubtful(measure) for sample in self.samples.values())

    def typical(self) -> int | str | None:
        """The game to look at: the one nearest the figure among those on the verdict's side."""
        if self.estimate is None:
            return None
        others, bounds, centre = self.others, self.expectation.bounds, self.estimate.value
        gaps = {
            k: v - (others[k] if others else 0)
            for k, v in self.values.items()
            if not others or k in others
        }

        def fit(key: int | str | None) -> tuple[bool, float]:
            within = all(BOUNDS[name](gaps[key], bound) for name, bound in bounds.items())
            return within == (self.verdict == FAILS), abs(gaps[key] - centre)

        return min(gaps, key=fit)


def expect(lab: Lab, expectations: Sequence[Expectation], title: str) -> Run:
    with ExitStack() as scratch:
        source = _Source(lab, expectations, scratch)
        trials = []
        for each in expectations:
            try:
                others = source.values(each.versus, each.games) if each.versus else None
                trials.append(
                    Trial(
                        each,
                        source.values(each.figure, each.games),
                        others,
                        source.samples_of(each),
                    )
                )
            except Stopped:
                raise
            except Refused as error:
                raise Refused(f"{title}, '{each.name}': {error}") from None

    # Holm's procedure: whatever is decided leaves the family, and the rest are weighed again.
    undecided = trials
    while undecided:
        for trial in undecided:
            trial.weigh(stats.ALPHA / len(undecided))
        left = [trial for trial in undecided if trial.verdict == UNCLEAR]
        undecided = left if len(left) < len(undecided) else []
    for number, trial in enumerate(trials, 1):
        key, job = trial.typical(), trial.expectation.figure.job
        if job and not isinstance(key, str):
            destination, index = lab.destination(f"e{number}"), key or 0
            list(lab.play(job, range(index, index + 1), destination))
            key = destination.session_id(index)
        trial.example = key if isinstance(key, str) else None

    verdicts = [trial.verdict for trial in trials]
    tally = {verdict: verdicts.count(verdict) for verdict in (HOLDS, FAILS, UNCLEAR)}
    lead = f"{tally[HOLDS]} hold, {tally[FAILS]} fail and {tally[UNCLEAR]} are unclear."
    blocks = [Paragraph(lead, "lead"), *(block for trial in trials for block in _told(trial))]
    method = "Intervals are widened by Holm's method: the chance that any of them misleads is 5%."
    data = {**tally, "expectations": list(map(_data, trials))}
    games = {e.figure.job.game for e in expectations if e.figure.job}
    document = Document(f"Expectations: {title}", [*blocks, Paragraph(method, "aside")])
    return lab.finish("expect", ", ".join(sorted(games)), document, data)


def _key(job: Job, games: int) -> bytes:
    return msgspec.json.encode([job, games])


class _Source:
    """Plays each distinct job once. Games that a query needs go into a database of their own."""

    def __init__(self, lab: Lab, expectations: Sequence[Expectation], scratch: ExitStack) -> None:
        self.lab = lab
        self.samples: dict[bytes, Sample] = {}
        self.folders: dict[bytes, Folder] = {}
        figures = [(f, e.games) for e in expectations for f in (e.figure, e.versus) if f]
        lab.plan(sum({_key(f.job, games): games for f, games in figures if f.job}.values()))
        for figure, games in figures:
            if figure.job and figure.sql and _key(figure.job, games) not in self.folders:
                path = Path(scratch.enter_context(tempfile.TemporaryDirectory()))
                self.folders[_key(figure.job, games)] = Folder(path)

    def sample(self, job: Job, games: int) -> Sample:
        key = _key(job, games)
        if key not in self.samples:
            self.samples[key] = Sample(job, self._play(job, games, self.folders.get(key)))
            if self.lab.stop.is_set():
                raise Stopped("Stopped before every expectation was tested.")
        return self.samples[key]

    def _play(self, job: Job, games: int, folder: Folder | None) -> Iterator[Batch]:
        destination = Destination(self.lab.run_id, "game", self.lab.started_at) if folder else None
        for batch in self.lab.play(job, range(games), destination, store=False):
            if folder:
                store.spool(folder, self.lab.run_id, batch.blocks)
            yield batch

    def values(self, figure: Quantity, games: int) -> Values:
        if figure.job is None:
            return _answered(self.lab.folder, figure.sql)
        sample = self.sample(figure.job, games)
        if figure.measure:
            return dict(sample.values(metrics.resolve(figure.measure, [sample])).items())
        found = _answered(self.folders[_key(figure.job, games)], figure.sql)
        indices = {f"game-{index + 1}": index for index in range(games)}
        return {indices.get(str(key), key): value for key, value in found.items()}

    def samples_of(self, expectation: Expectation) -> dict[str, Sample]:
        sides = {"Games": expectation.figure, "Versus": expectation.versus}
        jobs = {
            _key(f.job, 0): (label, f.job) for label, f in reversed(sides.items()) if f and f.job
        }
        return {label: self.sample(job, expectation.games) for label, job in jobs.values()}


def _answered(folder: Folder, sql: str) -> Values:
    answer = query.ask(folder, sql)
    if {"session_id", "value"} <= {*answer.columns}:
        key, value = answer.columns.index("session_id"), answer.columns.index("value")
        pairs = [(str(row[key]), row[value]) for row in answer.rows]
        if len(dict(pairs)) < len(pairs):
            raise Refused("the query must give one row for each session_id.")
        found: dict[Any, Any] = dict(pairs)
    elif len(answer.columns) == 1 and len(answer.rows) <= 1:
        found = {None: answer.rows[0][0] if answer.rows else None}
    else:
        raise Refused("the query must give one number, or the columns session_id and value.")
    if not all(isinstance(value, int | float | None) for value in found.values()):
        raise Refused("the query's value must be a number or a truth.")
    return {key: float(value) for key, value in found.items() if value is not None}


def _setting(figure: Quantity) -> str:
    if figure.job is None:
        return "the stored sessions"
    game = figure.job.load()
    return f"{name_rules(game, figure.job.rules)}; {setting_of(game, figure.job)}"


def _told(trial: Trial) -> Iterator[Block]:
    e, estimate = trial.expectation, trial.estimate
    rate = e.percent or metrics.is_rate(e.figure.measure)
    yield Heading(f"{trial.verdict.upper()}: {e.name}")
    wanted = " and ".join(
        f"{words(k)} {v * (100 if rate else 1):g}{'%' * rate}" for k, v in e.bounds.items()
    )
    what = "median " * e.median + (e.figure.measure or "the query's value")
    if estimate is None:
        found = f"No game gave {what}"
    elif None in trial.values:
        found = f"The query gives {estimate.value:g} for these games, with no interval"
    else:
        found = f"{stats.with_interval(estimate, rate, bool(trial.levels))} over {plural(estimate.count, 'game')}"
        if trial.levels:
            this, that = (stats.number(level, rate) for level in trial.levels)
            found = f"{this} against {that}, a difference of {found}"
        found = f"{what}: {found}"
    yield Paragraph(f"{found}; expected {wanted}.")
    for label, sample in trial.samples.items():
        yield from (Paragraph(told, "warn") for told in sample.trouble(label))
    if trial.is_doubtful:
        yield Paragraph("Too many games did not end for a verdict on those that did.", "warn")
    ending = normalised(e.figure.measure).partition(metrics.ENDING)[2]
    if ending not in ("", CAPPED, CRASHED) and not any(trial.values.values()):
        yield Paragraph(f"No game ended in '{ending}'. Is that its name?", "warn")
    if e.note:
        yield Paragraph(" ".join(e.note.split()))
    against = (
        f" Against: {_setting(e.versus)}." if e.versus and e.versus.job != e.figure.job else ""
    )
    example = f" Example: takeback open {trial.example}" if trial.example else ""
    yield Paragraph(f"Played: {_setting(e.figure)}.{against}{example}", "aside")


def _data(trial: Trial) -> dict[str, Any]:
    told = {"name": trial.expectation.name, "verdict": trial.verdict, "example": trial.example}
    figure = msgspec.to_builtins(trial.estimate) if trial.estimate else {}
    unended = sum((Counter(sample.unended()) for sample in trial.samples.values()), Counter[str]())
    figure |= {ending: unended[ending] for ending in (CAPPED, CRASHED)}
    return {**told, **figure, "bounds": trial.expectation.bounds, "levels": trial.levels}
