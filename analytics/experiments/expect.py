"""`expect`: a designer's intentions, put to the test."""

import hashlib
import math
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from decimal import Decimal
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from takeback.analytics.db import query
from takeback.analytics.db.spool import write_spool
from takeback.analytics.experiments.expectations import Expectation, Quantity
from takeback.analytics.experiments.ladder import rungs_of
from takeback.analytics.experiments.recasting import recast
from takeback.analytics.experiments.verdicts import UNCLEAR, Trial, Verdicts
from takeback.analytics.simulation.jobs import Batch, Destination, Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.simulation.sample import Sample, resolve_metric
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.observations import Observations, Scale
from takeback.events.errors import Refused
from takeback.events.folder import Folder


def expect(
    lab: Lab, expectations: Sequence[Expectation], title: str, ladder: bool = False
) -> Verdicts:
    trials = _weighed(lab, expectations, title)
    for number, trial in enumerate(trials, 1):
        key, job = trial.typical(), trial.expectation.quantity.job
        if job and not isinstance(key, str):
            destination, index = lab.destination(f"e{number}"), key or 0
            list(lab.play(job, range(index, index + 1), destination))
            key = destination.session_id(index)
        trial.example = key if isinstance(key, str) else None
    if ladder:
        _climb(lab, trials, title)
    return Verdicts(title, trials)


def _climb(lab: Lab, trials: Sequence[Trial], title: str) -> None:
    again = [
        (trial, bot, each)
        for trial in trials
        if (job := trial.expectation.quantity.job)
        for bot in rungs_of(job.load())
        if (each := recast(trial.expectation, bot))
    ]
    repeated = _weighed(lab, [each for _, _, each in again], title)
    for (trial, bot, _), found in zip(again, repeated, strict=True):
        trial.ladder[bot] = found.verdict


def _weighed(lab: Lab, expectations: Sequence[Expectation], title: str) -> list[Trial]:
    with ExitStack() as scratch:
        source = _Source(lab, expectations, scratch)
        trials = []
        for each in expectations:
            try:
                others = source.observe(each.versus, each) if each.versus else None
                trials.append(
                    Trial(
                        each,
                        source.observe(each.quantity, each),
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
    return trials


def _key(job: Job, games: int) -> bytes:
    return hashlib.sha256(msgspec.msgpack.encode([job, games])).digest()


class _Source:
    """Plays each distinct job once. Games that a query needs go into a database of their own."""

    def __init__(self, lab: Lab, expectations: Sequence[Expectation], scratch: ExitStack) -> None:
        self.lab = lab
        self.samples: dict[bytes, Sample] = {}
        self.folders: dict[bytes, Folder] = {}
        figures = [(f, e.games) for e in expectations for f in (e.quantity, e.versus) if f]
        lab.plan(sum({_key(f.job, games): games for f, games in figures if f.job}.values()))
        for quantity, games in figures:
            if quantity.job and quantity.sql and _key(quantity.job, games) not in self.folders:
                path = Path(scratch.enter_context(tempfile.TemporaryDirectory()))
                self.folders[_key(quantity.job, games)] = Folder(path)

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
                write_spool(folder, self.lab.run_id, batch.blocks)
            yield batch

    def observe(self, quantity: Quantity, expectation: Expectation) -> Observations:
        if quantity.job is None:
            return _stored(self.lab.folder, quantity.sql, expectation.percent)
        sample = self.sample(quantity.job, expectation.games)
        if quantity.measure:
            observed = sample.observe(resolve_metric(quantity.measure, [sample]))
            return replace(
                observed, scale=_scale(observed.values, observed.scale, expectation.percent)
            )
        found, scale = _answered(self.folders[_key(quantity.job, expectation.games)], quantity.sql)
        indices = {f"game-{index + 1}": index for index in range(expectation.games)}
        values = {indices.get(key, key): value for key, value in found.items() if value is not None}
        scale = _scale(values, scale, expectation.percent)
        return Observations(values, scale, sample.unended - values.keys(), sample.census.certain)

    def samples_of(self, expectation: Expectation) -> dict[str, Sample]:
        sides = {"Games": expectation.quantity, "Versus": expectation.versus}
        jobs = {
            _key(f.job, 0): (label, f.job) for label, f in reversed(sides.items()) if f and f.job
        }
        return {label: self.sample(job, expectation.games) for label, job in jobs.values()}


def _scale(values: Mapping[Any, float], scale: Scale, percent: bool) -> Scale:
    """A bound in percent says that values from 0 to 1 are a rate."""
    return Scale(is_rate=True) if percent and all(0 <= v <= 1 for v in values.values()) else scale


def _stored(folder: Folder, sql: str, percent: bool) -> Observations:
    """A query of the data folder's own sessions, in which a repeated game counts once."""
    found, scale = _answered(folder, sql)
    values = {key: value for key, value in found.items() if value is not None}
    unended = set()
    if lacking := found.keys() - values.keys():
        unended = lacking & {
            row[0]
            for row in query.ask(folder, "SELECT session_id FROM results WHERE NOT ended").rows
        }
    return Observations(values, _scale(values, scale, percent), unended)


def _answered(folder: Folder, sql: str) -> tuple[dict[Any, float | None], Scale]:
    answer = query.ask(folder, sql, without_repeats=True)
    if {"session_id", "value"} <= {*answer.columns}:
        key, column = answer.columns.index("session_id"), answer.columns.index("value")
        found: dict[Any, Any] = {str(row[key]): row[column] for row in answer.rows}
        if len(found) < len(answer.rows):
            raise Refused("the query must give one row for each session_id.")
    elif len(answer.columns) == 1 and len(answer.rows) <= 1:
        found, column = {None: answer.rows[0][0] if answer.rows else None}, 0
    else:
        raise Refused("the query must give one number, or the columns session_id and value.")
    if not all(
        v is None or (isinstance(v, int | float | Decimal) and math.isfinite(v))
        for v in found.values()
    ):
        raise Refused("the query's value must be a number, true or false.")
    values = {key: None if value is None else float(value) for key, value in found.items()}
    return values, Scale(is_rate=answer.types[column] == "BOOLEAN")
