"""The numbers that a game gives, each with its type and the name that people type for it."""

import math
import re
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import lru_cache
from statistics import fmean

from msgspec import Struct

from takeback.analytics.simulation.jobs import GameSummary
from takeback.analytics.simulation.seatings import Teams
from takeback.analytics.statistics.observations import Scale
from takeback.core.contract.game import Game


class Kind(Enum):
    ROUNDS = "rounds"
    ENDING = "ending"
    WIN = "win"
    """Alone or not."""
    SOLE_WIN = "sole-win"
    SHARED_WIN = "shared-win"
    """With a rival. A team's win is a sole one."""
    TIE = "shared-wins"
    """Whether rivals shared the win."""
    SCORE = "score"
    LEAD_CHANGES = "lead-changes"
    COMEBACK = "comeback"
    MEASURE = "measure"
    """One of the game's own."""


_WINS = (Kind.WIN, Kind.SOLE_WIN, Kind.SHARED_WIN)
_RATES = (Kind.ENDING, *_WINS, Kind.TIE, Kind.COMEBACK)
_BARE = (Kind.ROUNDS, Kind.TIE, Kind.LEAD_CHANGES, Kind.COMEBACK)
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
    def scale(self) -> Scale:
        return Scale(self.is_rate, 0 if self.kind in _BARE else -math.inf)

    @property
    def win_parts(self) -> "tuple[Metric, ...]":
        """For any metric of a seat's or a bot's wins: its sole wins, and its shared ones."""
        parts = (Kind.SOLE_WIN, Kind.SHARED_WIN) if self.kind in _WINS else ()
        return tuple(Metric(kind, self.name, self.seat) for kind in parts)

    @property
    def whose(self) -> str:
        return self.name or f"seat {self.seat}"

    @property
    def needs_an_end(self) -> bool:
        """Whether a game that was cut off lacks it. Its measures are those at the cut."""
        return self.kind not in (Kind.ENDING, Kind.MEASURE)


ROUNDS = Metric(Kind.ROUNDS)
LEAD_CHANGES = Metric(Kind.LEAD_CHANGES)
COMEBACK = Metric(Kind.COMEBACK)
TIE = Metric(Kind.TIE)


def metrics_of(game: GameSummary, seating: Sequence[str], teams: Teams = ()) -> dict[Metric, float]:
    """All but the endings, which a game has by lacking the others."""
    outcome = game.outcome
    found: dict[Metric, float] = {}
    if outcome.decided:
        found[ROUNDS] = game.rounds
        found |= _wins(outcome.winners, tuple(seating), teams)
        found |= _by_seat_and_bot(Kind.SCORE, outcome.scores, seating)
        if game.lead_changes is not None:
            found[LEAD_CHANGES] = game.lead_changes
        if game.comeback is not None:
            found[COMEBACK] = game.comeback
    for name, seat, value in outcome.measures:
        found[Metric(Kind.MEASURE, name, seat)] = value
    return found


@lru_cache(maxsize=4096)
def _wins(winners: tuple[int, ...], seating: tuple[str, ...], teams: Teams) -> dict[Metric, float]:
    sides = sum(any(seat in winners for seat in team) for team in teams) if teams else len(winners)
    won = [float(seat in winners) for seat in range(1, len(seating) + 1)]
    nothing = [0.0] * len(seating)
    return {
        **_by_seat_and_bot(Kind.WIN, won, seating),
        **_by_seat_and_bot(Kind.SOLE_WIN, nothing if sides > 1 else won, seating),
        **_by_seat_and_bot(Kind.SHARED_WIN, won if sides > 1 else nothing, seating),
        TIE: float(sides > 1),
    }


def _by_seat_and_bot(
    kind: Kind, values: Sequence[float], seating: Sequence[str]
) -> dict[Metric, float]:
    found = {Metric(kind, "", seat): value for seat, value in enumerate(values, 1)}
    for bot in dict.fromkeys(seating) if values and len(set(seating)) > 1 else ():
        found[Metric(kind, bot)] = fmean(
            v for v, name in zip(values, seating, strict=True) if name == bot
        )
    return found


def worth_showing(metrics: Iterable[Metric], any_shared: bool) -> list[Metric]:
    """Where no win was shared, the figures that tell sole wins from shared ones say nothing."""
    apart = (Kind.SOLE_WIN, Kind.SHARED_WIN, Kind.TIE)
    return [metric for metric in metrics if any_shared or metric.kind not in apart]


def headline(game: Game, metrics: Iterable[Metric]) -> Metric:
    """The metric to speak of first: a game's score if it is a measure, else its length."""
    score = Metric(Kind.MEASURE, game.score_unit)
    return score if score in metrics else ROUNDS
