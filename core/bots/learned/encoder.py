"""A seat's view and its moves as tokens, for any game.

What belongs to each seat is turned so that the viewer's comes first. Most of a state is unchanged
from one move to the next, so every place remembers the tokens of the values that it has held.
"""

import math
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import cache, lru_cache, partial
from itertools import chain
from operator import getitem
from typing import Any, NamedTuple, TypeAlias

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from takeback.core.bots.learned.layout import MOST_ITEMS, Layout, Numbers, items_of, parts_of
from takeback.core.bots.learned.vocabulary import Vocabulary
from takeback.core.contract.codec import kind_of, move_name
from takeback.core.contract.prompts import Event

Tokens: TypeAlias = tuple[int, ...]

KNOTS = 12
"""A number with a wide range also counts toward the two nearest of so many points on it."""
FEW_VALUES = 24
SHORT = 8
"""In a sequence that never grows longer than this, every item's place matters."""
MOST_REMEMBERED = 4000
MOST_RANKS = 12


class _Place(dict[Any, Tokens]):
    """One place in a view or a move, as one seat sees it: from a value there to its tokens."""

    def __init__(self, side: "_Side", path: str, name: str, depth: int = 8) -> None:
        self.side, self.path, self.name, self.depth = side, path, name, depth
        """The layout knows it by `path`. Its `name` also says which item of a sequence it is."""
        self._inner: dict[object, _Place] = {}
        self._fields: dict[type, list[_Place]] = {}
        self._counts: dict[tuple[str, int], int] = {}

    def tokens(self, value: object) -> Tokens:
        try:
            return self[value]
        except TypeError:  # It holds a list or the like, so it cannot be remembered.
            return self.fresh(value)

    def __missing__(self, value: object) -> Tokens:
        if len(self) > MOST_REMEMBERED:
            self.clear()
        found = self[value] = self.fresh(value)
        return found

    def inner(self, path: str, name: str) -> "_Place":
        place = self._inner.get(name)
        if place is None:
            place = self._inner[name] = _Place(
                self.side, self.path + path, self.name + name, self.depth - 1
            )
        return place

    def fresh(self, value: Any) -> Tokens:
        places = self._fields.get(type(value))
        if places is None:
            if not (isinstance(value, Struct) and self.depth):
                return self._other(value)
            places = [self.inner(f".{name}", f".{name}") for name in value.__struct_fields__]
            self._fields[type(value)] = places
        parts = astuple(value)
        try:
            found = tuple(chain.from_iterable(map(getitem, places, parts)))
        except TypeError:
            found = tuple(chain.from_iterable(map(_Place.tokens, places, parts)))
        if self.depth < 8 and (isinstance(value, Event) or len(parts) <= 3):
            return (*found, self._whole(value, places, parts))
        return found

    def _whole(self, value: Struct, places: Sequence["_Place"], parts: Sequence[Any]) -> int:
        """One token for a small thing as a whole, such as "my cold mass on square 23"."""
        side, kind = self.side, f"{self.name}:{type(value).__name__}"
        simple = [
            side.relative(part) if side.layout.may_be_seat(place.path) else part
            for place, part in zip(places, parts, strict=True)
            if isinstance(part, str | int) or _is_square(part)
        ]
        return side.vocabulary.flag(kind, f"{kind}={simple}")

    def _other(self, value: Any) -> Tokens:
        side, name = self.side, self.name
        if (
            isinstance(value, int | float)
            and not isinstance(value, bool | Enum)
            and math.isfinite(value)
        ):
            return (side.note(self, value, self._number(value)),)
        if self.depth and (parts := parts_of(value)) is not None:
            return tuple(
                chain.from_iterable(
                    self.inner(f".{k}", f".{k}").tokens(v) for k, v in parts.items()
                )
            )
        items = (
            value if isinstance(value, str) and self.path in side.layout.boards else items_of(value)
        )
        if self.depth and items is not None:
            return self._sequence(items)
        text = value if isinstance(value, str | int | float | Enum | None) else type(value).__name__
        return (side.note(self, value, side.vocabulary.flag(f"{name}={text}")),)

    def _number(self, value: float) -> int:
        side, name = self.side, self.name
        scale = side.layout.numbers.get(self.path) or Numbers(0, FEW_VALUES - 1, 0, 10)
        step = (scale.high - scale.low) / KNOTS
        is_exact = value == int(value) and (
            scale.high - scale.low < FEW_VALUES
            or not self.path.startswith(".")
            or "[]" in self.path
        )
        if step and (value != int(value) or step > 16):
            value = round(value / step * 16) * step / 16  # So that there are only so many tokens.
        features = [(name, max(-6.0, min((value - scale.mean) / scale.spread, 6.0)))]
        if is_exact and step <= 16:
            features.append((f"{name}={int(value)}", 1.0))
        if scale.high - scale.low >= FEW_VALUES or (step and not is_exact):
            knot, share = divmod(max(-KNOTS, min((value - scale.low) / step, 2 * KNOTS)), 1)
            features += [(f"{name}~{knot:.0f}", 1 - share), (f"{name}~{knot + 1:.0f}", share)]
        if side.layout.may_be_seat(self.path):
            features.append((f"{name}@{side.relative(value)}", 1.0))
        return side.vocabulary.token(*features)

    def _sequence(self, items: Sequence[Any]) -> Tokens:
        side, found = self.side, list[int]()
        shortest, longest = side.layout.lengths.get(self.path, (0, MOST_ITEMS))
        if side.layout.is_per_seat(self.path):
            items = [*items[side.seat - 1 :], *items[: side.seat - 1]]
        elif _is_square(items):
            found.append(side.note(self, items, side.vocabulary.flag(f"{self.name}={items}")))
        if longest > SHORT and shortest != longest and all(type(item) is str for item in items):
            return self._bag(items)
        if shortest == longest or (
            longest <= SHORT and not (items and isinstance(items[0], Struct))
        ):
            for index, item in enumerate(items):
                found += self.inner("[]", f"[{index}]").tokens(item)
        elif items:
            found += self.inner("[]", "[last]").tokens(items[-1])
        if shortest != longest:
            found += self.inner("#", "#")[len(items)]
        if shortest != longest or (items and isinstance(items[0], str)):
            each = self.inner("[]", "[]")
            for item in items[-MOST_ITEMS:]:
                found += each.tokens(item)
        return tuple(found)

    def _bag(self, names: Sequence[str]) -> Tokens:
        """Many names, as the cards of a deck are: how many there are of each."""
        found = [*self.inner("#", "#")[len(names)]]
        if names:
            found += self.inner("[]", "[last]")[names[-1]]
        for each in Counter(names).items():
            found.append(self._counts.get(each) or self._count(*each))
        return tuple(found)

    def _count(self, name: str, count: int) -> int:
        each, side = f"{self.name}[]", self.side
        token = side.vocabulary.token((f"{each}={name}", math.sqrt(count)))
        self._counts[name, count] = side.note(self.inner("[]", "[]"), name, token)
        return token


def _is_square(value: object) -> bool:
    return type(value) is tuple and len(value) == 2 and type(value[0]) is type(value[1]) is int


def _is_thing(value: object) -> bool:
    """A name or a place, which a move and a view may both speak of. A small number is neither."""
    return (
        _is_square(value)
        or (type(value) is int and value > 9)
        or (type(value) is str and value != "")
    )


class _Side:
    """All the places of the view, or of the moves, as one seat sees them."""

    def __init__(self, layout: Layout, vocabulary: Vocabulary, seat: int) -> None:
        self.layout, self.vocabulary, self.seat = layout, vocabulary, seat
        self.roots: dict[str, _Place] = {}
        self.holders: defaultdict[object, dict[int, str]] = defaultdict(dict)
        """For each thing: the tokens that speak of it, with their places."""

    def root(self, path: str, depth: int = 8) -> _Place:
        if path not in self.roots:
            self.roots[path] = _Place(self, path, path, depth)
        return self.roots[path]

    def relative(self, seat: Any) -> Any:
        return (
            (seat - self.seat) % self.layout.players + 1 if isinstance(seat, int) and seat else seat
        )

    def note(self, place: _Place, value: object, token: int) -> int:
        if _is_thing(value):
            self.holders[value][token] = place.name
        return token


class _Move(NamedTuple):
    tokens: Tokens
    things: tuple[tuple[str, dict[int, str]], ...]
    """Each thing that it names: its field, and the tokens of a view that would speak of it."""
    advised: int
    as_advice: int
    """The view's token for this being the advice."""
    ranks: list[int]


class SeatEncoder:
    def __init__(self, layout: Layout, views: Vocabulary, moves: Vocabulary, seat: int) -> None:
        self._view, self._moves = _Side(layout, views, seat), _Side(layout, moves, seat)
        self._root = self._view.root(".")
        self._extras = cache(lambda name: self._view.root("features").inner(f".{name}", f".{name}"))
        self._questions: dict[str, int] = {}
        self._known: dict[Event, _Move] = {}
        self._ranks: dict[str, list[int]] = {}
        self._links: dict[tuple[str, str], int] = {}

    def encode(
        self,
        view: object,
        extras: Mapping[str, float] | None,
        question: str,
        moves: Sequence[Event],
        advised: int,
    ) -> tuple[list[int], list[int], list[int]]:
        """The view's tokens; all the moves' tokens in a row; and where each move's begin.

        `advised` is the place of the move that the game's own bot would make, or −1.
        """
        asked = self._questions.get(question) or self._question(question)
        facts = [asked, *self._root.fresh(view)]
        for name, value in extras.items() if extras else ():
            facts += self._extras(name).tokens(value)
        tokens: list[int] = []
        starts: list[int] = []
        present: set[int] | None = None
        for rank, each in enumerate(moves):
            move = self._known.get(each) or self._describe(each)
            starts.append(len(tokens))
            tokens += move.tokens
            tokens.append(move.ranks[rank if rank < MOST_RANKS else MOST_RANKS])
            if rank == advised:
                tokens.append(move.advised)
                facts.append(move.as_advice)
            for field, holders in move.things:
                if holders:
                    present = present or set(facts)
                    for fact in present.intersection(holders):
                        link = field, holders[fact]
                        tokens.append(self._links.get(link) or self._link(link))
        return facts, tokens, starts

    def _question(self, question: str) -> int:
        bare = re.sub(r"\d+", "", question)
        token = self._view.vocabulary.flag(f"seat {self._view.seat}", f"asked {bare}")
        if len(self._questions) < MOST_REMEMBERED:
            self._questions[question] = token
        return token

    def _link(self, link: tuple[str, str]) -> int:
        """The move names a thing that is also at this place of the view: a square with a zombie."""
        token = self._links[link] = self._moves.vocabulary.flag(" is at ".join(link))
        return token

    def _describe(self, move: Event) -> _Move:
        if len(self._known) > 5 * MOST_REMEMBERED:
            self._known.clear()
        kind, name, flag = kind_of(move), move_name(move), self._moves.vocabulary.flag
        fields = zip(move.__struct_fields__, astuple(move), strict=True)
        things = [
            (field + "[]" * (thing is not value), thing)
            for field, value in fields
            for thing in (
                value[:MOST_RANKS] if type(value) is tuple and not _is_square(value) else [value]
            )
            if _is_thing(thing)
        ]
        # What is learned of a card or a square with one kind of move carries over to the others.
        shared = [flag(f"any {field}={thing}") for field, thing in things if "[]" not in field]
        if kind not in self._ranks:
            self._ranks[kind] = [
                flag(f"rank {n}", f"{kind} rank {n}") for n in range(MOST_RANKS + 1)
            ]
        found = self._known[move] = _Move(
            (*self._moves.root(kind, 7).fresh(move), *shared),
            tuple((f"{kind}.{field}", self._view.holders[thing]) for field, thing in things),
            flag("advised", f"advised {name}"),
            self._view.vocabulary.flag(f"advice {kind}", f"advice is {name}"),
            self._ranks[kind],
        )
        return found


class Encoder:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.views, self.moves = Vocabulary(), Vocabulary()
        self.lock = threading.Lock()
        self.seat: Callable[[int], SeatEncoder] = cache(
            partial(SeatEncoder, layout, self.views, self.moves)
        )


@lru_cache(maxsize=8)
def _encoder(layout: bytes) -> Encoder:
    return Encoder(msgspec.json.decode(layout, type=Layout))


def encoder_for(layout: Layout) -> Encoder:
    """Bots with one layout share an encoder, and so all that it remembers."""
    return _encoder(msgspec.json.encode(layout))
