"""Where a move can lead, and what it meets on the way."""

from functools import lru_cache
from typing import NamedTuple

from .board import Board, Tile, board_of
from .events import Carry, Go, Loot, Route
from .options import SurvivalistRules
from .state import SURVIVOR, UNDEAD, State, Task, closed_until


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
    board, player = board_of(rules.board), state.players[move.seat - 1]
    exits = (board.zombie_exits if player.status == UNDEAD else board.exits)[player.tile]
    return move.count > 0 and len(exits) > (move.tile is not None)


def pauses(rules: SurvivalistRules, state: State, seat: int) -> dict[Tile, str]:
    """The tiles where a move waits for a card to be drawn or picked up."""
    found: dict[Tile, str] = {}
    if state.players[seat - 1].status == UNDEAD:
        return found
    if rules.hazards == "stepping":
        board = board_of(rules.board)
        piles = zip(board.infections, state.piles[len(board.buildings) :], strict=True)
        found = {tile: "infection" for tile, cards in piles if cards}
    for drop in state.dropped:
        if drop.seat != seat:
            found[drop.tile] = "card"
    return found


def first_leg(
    rules: SurvivalistRules, state: State, seat: int, path: tuple[Tile, ...]
) -> tuple[Tile, ...]:
    """As much of `path` as is walked before anything happens."""
    if not state.dropped and board_of(rules.board).pile_of.keys().isdisjoint(path):
        return path
    waits = pauses(rules, state, seat)
    for steps, tile in enumerate(path, 1):
        if tile in waits:
            return path[:steps]
    return path


def routes(rules: SurvivalistRules, state: State, move: Task) -> list[Route]:
    """Each place where the move can end: the one it was heading for, then the nearest to safety."""
    seat, player = move.seat, state.players[move.seat - 1]
    found, loots = _routes(_way_ahead(rules, state, move), seat)
    if player.status == SURVIVOR:
        loots = [loot for loot in loots if not loot_objection(rules, state, seat, loot.tile)]
        if move.tile is not None and may_loot_here(rules, state, move):
            loots.append(Loot(seat, player.tile, ()))
    else:
        loots = []
    if found and not loots and move.goal is None:
        return list(found)
    to_safety, goal = board_of(rules.board).to_safety, move.goal
    every = [*found, *loots] if found else [*loots, Go(seat, player.tile, ())]
    if len(every) > 1:
        every.sort(key=lambda route: -1 if route.tile == goal else to_safety[route.tile])
    return every


@lru_cache(maxsize=1 << 16)
def _routes(way: "_Way", seat: int) -> tuple[list[Route], list[Route]]:
    """The ends of the move, the nearest to safety first; and the buildings on the way."""
    board, (ends, passed) = way.board, _explore(way)
    goes: list[Route] = [Go(seat, tile, path) for (tile, _), path in ends.items()]
    if len(goes) > 1:
        goes.sort(key=lambda route: board.to_safety[route.tile])
    buildings = ((tile, path) for (tile, _), path in passed.items() if tile in board.pile_of)
    return goes, [
        Loot(seat, t, path)
        for t, path in buildings
        if t in board.buildings and t not in way.blockers
    ]


def carries(rules: SurvivalistRules, state: State, move: Task) -> list[Route]:
    """The tiles that the move can reach before its next pause, starting with the present one."""
    safe, seat = board_of(rules.board).safe, move.seat
    paths: dict[Tile, tuple[Tile, ...]] = {state.players[seat - 1].tile: ()}
    for (tile, pause), path in _explore(_way_ahead(rules, state, move))[1].items():
        if not pause and tile not in safe:
            paths.setdefault(tile, path)
    return [Carry(seat, tile, path) for tile, path in paths.items()]


_Paths = dict[tuple[Tile, str], tuple[Tile, ...]]


class _Way(NamedTuple):
    """All that decides where a move can lead. It has only what lies within reach, so that the
    same one comes up again and again."""

    board: Board
    undead: bool
    start: Tile
    back: Tile | None
    steps: int
    blockers: frozenset[Tile]
    """The tiles that end a move early."""
    waits: tuple[tuple[Tile, str], ...]


def _way_ahead(rules: SurvivalistRules, state: State, move: Task) -> _Way:
    board, player = board_of(rules.board), state.players[move.seat - 1]
    undead = player.status == UNDEAD
    near, safe, infections = _within(board, undead, player.tile, move.count)
    waits: tuple[tuple[Tile, str], ...] = ()
    if undead:
        blockers = near.intersection([p.tile for p in state.players if p.status == SURVIVOR])
    else:
        passes = player.tank or rules.hazards == "landing" or near.isdisjoint(state.zombies)
        blockers = safe if passes else safe | near.intersection(state.zombies)
        if infections or state.dropped:
            waits = tuple(
                [wait for wait in pauses(rules, state, move.seat).items() if wait[0] in near]
            )
    return _Way(board, undead, player.tile, move.tile, move.count, blockers, waits)


@lru_cache(maxsize=1 << 14)
def _within(
    board: Board, undead: bool, start: Tile, steps: int
) -> tuple[frozenset[Tile], frozenset[Tile], bool]:
    """The tiles within so many steps, those of them that are safe, and whether any is infected."""
    exits, near, edge = board.zombie_exits if undead else board.exits, {start}, {start}
    for _ in range(steps):
        edge = {tile for here in edge for tile in exits[here]} - near
        near |= edge
    return frozenset(near), frozenset(near & board.safe), not near.isdisjoint(board.infections)


def _explore(way: _Way) -> tuple[_Paths, _Paths]:
    """A path to each tile where the move ends, and one to each tile that it steps on.

    A map with open squares has more paths than could be listed, so only one is kept for each
    tile and each kind of first pause on the way to it.
    """
    exits = way.board.zombie_exits if way.undead else way.board.exits
    blockers, waits = way.blockers, dict(way.waits)
    ends: _Paths = {}
    passed: _Paths = {}
    front: dict[tuple[Tile, Tile | None, str], tuple[Tile, ...]] = {(way.start, way.back, ""): ()}
    for left in range(way.steps - 1, -1, -1):
        behind, front = front, {}
        for (here, back, pause), so_far in behind.items():
            for tile in exits[here]:
                if tile == back:
                    continue
                path = (*so_far, tile)
                passed.setdefault((tile, pause), path)
                if not left or tile in blockers or len(exits[tile]) == 1:
                    ends.setdefault((tile, pause), path)
                else:
                    front.setdefault((tile, here, pause or waits.get(tile, "")), path)
    return ends, passed
