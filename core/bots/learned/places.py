"""Taking a view or a move apart into places, and giving the value at each its tokens.

What belongs to each seat is turned so that the viewer's comes first. Most of a state is unchanged
from one move to the next, so every place remembers the tokens of the values that it has held.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import Enum
from itertools import chain
from operator import getitem
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import astuple

from takeback.core.bots.learned.layout import MOST_ITEMS, Layout, Numbers, items_of, parts_of
from takeback.core.bots.learned.vocabulary import Vocabulary
from takeback.core.contract.prompts import Event

Tokens: TypeAlias = tuple[int, ...]

KNOTS = 12
"""A number with a wide range also counts toward the two nearest of so many points on it."""
FINEST = 16
"""A number is rounded to one of so many steps from one of those points to the next."""
FEW_VALUES = 24
SHORT = 8
"""In a sequence that never grows longer than this, every item's place matters."""
MOST_REMEMBERED = 4000


class Place(dict[Any, Tokens]):
    """One place in a view or a move, as one seat sees it: from a value there to its tokens."""

    def __init__(self, side: "Side", path: str, name: str, depth: int = 8) -> None:
        self.side, self.path, self.name, self.depth = side, path, name, depth
        """The layout knows it by `path`. Its `name` also says which item of a sequence it is."""
        self._inner: dict[object, Place] = {}
        self._fields: dict[type, list[Place]] = {}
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

    def inner(self, path: str, name: str) -> "Place":
        place = self._inner.get(name)
        if place is None:
            place = self._inner[name] = Place(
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
            found = tuple(chain.from_iterable(map(Place.tokens, places, parts)))
        if self.depth < 8 and (isinstance(value, Event) or len(parts) <= 3):
            return (*found, self._whole(value, places, parts))
        return found

    def _whole(self, value: Struct, places: Sequence["Place"], parts: Sequence[Any]) -> int:
        """One token for a small thing as a whole, such as "my cold mass on square 23"."""
        side, kind = self.side, f"{self.name}:{type(value).__name__}"
        simple = [
            side.relative(part) if side.layout.may_be_seat(place.path) else part
            for place, part in zip(places, parts, strict=True)
            if isinstance(part, str | int) or is_square(part)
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
        if step and (value != int(value) or step > FINEST):
            value = round(value / step * FINEST) * step / FINEST
        features = [(name, max(-6.0, min((value - scale.mean) / scale.spread, 6.0)))]
        if is_exact and step <= FINEST:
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
        elif is_square(items):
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


class Bag(dict[Any, int]):
    """From each of a seat's things to its token, which also counts toward all that the seat has.
    The table may hold very many, so there it is from a thing and its count."""

    def __init__(self, place: Place, whose: str) -> None:
        self._place, self._whose = place.inner("[]", "[]"), whose

    def __missing__(self, thing: Any) -> int:
        place, whose = self._place, self._whose
        name, amount = (str(thing), 0.5) if whose else (str(thing[0]), math.log1p(thing[1]))
        features = [
            (f"{place.name}={name}", amount),
            *[(f"{whose} has {name}", amount)] * bool(whose),
        ]
        token = place.side.note(place, name, place.side.vocabulary.token(*features))
        self[name if whose else (name, thing[1])] = token
        return token


def is_square(value: object) -> bool:
    return type(value) is tuple and len(value) == 2 and type(value[0]) is type(value[1]) is int


def is_thing(value: object) -> bool:
    """A name or a place, which a move and a view may both speak of. A small number is neither."""
    return (
        is_square(value)
        or (type(value) is int and value > 9)
        or (type(value) is str and value != "")
    )


class Side:
    """All the places of the view, or of the moves, as one seat sees them."""

    def __init__(self, layout: Layout, vocabulary: Vocabulary, seat: int) -> None:
        self.layout, self.vocabulary, self.seat = layout, vocabulary, seat
        self.roots: dict[str, Place] = {}
        self.holders: defaultdict[object, dict[int, str]] = defaultdict(dict)
        """For each thing: the tokens that speak of it, with their places."""
        self.landmarks: dict[int, tuple[Place, Any]] = {}
        """The tokens that may say where one piece is, such as a pawn: each place and square."""

    def root(self, path: str, depth: int = 8) -> Place:
        if path not in self.roots:
            self.roots[path] = Place(self, path, path, depth)
        return self.roots[path]

    def relative(self, seat: Any) -> Any:
        return (
            (seat - self.seat) % self.layout.players + 1 if isinstance(seat, int) and seat else seat
        )

    def note(self, place: Place, value: object, token: int) -> int:
        if is_thing(value):
            self.holders[value][token] = place.name
            if "[]" not in place.name and type(value) is not str:
                self.landmarks[token] = place, value
        return token
