"""Events to and from the kind and data that logs hold, and the table's own events."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from inspect import isfunction
from typing import Any, get_args, get_origin, get_type_hints

import msgspec

from takeback.core.contract.prompts import KIND_FIELD, About, Choose, Event
from takeback.events.errors import Refused, shorten
from takeback.events.records import FRESH_LUCK, HOUSE_RULE, OVER_AT_SETUP


class FreshLuck(Event, frozen=True, tag=FRESH_LUCK):
    """From here on the dice follow another seed."""

    seed: int


class HouseRule(Event, frozen=True, tag=HOUSE_RULE):
    """From here on an option has another value."""

    option: str
    value: bool | int | float | str


class OverAtSetup(Event, frozen=True, tag=OVER_AT_SETUP):
    """The game ended before anything happened. An outcome needs an event to stand on."""


TABLE_EVENTS: Mapping[str, type[Event]] = {
    FRESH_LUCK: FreshLuck,
    HOUSE_RULE: HouseRule,
    OVER_AT_SETUP: OverAtSetup,
}


def kind_of(event: Event | type[Event]) -> str:
    return str(event.__struct_config__.tag)


def data_of(event: Event) -> dict[str, Any]:
    """The event's fields as JSON would give them back."""
    data: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(event))
    del data[KIND_FIELD]
    return data


def stored_data(events: Mapping[str, type[Event]], event: Event) -> dict[str, Any]:
    """The same, but it refuses an event that would not be read back as it is."""
    data = data_of(event)
    if decode(events, kind_of(event), data) != event:
        raise Refused(f"{event!r:.100} would not be the same when read from a log.")
    return data


def decode(events: Mapping[str, type[Event]], kind: str, data: Mapping[str, Any]) -> Event:
    cls = TABLE_EVENTS.get(kind) or events.get(kind)
    if cls is None:
        raise Refused(f"the game has no event '{shorten(kind)}'")
    try:
        return msgspec.convert(data, cls)
    except msgspec.ValidationError as error:
        raise Refused(f"the game's event '{kind}' has other fields ({error})") from None


@lru_cache(maxsize=1 << 14)
def about(move: Event) -> About:
    """By default its kind and its texts, as in 'loot wood', but not its numbers."""
    own = getattr(type(move), "about", None)
    if isfunction(own) and own.__code__.co_argcount == 1 and isinstance(said := own(move), About):
        return said
    texts = (value for value in msgspec.structs.astuple(move) if isinstance(value, str))
    return About(kind_of(move), tuple(texts), getattr(type(move), "declines", False) is True)


@lru_cache(maxsize=1 << 14)
def move_name(move: Event) -> str:
    """What a move is counted as."""
    return str(about(move))


def taken_and_offered(choice: Choose, move: Event) -> tuple[str, tuple[str, ...]]:
    """The name of a move, and the names that were on offer. A typed move is only its kind."""
    offered = dict.fromkeys(
        [*map(move_name, choice.moves), *(kind_of(f.event) for f in choice.forms)]
    )
    return move_name(move) if move in choice.moves else kind_of(move), tuple(offered)


def by_kind(classes: Iterable[type[Event]]) -> dict[str, type[Event]]:
    found: dict[str, type[Event]] = {}
    for cls in classes:
        kind = kind_of(cls)
        if kind in found or kind in TABLE_EVENTS:
            raise Refused(f"The event {cls.__name__} needs another tag: '{kind}' is taken.")
        hints = get_type_hints(cls)
        for name in cls.__struct_fields__:
            if _is_loose(hints[name]):
                raise Refused(
                    f"{cls.__name__}.{name} is a list, set or dict. An event cannot change and "
                    "must keep its order: make it a tuple."
                )
        found[kind] = cls
    return found


def _is_loose(hint: object) -> bool:
    loose = (get_origin(hint) or hint) in (list, set, frozenset, dict)
    return loose or any(map(_is_loose, get_args(hint)))
