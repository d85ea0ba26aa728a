"""A state while a game's code changes it. It is frozen again before anybody else sees it."""

from collections.abc import Callable, Mapping
from typing import Any

from takeback.core.kit.state import SeatNumber, Task, Where, ZoneAt
from takeback.core.sheets.cards import Card

_PLAIN = {int, str, bool, float, type(None), SeatNumber}


class Part:
    """What belongs to a draft, and is stored as a reference: a player or a zone."""

    _stored: SeatNumber | ZoneAt


class Draft:
    __slots__ = (
        "actor",
        "cards",
        "everybody",
        "incoming",
        "names",
        "news",
        "players",
        "queued",
        "rules",
        "setting_up",
        "sheets",
        "shown",
        "table",
        "values",
        "zones",
    )

    def __init__(self, players: int) -> None:
        self.everybody = (2 << players) - 1
        """As a set of watchers: every seat, and the onlookers."""
        self.table: Any = None
        self.players: list[Any] = []
        self.zones: dict[Where, Any] = {}
        self.rules: Any = None
        self.sheets: Mapping[str, Any] = {}
        self.cards: Mapping[str, Card] = {}
        self.values: list[Any] = []
        self.queued: list[Task] = []
        """What the code that is running has asked for, in order."""
        self.incoming: list[Where] = []
        """The zones that it has asked to draw into."""
        self.shown: tuple[Any, ...] = ()
        """What the move being made names for all to hear."""
        self.names: dict[object, tuple[str, ...]] = {}
        """Of the methods that have been offered together as moves."""
        self.actor = 0
        self.setting_up = False
        self.news: list[tuple[Any, ...]] | None = None
        """What has happened, if the log is being written."""

    def get(self, field: int, seat: int) -> Any:
        return self.values[field][seat - 1] if seat else self.values[field]

    def set(self, field: int, seat: int, value: Any) -> None:
        if seat:
            each = list(self.values[field])
            each[seat - 1] = value
            value = tuple(each)
        self.values[field] = value

    def tell(self, *news: Any) -> None:
        if self.news is not None:
            self.news.append(news)

    def stored(self, value: Any) -> Any:
        """A value as plain data, which a state can hold."""
        if type(value) in _PLAIN:
            return value
        if isinstance(value, Part):
            return value._stored
        if isinstance(value, str):
            return str(value)
        if isinstance(value, tuple | list):
            return tuple(map(self.stored, value))
        raise TypeError(
            f"{value!r:.60} cannot be kept for later. Give numbers, texts, cards, players, zones "
            "or lists of them."
        )

    def revived(self, value: Any) -> Any:
        kind = type(value)
        if kind is str:
            return self.cards.get(value, value)
        if kind is SeatNumber:
            return self.players[value - 1]
        if kind is ZoneAt:
            return self.zones[value]
        return tuple(map(self.revived, value)) if kind is tuple else value

    def name_of(self, method: Callable[..., Any]) -> str:
        """A state holds the name of what is to be done, since code cannot be stored or hidden."""
        if getattr(method, "__self__", None) is not self.table:
            raise TypeError(
                "What comes later must be a method of the game, such as self.score_round, and not "
                "a lambda or the result of a call."
            )
        return method.__name__
