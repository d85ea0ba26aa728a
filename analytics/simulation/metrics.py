"""The numbers that a game gives, each with its type and the name that people type for it."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum
from statistics import fmean

from msgspec import Struct

from takeback.analytics.simulation.jobs import GameSummary
from takeback.core.contract.game import Game
from takeback.events.records import Outcome


class Kind(Enum):
    ROUNDS = "rounds"
    ENDING = "ending"
    WIN = "win"
    SCORE = "score"
    LEAD_CHANGES = "lead-changes"
    COMEBACK = "comeback"
    MEASURE = "measure"
    """One of the game's own."""


_RATES = (Kind.ENDING, Kind.WIN, Kind.COMEBACK)
_BARE = (Kind.ROUNDS, Kind.LEAD_CHANGES, Kind.COMEBACK)
"""Their name is the whole of a metric's."""


class Metric(Struct, frozen=True, cache_hash=True):
    kind: Kind
    name: str = ""
    """The ending's, the measure's or the bot's."""
    seat: int | None = None

    @classmethod
    def parse(cls, text: str) -> "Metric":
        """From 'rounds', 'win:seat-1', 'ending:conquest' or the name of a measure."""
        body, seat = text, None
        if found := re.fullmatch(r"(.*):seat-(\d{1,2})", text):
            body, seat = found[1], int(found[2])
        head, colon, rest = body.partition(":")
        for kind in Kind:
            if kind.value == head and (kind in _BARE) == (not colon and seat is None):
                return (
                    cls(kind, rest, seat)
                    if rest or kind is not Kind.MEASURE
                    else cls(kind, head, seat)
                )
        return cls(Kind.MEASURE, body, seat)

    def __str__(self) -> str:
        tail = [self.name, f"seat-{self.seat}" if self.seat else ""]
        short = ":".join(filter(None, tail))
        if self.kind is Kind.MEASURE and Metric.parse(short) == self:
            return short
        return ":".join(filter(None, [self.kind.value, short]))

    @property
    def is_rate(self) -> bool:
        return self.kind in _RATES

    @property
    def needs_an_end(self) -> bool:
        """Whether a game that was cut off lacks it. Its measures are those at the cut."""
        return self.kind not in (Kind.ENDING, Kind.MEASURE)


ROUNDS = Metric(Kind.ROUNDS)
LEAD_CHANGES = Metric(Kind.LEAD_CHANGES)
COMEBACK = Metric(Kind.COMEBACK)


def metrics_of(game: GameSummary, seating: Sequence[str]) -> dict[Metric, float]:
    """All but the endings, which a game has by lacking the others."""
    outcome = game.outcome
    found: dict[Metric, float] = {}
    if outcome.decided:
        found[ROUNDS] = game.rounds
        found |= _wins_and_scores(outcome, seating)
        if game.lead_changes is not None:
            found[LEAD_CHANGES] = game.lead_changes
        if game.comeback is not None:
            found[COMEBACK] = game.comeback
    for name, seat, value in outcome.measures:
        found[Metric(Kind.MEASURE, name, seat)] = value
    return found


def _wins_and_scores(outcome: Outcome, seating: Sequence[str]) -> dict[Metric, float]:
    seats = range(1, len(seating) + 1)
    found = {Metric(Kind.WIN, "", seat): float(seat in outcome.winners) for seat in seats}
    for bot in dict.fromkeys(seating) if len(set(seating)) > 1 else ():
        own = [seat for seat in seats if seating[seat - 1] == bot]
        found[Metric(Kind.WIN, bot)] = fmean(seat in outcome.winners for seat in own)
        if outcome.scores:
            found[Metric(Kind.SCORE, bot)] = fmean(outcome.scores[seat - 1] for seat in own)
    return found | {Metric(Kind.SCORE, "", n): score for n, score in enumerate(outcome.scores, 1)}


def headline(game: Game, metrics: Iterable[Metric]) -> Metric:
    """The metric to speak of first: a game's score if it is a measure, else its length."""
    score = Metric(Kind.MEASURE, game.score_unit)
    return score if score in metrics else ROUNDS
