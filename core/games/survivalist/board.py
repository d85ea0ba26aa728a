"""The map: reading and checking its text, and its geometry."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from string import ascii_lowercase
from textwrap import dedent
from typing import TypeAlias

from takeback.core import Refused, kit

Tile: TypeAlias = tuple[int, int]
"""A row and a column, from 1 at the top left, as an editor counts them in the map's file."""

CITY = Path(__file__).with_name("board.txt").read_text(encoding="utf-8")
MAX_SIDE = 32
FAR = MAX_SIDE * MAX_SIDE
"""More steps than any way takes: the distance to a tile that cannot be reached."""

HOMES = "1234"
BUILDINGS = "HSA"
INFECTION, SAFE, NO_WAY = "!", "*", "#"
GROUND = {
    **dict.fromkeys(HOMES, "home"),
    ".": "street",
    "B": "bridge tile",
    "=": "bridge",
    SAFE: "Safe Zone",
    "H": "hospital",
    "S": "supplies",
    "A": "armory",
    INFECTION: "Infection tile",
}
_BETWEEN_CELLS = re.compile("[\t;,]")
"""No tile is one of these, so it does not matter which of them a spreadsheet wrote."""
_CAPITALS = str.maketrans("bhsa", "BHSA")
COMPASS = {"north": (-1, 0), "east": (0, 1), "south": (1, 0), "west": (0, -1)}


class Board:
    """What follows from a map's text alone. `board_of` makes one for each text."""

    def __init__(self, text: str) -> None:
        rows = text.splitlines()
        self.height, self.width = len(rows), len(rows[0])
        self.marks: dict[Tile, str] = {
            (row, column): mark
            for row, line in enumerate(rows, 1)
            for column, mark in enumerate(line, 1)
            if mark != NO_WAY
        }
        self._marked: dict[str, tuple[Tile, ...]] = {}
        self.homes = tuple(self.marked(home)[0] for home in HOMES)
        self.safe = frozenset(self.marked(SAFE))
        self.buildings = self.marked(BUILDINGS)
        self.infections = self.marked(INFECTION)
        self.pile_of = {tile: i for i, tile in enumerate(self.buildings + self.infections)}
        """Where in `State.piles` a tile's face-down cards are counted."""
        self.exits = _exits(self.marks)
        self.zombie_exits = _exits(tile for tile in self.marks if tile not in self.safe)
        self.to_safety = _flood(self.exits, self.safe)
        self.named = {at(tile): tile for tile in self.marks}
        self.lairs = tuple(map(at, self.marked(".B=" + BUILDINGS)))
        """Where a zombie may start, by name."""
        self._steps: dict[Tile, dict[Tile, int]] = {}

    def marked(self, marks: str) -> tuple[Tile, ...]:
        if marks not in self._marked:
            self._marked[marks] = tuple(tile for tile, mark in self.marks.items() if mark in marks)
        return self._marked[marks]

    def steps_to(self, goal: Tile) -> Mapping[Tile, int]:
        """How far each tile is from `goal`, going round the Safe Zone."""
        if goal not in self._steps:
            found = _flood(self.zombie_exits, [goal])
            self._steps[goal] = dict.fromkeys(self.marks, FAR) | found
        return self._steps[goal]


@lru_cache(maxsize=16)
def board_of(text: str) -> Board:
    return Board(text)


def column_name(column: int) -> str:
    """a to z, then aa, ab and so on. They are small, because capitals on the map are things."""
    laps, letter = divmod(column - 1, len(ascii_lowercase))
    return "a" * laps + ascii_lowercase[letter]


def at(tile: Tile) -> str:
    """A tile's name on the screen, such as k22."""
    return f"{column_name(tile[1])}{tile[0]}"


def place(tile: Tile) -> str:
    """Where a tile is in the map's file. Streams of luck are named by it too."""
    return f"row {tile[0]}, column {tile[1]}"


def beside(tile: Tile, direction: str) -> Tile:
    down, right = COMPASS[direction]
    return tile[0] + down, tile[1] + right


def bearing(start: Tile, end: Tile) -> str:
    """'north', 'south-east' and so on; nothing for the same tile."""
    down, right = end[0] - start[0], end[1] - start[1]
    parts = []
    if down and 2 * abs(down) >= abs(right):
        parts.append("south" if down > 0 else "north")
    if right and 2 * abs(right) >= abs(down):
        parts.append("east" if right > 0 else "west")
    return "-".join(parts)


@lru_cache(maxsize=16)
def tidy(text: str) -> str:
    """A map's text in its one spelling. Rows count from the first line that is not blank."""
    rows = _rows(text)
    if rows == [""]:
        raise Refused("The map is empty.")
    _check_shape(rows)
    _check_marks(rows)
    tidied = "\n".join(rows) + "\n"
    board = board_of(tidied)
    for tile, mark in board.marks.items():
        if tile not in board.to_safety:
            raise _fault(tile, f"no way leads from this {GROUND[mark]} tile to the Safe Zone")
    return tidied


def _rows(text: str) -> list[str]:
    """One character a tile, whether the map was typed tight, spaced out or in a spreadsheet."""
    lines = _trimmed(text.removeprefix("\ufeff").replace("\xa0", " ").splitlines())
    if all(_BETWEEN_CELLS.search(line) for line in lines if line):
        lines = _trimmed(_from_cells(lines))
    if all(not line[1::2].strip() for line in lines):
        lines = [line[::2] for line in lines]
    return [line.translate(_CAPITALS) for line in lines]


def _trimmed(lines: Iterable[str]) -> list[str]:
    return dedent("\n".join(line.rstrip() for line in lines)).strip("\n").split("\n")


def _from_cells(lines: list[str]) -> Iterator[str]:
    for row, line in enumerate(lines, 1):
        cells = [cell.strip(' "') or " " for cell in _BETWEEN_CELLS.split(line)]
        for column, cell in enumerate(cells, 1):
            if len(cell) > 1:
                raise _fault((row, column), f"a cell holds one tile, not {cell[:20]!r}")
        yield "".join(cells)


def _check_shape(rows: list[str]) -> None:
    limit = f"a map has at most {MAX_SIDE} rows and {MAX_SIDE} columns"
    if len(rows) > MAX_SIDE:
        raise _fault((MAX_SIDE + 1, 1), limit)
    lengths = [len(line) for line in rows]
    # The usual length, so that a slip in the first row is not blamed on the second.
    width = max(lengths, key=lengths.count)
    for row, line in enumerate(rows, 1):
        for column, mark in enumerate(line[:MAX_SIDE], 1):
            if mark not in (*GROUND, NO_WAY, " "):
                known = " ".join((*GROUND, NO_WAY))
                raise _fault((row, column), f"{mark!r} is not one of the tiles ({known})")
        if " " in line or not line:
            where = row, max(line.find(" "), 0) + 1
            raise _fault(where, f"a blank is not a tile; write {NO_WAY} for no way")
        if len(line) > MAX_SIDE:
            raise _fault((row, MAX_SIDE + 1), limit)
        if len(line) != width:
            where = row, min(len(line), width) + 1
            raise _fault(where, f"this row is {len(line)} wide, and others are {width}")


def _check_marks(rows: list[str]) -> None:
    found: set[str] = set()
    for row, line in enumerate(rows, 1):
        for column, mark in enumerate(line, 1):
            if mark in HOMES and mark in found:
                raise _fault((row, column), f"there is already a home {mark}")
            found.add(mark)
    for home in HOMES:
        if home not in found:
            raise Refused(f"The map has no home {home}: it needs one each of 1, 2, 3 and 4.")
    if SAFE not in found:
        raise Refused(f"The map has no Safe Zone: mark at least one tile with {SAFE}.")


def _fault(tile: Tile, what: str) -> Refused:
    return Refused(f"The map, {place(tile)}: {what}.")


def _exits(tiles: Iterable[Tile]) -> dict[Tile, tuple[Tile, ...]]:
    # Each tile is one object throughout, which makes comparing two of them quick.
    known = {tile: tile for tile in tiles}
    return {
        tile: tuple(known[near] for way in COMPASS if (near := beside(tile, way)) in known)
        for tile in known
    }


def _flood(exits: Mapping[Tile, tuple[Tile, ...]], starts: Iterable[Tile]) -> dict[Tile, int]:
    found = kit.distances(starts, lambda tile: [(near, 1) for near in exits.get(tile, ())])
    return {tile: int(steps) for tile, steps in found.items()}
