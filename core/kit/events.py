"""The events that every kit game has, besides one for each of its declared moves."""

import re
from typing import Any, ClassVar

from takeback.core.contract.prompts import About, Event

Choice = str | int | bool | tuple[Any, ...] | None
_TWIN = re.compile(r" #\d+$")


def nth(name: str, number: int) -> str:
    """What a choice is called if an earlier one has the same name, and yet is another thing."""
    return name if number == 1 else f"{name} #{number}"


def untagged(choice: str) -> str:
    return _TWIN.sub("", choice)


class Drew(Event, frozen=True, tag="drew"):
    seat: int
    card: str | None


class Looked(Event, frozen=True, tag="looked"):
    seat: int
    card: str | None


class Rolled(Event, frozen=True, tag="rolled"):
    seat: int
    total: int


class RolledDie(Event, frozen=True, tag="rolled-die"):
    seat: int
    face: int | str | None


class WonLot(Event, frozen=True, tag="won-lot"):
    """Of those who want the same thing, this seat comes first."""

    seat: int


class Chose(Event, frozen=True, tag="chose"):
    """An answer to `choose`. If the answer is a player, `player` is their seat."""

    seat: int
    verb: str
    choice: Choice
    player: int | None = 0

    def about(self) -> About:
        parts = self.choice if isinstance(self.choice, tuple) else (self.choice,)
        things = tuple(untagged(part) for part in parts if isinstance(part, str))
        return About(self.verb, things)


class SaidNo(Chose, frozen=True, tag="said-no"):
    def about(self) -> About:
        return About(self.verb, ("no",), declines=True)


class Pass(Event, frozen=True, tag="pass"):
    declines: ClassVar[bool] = True
    seat: int
    wording: str


class NoMove(Event, frozen=True, tag="no-move"):
    seat: int


class Sealed(Event, frozen=True, tag="sealed"):
    """What the others see of a choice that is made at once."""

    seat: int


class Proceed(Event, frozen=True, tag="proceed"):
    """After a secret event, what was put off runs in an event of its own. What that does in the
    open is then no part of the secret."""


EVENTS = (Drew, Looked, Rolled, RolledDie, WonLot, Chose, SaidNo, Pass, NoMove, Sealed, Proceed)
