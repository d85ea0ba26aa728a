"""Counting, game by game, how often each bot takes each move that it is offered."""

from collections import Counter, defaultdict
from typing import TypeAlias

from takeback.core.contract import codec
from takeback.core.contract.prompts import Choose, Event
from takeback.core.engine.playout import Playout

MOST_NAMES = 20_000

Offer: TypeAlias = tuple[int, str, frozenset[str]]
"""A seat, the name of the move that it made, and the names of those that it had."""


class _Names(dict[Event, str]):
    def __missing__(self, move: Event) -> str:
        if len(self) > MOST_NAMES:
            self.clear()
        name = self[move] = codec.move_name.__wrapped__(move)
        return name


_names = _Names()


class Uptake:
    def __init__(self) -> None:
        self.kinds: set[type[Event]] = set()
        """Of the moves that were offered."""
        self._numbers: dict[Offer, int] = {}
        self._games: Counter[tuple[tuple[str, ...], tuple[int, ...]]] = Counter()

    def add(self, seating: tuple[str, ...], playout: Playout) -> None:
        numbers, name_of, offers = self._numbers, _names.__getitem__, []
        for prompt, event in zip(playout.prompts, playout.events, strict=True):
            if type(prompt) is Choose:
                if prompt.forms:
                    taken, offered = codec.taken_and_offered(prompt, event)
                    offer = prompt.seat or 1, taken, frozenset(offered)
                else:
                    offer = prompt.seat or 1, name_of(event), frozenset(map(name_of, prompt.moves))
                if offer not in numbers:
                    numbers[offer] = len(numbers)
                    self.kinds.update(map(type, prompt.moves), (f.event for f in prompt.forms))
                offers.append(numbers[offer])
        offers.sort()
        self._games[seating, tuple(offers)] += 1

    def counts(self) -> Counter[tuple[str, str, int, int]]:
        """In how many games a bot took a move so often, and was offered it so often."""
        offers, found = list(self._numbers), Counter[tuple[str, str, int, int]]()
        for (seating, numbers), games in self._games.items():
            by_bot: defaultdict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
            for seat, move, names in map(offers.__getitem__, numbers):
                taken, offered = by_bot[seating[seat - 1]]
                taken.append(move)
                offered += names
            for bot, (taken, offered) in by_bot.items():
                took = Counter(taken)
                for move, times in sorted(Counter(offered).items()):
                    found[bot, move, took[move], times] += games
        return found
