"""Dice, action spaces, and what lies on a map's places."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping, Sequence
from functools import partial
from typing import Any, Generic, Self

from takeback.core.contract.defaults import seat_mark
from takeback.core.contract.prompts import ALL_SEEING, Chance, Frozen
from takeback.core.kit import news
from takeback.core.kit.events import RolledDie
from takeback.core.kit.maps import Map, P
from takeback.core.kit.parts import Owned, Part, Secret
from takeback.core.text.grammar import words


class Hidden(Frozen, frozen=True):
    """In a view: a zone that the seat cannot look into, or dice that it cannot see."""

    size: int
    known: tuple[str, ...] = ()
    """The cards that must be here."""
    unseen: tuple[str, ...] = ()
    """The cards that are somewhere here, or in the later zones that have been mixed with it."""


class _Component(Part):
    _items: Any
    _quiet = False

    def _bound(self, world: Any, about: Owned) -> Self:
        part = object.__new__(type(self))
        vars(part).update(vars(self), _world=world, _about=about, _items=copy.copy(self._items))
        part._stored = about.stored
        return part

    _world: Any
    _about: Owned


class Dice(_Component):
    """The dice that lie before a player, or on the table. Going through them gives their faces."""

    def __init__(self, faces: int | Sequence[int | str] = 6, secret: bool = False) -> None:
        self.faces = tuple(range(1, faces + 1) if isinstance(faces, int) else faces)
        self.secret = secret
        self._items: list[tuple[int | str, int, int]] = []
        """Each die's face, who sees it, and a number that no other die has."""

    def _read(self) -> list[Any]:
        viewer = self._world.viewer
        if viewer is not None and not all(seen >> viewer & 1 for _, seen, _ in self._items):
            raise Secret(f"'{self._about.name}' are secret here, so a bot can only count them.")
        return [face for face, _, _ in self._items]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._read())

    def __len__(self) -> int:
        return len(self._items)

    def count(self, face: int | str) -> int:
        return self._read().count(face)

    def roll(self, count: int = 1) -> list[Any]:
        """Pick up whatever lies here, and roll so many."""
        self._world.catch_up()
        self._items = []
        return self._cast(count)

    def reroll(self, faces: Iterable[int | str] | int | str) -> list[Any]:
        """Roll one die again for each of these faces, and keep the others."""
        self._world.catch_up()
        count = len(self._items)
        self.remove(faces)
        return self._cast(count - len(self._items))

    def remove(self, faces: Iterable[int | str] | int | str) -> None:
        """Take one die away for each of these faces."""
        self._world.check_changeable()
        for face in [faces] if isinstance(faces, int | str) else list(faces):
            if face not in self._read():
                raise ValueError(f"No die of '{self._about.name}' shows {face!r}.")
            del self._items[self._read().index(face)]

    def clear(self) -> None:
        self.remove(self._read())

    def show(self, to: Any = None) -> None:
        world = self._world
        world.check_changeable()
        watchers = world.audience(to)
        self._items = [(face, seen | watchers, serial) for face, seen, serial in self._items]
        world.sightings += [(serial, watchers) for _, _, serial in self._items]
        if world.news is not None and self._items:
            world.news.append(news.Uncovered(self._about, tuple(self), watchers))

    def _cast(self, count: int) -> list[Any]:
        world, about = self._world, self._about
        watchers = 1 << about.seat & ~1 if self.secret else world.everybody
        stream, make = f"{words(about.name)} {about.seat}", partial(RolledDie, about.seat)
        chance = Chance(stream, self.faces, None, "Roll a die", about.seat, make, not watchers)
        rolled = []
        for done in range(count):
            rolled.append(face := world.referee.chance(chance).face)
            self._items.append((face, watchers, serial := world.new_key()))
            world.sightings.append((serial, watchers))
            world.is_secret = self.secret
            if world.news is not None:
                world.news.append(news.Cast(about, face, watchers, done, count))
        self._items.sort(key=lambda die: self.faces.index(die[0]))
        return rolled

    def _frozen(self, freeze: Any) -> Any:
        return tuple(self._items)

    def _restore(self, frozen: Any, thaw: Any) -> None:
        self._items = list(frozen)

    def _pictured(self, seat: int) -> Any:
        seen = [face for face, who, _ in self._items if seat == ALL_SEEING or who >> seat & 1]
        is_whole = len(seen) == len(self._items)
        return tuple(seen) if is_whole else Hidden(len(self._items), tuple(map(str, seen)))


class Spaces(_Component):
    """Action spaces for workers. Going through it gives those that have room."""

    def __init__(
        self,
        names: str | Iterable[str],
        room: int | Mapping[str, int] | Callable[..., int] = 1,
        lasts: str = "round",
    ) -> None:
        """`names` lists them, or names a sheet. `room` is a number, a dict with one for each space, or
        a function of the table and the space. The workers come back when what they `last` is over."""
        self._names, self._room = names if isinstance(names, str) else tuple(names), room
        self.lasts = lasts
        self._items: list[tuple[str, int]] = []

    @property
    def names(self) -> list[Any]:
        names = self._names
        return getattr(self._world.table, names).kinds if isinstance(names, str) else list(names)

    def room(self, space: str) -> int:
        """How many workers it takes in all."""
        room = self._room
        if callable(room):
            return room(self._world.table, space)
        return room if isinstance(room, int) else room.get(space, 1)

    def workers(self, space: str) -> list[Any]:
        """The player of each worker that stands there."""
        return [self._world.holders[seat] for at, seat in self._items if at == space]

    def __iter__(self) -> Iterator[Any]:
        taken = [space for space, _ in self._items]
        return iter([space for space in self.names if taken.count(space) < self.room(space)])

    def place(self, player: Any, space: str) -> None:
        self._world.check_changeable()
        if space not in list(self):
            raise ValueError(f"'{self._about.name}' has no space '{space}' with room.")
        self._items.append((str(space), player.seat))
        if self._world.news is not None:
            said = f"{seat_mark(player.seat)} puts a worker on {space}"
            self._world.news.append(news.Said(said, unless_named=str(space)))

    def clear(self) -> None:
        self._world.check_changeable()
        self._items = []

    def _frozen(self, freeze: Any) -> Any:
        return tuple(self._items)

    def _restore(self, frozen: Any, thaw: Any) -> None:
        self._items = list(frozen)

    def _pictured(self, seat: int) -> Any:
        holders = self._world.holders
        return tuple((space, holders[who]._stored) for space, who in sorted(self._items))


class Marks(_Component, MutableMapping[P, Any], Generic[P]):
    """What lies on a map's places, as a dict from a place to a short text or a player."""

    __hash__ = object.__hash__

    def __init__(self, on: Map[P], start: Mapping[P, Any] | None = None) -> None:
        self.on, self._items = on, dict(start or {})

    def __getitem__(self, place: P) -> Any:
        return self._items[place]

    def __contains__(self, place: object) -> bool:
        return place in self._items

    def __iter__(self) -> Iterator[P]:
        return iter(sorted(self._items))

    def __len__(self) -> int:
        return len(self._items)

    def __setitem__(self, place: P, mark: Any) -> None:
        self._world.check_changeable()
        self._items[place] = self._world.kept(mark)

    def __delitem__(self, place: P) -> None:
        self._world.check_changeable()
        del self._items[place]

    def _frozen(self, freeze: Any) -> Any:
        return tuple((place, freeze(mark)) for place, mark in self._items.items())

    def _restore(self, frozen: Any, thaw: Any) -> None:
        self._items = {place: thaw(mark) for place, mark in frozen}

    def _pictured(self, seat: int) -> Any:
        return tuple((place, self._world.plain(self[place])) for place in self)


class Stacks(Marks[P]):
    """How many pieces stand on each place of a map, such as a player's troops. An empty place has 0."""

    def __getitem__(self, place: P) -> int:
        return int(self._items.get(place, 0))

    def __setitem__(self, place: P, count: int) -> None:
        if count < 0 or self.on.square(place) is None:
            raise ValueError(f"'{self._about.name}' cannot have {count} pieces at {place!r}.")
        change, world, about = count - self[place], self._world, self._about
        super().__setitem__(place, count)
        if not count:
            del self[place]
        if world.news is not None and change:
            name = f"{about.name} at {self.on.name(place)}"
            world.news.append(news.Counted(name, about.seat, change, world.everybody))
