"""Events, and the four things that a game can ask for next.

Seats count from 1 here as everywhere, so seat `s` owns `hands[s - 1]`.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from random import Random
from typing import Any, Generic, TypeAlias

from msgspec import Struct
from typing_extensions import TypeVar

from takeback.core.contract.panels import Piece, Span, Square

T = TypeVar("T")
# A game's rules, its state (or a seat's view of it), and its events.
R = TypeVar("R", default=Any)
S = TypeVar("S", default=Any)
E = TypeVar("E", bound="Event", default=Any)

TABLE = 0
"""As the seat of a decision: the whole table. As a viewer: somebody who knows no secret."""

ALL_SEEING = -1
"""As a viewer: somebody from whom nothing is secret. It is never a default."""

KIND_FIELD = "_kind"
_SETS = (set, frozenset)

Names: TypeAlias = Sequence[str]
"""`names[seat]` is what to call a seat, and `names[TABLE]` is "The table"."""


class Frozen(Struct, frozen=True):
    """The base of a state and its parts. Frozen is shallow: hold tuples, never lists."""


def _default_kind(class_name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", class_name.rpartition(".")[2]).lower()


class Event(
    Struct,
    frozen=True,
    tag=_default_kind,
    tag_field=KIND_FIELD,
    forbid_unknown_fields=True,
    cache_hash=True,
):
    """Anything that happens: a move, a roll, or a consequence of the rules.

    Logs know an event by its kind: `class Loot(Event, frozen=True, tag="loot")`. Without a
    `tag` the kind is made from the class's name, and renaming the class orphans old logs.
    """


class About(Struct, frozen=True, cache_hash=True):
    """What a move is. An event's method `about` may say it, and `codec.about` has the default."""

    verb: str
    things: tuple[str, ...] = ()
    """The cards or other things that it is made with. The first is its subject."""
    declines: bool = False
    """It only passes, or says no."""

    def __str__(self) -> str:
        return " ".join([self.verb, *self.things])

    @property
    def subject(self) -> str:
        return self.things[0] if self.things else ""


class Deferred:
    """A state or a view whose fields are worked out only when somebody reads them."""

    __slots__ = ()

    def as_data(self) -> Any:
        raise NotImplementedError

    def __getattr__(self, name: str) -> Any:
        if name[0] == "_":
            raise AttributeError(name)
        return getattr(self.as_data(), name)

    def __repr__(self) -> str:
        return repr(self.as_data())


def as_data(state: Any) -> Any:
    return state.as_data() if isinstance(state, Deferred) else state


class Field(Struct, frozen=True):
    """One entry of a form: one of `choices`, else a number if `default` is one, else text."""

    name: str
    label: str
    default: int | str = ""
    choices: Sequence[tuple[str, int | str]] = ()
    """Pairs of what is shown and the value it stands for."""
    low: int = 0
    high: int = 1_000_000
    help: str = ""


class Form(Struct, Generic[R, S, E], frozen=True):
    """A move that is typed rather than listed. It may be open to seats out of turn."""

    event: type[E]
    title: str
    """With none, it is not offered to people."""
    fields: Callable[[R, S, int, Names], Sequence[Field]]
    """`(rules, view, seat, names)`: what to ask."""
    build: Callable[[R, S, int, Mapping[str, Any]], E]
    """`(rules, view, seat, answers)`: the move. Raises `Refused` for what it cannot read."""
    objection: Callable[[R, S, int, E], str | None]
    """`(rules, state, seat, move)`: why the move is not allowed, or None."""
    sample: Callable[[R, S, int, Random], E | None]
    """`(rules, view, seat, rng)`: an allowed move for a bot, or None if a bot makes none now."""
    seats: Callable[[R, S], Sequence[int]] | None = None
    """`(rules, state)`: who may use it. By default, only the seat that is deciding."""


class Clock(Struct, frozen=True):
    """A deadline on a decision.

    The table logs `elapse(ms)` before the move, or by itself when `left_ms` have passed.
    It never charges more than `left_ms`, and it charges a bot `bot_ms`.
    """

    left_ms: int
    elapse: Callable[[int], Event]
    bot_ms: int = 0


class Choose(Struct, frozen=True):
    """A seat, or the TABLE, decides. Everybody sees the `question`; it names no seat."""

    seat: int
    moves: Sequence[Event]
    question: str = ""
    barred: Sequence[tuple[Event, str]] = ()
    """Moves that one might expect here, each with the reason why it is not allowed."""
    forms: Sequence[Form] = ()
    secret: bool = False
    """The others must not watch, as in a ballot."""
    clock: Clock | None = None
    at_once: Sequence["Choose"] = ()
    """Other seats' decisions that are open at the same time. Any of them may be answered first, so
    each move must name its seat. At one keyboard they are asked one after the other."""
    optional: bool = False
    """For one of those: the seat may answer, but play does not wait for it."""


class Chance(Struct, frozen=True):
    """Luck decides: one of `outcomes`, equally likely unless there are `weights`.

    The `stream` names the purpose, such as "night 3". Each stream has its own dice, so another
    choice or rule leaves unrelated luck as it was. `roll` and `draw` build the usual cases.
    """

    stream: str
    outcomes: Sequence[Any]
    """Events; or, with `make`, the faces that a person would read off the dice or the card."""
    weights: Sequence[float] | None = None
    question: str = ""
    seat: int = TABLE
    """Who rolls or draws."""
    make: Callable[[Any], Event] | None = None
    """Turns a face into its event."""
    blind: bool = False
    """Not even the one who draws sees it, so the app draws it, even at a table with real dice."""


class Happen(Struct, frozen=True):
    """The rules decide: this event follows."""

    event: Event


class Over(Struct, frozen=True):
    """The game has ended, with any number of winners and perhaps a score for each seat."""

    ending: str
    winners: Sequence[int] = ()
    scores: Sequence[float] = ()


Prompt: TypeAlias = Choose | Chance | Happen | Over


class Label(Struct, frozen=True):
    """How a move is shown to the person who may make it."""

    text: str
    detail: str = ""
    """Its price, effect and odds."""
    cell: Square | None = None
    """The square of the board that is lit for it, and that picks it."""
    preview: Mapping[Any, Span | Piece] | None = None
    """For any `Square` or `Edge`: what is drawn over it while the move is highlighted. An empty text
    only tints a square."""
    confirm: str = ""
    """A question that a person must answer with yes first."""
    board: str = ""
    """The title of the grid that `cell` is on, if that is not the first."""
    pieces: Sequence[str] = ()
    """The ids of the cards, dice and other pieces that it is made on, and `seat 2` for a player. By
    default, the things that the move is `about`."""
    minor: bool = False
    """It is listed only once its first piece has been picked."""
    key: str = ""
    """A letter that makes it in the terminal. With a word for the hint, as in 'x discard', the key
    works only while its first piece is highlighted."""


def offer(
    seat: int,
    moves: Iterable[Event],
    objection: Callable[[Any], str | None],
    question: str = "",
    forms: Sequence[Form] = (),
) -> Choose:
    """A decision among the `moves` to which there is no `objection`; the rest say why not."""
    allowed: list[Event] = []
    barred: list[tuple[Event, str]] = []
    for move in _in_order(moves):
        reason = objection(move)
        if reason:
            barred.append((move, reason))
        else:
            allowed.append(move)
    return Choose(seat, allowed, question, barred, forms)


def roll(
    stream: str,
    make: Callable[[int], Event],
    sides: int = 6,
    dice: int = 1,
    question: str = "",
    seat: int = TABLE,
) -> Chance:
    """The sum of `dice` dice, as the event `make(total)`."""
    weights = _ways(sides, dice) if dice > 1 else None
    return Chance(stream, range(dice, dice * sides + 1), weights, question, seat, make)


def draw(
    stream: str,
    make: Callable[[Any], Event],
    bag: Mapping[T, int] | Iterable[T],
    question: str = "",
    seat: int = TABLE,
) -> Chance:
    """One thing from a `bag` of things, or of counts of things, as the event `make(thing)`."""
    counts: dict[T, int] = {}
    if isinstance(bag, Mapping):
        counts = {thing: count for thing, count in bag.items() if count > 0}
    else:
        for thing in _in_order(bag):
            counts[thing] = counts.get(thing, 0) + 1
    return Chance(stream, tuple(counts), tuple(counts.values()), question, seat, make)


class lazy(Sequence[T]):
    """The list `make(*arguments)`, made only if somebody looks at it.

    Only the table reads `barred`, so `barred=lazy(why_not, state)` spares bots the work.
    """

    __slots__ = ("_arguments", "_items", "_make")

    def __init__(self, make: Callable[..., Iterable[T]], *arguments: Any) -> None:
        self._make, self._arguments = make, arguments
        self._items: list[T] | None = None

    def _list(self) -> list[T]:
        if self._items is None:
            self._items = list(self._make(*self._arguments))
        return self._items

    def __getitem__(self, index: Any) -> Any:
        return self._list()[index]

    def __len__(self) -> int:
        return len(self._list())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._list() == list(other)


def put(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """A copy of `items` with `item` at `index`."""
    copy = list(items)
    copy[index] = item
    return tuple(copy)


def _in_order(things: Iterable[T]) -> Iterable[T]:
    """A set's order differs from one process to the next, and with it the games of a seed."""
    return sorted(things, key=repr) if isinstance(things, _SETS) else things


@cache
def _ways(sides: int, dice: int) -> tuple[int, ...]:
    """In how many ways the dice make each total, lowest first."""
    ways = [1]
    for _ in range(dice):
        ways = [sum(ways[max(0, n - sides + 1) : n + 1]) for n in range(len(ways) + sides - 1)]
    return tuple(ways)
