"""How a game draws itself: as data, which a terminal, a browser or a printer lays out and colours.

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


class Piece(Span, frozen=True):
    """Something that stands on a board or lies on the table. A terminal shows its `text`, which may be
    empty where there is no room, and a browser draws it."""

    name: str = ""
    """What the legend and a screen reader call it."""
    icon: str = ""
    """By default, the one that its name suggests. A seat's `pawn` is what the board follows."""
    seat: int = 0
    """Whose it is."""
    count: int = 1
    ground: bool = False
    """It is terrain, which the other pieces stand on."""
    id: str = ""
    """By which a move's `Label.pieces` may name it."""


class Die(Span, frozen=True):
    """Its text is the face that is up."""

    id: str = ""
    numerals: bool = False
    """A face from 1 to 6 is drawn as a number, and not as pips."""


class Gauge(_Drawn, frozen=True):
    """An amount out of a maximum, drawn as a bar with its number."""

    label: str
    value: int
    most: int
    tone: str = ""


Inline: TypeAlias = str | Span | Piece | Die | Gauge
Line: TypeAlias = Inline | Sequence[Inline]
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
    columns: Sequence[Inline]
    rows: Sequence[Sequence[Line]]
    extra: bool = False
    seats: Sequence[int] = ()
    """The seat that each row is about. By default, the one whose tone its first cell has."""


class Figure(_Drawn, frozen=True):
    """A number on a card, and what it counts."""

    value: str
    name: str = ""
    icon: str = ""


class Run(_Drawn, frozen=True):
    """Some of a card's text. With an icon, the text is only what the icon stands for."""

    text: str
    bold: bool = False
    icon: str = ""


class Face(_Drawn, frozen=True):
    """What is printed on a card. The paper card, the browser's and the terminal's are drawings of it."""

    name: str
    cost: Sequence[Figure] = ()
    kind: str = ""
    art: str = ""
    """A picture, by its path from the game's folder."""
    emblem: str = ""
    """An icon, to stand where there is no art."""
    text: Sequence[Run] = ()
    flavour: str = ""
    corners: Sequence[Figure] = ()
    colour: str = ""
    """As `#rrggbb`."""
    ink: str = ""
    """A colour that can be read on that one."""
    back: str = ""
    """A picture for its back."""


class Card(_Drawn, frozen=True):
    name: str
    text: str = ""
    tone: str = ""
    count: int = 1
    face: Face | None = None
    """Instead of `text`."""
    state: str = ""
    """What has happened to it, such as '2 damage, tapped'."""
    id: str = ""
    """By which a move's `Label.pieces` may name it. By default, its name."""
    hidden: bool = False
    """Only its back can be seen."""


class Cards(_Drawn, frozen=True):
    title: str
    cards: Sequence[Card]
    extra: bool = False
    seat: int = 0
    """Whose hand it is. A player's own always stays in sight."""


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
    edges: Mapping[Edge, Span | Piece] | None = None
    column_names: Sequence[str] = ()
    row_names: Sequence[str] = ()
    extra: bool = False
    shape: str = "squares"
    """With `hexes`, the second row, the fourth and so on lie half a cell to the right. With
    `places`, empty cells are left out and the `roads` are drawn between the others."""
    roads: Mapping[Edge, str] | None = None
    """For any two cells, a short text to put on the road between them, or an empty one."""
    legend: Sequence[Piece] = ()
    """By default, each of its pieces that has a name."""


Panel: TypeAlias = Text | Gauges | Table | Cards | Grid


def parts_of(line: Line) -> Sequence[Inline]:
    return line if isinstance(line, list | tuple) else (line,)


def text_of(line: Line) -> str:
    parts = parts_of(line)
    return "".join(p if isinstance(p, str) else getattr(p, "text", "") for p in parts)
