"""The things that a player may choose among, and what an event calls each.

Two cards that the player cannot tell apart are one choice. A card that lies face down is called by
its position, so that choosing it tells nobody what it is.
"""

from collections.abc import Iterable
from typing import Any

from takeback.core.kit.events import nth
from takeback.core.kit.fields import Value
from takeback.core.kit.parts import Kept, SeatNumber
from takeback.core.kit.pieces import Piece
from takeback.core.kit.world import World

_PLAIN = {int, str, bool, type(None)}


def has_position(card: Any) -> bool:
    return card._slot is not None and not card._zone._is_sorted


def called(world: World, things: Iterable[Any], by_zone: bool) -> dict[Any, Any]:
    """By what the event holds. With `by_zone`, like cards in different zones are different choices."""
    found: dict[Any, Any] = {}
    twins: dict[str, list[Any]] = {}
    for thing in sorted(things, key=repr) if isinstance(things, set | frozenset) else things:
        if type(thing) in _PLAIN:
            found.setdefault(thing, thing)
        elif isinstance(thing, Piece):
            found.setdefault(_card(world, thing, twins, by_zone), thing)
        elif isinstance(thing, tuple | list):
            found.setdefault(tuple(_part(world, part, twins) for part in thing), thing)
        else:
            found.setdefault(_part(world, thing, twins), thing)
    return found


def _part(world: World, thing: Any, twins: dict[str, list[Any]]) -> Any:
    if isinstance(thing, Piece):
        return _card(world, thing, twins, True)
    if isinstance(thing, Kept):
        return thing._stored if type(thing._stored) is SeatNumber else _zone(world, thing)
    if isinstance(thing, str | int | None):
        return str(thing) if isinstance(thing, str) else thing
    if isinstance(thing, tuple | list):
        return tuple(_part(world, part, twins) for part in thing)
    raise TypeError(
        f"{thing!r:.60} cannot be a choice. Offer cards, players, zones, places, whole numbers, texts "
        "or tuples of them."
    )


def _zone(world: World, zone: Any) -> str:
    about = zone._about
    return f"{world.holders[about.seat]}'s {about.name}" if about.seat else str(about.name)


def _card(world: World, card: Any, twins: dict[str, list[Any]], by_zone: bool) -> str:
    name: str = card._key
    if card._zone is None:
        likeness: Any = None
    elif has_position(card):
        name, likeness = f"card {card._zone._position(card) + 1}", card._slot
    elif card._state:
        likeness = (card._zone, *(_marked(vars(card)[each]) for each in card._state))
        if name in twins and card._zone._is_open and _is_pointed_at(world, card, twins[name]):
            likeness = id(card)
    else:
        likeness = (card._zone, card._slot) if by_zone else None
    met = twins.setdefault(name, [])
    for number, (other, _) in enumerate(met, 1):
        if other == likeness:
            return nth(name, number)
    met.append((likeness, card))
    return nth(name, len(met))


def _marked(value: Any) -> Any:
    return id(value) if getattr(value, "_zone", None) is not None else value


def _is_pointed_at(world: World, card: Any, met: list[Any]) -> bool:
    """Whether a value on the table names this card or one of its twins, which sets them apart."""
    ids = {id(card), *(id(other) for _, other in met)}
    for holder in (*world.holders, *world.cards()):
        for name, field in holder._state.items():
            if type(field) is Value and not field.secret and type(field.start) is not bool:
                value = vars(holder).get(name)
                if ids & {*map(id, value if type(value) is tuple else (value,))}:
                    return True
    return False
