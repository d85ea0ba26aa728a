"""How a game draws itself: as data, which the terminal lays out and colours.

A tone is one of `good`, `bad`, `warn`, `info`, `cold`, `warm`, `dim`, `strong` and `seat1`
to `seat8`. Colour may be off, so a tone must never be all that tells two things apart.
"""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from msgspec import Struct

Square: TypeAlias = tuple[int, int]
"""A grid's row and column, from 0 at the top left."""

Edge: TypeAlias = tuple[Square, Square]
"""The side that two neighbouring squares share, in either order."""


class _Drawn(Struct, frozen=True, tag=True, omit_defaults=True):
    """It says what it is when it is sent to another device."""


class Span(_Drawn, frozen=True):
    """A piece of text in one tone."""

    text: str
    tone: str = ""


class Gauge(_Drawn, frozen=True):
    """An amount out of a maximum, drawn as a bar with its number."""

    label: str
    value: int
    most: int
    tone: str = ""


Line: TypeAlias = str | Span | Gauge | Sequence[str | Span | Gauge]
"""Whatever fits on one line."""


class Text(_Drawn, frozen=True):
    """Lines of text, wrapped to the room there is."""

    title: str
    lines: Sequence[Line]
    extra: bool = False
    """Any panel with `extra` set is left out when the screen has no room for it."""


class Gauges(_Drawn, frozen=True):
    title: str
    gauges: Sequence[Gauge]
    extra: bool = False


class Table(_Drawn, frozen=True):
    """Rows under headings. With no `columns` there is no heading row."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Line]]
    extra: bool = False


class Card(_Drawn, frozen=True):
    name: str
    text: str = ""
    tone: str = ""
    count: int = 1


class Cards(_Drawn, frozen=True):
    title: str
    cards: Sequence[Card]
    extra: bool = False


class Cell(_Drawn, frozen=True):
    """A square of a grid: what is on it, the tone of its ground, and what to say of it."""

    text: Line = ""
    fill: str = ""
    note: str = ""


class Grid(_Drawn, frozen=True):
    """A board. Moves with a `Label.cell` are picked on it.

    With `edges` given, even empty, lines are drawn between the squares and each marker, one
    character wide, lies on its line.
    """

    title: str
    rows: Sequence[Sequence[Cell | str]]
    edges: Mapping[Edge, Span] | None = None
    column_names: Sequence[str] = ()
    row_names: Sequence[str] = ()
    extra: bool = False
    shape: str = "squares"
    """With `hexes`, the second row, the fourth and so on lie half a cell to the right. With
    `places`, empty cells are left out and the `roads` are drawn between the others."""
    roads: Mapping[Edge, str] | None = None
    """For any two cells, a short text to put on the road between them, or an empty one."""


Panel: TypeAlias = Text | Gauges | Table | Cards | Grid
