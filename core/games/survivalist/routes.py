"""Where a move can lead, and what it meets on the way."""

from collections.abc import Collection

from .board import Tile, board_of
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
    waits = pauses(rules, state, seat)
    for steps, tile in enumerate(path, 1):
        if tile in waits:
            return path[:steps]
    return path


def routes(rules: SurvivalistRules, state: State, move: Task) -> list[Route]:
    """Each place where the move can end: the one it was heading for, then the nearest to safety."""
    board, seat = board_of(rules.board), move.seat
    player = state.players[seat - 1]
    ends, passed = _explore(rules, state, move)
    found: list[Route] = [Go(seat, tile, path) for (tile, _), path in ends.items()]
    if player.status == SURVIVOR:
        stopped = _blockers(rules, state, seat)
        found += [
            Loot(seat, tile, path)
            for (tile, _), path in passed.items()
            if tile in board.pile_of
            and tile in board.buildings
            and tile not in stopped
            and not loot_objection(rules, state, seat, tile)
        ]
        if may_loot_here(rules, state, move):
            found.append(Loot(seat, player.tile, ()))
    if not ends:
        found.append(Go(seat, player.tile, ()))
    if len(found) > 1:
        to_safety, goal = board.to_safety, move.goal
        found.sort(key=lambda route: -1 if route.tile == goal else to_safety[route.tile])
    return found


def carries(rules: SurvivalistRules, state: State, move: Task) -> list[Route]:
    """The tiles that the move can reach before its next pause, starting with the present one."""
    safe, seat = board_of(rules.board).safe, move.seat
    paths: dict[Tile, tuple[Tile, ...]] = {state.players[seat - 1].tile: ()}
    for (tile, pause), path in _explore(rules, state, move)[1].items():
        if not pause and tile not in safe:
            paths.setdefault(tile, path)
    return [Carry(seat, tile, path) for tile, path in paths.items()]


def _blockers(rules: SurvivalistRules, state: State, seat: int) -> Collection[Tile]:
    """The tiles that end a move early."""
    player, safe = state.players[seat - 1], board_of(rules.board).safe
    if player.status == UNDEAD:
        return {other.tile for other in state.players if other.status == SURVIVOR}
    return safe if player.tank or rules.hazards == "landing" else safe.union(state.zombies)


_Paths = dict[tuple[Tile, str], tuple[Tile, ...]]


def _explore(rules: SurvivalistRules, state: State, move: Task) -> tuple[_Paths, _Paths]:
    """A path to each tile where the move ends, and one to each tile that it steps on.

    A map with open squares has more paths than could be listed, so only one is kept for each
    tile and each kind of first pause on the way to it.
    """
    board, player = board_of(rules.board), state.players[move.seat - 1]
    exits = board.zombie_exits if player.status == UNDEAD else board.exits
    blockers, waits = _blockers(rules, state, move.seat), pauses(rules, state, move.seat)
    ends: _Paths = {}
    passed: _Paths = {}
    front: dict[tuple[Tile, Tile | None, str], tuple[Tile, ...]] = {
        (player.tile, move.tile, ""): ()
    }
    for left in range(move.count - 1, -1, -1):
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
