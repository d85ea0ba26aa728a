"""What a kit game's state is made of: its queue of tasks, and the kit's own events."""

from typing import Any, NamedTuple, TypeAlias

from takeback.core.contract.prompts import Event, Frozen

Where: TypeAlias = tuple[int, int]
"""A zone: the place of its field in the state, and its seat or 0."""
Context: TypeAlias = tuple[tuple[str, Any], ...]


class SeatNumber(int):
    """A player, as the state holds one."""


class ZoneAt(NamedTuple):
    """A zone, as the state holds one."""

    field: int
    seat: int


class Hidden(Frozen, frozen=True):
    """In a view, a zone that the seat cannot look into."""

    size: int
    known: tuple[str, ...] = ()
    unseen: tuple[str, ...] = ()
    """The cards that are somewhere here, or in the later zones that have been mixed with it."""


class Top(Frozen, frozen=True):
    """A card that is fixed on top of a deck. It still counts among the deck's cards."""

    deck: Where
    card: str
    watchers: int
    """A bit for each seat that knows it; bit 0 is for onlookers."""


class Task(Frozen, frozen=True, cache_hash=True):
    pass


class Call(Task, frozen=True):
    method: str
    arguments: tuple[Any, ...] = ()


class Turn(Task, frozen=True):
    """A call for a seat, unless it has dropped out by then."""

    method: str
    seat: int


class Draw(Task, frozen=True):
    source: Where
    target: Where
    count: int
    fill: bool = False
    """The count is what the target is to hold."""
    done: int = 0


class Look(Task, frozen=True):
    deck: Where
    seat: int
    count: int


class Dice(Task, frozen=True):
    seat: int
    method: str
    sides: int
    dice: int


class Ask(Task, frozen=True):
    seats: tuple[int, ...]
    question: str
    moves: tuple[str, ...]
    may_pass: str = ""
    repeat: bool = False
    otherwise: str = ""
    context: Context = ()
    at_once: bool = False


class Plain(Task, frozen=True):
    """A prompt of the plain contract, and the method that takes its event."""

    prompt: str
    reduce: str


class Wait(Task, frozen=True):
    """After a secret event, the game's code runs in an event of its own. What it then does in the
    open is no part of the secret."""


class Finish(Task, frozen=True):
    ending: str
    winners: tuple[int, ...]
    scores: tuple[float, ...]


class Drew(Event, frozen=True, tag="drew"):
    seat: int
    card: str | None


class Looked(Event, frozen=True, tag="looked"):
    seat: int
    card: str | None


class Rolled(Event, frozen=True, tag="rolled"):
    seat: int
    total: int


class Pass(Event, frozen=True, tag="pass"):
    seat: int
    wording: str


class NoMove(Event, frozen=True, tag="no-move"):
    seat: int


class Sealed(Event, frozen=True, tag="sealed"):
    """What the others see of a choice that is made at once."""

    seat: int


class Proceed(Event, frozen=True, tag="proceed"):
    pass


EVENTS = (Drew, Looked, Rolled, Pass, NoMove, Sealed, Proceed)

FIELDS = ("out", "round", "phase", "todo", "sealed", "tops", "memory", "mixed", "card_count")
"""What every state has after the game's own fields:

- `todo` has the next task last;
- `sealed` has the choices made so far, of those that are made at once;
- `memory` has (zone, seat, cards) for what a seat knows to be in a zone that it cannot see;
- `mixed` has the groups of zones between which cards have gone unseen.
"""
OUT, ROUND, PHASE, TODO, SEALED, TOPS, MEMORY, MIXED, CARD_COUNT = range(-len(FIELDS), 0)
