"""What seats bring, such as a faction or a deck, and the options that set it."""

import re
from functools import cache
from typing import Any

from takeback.core.contract.errors import GameError
from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules

DEALT, CHOSEN = LEFT_OPEN = "dealt", "chosen"
"""Values of such an option that leave it to luck, or to the player."""


@cache
def seat_options(game: Game, players: int) -> dict[str, tuple[str, ...]]:
    """Options such as `deck1` and `deck2`, one for each seat and with the same choices. By what
    they have in common, such as `deck`, their names in the order of the seats."""
    found = {}
    for first, option in game.options.items():
        if option.choices and (named := re.fullmatch(r"(\D+)1(\D*)", first)):
            names = tuple(f"{named[1]}{seat}{named[2]}" for seat in range(1, players + 1))
            others = [game.options.get(name) for name in names]
            if players > 1 and all(each and each.choices == option.choices for each in others):
                found[(named[2] or named[1]).strip("_")] = names
    return found


def brought(game: Game, rules: Rules, players: int, state: Any) -> tuple[str, ...]:
    """A name for each seat, or nothing."""
    if given := tuple(map(str, game.brings(rules, state) if game.brings else ())):
        if len(given) != players:
            raise GameError(f"{game.source}: brings() must give one name for each seat.")
        return given
    by_seat = zip(*seat_options(game, players).values(), strict=True)
    return tuple(" and ".join(str(getattr(rules, name)) for name in names) for names in by_seat)
