"""What some sample games show of the shape of a game's views and moves.

A *path* names a place in a view, such as `.players[].hand[]`; all items of a sequence share one.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from statistics import fmean
from typing import Any

from msgspec import Struct

from takeback.core.contract.codec import kind_of
from takeback.core.contract.defaults import fields_of
from takeback.core.contract.hooks import Observation
from takeback.core.contract.prompts import Event, as_data

MOST_ITEMS = 24
"""Of a sequence that grows and shrinks, only the last so many are looked at."""


class Numbers(Struct, frozen=True, array_like=True):
    low: float
    high: float
    mean: float
    spread: float


class Layout(Struct, frozen=True):
    players: int
    numbers: dict[str, Numbers]
    lengths: dict[str, tuple[int, int]]
    """The shortest and longest of each sequence."""
    boards: tuple[str, ...]
    """Texts that are rows of signs rather than names."""

    def is_per_seat(self, path: str) -> bool:
        """Inside another sequence, a pair is more likely a square than one thing for each seat."""
        fixed = self.lengths.get(path) == (self.players, self.players)
        return fixed and self.players > 1 and path.startswith(".") and "[]" not in path

    def may_be_seat(self, path: str) -> bool:
        found = self.numbers.get(path)
        return bool(
            found and self.players > 1 and found.low >= 0 and 1 < found.high <= self.players
        )


def parts_of(value: object) -> dict[str, Any] | None:
    """The named parts of a struct or the like; None for anything else."""
    if (
        isinstance(value, Struct | Mapping)
        or hasattr(value, "_fields")
        or hasattr(value, "__dataclass_fields__")
    ):
        return fields_of(value)
    return vars(value) if hasattr(value, "__dict__") and not isinstance(value, Enum) else None


def items_of(value: object) -> Sequence[Any] | None:
    if isinstance(value, tuple | list):
        return value
    return sorted(value, key=repr) if isinstance(value, set | frozenset) else None


class Survey:
    def __init__(self, players: int) -> None:
        self.players = players
        self._numbers: defaultdict[str, list[float]] = defaultdict(list)
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        self._texts: defaultdict[str, set[str]] = defaultdict(set)

    def look(self, view: object, extras: Mapping[str, float], moves: Iterable[Event]) -> None:
        if isinstance(view, Observation):
            for name, value in view.values:
                self._visit(f".{name}", value)
        else:
            self._visit(".", as_data(view))
        self._visit("features", extras)
        for move in moves:
            self._visit(kind_of(move), move)

    def _visit(self, path: str, value: object, depth: int = 8) -> None:
        if isinstance(value, str):
            self._texts[path].add(value)
        elif isinstance(value, int | float) and not isinstance(value, bool | Enum):
            if math.isfinite(value):
                self._numbers[path].append(value)
        elif depth and (parts := parts_of(value)) is not None:
            for name, part in parts.items():
                self._visit(f"{path}.{name}", part, depth - 1)
        elif depth and (items := items_of(value)) is not None:
            self._lengths[path].add(len(items))
            self._numbers[f"{path}#"].append(len(items))
            for item in items[-MOST_ITEMS * 4 :]:
                self._visit(f"{path}[]", item, depth - 1)

    def layout(self) -> Layout:
        numbers = {}
        for path, values in self._numbers.items():
            mean = fmean(values)
            spread = math.sqrt(fmean((value - mean) ** 2 for value in values))
            # A subclass of int, as the kit's seats are, could not be saved.
            low, high = float(min(values)), float(max(values))
            numbers[path] = Numbers(low, high, mean, max(spread, (high - low) / 6) or 1)
        lengths = {path: (min(found), max(found)) for path, found in self._lengths.items()}
        boards = [
            path
            for path, texts in self._texts.items()
            if len(texts) > 20 and len({*map(len, texts)}) == 1 and len(min(texts)) > 3
        ]
        lengths |= {path: (len(min(self._texts[path])),) * 2 for path in boards}
        return Layout(self.players, numbers, lengths, tuple(boards))
