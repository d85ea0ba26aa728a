"""Zombie pieces on the move: marches, summons and traps."""

from collections.abc import Mapping
from functools import lru_cache

from takeback.core import Chance, Event, Happen, Prompt, replace

from .board import FAR, Board, Tile, at, bearing, beside, board_of, place
from .events import Marched, Overflowed, Summoned, Veered
from .fights import ambushes
from .options import SurvivalistRules
from .state import SURVIVOR, Apply, Ask, Due, State, Task, killed, then

_Scents = list[Mapping[Tile, int]]
"""For each survivor, how far every tile is from them."""


def _prey(state: State) -> tuple[Tile, ...]:
    return tuple([player.tile for player in state.players if player.status == SURVIVOR])


def _toward(board: Board, scents: _Scents, tile: Tile) -> tuple[int, list[Tile]]:
    """How far the nearest survivor is from `tile`, and each next tile on a shortest way."""
    least = FAR
    for steps in scents:
        if (far := steps[tile]) < least:
            least = far
    ways: list[Tile] = []
    for steps in scents:
        if steps[tile] == least:
            for near in board.zombie_exits[tile]:
                if steps[near] < least and near not in ways:
                    ways.append(near)
    return least, ways


@lru_cache(maxsize=8)
def _plans(
    board: Board, prey: tuple[Tile, ...], zombies: tuple[Tile, ...]
) -> dict[Tile, tuple[int, list[Tile]]]:
    """`_toward` for each tile with zombies. A march asks again after every tie."""
    scents = list(map(board.steps_to, prey))
    return {tile: _toward(board, scents, tile) for tile in dict.fromkeys(zombies)}


def _ask_march(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    board, zombies = board_of(rules.board), state.zombies
    plans, settled = _plans(board, _prey(state), zombies), dict(task.veers)
    for tile, (_, ways) in plans.items():
        if len(ways) > 1 and tile not in settled:
            return _ask_veer(tile, ways)

    tiles: list[Tile | None] = [*zombies]
    after, traps, trapped = list(zombies), list(state.traps), []
    # The foremost go first, so that a column of zombies advances as one.
    distances = [plans[tile][0] for tile in zombies]
    for piece in sorted(range(len(zombies)), key=distances.__getitem__):
        tile = zombies[piece]
        if ways := plans[tile][1]:
            ahead = settled.get(tile, ways[0])
            if tiles.count(ahead) < rules.stack_limit:
                tiles[piece] = after[piece] = ahead
                if ahead in traps:
                    traps.remove(ahead)
                    trapped.append(piece)
                    tiles[piece] = None
    return Happen(Marched(tuple(after), tuple(trapped)))


def _ask_veer(tile: Tile, ways: list[Tile]) -> Chance:
    return Chance(
        f"march from {place(tile)}",
        [bearing(tile, way) for way in ways],
        question=f"Which way do the zombies at {at(tile)} go?",
        make=lambda direction: Veered(tile, direction),
    )


def _veered(rules: SurvivalistRules, state: State, event: Veered) -> State:
    march = state.todo[0]
    veers = (*march.veers, (event.tile, beside(event.tile, event.direction)))
    return replace(state, todo=then(state, replace(march, veers=veers)))


def _marched(rules: SurvivalistRules, state: State, event: Marched) -> State:
    entered = {
        tile
        for piece, tile in enumerate(event.tiles)
        if tile != state.zombies[piece] and piece not in event.trapped
    }
    onward = Task("march", count=state.todo[0].count - 1)
    state = replace(state, zombies=event.tiles, todo=then(state, onward, *ambushes(state, entered)))
    if not event.trapped:
        return state
    sprung = [event.tiles[piece] for piece in event.trapped]
    return killed(_without_traps(state, sprung), list(event.trapped))


def _without_traps(state: State, sprung: list[Tile]) -> State:
    traps = list(state.traps)
    for tile in sprung:
        traps.remove(tile)
    return replace(state, traps=tuple(traps))


def _ask_summon(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    tile, board = task.tile, board_of(rules.board)
    assert tile
    if state.zombies.count(tile) < rules.stack_limit:
        return Happen(Summoned(tile, tile in state.traps))
    ways = _plans(board, _prey(state), (tile,))[tile][1]
    if len(ways) < 2:
        return Happen(Overflowed(ways[0] if ways else None))
    return Chance(
        f"overflow from {place(tile)}",
        [bearing(tile, way) for way in ways],
        question=f"The tile at {at(tile)} is full. Which way does the zombie go?",
        make=lambda direction: Overflowed(beside(tile, direction)),
    )


def _overflowed(rules: SurvivalistRules, state: State, event: Overflowed) -> State:
    onward = (Task("summon", tile=event.tile),) if event.tile else ()
    return replace(state, todo=then(state, *onward))


def _summoned(rules: SurvivalistRules, state: State, event: Summoned) -> State:
    todo = state.todo[1:]
    if event.trapped:
        return replace(_without_traps(state, [event.tile]), todo=todo)
    # The whole Horde arrives before anybody fights it.
    cut = next(index for index, task in enumerate(todo) if task.kind not in ("summon", "aim"))
    return replace(
        state,
        todo=(*todo[:cut], *ambushes(state, [event.tile]), *todo[cut:]),
        zombies=(*state.zombies, event.tile),
        viruses=(*state.viruses, 0),
        spare=state.spare - 1,
    )


ASK: dict[str, Ask] = {"march": _ask_march, "summon": _ask_summon}
DUE: dict[str, Due] = {
    "march": lambda rules, state, task: task.count and state.zombies,
    "summon": lambda rules, state, task: state.spare,
}
APPLY: dict[type[Event], Apply] = {
    Veered: _veered,
    Marched: _marched,
    Overflowed: _overflowed,
    Summoned: _summoned,
}
