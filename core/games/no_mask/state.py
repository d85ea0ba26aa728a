"""What is on the table."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from takeback.core import Frozen

CONTROL = 1
EVERYBODY = 0
"""As the carrier that a set of Death Numbers is for."""
HIDDEN = 0
"""Stands in a view for each Death Number."""

Stage: TypeAlias = Literal[
    "picking",
    "drawing",
    "morning",
    "own roll",
    "carrier dies",
    "exposing",
    "contact roll",
    "contact dies",
    "night",
    "over",
]


class Outing(Frozen, frozen=True):
    """One carrier's day, as far as it has been rolled. All of it is public."""

    day: int
    seat: int
    roll: int = 0
    died: bool = False
    exposed: int = 0
    rolls: tuple[int, ...] = ()
    """One for each of the exposed."""
    fatal: tuple[int, ...] = ()
    """Those of the `rolls` that killed."""


class State(Frozen, frozen=True):
    carriers: tuple[int, ...]
    """Their seats."""
    dead: tuple[int, ...] = ()
    numbers: tuple[tuple[int, ...], ...] = ()
    """The sets of Death Numbers so far, each in order: one for all, or one for each carrier."""
    day: int = 0
    stage: Stage = "picking"
    past: tuple[Outing, ...] = ()
    today: Outing = Outing(0, 0)
    """The latest outing. It joins the `past` when the next begins."""
    ending: str = ""

    @property
    def outings(self) -> tuple[Outing, ...]:
        return (*self.past, self.today) if self.today.day else ()

    def set_of(self, seat: int) -> int:
        """Which of the `numbers` apply to a carrier."""
        return self.carriers.index(seat) if len(self.numbers) > 1 else 0


class Toll(Frozen, frozen=True):
    """What some outings came to, or are expected to."""

    carrier_deaths: float
    exposed: float
    contact_deaths: float

    @property
    def deaths(self) -> float:
        return self.carrier_deaths + self.contact_deaths


def toll_of(outings: Iterable[Outing]) -> Toll:
    died = exposed = killed = 0
    for outing in outings:
        died += outing.died
        exposed += outing.exposed
        killed += len(outing.fatal)
    return Toll(died, exposed, killed)


def tolls(state: State) -> dict[int, Toll]:
    """By seat. Control's is the whole table's."""
    outings = state.outings
    each = {seat: toll_of([o for o in outings if o.seat == seat]) for seat in state.carriers}
    return {CONTROL: toll_of(outings), **each}
