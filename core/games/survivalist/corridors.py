"""The map as corridors between junctions, so that a walk need not be found tile by tile."""

from functools import lru_cache
from typing import NamedTuple, TypeAlias

from .board import Board, Tile

Path: TypeAlias = tuple[Tile, ...]


class Corridor(NamedTuple):
    """The tiles that follow from one step, until there is a choice of ways or no way on."""

    tiles: Path
    buildings: tuple[int, ...]
    """How many steps lead to each building in it."""
    fork: tuple[Tile, Tile] | None
    """Its last tile and the one before, unless every move ends there."""


class Corridors(dict[tuple[Tile, Tile | None], tuple[Corridor, ...]]):
    """By a tile and the one just left, the corridors ahead: last first, as a stack wants them."""

    def __init__(self, board: Board, undead: bool) -> None:
        self._board, self._exits = board, board.zombie_exits if undead else board.exits

    def __missing__(self, place: tuple[Tile, Tile | None]) -> tuple[Corridor, ...]:
        here, back = place
        ahead = (tile for tile in reversed(self._exits[here]) if tile != back)
        self[place] = tuple(self._follow(here, tile) for tile in ahead)
        return self[place]

    def _follow(self, start: Tile, tile: Tile) -> Corridor:
        board, exits, back, tiles = self._board, self._exits, start, [tile]
        # A ring may have no junction, so a corridor also ends where it began.
        while len(exits[tile]) == 2 and tile not in board.safe and tile != start:
            one, other = exits[tile]
            back, tile = tile, other if one == back else one
            tiles.append(tile)
        buildings = tuple(steps for steps, at in enumerate(tiles, 1) if at in board.buildings)
        last = len(exits[tile]) == 1 or tile in board.safe
        return Corridor(tuple(tiles), buildings, None if last else (tile, back))


corridors_of = lru_cache(maxsize=32)(Corridors)
