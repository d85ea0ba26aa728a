"""Drawing cards: where luck comes into a zone."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from takeback.core.contract.prompts import Chance, Happen
from takeback.core.kit import news
from takeback.core.kit.events import Drew, nth
from takeback.core.kit.news import FACE_DOWN
from takeback.core.kit.parts import Owned
from takeback.core.text.grammar import words


def draw(zone: Any, source: Any, count: int, face_down: bool) -> list[Any]:
    world = zone._world
    drawn: list[Any] = []
    while count > 0 and (source._cards or source._refill()):
        cards, dealt = source._cards, None
        if source._is_sorted and not (
            face_down
            or zone._slots
            or source._slots
            or (source._watchers and world.has_stateful_cards)
        ):  # The short way, where only the cards' names matter.
            stream, question, seat, make, blind = world.draws[source._key, zone._key]
            chance = Chance(stream, (*cards,), None, question, seat, make, blind)
            dealt = world.referee.deal(chance, cards, count if count < len(cards) else len(cards))
        if dealt is None:
            drawn.append(_draw_one(zone, source, face_down, len(drawn), len(drawn) + count))
            count -= 1
            continue
        for card in dealt:
            card.__dict__["_zone"] = zone
        zone._cards += dealt
        if zone._is_sorted:
            zone._cards.sort()
        watchers = source._watchers | zone._watchers
        world.log.append((source, zone, dealt, watchers))
        world.is_secret = watchers != world.everybody
        drawn += dealt
        count -= len(dealt)
    return drawn


def _draw_one(zone: Any, source: Any, face_down: bool, done: int, count: int) -> Any:
    world, card = zone._world, source._next()
    stream, question, seat, make, blind = world.draws[source._key, zone._key]
    if card is None:
        bag = source._loose() if source._is_sorted else source._cards
        is_plain = source._is_sorted and not (source._watchers and world.has_stateful_cards)
        called: Sequence[str] = (*bag,) if is_plain else twins_apart(bag)
        blind = blind or (face_down and not source._watchers >> seat & 1)
        event = world.referee.chance(Chance(stream, called, None, question, seat, make, blind))
        card = bag[called.index(event.card)]
    else:
        world.referee.happen(Happen(make(card._key)))
    lookers, told = card._slot.lookers if card._slot else 0, world.news
    watchers = source._transfer(card, zone, FACE_DOWN * face_down, 0)
    world.is_secret = watchers != world.everybody
    if told is not None:
        told.pop()
        _tell_drawn(zone, source, card, watchers | lookers, done, count)
    return card


def _tell_drawn(zone: Any, source: Any, card: Any, watchers: int, done: int, count: int) -> None:
    count = min(count, 1 + len(source._cards) + source._spare_count())
    zone._world.news.append(
        news.Drawn(card._key, source._about, zone._about, watchers, done, count)
    )


def twins_apart(cards: Sequence[Any]) -> list[str]:
    """Their names. Cards of one name that differ in their state or their slot get a number."""
    kinds: dict[str, list[Any]] = {}
    called = []
    for card in cards:
        met, state = (
            kinds.setdefault(card._key, []),
            (card._slot, *map(vars(card).get, card._state)),
        )
        met += [state] * (state not in met)
        called.append(nth(card._key, met.index(state) + 1))
    return called


def draw_facts(source: Owned, target: Owned) -> tuple[str, str, int, Any, bool]:
    """The stream of luck, the question, who draws, the event for a card, and whether it is blind."""
    seat, name = target.seat, words(source.name)
    sees = (
        zone.thing._seen_by == "everybody"
        or (zone.thing._seen_by == "owner" and seat and zone.seat == seat)
        for zone in (source, target)
    )
    stream = f"{name} {source.seat}" if source.seat else name
    return (
        stream,
        f"Draw from the {name}",
        seat,
        CardEvents(partial(Drew, seat)).__getitem__,
        not any(sees),
    )


class CardEvents(dict[str, Any]):
    """Each is made once, with a plain name, so that no event keeps a piece alive."""

    def __init__(self, make: Any) -> None:
        self._make = make

    def __missing__(self, card: str) -> Any:
        event = self[str(card)] = self._make(str(card))
        return event
