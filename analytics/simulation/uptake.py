"""Counting, game by game, how often each bot takes each move that it is offered."""

from collections import Counter, defaultdict
from typing import TypeAlias

from takeback.core.contract import codec
from takeback.core.contract.prompts import Choose
from takeback.core.engine.playout import Playout

FEW_MOVES = 64
"""Only a list this short is remembered: long ones would fill the memory."""

Offer: TypeAlias = tuple[int, str, tuple[str, ...]]
"""A seat, the name of the move that it made, and the names of those that it had."""


class Uptake:
    def __init__(self) -> None:
        self._numbers: dict[Offer, int] = {}
        self._known: dict[object, int] = {}
        self._games: Counter[tuple[tuple[str, ...], tuple[int, ...]]] = Counter()

    def add(self, seating: tuple[str, ...], playout: Playout) -> None:
        known, numbers = self._known, []
        for prompt, event in zip(playout.prompts, playout.events, strict=True):
            if type(prompt) is Choose:
                key = (prompt.seat, event, tuple(prompt.moves), *prompt.forms)
                number = known.get(key)
                if number is None:
                    offer = prompt.seat or 1, *codec.taken_and_offered(prompt, event)
                    number = self._numbers.setdefault(offer, len(self._numbers))
                    if len(prompt.moves) <= FEW_MOVES:
                        known[key] = number
                numbers.append(number)
        numbers.sort()
        self._games[seating, tuple(numbers)] += 1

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
                for move, times in Counter(offered).items():
                    found[bot, move, took[move], times] += games
        return found
