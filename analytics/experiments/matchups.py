"""`matchups`: what the seats bring, each against each, in all seatings."""

from typing import Any, ClassVar

from takeback.analytics.documents.bars import estimate_bar
from takeback.analytics.documents.document import Bars, Block, Document, Heading, HeatMap, Paragraph
from takeback.analytics.simulation.census import Census
from takeback.analytics.simulation.jobs import Job
from takeback.analytics.simulation.lab import Lab, Stopped
from takeback.analytics.simulation.results import JobResult
from takeback.analytics.simulation.sides import Sides, lineups_of
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.stats import Estimate
from takeback.core.loading.rule_sets import name_rules
from takeback.core.text.grammar import plural
from takeback.events.errors import Refused

MOST_SIDES = 12
"""In the charts."""


class MatchupResult(JobResult, frozen=True):
    kind: ClassVar[str] = "matchups"

    games: int
    sides: dict[str, Estimate]
    pairs: dict[tuple[str, str], Estimate]
    seats: list[Estimate]
    warnings: list[str]

    def json(self) -> dict[str, Any]:
        def figures(rate: Estimate) -> dict[str, Any]:
            return {"win": rate.value, "low": rate.low, "high": rate.high, "games": rate.count}

        return {
            "games": self.games,
            "sides": [{"name": name, **figures(rate)} for name, rate in self.sides.items()],
            "pairs": [{"a": a, "b": b, **figures(rate)} for (a, b), rate in self.pairs.items()],
            "seats": [{"seat": seat, **figures(rate)} for seat, rate in enumerate(self.seats, 1)],
            "rules": self.job.rules,
        }

    def document(self) -> Document:
        sides, pairs, fair = self.sides, self.pairs, 1 / len(self.seats)
        names = list(sides)
        names = [*names[: MOST_SIDES // 2], *names[MOST_SIDES // 2 :][-MOST_SIDES // 2 :]]
        best, worst = (
            f"{name} takes {stats.with_interval(sides[name], True)}"
            for name in (names[0], names[-1])
        )
        is_even = all(rate.holds(fair) for rate in sides.values())
        said = f"{'None is clearly ahead. ' * is_even}{best} of the wins and {worst}, where {fair:.0%} would be fair."
        a, b = max(pairs, key=lambda pair: pairs[pair].low or 0)
        if (pairs[a, b].low or 0) > 0.5:
            said += f" The most lopsided pair is {a} against {b}, at {stats.with_interval(pairs[a, b], True)}."
        cells = [[pairs.get((row, column)) for column in names] for row in names]
        blocks: list[Block] = [
            Paragraph(said, "lead"),
            *(Paragraph(warning, "warn") for warning in self.warnings),
            Heading("Share of the wins, in any seat"),
            Bars("% of the wins", [estimate_bar(name, sides[name]) for name in names]),
            Heading("Each row's part of the wins that it and the column take"),
            HeatMap(
                "against",
                "playing",
                names,
                names,
                [[cell.value if cell else None for cell in row] for row in cells],
                [[f"{cell.value:.0%}" if cell else "–" for cell in row] for row in cells],
            ),
            Heading("Share of the wins by seat, whatever it brings"),
            Bars(
                "% of the wins",
                [estimate_bar(f"seat {n}", rate) for n, rate in enumerate(self.seats, 1)],
            ),
            Paragraph(
                f"Rules: {name_rules(self.game, self.job.rules)}; {self.job.description}. A shared win or a "
                "draw is split. Ranges in brackets are 95% intervals.",
                "aside",
            ),
        ]
        return Document(f"{self.game.title}: match-ups in {plural(self.games, 'game')}", blocks)


def matchups(lab: Lab, job: Job, games: int) -> MatchupResult:
    game, sides, census = job.load(), Sides(job), Census(job)
    lineups, turns = lineups_of(job) or ({},), len(job.seatings)
    each = -(-games // (len(lineups) * turns)) * turns
    lab.plan(each * len(lineups))
    for number, changes in enumerate(lineups):
        for batch in lab.play(
            job.under(job.rules | changes), range(number * each, (number + 1) * each)
        ):
            census.add(batch)
            sides.add(played.outcome for played in batch.games)
            if (
                len(sides.names) < 2
                and census.endings.total() >= min(games, 50)
                and lineups == ({},)
                and not census.crashes
            ):
                break
    if lab.stop.is_set() and len(sides.wins()) < 2:
        raise Stopped("Stopped before two sides had met.")
    if len(sides.wins()) < 2:
        raise Refused(
            " ".join(census.warnings()[:1])
            or f"The seats of {game.title} bring nothing that differs, such as a faction or a deck, to play "
            "against each other. On the kit, declare it with Brings; in any other game, define brings()."
        )
    return MatchupResult(
        job, census.endings.total(), sides.wins(), sides.pairs(), sides.seats(), census.warnings()
    )
