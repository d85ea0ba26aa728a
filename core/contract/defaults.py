"""Panels and sentences for a game that brings none of its own."""

import dataclasses
import math
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from enum import Enum
from typing import Any

import msgspec

from takeback.core.contract.codec import kind_of
from takeback.core.contract.panels import Grid, Panel, Table
from takeback.core.contract.prompts import TABLE, Event, Names, as_data
from takeback.core.text.grammar import words


def phrase(event: Event) -> str:
    """'Mark: square 4'."""
    fields = {name: value for name, value in fields_of(event).items() if name != "seat"}
    head = words(kind_of(event)).capitalize()
    return f"{head}: {value_text(fields)}" if fields else head


def sentence(event: Event, names: Names, seat: int) -> str:
    text = phrase(event)
    return f"{text}." if seat == TABLE else f"{names[seat]} · {text}."


def seat_mark(seat: int) -> str:
    """Stands for a player's name where the names are not known, as in a question."""
    return f"{{seat {seat}}}"


def with_names(text: str, names: Names) -> str:
    return re.sub(
        r"\{seat (\d\d?)\}", lambda m: names[n] if (n := int(m[1])) < len(names) else m[0], text
    )


def fields_of(thing: object) -> dict[str, Any]:
    """The named parts of a struct, dataclass, named tuple or mapping; else nothing."""
    thing = as_data(thing)
    if isinstance(thing, msgspec.Struct):
        return msgspec.structs.asdict(thing)
    if dataclasses.is_dataclass(thing):
        return {field.name: getattr(thing, field.name) for field in dataclasses.fields(thing)}
    if isinstance(thing, tuple) and hasattr(thing, "_fields"):
        return dict(zip(thing._fields, thing, strict=True))
    if isinstance(thing, Mapping):
        return {str(key): value for key, value in thing.items()}
    return {}


def value_text(value: object, nested: bool = False) -> str:
    """Any value in a few plain words."""
    if value is None or value == "":
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Enum):
        return words(value.name).lower()
    if isinstance(value, float):
        return f"{value:g}"
    if named := fields_of(value):
        text = ", ".join(f"{words(name)} {value_text(part, True)}" for name, part in named.items())
    elif isinstance(value, Sequence | Set | Mapping) and not isinstance(value, str):
        items = [value_text(item, True) for item in value]
        if not items:
            return "none"
        text = ", ".join(sorted(items) if isinstance(value, Set) else items)
    else:
        return str(value)
    return f"({text})" if nested else text


def flattened(
    value: object, names: Names, name: str = "", depth: int = 3
) -> Iterator[tuple[str, str]]:
    """A state's values, each under a name that says where it is."""
    by_seat = isinstance(value, tuple) and len(value) == len(names) - 1
    if depth and (named := fields_of(value)):
        for key, part in named.items():
            yield from flattened(part, names, f"{name} {words(key)}".strip(), depth - 1)
    elif depth and by_seat and isinstance(value, tuple) and all(map(fields_of, value)):
        for seat, part in enumerate(value, 1):
            who = names[seat] + f" (seat {seat})" * (names.count(names[seat]) > 1)
            yield from flattened(part, names, f"{name} {who}:".strip(), depth - 1)
    else:
        yield name or "state", value_text(value)


def panels(rules: object, view: object, seat: int, names: Names) -> list[Panel]:
    """A board for what looks like one, a row a seat for what each has, a list of the rest."""
    players = len(names) - 1
    boards: list[Panel] = []
    by_seat: dict[str, Sequence[object]] = {}
    rest = []
    for name, value in (fields_of(view) or {"state": view}).items():
        listed = isinstance(value, tuple | list) and not fields_of(value)
        if name in ("board", "grid", "map") and (rows := _board(value)):
            boards.append(Grid(words(name).capitalize(), rows, edges={}))
        elif listed and len(value) == players:
            if all(
                fields_of(item).keys() == fields_of(value[0]).keys() and fields_of(item)
                for item in value
            ):
                by_seat |= {
                    key: [fields_of(item)[key] for item in value] for key in fields_of(value[0])
                }
            else:
                by_seat[name] = value
        else:
            rest.append((words(name), value_text(value)))
    if by_seat:
        seats = [
            [names[index + 1], *(value_text(column[index]) for column in by_seat.values())]
            for index in range(players)
        ]
        boards.append(
            Table("Seats", ["", *map(words, by_seat)], seats, seats=[*range(1, players + 1)])
        )
    return [*boards, Table("State", (), rest)] if rest else boards


def _board(value: object) -> list[list[str]]:
    """Rows of squares, from rows or from a flat sequence of square length."""
    if not isinstance(value, tuple | list | str) or len(value) < 2:
        return []
    side = math.isqrt(len(value))
    if all(isinstance(row, tuple | list) and len(row) == len(value[0]) for row in value):
        rows = list(value)
    elif side * side == len(value):
        rows = [value[start : start + side] for start in range(0, len(value), side)]
    else:
        return []
    return [[value_text(square) if square else " " for square in row] for row in rows]
