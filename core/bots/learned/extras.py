"""What a game itself says of a view: its `features`, and its `standings` if a view has any."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from takeback.core.contract.errors import GameError
from takeback.core.contract.game import Game
from takeback.core.contract.source_files import files_in

LEAD = "(lead)"


def extra_facts(
    game: Game, uses_features: bool, rules: Any, view: Any, seat: int
) -> dict[str, float]:
    has_features = uses_features and game.features is not None
    found = _features(game, rules, view, seat) if has_features else {}
    if game.standings:
        with suppress(Exception):  # They are written for whole states, and may need a secret.
            others = list(game.standings(rules, view))
            own = found["(standing)"] = others.pop(seat - 1)
            found[LEAD] = own - max(others) if others else 0
    return found


def _features(game: Game, rules: Any, view: Any, seat: int) -> dict[str, float]:
    try:
        given = game.features(rules, view, seat)
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:
            raise  # It came from inside the function, and has a line of its own.
        raise _fault(game, "must be a function that takes (rules, view, seat).") from None
    if not isinstance(given, Mapping) or not all(
        isinstance(name, str) and hasattr(value, "__float__") for name, value in given.items()
    ):
        example = '{"steps to go": 7}'
        raise _fault(game, f"must return named numbers, as in {example}. It gave {given!r:.80}.")
    return dict(given)


def _fault(game: Game, what: str) -> GameError:
    location = _place(game)
    return GameError(f"{location}: features {what}", location)


def _place(game: Game) -> str:
    """The file and line that define `features`."""
    if code := getattr(game.features, "__code__", None):
        return f"{code.co_filename}, line {code.co_firstlineno}"
    for file in (file for file in files_in(game.home) if file.suffix == ".py"):
        for number, line in enumerate(file.read_bytes().splitlines(), 1):
            if re.match(rb"features\s*[:=]", line):
                return f"{file}, line {number}"
    return str(game.source)
