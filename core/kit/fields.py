"""What a game declares and assigns to: sheets, options, counts, tracks, values and pawns."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from takeback.core.contract.defaults import seat_mark, value_text
from takeback.core.contract.options import MAX_NUMBER, Option
from takeback.core.contract.options import Value as OptionValue
from takeback.core.engine.bringing import DEALT
from takeback.core.kit import news
from takeback.core.kit.maps import Map, P
from takeback.core.kit.parts import Secret
from takeback.core.kit.pieces import Piece, StateField
from takeback.core.sheets.cards import C, CardSet
from takeback.core.text.grammar import words

T = TypeVar("T")
V = TypeVar("V", bool, int, float, str)


class Sheet(Generic[C]):
    """The cards in a file beside the game; or in `source` itself, if that is a list of dicts."""

    def __init__(
        self,
        source: str | Iterable[Mapping[str, Any]],
        card: type[C],
        tab: str = "",
        columns: Mapping[str, str | None] | None = None,
    ) -> None:
        self.source, self.card, self.tab, self.columns = source, card, tab, columns

    if TYPE_CHECKING:

        def __get__(self, holder: Any, owner: type) -> CardSet[C]: ...


class DeclaredOption:
    def __init__(self, default: OptionValue, option: Option, choices: Sequence[str]) -> None:
        self.default, self.option, self.choices = default, option, choices


def option(
    default: V,
    help: str = "",
    low: float = -MAX_NUMBER,
    high: float = MAX_NUMBER,
    *,
    choices: Sequence[str] = (),
    setup_only: bool = False,
    group: str = "",
) -> V:
    """A rule that can be set, swept and tuned. The game reads it as an attribute."""
    return cast(
        V, DeclaredOption(default, Option(help, low, high, setup_only, group=group), choices)
    )


class _Field(StateField, Generic[T]):
    """Its value lies in the holder's own dict, where Python reads it fastest. So this is reached
    only for a row of a sheet, or for a secret that has been taken out while a bot looks."""

    def __init__(self, start: Any, quiet: bool, secret: bool, lasts: str) -> None:
        if lasts not in ("", "turn", "round"):
            raise ValueError(f"lasts is 'turn' or 'round', not {lasts!r}.")
        self.start, self.quiet, self.secret, self.lasts = start, quiet, secret, lasts

    def __get__(self, holder: Any, owner: type) -> T:
        if holder is None or isinstance(holder, Piece):
            return cast(T, self if holder is None else self.start)
        raise Secret(f"'{self.name}' is secret here, so a bot cannot read it.")

    if TYPE_CHECKING:

        def __set__(self, holder: Any, value: T) -> None: ...

    def _audience(self, holder: Any) -> tuple[int, int, str]:
        """Whose it is, who sees it change, and the card that it is on, if any."""
        everybody = holder._world.everybody
        if not isinstance(holder, Piece):
            return holder.seat, (1 << holder.seat & ~1 if self.secret else everybody), ""
        zone, slot = holder._zone, holder._slot
        watchers = zone._watchers if zone._is_sorted else everybody
        return zone._seat, watchers, "card" if slot else holder._key


class Tokens(_Field[int]):
    """A count of something, such as coins. With `quiet`, the log does not mention its changes."""

    low: float = -math.inf
    high: float = math.inf

    def __init__(
        self, start: int = 0, quiet: bool = False, secret: bool = False, lasts: str = ""
    ) -> None:
        super().__init__(start, quiet, secret, lasts)

    def _assign(self, holder: Any, value: Any) -> None:
        world = holder._world
        world.check_changeable()
        if not self.low <= value <= self.high:
            value = int(max(self.low, min(value, self.high)))
        if world.news is not None and not self.quiet:
            seat, watchers, card = self._audience(holder)
            change = value - vars(holder)[self.name]
            world.news.append(news.Counted(self.name, seat, change, watchers, card))
        vars(holder)[self.name] = value


class Track(Tokens):
    """A count that stays between two ends, and is drawn as a bar."""

    def __init__(self, low: int, high: int, start: int | None = None, quiet: bool = False) -> None:
        super().__init__(low if start is None else start, quiet)
        self.low, self.high = low, high


class Value(_Field[T]):
    """Anything else to keep: a yes or no, a text, a card, a player, or a list of them."""

    def __init__(
        self, start: T | None = None, quiet: bool = False, secret: bool = False, lasts: str = ""
    ) -> None:
        super().__init__(tuple(start) if isinstance(start, list) else start, quiet, secret, lasts)

    def _assign(self, holder: Any, value: Any) -> None:
        world = holder._world
        world.check_changeable()
        value = world.kept(value)
        if world.news is not None and not self.quiet and value != vars(holder)[self.name]:
            seat, watchers, card = self._audience(holder)
            if said := self._said(f"{seat_mark(seat)}'s " if seat else "", card, value):
                named = value if isinstance(self, Pawn) and not card else None
                world.news.append(news.Said(said, watchers, "", named))
        vars(holder)[self.name] = value

    def _said(self, whose: str, card: str, value: Any) -> str:
        if card and type(value) is bool:
            return f"{whose}{card} is {'no longer ' * (not value)}{words(self.name)}"
        said = f"{whose}{card}'s " if card else whose
        return "" if value in (None, ()) else f"{said}{words(self.name)}: {value_text(value)}"


class Pawn(Value[P]):
    """A place on a map, or None for being off it. A player, the table or a card can have one."""

    def __init__(self, on: Map[P], start: P | None = None, sign: str = "") -> None:
        super().__init__(start)
        self.on, self.sign = on, sign

    def _said(self, whose: str, card: str, value: Any) -> str:
        where = "off the map" if value is None else f"to {self.on.name(value)}"
        return f"{whose or 'the '}{card or words(self.name)} goes {where}"


class Brings(Value[Any]):
    """What a seat brings to the game, such as a faction or a deck. It is settled before `setup`."""

    def __init__(self, source: str | Iterable[str], start: str | Sequence[str] = DEALT) -> None:
        """`source` names a sheet, or lists the names. `start` is `dealt`, `chosen`, or a name for
        each seat."""
        super().__init__()
        self.source, self.usual = source if isinstance(source, str) else tuple(source), start

    @property
    def listed(self) -> Sequence[str]:
        return () if isinstance(self.source, str) else self.source

    def usual_for(self, seat: int) -> str:
        usual = self.usual
        return usual if isinstance(usual, str) else usual[seat - 1] if seat <= len(usual) else DEALT
