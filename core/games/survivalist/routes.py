"""Where a move can lead, and what it meets on the way."""

from collections.abc import Mapping
from functools import lru_cache
from operator import itemgetter

from .board import Board, Tile, board_of
from .corridors import Corridor, Path, corridors_of
from .events import Carry, Go, Loot, Route
from .options import SurvivalistRules
from .state import SURVIVOR, UNDEAD, State, Task, closed_until

_last = itemgetter(-1)


def loot_objection(
    rules: SurvivalistRules, state: State, seat: int, building: Tile, here: bool = False
) -> str | None:
    """Why `seat` cannot loot a building. Zombies only forbid it to one who is already `here`."""
    if not state.piles[board_of(rules.board).pile_of[building]]:
        return "the building has no cards left"
    if state.players[seat - 1].looted.count(building) >= rules.loot_limit:
        return f"one player may take only {rules.loot_limit} from a building"
    if state.closed and closed_until(state, building):
        return "the building is contaminated"
    if here and building in state.zombies:
        return "there are zombies in the building"
    return None


def may_loot_here(rules: SurvivalistRules, state: State, move: Task) -> bool:
    """Whether a move that is under way can end where it is, with a card."""
    player = state.players[move.seat - 1]
    return (
        move.tile is not None
        and player.status == SURVIVOR
        and player.tile in board_of(rules.board).buildings
        and not loot_objection(rules, state, move.seat, player.tile, here=True)
    )


def may_step(rules: SurvivalistRules, state: State, move: Task) -> bool:
    if move.count <= 0:
        return False
    board, player = board_of(rules.board), state.players[move.seat - 1]
    exits = (board.zombie_exits if player.status == UNDEAD else board.exits)[player.tile]
    return len(exits) > (move.tile is not None)


def pauses(rules: SurvivalistRules, state: State, seat: int) -> dict[Tile, str]:
    """The tiles where a move waits for a card to be drawn or picked up."""
    if state.players[seat - 1].status == UNDEAD:
        return {}
    found = _infections(rules.board, state.piles).copy() if rules.hazards == "stepping" else {}
    for drop in state.dropped:
        if drop.seat != seat:
            found[drop.tile] = "card"
    return found


@lru_cache(maxsize=64)
def _infections(text: str, piles: tuple[int, ...]) -> dict[Tile, str]:
    board = board_of(text)
    return {tile: "infection" for tile in board.infections if piles[board.pile_of[tile]]}


def first_leg(rules: SurvivalistRules, state: State, seat: int, path: Path) -> Path:
    """As much of `path` as is walked before anything happens."""
    if len(path) > 1 and state.players[seat - 1].status != UNDEAD:
        waits = pauses(rules, state, seat)
        for tile in path:
            if tile in waits:
                return path[: path.index(tile) + 1]
    return path


def routes(rules: SurvivalistRules, state: State, move: Task) -> list[Route]:
    """Each place where the move can end: the one it was heading for, then the nearest to safety."""
    board, seat, player = board_of(rules.board), move.seat, state.players[move.seat - 1]
    ends, buildings = _explore(rules, state, move, board)
    found: list[Route] = []
    for path in ends:
        found.append(Go(seat, path[-1], path))
    if player.status == SURVIVOR:
        for path in buildings:
            if not loot_objection(rules, state, seat, path[-1]):
                found.append(Loot(seat, path[-1], path))
        if move.tile is not None and may_loot_here(rules, state, move):
            found.append(Loot(seat, player.tile, ()))
    if not ends:
        found.append(Go(seat, player.tile, ()))
    if len(found) > 1:
        to_safety, goal = board.to_safety, move.goal
        found.sort(key=lambda route: -1 if route.tile == goal else to_safety[route.tile])
    return found


def carries(rules: SurvivalistRules, state: State, move: Task) -> list[Route]:
    """The tiles that the move can reach before its next pause, starting with the present one."""
    board, seat, start = board_of(rules.board), move.seat, state.players[move.seat - 1].tile
    stops = _blockers(rules, state, seat).union(pauses(rules, state, seat))
    found: dict[Tile, Route] = {start: Carry(seat, start, ())}
    queue: list[tuple[Tile, Tile | None, Path]] = [(start, move.tile, ())]
    taken: set[tuple[Tile, Tile]] = set()
    for here, back, so_far in queue:
        if len(so_far) >= move.count:
            break
        for tile in board.zombie_exits[here]:
            if tile != back and (here, tile) not in taken:
                taken.add((here, tile))
                path = (*so_far, tile)
                if tile not in found:
                    found[tile] = Carry(seat, tile, path)
                if tile not in stops:
                    queue.append((tile, here, path))
    return list(found.values())


def _blockers(rules: SurvivalistRules, state: State, seat: int) -> frozenset[Tile]:
    """The tiles on which somebody ends a move early."""
    player = state.players[seat - 1]
    if rules.hazards == "landing":
        return frozenset()
    if player.status == UNDEAD:
        return frozenset([other.tile for other in state.players if other.status == SURVIVOR])
    return frozenset(() if player.tank else state.zombies)


def _explore(
    rules: SurvivalistRules, state: State, move: Task, board: Board
) -> tuple[list[Path], list[Path]]:
    """Paths to the tiles where the move ends, and to the unguarded buildings that it steps on.

    A map with open squares has more paths than could be listed, so only one is kept for each
    tile and each kind of first pause on the way to it: the shortest, then the first by compass.
    """
    seat, player, steps = move.seat, state.players[move.seat - 1], move.count
    ends: list[Path] = []
    buildings: list[Path] = []
    if steps <= 0:
        return ends, buildings
    corridors = corridors_of(board, player.status == UNDEAD)
    blockers = _blockers(rules, state, seat)
    forks: dict[tuple[tuple[Tile, Tile], int], list[Path]] = {}
    stack: list[tuple[Path, Corridor]] = []
    for corridor in corridors[player.tile, move.tile]:
        stack.append(((), corridor))
    while stack:
        so_far, (tiles, stops, fork) = stack.pop()
        left = steps - len(so_far)
        if len(tiles) >= left:
            tiles, fork = tiles[:left], None
        if not blockers.isdisjoint(tiles):
            first = next(filter(blockers.__contains__, tiles))
            tiles, fork = tiles[: tiles.index(first) + 1], None
        for stop in stops:
            if stop <= len(tiles) and tiles[stop - 1] not in blockers:
                buildings.append(so_far + tiles[:stop])
        path = so_far + tiles
        if fork is None:
            ends.append(path)
            continue
        if earlier := forks.setdefault((fork, len(path)), []):
            waits = pauses(rules, state, seat)
            if _first_pause(path, waits) in [_first_pause(other, waits) for other in earlier]:
                continue
        earlier.append(path)
        for corridor in corridors[fork]:
            stack.append((path, corridor))
    if len(ends) > 1:
        ends = _distinct(rules, state, seat, ends)
    if len(buildings) > 1:
        buildings = _distinct(rules, state, seat, buildings)
    return ends, buildings


def _distinct(rules: SurvivalistRules, state: State, seat: int, paths: list[Path]) -> list[Path]:
    """Shortest first, and only one for each last tile and kind of first pause."""
    paths.sort(key=len)
    if len(set(map(_last, paths))) == len(paths):
        return paths
    waits = pauses(rules, state, seat)
    kept: dict[tuple[Tile, str], Path] = {}
    for path in paths:
        kept.setdefault((path[-1], _first_pause(path, waits)), path)
    return list(kept.values())


def _first_pause(path: Path, waits: Mapping[Tile, str]) -> str:
    for tile in path[:-1]:
        if tile in waits:
            return waits[tile]
    return ""
