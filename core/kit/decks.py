"""A deck: its top, its bottom, looking at it, and its refill."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial
from typing import Any, Self

from takeback.core.contract.prompts import Chance, Happen
from takeback.core.kit import news
from takeback.core.kit.draws import CardEvents
from takeback.core.kit.events import Looked
from takeback.core.kit.knowledge import Place
from takeback.core.kit.news import BOTTOM, TOP
from takeback.core.kit.parts import Owned
from takeback.core.kit.zones import C, Zone
from takeback.core.text.grammar import words


class Deck(Zone[C]):
    """Face down. It has no order until somebody looks, or puts a card on top or at the bottom."""

    __slots__ = ("_bottoms", "_keep", "_spare", "_tops")
    _tops: list[Any]
    _bottoms: list[Any]
    """The cards whose depth is fixed, each list from the top down."""
    _seen_by = "nobody"

    def __init__(self, refill: str = "", quiet: bool = False, keep: int = 0) -> None:
        """When it runs short, the zone named `refill` is shuffled and goes under what is left, but
        for its top `keep` cards."""
        super().__init__(quiet)
        self._spare, self._keep = refill, keep

    def _bound(self, world: Any, about: Owned) -> Self:
        deck = super()._bound(world, about)
        deck._spare, deck._keep = self._spare, self._keep
        deck._tops, deck._bottoms = [], []
        return deck

    @property
    def top(self) -> list[C]:
        """The cards that have been looked at or put on top, the uppermost first."""
        world = self._world
        if world.viewer is None:
            return self._tops[:]
        return [*map(world.as_known, self._tops)]

    def look(self, player: Any, count: int = 1) -> list[C]:
        """The player sees the top cards, which stay where they are."""
        world, seat = self._world, player.seat
        world.catch_up()
        for depth in range(count):
            if not self._loose() and depth >= len(self._tops):
                self._tops, self._bottoms = self._tops + self._bottoms, []
            if depth < len(self._tops):
                card = self._tops[depth]
                if card._slot.lookers >> seat & 1:
                    continue
                world.referee.happen(Happen(Looked(seat, card._key)))
            elif self._loose() or self._refill():
                card = self._fix_next(seat)
            else:
                break
            card._slot.lookers |= 1 << seat
            world.reveal([card], 1 << seat)
            world.is_secret = True
            if world.news is not None:
                world.news.append(news.LookedAt(card._key, self._about, seat))
        return self._tops[:count]

    def shuffle(self) -> None:
        self._world.check_changeable()
        self._shuffle()

    def _fix_next(self, seat: int) -> Any:
        world, bag, name = self._world, self._loose(), words(self._about.name)
        stream, question = world.draws[self._key, self._key][0], f"Look at the top of the {name}"
        make = CardEvents(partial(Looked, seat)).__getitem__
        event = world.referee.chance(Chance(stream, (*bag,), None, question, seat, make))
        self._tops.append(card := bag[bisect_left(bag, event.card)])
        world.log.append((self, self._slot_for(card, 0), (card,), 1 << seat))
        return card

    def _find(self, card: Any, doing: str) -> Any:
        if getattr(card, "_zone", None) is self:
            return card
        return super()._find(next((top for top in self._tops if top == card), card), doing)

    def _lift(self, card: Any) -> Place:
        if card._slot is not None:
            for fixed in (self._tops, self._bottoms):
                fixed[:] = [each for each in fixed if each is not card]
        return super()._lift(card)

    def _receive(self, card: Any, how: str) -> Place:
        place = super()._receive(card, how)
        if how == TOP:
            self._tops.insert(0, card)
        elif how == BOTTOM:
            self._bottoms.append(card)
        return self._slot_for(card, 0) if how in (TOP, BOTTOM) else place

    def _next(self) -> Any:
        if self._tops:
            return self._tops[0]
        return self._bottoms[0] if len(self._bottoms) == len(self._cards) else None

    def _shuffle(self) -> None:
        if self._slots:
            for card in (*self._tops, *self._bottoms):
                self._world.log.append((vars(card).pop("_slot"), self, (card,), 0))
            self._tops, self._bottoms, self._slots = [], [], 0

    def _spare_zone(self) -> Zone[C] | None:
        holders = self._world.holders
        found = vars(holders[self._seat]).get(self._spare, vars(holders[0]).get(self._spare))
        return found if isinstance(found, Zone) else None

    def _spare_count(self) -> int:
        spare = self._spare_zone()
        return max(0, len(spare._cards) - self._keep) if spare is not None else 0

    def _refill(self) -> bool:
        world, spare, count = self._world, self._spare_zone(), self._spare_count()
        if spare is None or not count:
            return False
        told, world.news = world.news, None
        if self._slots or self._keep:
            for card in spare._cards[:count]:
                spare._transfer(card, self)
        else:
            spare.move_all(self)
        world.news = told
        if told is not None:
            told.append(news.Shuffled(self._about))
        return True

    def _order(self) -> Sequence[Sequence[Any]]:
        return self._tops, self._bottoms
