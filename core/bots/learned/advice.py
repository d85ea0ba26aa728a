"""The game's own bot as an adviser: how much its move counts, and where it is simply followed."""

import math
from collections import Counter
from functools import lru_cache

from msgspec import Struct, field

from takeback.core.contract.codec import kind_of, move_name
from takeback.core.contract.prompts import Choose, Event

ADVICE_ODDS = 9.0
"""Before it has learned anything, it follows the game's own bot nine times in ten."""
LEAST_SEEN = 200
"""A kind of decision that came up less often than this is always thought about."""
GIVEN_UP = 0.02
"""The share of its departures from the advice that it gives up, to play faster."""


def advice_bonus(moves: int) -> float:
    return math.log(ADVICE_ODDS * (moves - 1))


def decision_kind(choice: Choose, advice: Event) -> str:
    """Such as "loot wood, of loot stay": the advice, and the kinds of move on offer."""
    return _named(move_name(advice), frozenset(map(type, choice.moves)), bool(choice.forms))


@lru_cache(maxsize=4096)
def _named(advice: str, offered: frozenset[type[Event]], typed: bool) -> str:
    return f"{advice}, of {' '.join(sorted(map(kind_of, offered)))}{' and more' * typed}"


class Departures(Struct):
    """For each kind of decision: how often it came up, and how often the advice was overruled."""

    seen: Counter[str] = field(default_factory=Counter)
    overruled: Counter[str] = field(default_factory=Counter)

    def extend(self, other: "Departures") -> None:
        self.seen.update(other.seen)
        self.overruled.update(other.overruled)

    def settled(self) -> tuple[str, ...]:
        """The kinds in which asking the network makes next to no difference."""
        allowed, kinds = GIVEN_UP * self.overruled.total(), []
        for kind in sorted(self.seen, key=lambda kind: self.overruled[kind] / self.seen[kind]):
            if self.seen[kind] >= LEAST_SEEN and self.overruled[kind] <= allowed:
                allowed -= self.overruled[kind]
                kinds.append(kind)
        return tuple(kinds)
