"""What a game declares besides zones: sheets, options, tokens, tracks, values, pawns and marks."""

from collections.abc import Iterable, Iterator, Mapping, MutableMapping, Sequence
from typing import Any, Generic, TypeVar, cast

from takeback.core.contract.options import MAX_NUMBER, Option
from takeback.core.contract.options import Value as OptionValue
from takeback.core.kit.draft import Draft
from takeback.core.kit.maps import Map, P
from takeback.core.sheets.cards import C, CardSet

T = TypeVar("T")
V = TypeVar("V", bool, int, float, str)


class FromRules:
    """It is read from the rules each time, so that a house rule takes effect at once."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, holder: Any, owner: type) -> Any:
        return self if holder is None else getattr(holder._draft.rules, self.name)


class Sheet(FromRules, Generic[C]):
    """The cards in a file beside the game; or in `source` itself, if that is a list of dicts."""

    def __init__(
        self,
        source: str | Iterable[Mapping[str, Any]],
        card: type[C],
        tab: str = "",
        columns: Mapping[str, str | None] | None = None,
    ) -> None:
        self.source, self.card, self.tab, self.columns = source, card, tab, columns

    def __get__(self, holder: Any, owner: type) -> CardSet[C]:
        return cast(CardSet[C], self if holder is None else holder._draft.sheets[self.name])


class DeclaredOption(FromRules):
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


class StateField:
    """Something that everybody can see, and that the game changes by assigning to it."""

    start: Any
    name: str
    index: int
    """Its place in the state."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name


class Tokens(StateField):
    """A count of something, such as coins. With `quiet`, the log does not mention its changes."""

    low: float = float("-inf")
    high: float = float("inf")

    def __init__(self, start: int = 0, quiet: bool = False) -> None:
        self.start, self.quiet = start, quiet

    def __get__(self, holder: Any, owner: type) -> int:
        if holder is None:
            return cast(int, self)
        value = holder._draft.values[self.index]
        return value[holder.seat - 1] if holder.seat else value  # type: ignore[no-any-return]

    def __set__(self, holder: Any, value: int) -> None:
        draft = holder._draft
        if not self.low <= value <= self.high:
            value = int(max(self.low, min(value, self.high)))
        if draft.news is not None and not self.quiet:
            draft.tell("tokens", self.name, holder.seat, value - draft.get(self.index, holder.seat))
        draft.set(self.index, holder.seat, value)


class Track(Tokens):
    """A count that stays between two ends, and is drawn as a bar."""

    def __init__(self, low: int, high: int, start: int | None = None, quiet: bool = False) -> None:
        super().__init__(low if start is None else start, quiet)
        self.low, self.high = low, high


class Value(StateField, Generic[T]):
    """Anything else to keep: a text, a card, a player, or a list of them."""

    def __init__(self, start: T | None = None, quiet: bool = False) -> None:
        self.start, self.quiet = tuple(start) if isinstance(start, list) else start, quiet

    def __get__(self, holder: Any, owner: type) -> T:
        if holder is None:
            return cast(T, self)
        return cast(T, holder._draft.revived(holder._draft.get(self.index, holder.seat)))

    def __set__(self, holder: Any, value: T) -> None:
        draft = holder._draft
        stored = draft.stored(value)
        if (
            draft.news is not None
            and not self.quiet
            and stored != draft.get(self.index, holder.seat)
        ):
            draft.tell("value", self, holder.seat, stored)
        draft.set(self.index, holder.seat, stored)


class Pawn(Value[P]):
    """A piece on a map: its place, or None while it is off the map."""

    def __init__(self, on: Map[P], start: P | None = None, sign: str = "") -> None:
        super().__init__(start)
        self.on, self.sign = on, sign


class Marks(StateField, Generic[P]):
    """What lies on a map's places, as a dict from a place to a short text or a player."""

    def __init__(self, on: Map[P], start: Mapping[P, str] | None = None) -> None:
        self.on, self.start = on, tuple(sorted((start or {}).items(), key=repr))

    def __get__(self, holder: Any, owner: type) -> MutableMapping[P, Any]:
        if holder is None:
            return cast(MutableMapping[P, Any], self)
        return _Marked(holder._draft, self.index, holder.seat)


class _Marked(MutableMapping[Any, Any]):
    def __init__(self, draft: Draft, field: int, seat: int) -> None:
        self._draft, self._where = draft, (field, seat)
        self._marks = dict(draft.get(field, seat))

    def __getitem__(self, place: Any) -> Any:
        return self._draft.revived(self._marks[place])

    def __contains__(self, place: object) -> bool:
        return place in self._marks

    def __iter__(self) -> Iterator[Any]:
        return iter(list(self._marks))

    def __len__(self) -> int:
        return len(self._marks)

    def __setitem__(self, place: Any, mark: Any) -> None:
        self._store(dict(self._draft.get(*self._where)) | {place: self._draft.stored(mark)})

    def __delitem__(self, place: Any) -> None:
        marks = dict(self._draft.get(*self._where))
        del marks[place]
        self._store(marks)

    def _store(self, marks: dict[Any, Any]) -> None:
        self._marks = marks
        self._draft.set(*self._where, tuple(sorted(marks.items())))
