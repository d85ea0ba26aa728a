"""What has happened in one event, as plain data. Each piece of news says who may know what."""

from collections.abc import Iterable
from typing import Any

from takeback.core.contract.prompts import Frozen
from takeback.core.kit.parts import Owned

TOP, BOTTOM, FACE_DOWN = "top", "bottom", "face down"
"""How a card is put down."""


def names(cards: Iterable[Any]) -> tuple[str, ...]:
    return tuple([card._key for card in cards])


class Drawn(Frozen, frozen=True):
    card: str
    source: Owned
    target: Owned
    watchers: int
    done: int
    """How many came before it in the same draw, which is of `count` cards."""
    count: int


class Moved(Frozen, frozen=True):
    cards: tuple[str, ...]
    source: Owned
    target: Owned
    watchers: int
    how: str = ""


class Made(Frozen, frozen=True):
    cards: tuple[str, ...]
    zone: Owned


class Destroyed(Frozen, frozen=True):
    card: str
    zone: Owned


class Flipped(Frozen, frozen=True):
    card: str
    zone: Owned
    watchers: int
    is_up: bool


class Shown(Frozen, frozen=True):
    cards: tuple[str, ...]
    zone: Owned
    watchers: int
    knew: int


class LookedAt(Frozen, frozen=True):
    card: str
    deck: Owned
    seat: int


class Shuffled(Frozen, frozen=True):
    deck: Owned


class Counted(Frozen, frozen=True):
    name: str
    seat: int
    change: float
    watchers: int
    card: str = ""


class Said(Frozen, frozen=True):
    """`text` is for the watchers, and `otherwise` for everybody else."""

    text: str
    watchers: int = -1
    otherwise: str = ""
    unless_named: Any = None
    """It goes without saying after a move that names this."""


class Cast(Frozen, frozen=True):
    """One die of a throw."""

    dice: Owned
    face: int | str
    watchers: int
    done: int
    count: int


class Uncovered(Frozen, frozen=True):
    dice: Owned
    faces: tuple[int | str, ...]
    watchers: int


class Answered(Frozen, frozen=True):
    """A move. `order` is its wording as a command, and `vague` the same without what was chosen."""

    seat: int
    order: str
    vague: str
    named: tuple[Any, ...]
    watchers: int
    is_sealed: bool = False
    follows: bool = False
    """Another seat's answer is sealed already."""
    question: str = ""
    """Given only where the wording is no command, and needs the question to be understood."""
