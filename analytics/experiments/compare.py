"""`compare`: two rule sets on the same seeds."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from takeback.analytics.documents.document import Block, Document, Heading, Paragraph, TableBlock
from takeback.analytics.experiments.blame import Blame, blame_options, switches
from takeback.analytics.experiments.changes import Change, all_changes, tested_together
from takeback.analytics.experiments.ladder import Rung, survival
from takeback.analytics.experiments.sequential import Sequential
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.simulation.metrics import ROUNDS, Kind, Metric, headline
from takeback.analytics.simulation.results import JobResult
from takeback.analytics.simulation.sample import Sample, resolve_metric
from takeback.analytics.statistics import stats
from takeback.core.contract.game import Game
from takeback.core.contract.options import values_of
from takeback.core.loading.rule_sets import name_rules
from takeback.core.text.commands import suggested
from takeback.core.text.grammar import plural
from takeback.core.versions import history
from takeback.events.errors import Refused

MOST_ROWS = 10
TURN = 200


class Comparison(JobResult, frozen=True):
    """Its `job` is side A."""

    kind: ClassVar[str] = "compare"

    other: Job
    games: int
    lead: Change
    """The change to speak of first."""
    changes: list[Change]
    endings: list[dict[str, int]]
    blame: Blame | None
    warnings: list[str]
    example_pair: list[str]
    win_parts: list[list[float]]
    """For A and B, if `lead` is of wins and any were shared: the sole wins and the shared ones."""
    sequential: Sequential | None = None
    rungs: Sequence[Rung] = ()
    everything: bool = False

    @property
    def is_negligible(self) -> bool:
        return bool(
            self.sequential and self.sequential.is_negligible(self.lead.difference.estimate)
        )

    def json(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "seed": self.job.seed,
            "a": self.job.rules,
            "b": self.other.rules,
            "differences": [each.said for each, _ in switches(self.job, self.other)],
            "versions": [side.version_id or None for side in (self.job, self.other)],
            "metrics": [change.json() for change in self.changes],
            "verdict": "negligible"
            if self.is_negligible
            else "changed"
            if self.lead.significant
            else "unclear",
            "ladder": [rung.json() for rung in self.rungs],
            "endings": dict(zip("ab", self.endings, strict=True)),
        } | ({"blame": [each.json() for each in self.blame.effects]} if self.blame else {})

    def document(self) -> Document:
        a, b = self.job, self.other
        blocks: list[Block] = [Paragraph(self._verdict() + self._ties(), "lead")]
        blocks += [Paragraph(warning, "warn") for warning in self.warnings]
        if self.rungs:
            rows = [
                [rung.bot, rung.change.size if rung.change else "no figure"] for rung in self.rungs
            ]
            table = TableBlock(["played by", f"change in {self.lead.metric}"], rows)
            blocks += [Paragraph(survival(self.lead, self.rungs), "lead"), table]
        if self.blame:
            blocks += self.blame.blocks()
        elif differing := switches(a, b):
            blocks += [
                Heading("What differs, from A to B"),
                TableBlock([""], [[each.said] for each, _ in differing]),
            ]
        method = (
            f"{plural(self.games, 'game')} each on the same seeds; {a.description}. Intervals are "
            f"95%, each by itself; what counts as changed is Holm-corrected over all "
            f"{len(self.changes)} metrics."
        )
        if self.sequential:
            method += (
                " It stopped as soon as it knew, and the intervals are widened to allow for that."
            )
        title = f"{self.game.title}: {self._side(a)} (A) against {self._side(b)} (B)"
        pair = (
            Paragraph(text, "aside", suggested("open", example))
            for text, example in zip(
                ("A game of A:", "Its twin of B:"), self.example_pair, strict=True
            )
        )
        return Document(title, [*blocks, *self._tables(), Paragraph(method, "aside"), *pair])

    def _side(self, job: Job) -> str:
        bots = (
            f" with {'/'.join(dict.fromkeys(job.bots))}" if self.job.bots != self.other.bots else ""
        )
        rules = name_rules(job.load(), job.rules)
        if self.job.version_id != self.other.version_id:
            version = history.title_of(job.game, job.version_id)
            rules = (
                version if job.rules == values_of(job.load().preset()) else f"{version}, {rules}"
            )
        return rules + bots

    def _verdict(self) -> str:
        lead, d, metric = self.lead, self.lead.difference, self.lead.metric
        levels = f"from {stats.number(d.a, metric.is_rate)} to {stats.number(d.b, metric.is_rate)}"
        others = sum(change.significant for change in self.changes if change is not lead)
        rest = f"{others or 'None'} of the other {len(self.changes) - 1} metrics changed."
        if self.is_negligible and self.sequential and self.sequential.within:
            bound = stats.number(self.sequential.within, metric.is_rate)
            return (
                f"There is no difference in {metric} larger than {bound}: it is {lead.size}. {rest}"
            )
        if lead.significant:
            way = "raises" if d.estimate.value > 0 else "lowers"
            return f"B {way} {metric} {levels}: a change of {lead.size}. {rest}"
        if d.unended:
            return (
                f"Cannot tell whether {metric} changed: in {plural(d.unended, 'pair')} a game did "
                f"not end, and the games that end are not a fair sample. {rest}"
            )
        if not d.spread and not d.estimate.value:
            return f"{metric} is the same in all {d.estimate.count:,} pairs. {rest}"
        needed = (
            f" To detect a change that small would take about {lead.games_needed:,} games."
            if lead.games_needed
            else ""
        )
        return f"Cannot tell whether {metric} changed: {levels} is {lead.size}.{needed} {rest}"

    def _ties(self) -> str:
        if not self.win_parts:
            return ""
        (alone_a, shared_a), (alone_b, shared_b) = (
            [stats.number(rate, True) for rate in side] for side in self.win_parts
        )
        return (
            f" Under A, {self.lead.metric.whose} wins alone in {alone_a} of its games and shares the "
            f"win in {shared_a}; under B, in {alone_b} and {shared_b}."
        )

    def _tables(self) -> Iterator[Block]:
        def row(change: Change) -> list[str]:
            d = change.difference
            levels = (stats.number(level, change.metric.is_rate) for level in (d.a, d.b))
            needed = [f"{change.games_needed:,}" if change.games_needed else "–"] * (
                not change.significant
            )
            return [str(change.metric), *levels, change.size, f"{d.estimate.count:,}", *needed]

        # The table's own figures come before a seat's, and the clearest first.
        ranked = sorted(
            self.changes,
            key=lambda c: (bool(c.metric.seat) and not c.metric.is_rate, c.difference.p),
        )
        for sure, title, most in (
            (True, "What changed", len(ranked) if self.everything else MOST_ROWS),
            (False, "Cannot tell", len(ranked) if self.everything else MOST_ROWS // 2),
        ):
            group = [change for change in ranked if change.significant == sure]
            columns = [
                "metric",
                "A",
                "B",
                "B − A (interval)",
                "pairs",
                *["would need"] * (not sure),
            ]
            if group:
                yield from (Heading(title), TableBlock(columns, list(map(row, group[:most]))))
            if len(group) > most:
                yield Paragraph(f"{len(group) - most} more are shown with --all.", "aside")


def compare(
    lab: Lab,
    a: Job,
    b: Job,
    games: int,
    blame: bool = False,
    metric: str | None = None,
    sequential: Sequential | None = None,
) -> Comparison:
    """With `sequential`, `games` is the most that it may play."""
    differing = switches(a, b)
    first, second = sides = [Sample(a), Sample(b)]
    played, asked, decisive = 0, None, None
    for size, alpha in sequential.looks(games) if sequential else [(games, stats.ALPHA)]:
        _play_pairs(lab, sides, range(played, size))
        if not all(sides):
            raise Stopped("Stopped before any pair of games had finished.")
        played, asked = size, resolve_metric(metric, sides) if metric else None
        if sequential:
            asked = asked or headline(a.load(), first.metrics)
            gap = first.observe(asked).change_to(second.observe(asked), alpha)
            decisive = tested_together([(asked, gap)], alpha)[0] if gap else None
            if lab.stop.is_set() or (
                decisive
                and (decisive.significant or sequential.is_negligible(decisive.difference.estimate))
            ):
                break
    if a == b:
        lab.warnings.append("A and B are the same rules with the same bots.")
    changes = all_changes(first, second, asked, alpha)
    if not changes:
        raise Refused(" ".join(["There is nothing to compare.", *first.warnings("A")]))
    changes = [decisive if decisive and each.metric == asked else each for each in changes]
    any_shared = first.any_shared_win or second.any_shared_win
    lead = _lead(a.load(), changes, asked, any_shared)
    parts = [side.win_parts(lead.metric) for side in sides]
    lab.plan(played * len(differing) * (blame and len(differing) > 1))
    return Comparison(
        a,
        b,
        played,
        lead,
        changes,
        [dict(sorted(side.census.endings.items())) for side in sides],
        blame_options(lab, first, second, lead, played) if blame else None,
        [*first.warnings("A"), *second.warnings("B")],
        [lab.destination(name).session_id(0) for name in "ab"],
        parts if any_shared and all(parts) else [],
        sequential,
    )


def _play_pairs(lab: Lab, sides: Sequence[Sample], indices: range) -> None:
    """The sides take turns, so that a run that is stopped has pairs to compare."""
    lab.plan(2 * len(indices))
    turn = max(TURN, len(indices) // 20)
    for start in range(0, len(indices), turn):
        for name, side in zip("ab", sides, strict=True):
            side.extend(lab.play(side.job, indices[start : start + turn], lab.destination(name)))


def _lead(game: Game, changes: Sequence[Change], asked: Metric | None, any_shared: bool) -> Change:
    by_metric = {change.metric: change for change in changes}
    if asked and asked not in by_metric:
        raise Refused(f"No pair of games has the metric {asked}.")
    usual = by_metric.get(asked or headline(game, by_metric))
    if usual and (asked or usual.significant or usual.metric != ROUNDS):
        return usual
    # A shared win is not a win that a headline may count.
    clearest = min(
        changes, key=lambda c: (any_shared and c.metric.kind is Kind.WIN, c.difference.p)
    )
    return clearest if clearest.significant or not usual else usual
