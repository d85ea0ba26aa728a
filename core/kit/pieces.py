"""Cards as pieces. Each copy on the table is an object of its own, with a zone and declared state."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any, Self

from takeback.core.kit.knowledge import Slot
from takeback.core.kit.parts import NonData
from takeback.core.sheets import cards
from takeback.core.sheets.tabs import UNKNOWN


class StateField:
    """Something that a player, the table or a card has, and that is changed by assigning to it."""

    start: Any
    name: str
    quiet = secret = False
    lasts = ""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def _assign(self, holder: Any, value: Any) -> None:
        raise NotImplementedError


class Piece:
    if TYPE_CHECKING:
        _zone: Any
        _slot: Slot | None
        _key: str
        _state: dict[str, StateField]
    else:
        _zone = _slot = None
        _state = {}
        _key = NonData(str)

    def __init_subclass__(cls) -> None:
        own = (vars(base).items() for base in reversed(cls.__mro__))
        cls._state = {n: v for items in own for n, v in items if isinstance(v, StateField)}
        if cls._state:  # Two such cards of one name are not the same card.
            for name, method in (
                ("__eq__", _is_same),
                ("__ne__", _is_other),
                ("__hash__", str.__hash__),
            ):
                setattr(cls, name, method)

    def __setattr__(self, name: str, value: Any) -> None:
        field = self._state.get(name)
        if field is None:
            raise AttributeError(
                f"A card's '{name}' cannot be set, since a rewind would not bring it back. Declare it "
                f"in the card's class, as `{name} = Tokens()` or `{name} = Value()`."
            )
        if self._zone is None:
            self._lying()
        field._assign(self, value)

    @property
    def _world(self) -> Any:
        return self._zone._world

    def _lying(self) -> Any:
        if self._zone is None:
            raise ValueError(
                f"This '{self}' is a row of the sheet or has left the game, and lies in no zone. Use a "
                "card that you got from a zone."
            )
        return self._zone

    @NonData
    def zone(self) -> Any:
        """Where it lies."""
        return self._zone

    @NonData
    def owner(self) -> Any:
        """The player in whose zone it lies. It is None in a shared one."""
        zone = self._zone
        return zone._world.holders[zone._seat] if zone is not None and zone._seat else None

    @NonData
    def face_down(self) -> bool:
        return self._slot is not None and self._zone._is_open

    def move(
        self, to: Any, on_top: bool = False, at_bottom: bool = False, face_down: bool = False
    ) -> Self:
        (self._lying() if self._zone is None else self._zone).move(
            self, to, on_top, at_bottom, face_down
        )
        return self

    def show(self, to: Any = None) -> None:
        self._lying().show(self, to)

    def flip(self) -> None:
        """Turn it face up, or face down."""
        self._lying()._flip(self)

    def destroy(self) -> None:
        """Take it out of the game. Everybody sees which card it was."""
        self._lying()._destroy(self)


def _is_same(self: Any, other: object) -> Any:
    both_lie = self._zone is not None and getattr(other, "_zone", None) is not None
    return self is other if both_lie else str.__eq__(self, other)


def _is_other(self: Any, other: object) -> Any:
    same = _is_same(self, other)
    return same if same is NotImplemented else not same


class Card(Piece, cards.Card):
    """Subclass it, with a typed attribute for each column, and any `Tokens` or `Value` for its state."""


class Unseen(str):
    """A card that the reader may not see. It has whatever all the cards that it could be share. For
    a number on which they differ, it has their average."""

    _zone = _slot = None
    _key = UNKNOWN
    _state: Mapping[str, StateField] = {}
    _could_be: Sequence[Any]

    def __new__(cls, world: Any, could_be: Sequence[Any], real: Any = None) -> Self:
        """The state of a `real` card that lies face down is there for all to see."""
        card = super().__new__(cls, UNKNOWN)
        vars(card).update(_world=world, _could_be=could_be)
        world.met_unseen = True
        if real is not None:
            state = {name: getattr(real, name) for name in real._state}
            vars(card).update(state, _state=real._state, face_down=real._zone._is_open)
        return card

    def __getattr__(self, column: str) -> Any:
        if column[0] == "_":
            raise AttributeError(column)
        world = vars(self)["_world"]
        world.guessed = True
        value = vars(self)[column] = self._guess(column, world)
        return value

    def _guess(self, column: str, world: Any) -> Any:
        values = [getattr(card, column) for card in self._could_be if hasattr(card, column)]
        if not values:
            raise AttributeError(f"No card that could lie here has '{column}'.")
        first = values[0]
        if callable(first) or column == "name":
            return (lambda: "") if callable(first) else UNKNOWN
        if type(first) in (int, float) and world.is_drawing:
            return 0  # The screen counts only what is known, and says that there is more.
        if values.count(first) == len(values):
            return first
        if {*map(type, values)} <= {int, float}:
            return fmean(values)
        return None if first is None else type(first)()
