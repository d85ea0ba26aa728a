"""What the things in a kit game have in common: they are declared, and they can be frozen."""

from typing import Any, NamedTuple, Self


class SeatNumber(int):
    """A player, as a frozen table or a view holds one."""


class PartAt(NamedTuple):
    """A zone or another part, as a frozen table or a view holds one."""

    field: int
    seat: int


class CardAt(NamedTuple):
    zone: int
    position: int


class Kept:
    """A player or a part. It stays the same object for as long as its world lasts."""

    __slots__ = ()
    _stored: SeatNumber | PartAt


class Part(Kept):
    """Declared in a class, and changed through its own methods: a zone, dice, marks or spaces.
    Each world has a copy of the declaration for each holder."""

    __slots__ = ()

    def _bound(self, world: Any, about: "Owned") -> Self:
        raise NotImplementedError

    def _frozen(self, freeze: Any) -> Any:
        raise NotImplementedError

    def _restore(self, frozen: Any, thaw: Any) -> None:
        raise NotImplementedError

    def _pictured(self, seat: int) -> Any:
        """As plain data, for that viewer."""
        raise NotImplementedError


class Owned(NamedTuple):
    """One holder's copy of a declared thing."""

    name: str
    thing: Any
    field: int
    seat: int
    number: int
    """Its place among all the table's and the players' things."""
    stored: PartAt
    where: tuple[int, int]


class Secret(ValueError):
    """A bot or the screen has asked for something that its seat may not know."""


class NonData:
    """Like a property, but a column or a field of the same name comes first."""

    def __init__(self, read: Any) -> None:
        self._read, self.__doc__ = read, read.__doc__

    def __get__(self, holder: Any, owner: type) -> Any:
        return self if holder is None else self._read(holder)
