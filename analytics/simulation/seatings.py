"""The orders in which differing bots take the seats."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import permutations
from random import Random
from typing import Any, TypeAlias

MOST_ARRANGEMENTS = 720

Teams: TypeAlias = tuple[tuple[int, ...], ...]


def first_seating(named: Sequence[str], players: int, teams: Teams) -> tuple[str, ...]:
    """The named bots go round the seats; or round the teams, if there are enough of those."""
    sides = teams if len(named) <= len(teams) else [(seat,) for seat in range(1, players + 1)]
    return _seated([named[index % len(named)] for index in range(len(sides))], sides)


@lru_cache(maxsize=16)
def all_seatings(first: tuple[str, ...], teams: Teams) -> list[tuple[str, ...]]:
    """Every distinct seating, so that no bot always has the same neighbour. A team that one bot
    plays moves as a whole. Each arrangement comes with its rotations, so that even a short run
    gives every bot every seat. Where there are too many, it is a fixed random sample."""
    whole_teams = teams and all(len({first[seat - 1] for seat in team}) == 1 for team in teams)
    sides = teams if whole_teams else [(seat,) for seat in range(1, len(first) + 1)]
    bots, rng = tuple(first[side[0] - 1] for side in sides), Random(0)

    def shuffled(items: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(sorted(items, key=lambda _: rng.random()))

    if math.factorial(len(bots) - 1) <= MOST_ARRANGEMENTS * 7:
        others = shuffled(dict.fromkeys(permutations(bots[1:])))
    else:
        others = tuple(shuffled(bots[1:]) for _ in range(MOST_ARRANGEMENTS))
    orders = (bots, *((bots[0], *rest) for rest in others))
    rotations = (order[turn:] + order[:turn] for order in orders for turn in range(len(order)))
    return [_seated(order, sides) for order in dict.fromkeys(rotations)]


def _seated(bots: Sequence[str], sides: Sequence[Sequence[int]]) -> tuple[str, ...]:
    by_seat = {seat: bot for bot, side in zip(bots, sides, strict=True) for seat in side}
    return tuple(by_seat[seat] for seat in sorted(by_seat))
