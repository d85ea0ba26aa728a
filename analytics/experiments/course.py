"""A designer's next questions of a simulation: the factions, the points, the firsts and the minutes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from takeback.analytics.db import played
from takeback.analytics.documents.bars import estimate_bar
from takeback.analytics.documents.document import Bar, Bars, Block, Heading, Paragraph, TableBlock
from takeback.analytics.simulation.course import Course
from takeback.analytics.simulation.sides import Sides
from takeback.analytics.statistics import stats
from takeback.analytics.statistics.stats import Estimate
from takeback.core.contract.game import Game
from takeback.core.text.grammar import join_with_and, plural, words
from takeback.events.folder import Folder

FEWEST_TIMED = 20
"""Moves by people. With fewer, nothing is said of minutes."""
FEWEST_OF_A_KIND = 5


class First(Struct, frozen=True):
    name: str
    share: float
    """Of the games in which it happens at all."""
    early: int
    usual: int
    late: int
    """The rounds by which it has happened in a tenth, a half and nine tenths of those."""


class Minutes(Struct, frozen=True):
    minutes: float
    moves: int
    sessions: int


class Answers(Struct, frozen=True):
    sides: dict[str, Estimate]
    tied_to_seats: list[str]
    points: dict[str, tuple[float | None, float | None]]
    """The mean of each part of the score, for winners and for the others."""
    firsts: list[First]
    minutes: Minutes | None

    def json(self) -> dict[str, Any]:
        return {
            "sides": [
                {"name": n, "win": e.value, "low": e.low, "high": e.high}
                for n, e in self.sides.items()
            ],
            "points": [{"name": n, "winners": a, "others": b} for n, (a, b) in self.points.items()],
            "firsts": self.firsts,
            "minutes": self.minutes,
        }

    def time(self) -> Iterator[Block]:
        if taken := self.minutes:
            yield Paragraph(
                f"People would think for about {plural(max(1, round(taken.minutes)), 'minute')} a game, going by "
                f"{taken.moves:,} timed moves in {plural(taken.sessions, 'playtest')}."
            )

    def factions(self, matchups: str) -> Iterator[Block]:
        if self.tied_to_seats:
            said = f"{join_with_and(self.tied_to_seats)} each kept one seat, so the wins cannot tell seat from side."
            yield Paragraph(f"{said} To tell them apart:", "warn", matchups)
        elif self.sides:
            yield Heading("Share of the wins by what is brought, in any seat")
            yield Bars("% of the wins", [estimate_bar(*each) for each in self.sides.items()])

    def sources(self) -> Iterator[Block]:
        def bar(name: str, winners: float | None, others: float | None) -> Bar:
            said = [
                f"{mean:.1f} for {who}"
                for mean, who in ((winners, "winners"), (others, "others"))
                if mean is not None
            ]
            return Bar(
                words(name), abs((others if winners is None else winners) or 0), ", ".join(said)
            )

        if self.points:
            yield Heading("Where the points come from")
            yield Bars(
                "points of a winner", [bar(name, *means) for name, means in self.points.items()]
            )

    def timeline(self, unit: str) -> Iterator[Block]:
        rows = [
            [f.name, f"{f.share:.0%}", str(f.usual), f"{f.early} to {f.late}"]
            for f in self.firsts
            if f.late > 1
        ]
        if rows:
            yield Heading(f"The {unit} in which something first happens")
            yield TableBlock(["what", "in games", "usually", "in eight of ten"], rows)


def answers(folder: Folder, game: Game, course: Course, sides: Sides) -> Answers:
    rounds: defaultdict[str, Counter[float]] = defaultdict(Counter)
    for (name, number), games in course.firsts.items():
        rounds[name][number] = games
    firsts = [
        First(
            name,
            each.total() / course.games,
            *(round(stats.quantile(each, share)) for share in (0.1, 0.5, 0.9)),
        )
        for name, each in rounds.items()
    ]
    firsts.sort(key=lambda first: (first.share < 0.5, -first.usual, first.name))

    def mean(name: str, won: bool) -> float | None:
        return course.parts[name, won] / course.seats[won] if course.seats[won] else None

    points = {name: (mean(name, True), mean(name, False)) for name, _ in course.parts}
    tied = sides.names * sides.is_tied_to_seats
    return Answers(
        {} if tied else sides.wins(), tied, points, firsts, _minutes(folder, game, course)
    )


def _minutes(folder: Folder, game: Game, course: Course) -> Minutes | None:
    """Each kind of move takes what people took over it, or else what they took over all."""
    timed, sessions = played.thinking_times(folder, played.Whose.of(game))
    moves = sum(count for count, _ in timed.values())
    if moves < FEWEST_TIMED or not course.games:
        return None
    usual = sum(total for _, total in timed.values()) / moves
    means = {
        kind: total / count for kind, (count, total) in timed.items() if count >= FEWEST_OF_A_KIND
    }
    ms = sum(times * means.get(kind, usual) for kind, times in course.decisions.items())
    return Minutes(ms / course.games / 60_000, moves, sessions)
