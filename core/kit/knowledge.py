"""What one seat knows of the cards that it cannot see.

It is worked out from the movements as that seat saw them, by names alone. So it cannot hold
anything that the seat has not seen, and no card's identity is in it.
"""

from collections.abc import Collection, Sequence
from typing import Any, TypeAlias

Where: TypeAlias = tuple[int, int]
"""A zone: the number of its field, and its seat or 0."""


class Place:
    """Where cards lie with no order among them: a zone, or one card's slot in a zone."""

    __slots__ = ("_key", "_watchers", "_where")
    _key: int
    _watchers: int
    """A bit for each seat that sees into it. Bit 0 is for onlookers."""
    _where: Where


class Slot(Place):
    """For a card that lies face down among others, or at a known depth in a deck."""

    __slots__ = ("lookers",)

    def __init__(self, key: int, watchers: int, where: Where, lookers: int = 0) -> None:
        self._key, self._watchers, self._where, self.lookers = key, watchers, where, lookers


Movement: TypeAlias = tuple[Place | None, Place | None, Sequence[Any], int]
"""From where, to where, the cards, and the seats that saw which they were. A card that is only
shown goes from its place to the same place."""


class _Pool:
    """Cards of which the seat knows only how many lie in each of several places."""

    __slots__ = ("cards", "places")

    def __init__(self, cards: list[str], places: dict[int, int]) -> None:
        self.cards, self.places = cards, places


class Knowledge:
    __slots__ = ("_bit", "_done", "_linked", "_pools", "_sure", "mixed")

    def __init__(self, seat: int, frozen: Any = ((), (), ())) -> None:
        sure, pools, mixed = frozen
        self._bit, self._done = 1 << seat, 0
        self._sure: dict[int, list[str]] = {key: [*cards] for key, cards in sure}
        self._pools = [_Pool([*cards], dict(places)) for cards, places in pools]
        self.mixed: tuple[tuple[Where, ...], ...] = mixed
        """The groups of zones between which cards have gone that not everybody saw."""
        self._linked: set[tuple[Where, Where]] = set()

    def frozen(self) -> Any:
        sure = tuple((key, (*cards,)) for key, cards in self._sure.items() if cards)
        pools = tuple(((*pool.cards,), (*pool.places.items(),)) for pool in self._pools)
        return sure, pools, self.mixed

    def known(self, place: int) -> list[str]:
        """The cards that must be there. If a pool has five cards and two lie elsewhere, any card
        that it has three of is here at least once."""
        found = [*self._sure.get(place, ())]
        for pool in self._pools:
            if here := pool.places.get(place):
                cards, elsewhere = pool.cards, len(pool.cards) - here
                for card in {*cards}:
                    found += [card] * (cards.count(card) - elsewhere)
        found.sort()
        return found

    def candidates(self, place: int) -> list[str]:
        """What the other cards there may be, each as often as it is likely."""
        return sorted(card for pool in self._pools if place in pool.places for card in pool.cards)

    def shares(self, place: int) -> list[tuple[float, list[str]]]:
        """Lists of cards, each with the part of it that lies there."""
        pools = [pool for pool in self._pools if place in pool.places]
        found = [(pool.places[place] / len(pool.cards), pool.cards) for pool in pools]
        return [(1, self._sure.get(place, [])), *found]

    def groups(self) -> list[tuple[Collection[int], list[str]]]:
        """Places, each group with the cards that lie somewhere among them."""
        found: list[Any] = [((place,), cards) for place, cards in self._sure.items() if cards]
        return found + [(pool.places, pool.cards) for pool in self._pools]

    def follow(self, log: Sequence[Movement], everybody: int) -> None:
        bit, sure = self._bit, self._sure
        for source, target, cards, watchers in log[self._done :]:
            if watchers & bit:
                if source is not None and not source._watchers & bit:
                    there = sure.setdefault(source._key, [])
                    for card in cards:
                        if card._key in there:
                            there.remove(card._key)
                        else:
                            self._reveal(source._key, card._key)
                if target is not None and not target._watchers & bit:
                    sure.setdefault(target._key, []).extend([card._key for card in cards])
            elif source is not target and source is not None and target is not None:
                self._move_unseen(source._key, target._key, len(cards))
            if watchers != everybody and source is not None and target is not None:
                link = source._where, target._where
                if link not in self._linked:
                    self._link(link)
        self._done = len(log)

    def _reveal(self, place: int, card: str) -> None:
        pool = self._joined([p for p in self._pools if place in p.places and card in p.cards])
        pool.cards.remove(card)
        self._take(pool, place, 1)

    def _move_unseen(self, source: int, target: int, count: int) -> None:
        pools, sure = [p for p in self._pools if source in p.places], self._sure.get(source)
        if sure or len(pools) > 1:
            if count == len(sure or ()) + sum(pool.places[source] for pool in pools):
                self._sure.setdefault(target, []).extend(self._sure.pop(source, ()))
                for pool in pools:
                    pool.places[target] = pool.places.get(target, 0) + pool.places[source]
                    self._take(pool, source, pool.places[source])
                return
            if sure:
                pools.append(_Pool(self._sure.pop(source), {source: len(sure)}))
                self._pools.append(pools[-1])
        pool = self._joined(pools)
        pool.places[target] = pool.places.get(target, 0) + count
        self._take(pool, source, count)

    def _joined(self, pools: list[_Pool]) -> _Pool:
        """The seat cannot tell from which of these a card came, so they become one."""
        first = pools[0]
        for pool in pools[1:]:
            first.cards += pool.cards
            for place, count in pool.places.items():
                first.places[place] = first.places.get(place, 0) + count
            self._pools.remove(pool)
        return first

    def _take(self, pool: _Pool, place: int, count: int) -> None:
        places = pool.places
        places[place] -= count
        if not places[place]:
            del places[place]
            if len(places) < 2:
                self._pools.remove(pool)
                for last in places:
                    self._sure.setdefault(last, []).extend(pool.cards)

    def _link(self, link: tuple[Where, Where]) -> None:
        self._linked.add(link)
        if link[0] != link[1]:
            apart = [group for group in self.mixed if not {*link} & {*group}]
            joined = {*link}.union(*(group for group in self.mixed if group not in apart))
            self.mixed = tuple(sorted([*apart, tuple(sorted(joined))]))
