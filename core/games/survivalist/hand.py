"""Playing and discarding cards.

Whether a player is asked never depends on what their cards are, only on how many of each deck
they hold, which everybody can see. So a question with one answer is sometimes asked.
"""

from functools import cache
from typing import Any

from takeback.core import Choose, Event, Happen, Prompt, put, replace

from .board import Tile, board_of
from .cards import CLOCK, FIGHT, MOVE, adds
from .events import Discard, Play, Raze, Shoot
from .options import SurvivalistRules
from .state import (
    Apply,
    Ask,
    Due,
    Player,
    State,
    Task,
    discarded,
    killed,
    parted_with,
    pieces_on,
    seated,
    then,
)

_HEALING = frozenset((*CLOCK, "Full Cure", "Anti-Virus"))
_play_of, _discard_of = cache(Play), cache(Discard)
_ARMS = frozenset((*FIGHT, "Bait"))


def with_cards(
    rules: SurvivalistRules,
    state: State,
    task: Task,
    question: str,
    moves: list[Event],
    barred: list[tuple[Event, str]] | None = None,
    last: Event | None = None,
) -> Choose:
    """A decision among `moves` and the cards that can be played at this moment."""
    player, barred = state.players[task.seat - 1], barred or []
    cards = (*player.hand, "Boat") if boat_waits(rules, player) else player.hand
    for card in dict.fromkeys(cards):
        if reason := _objection(rules, state, task, card):
            barred.append((_play_of(task.seat, card), reason))
        else:
            moves.append(_play_of(task.seat, card))
    if last:
        moves.append(last)
    return Choose(task.seat, moves, question, barred)


def boat_waits(rules: SurvivalistRules, player: Player) -> bool:
    """Whether a Boat lies face up, to be played again when its owner chooses."""
    return player.boat_uses > 0 and rules.boat_timing == "chosen"


def _objection(rules: SurvivalistRules, state: State, task: Task, card: str) -> str | None:
    player, moment = state.players[task.seat - 1], task.kind
    if card == "Luck":
        rolled = moment == "verdict" or (moment == "move" and not task.cause)
        return None if rolled else "it can only be added to a roll that you have just made"
    if card in _ARMS:
        return None if moment == "fight" else "it is played in a fight, before the roll"
    if card in _HEALING:
        if moment == "fight":
            return "you can play it after the fight roll, before any bite"
        if card == "Full Cure" and not player.infected:
            return "you are not infected"
        if card in CLOCK and card not in MOVE and player.clock >= rules.clock_max:
            return "your clock is full"
        return None
    if moment not in ("roll", "move"):
        return "it is played in your turn, before or after the movement roll"
    if card == "Grappling Hook" and task.tile is not None:
        return "you are in the middle of a move"
    if card == "Sniper Rifle" and not in_sights(state, player.tile, rules.sniper_range):
        return f"no zombie is within {rules.sniper_range} tiles of you"
    if card == "RPG" and not state.zombies and not _standing(rules, state):
        return "there is nothing left to fire at"
    return None


def clock_after(rules: SurvivalistRules, clock: int, card: str) -> int:
    wanted = rules.cure_clock if card == "Full Cure" else clock + adds(rules, CLOCK, card)
    return max(clock, min(wanted, rules.clock_max))


def _play(rules: SurvivalistRules, state: State, event: Play) -> State:
    seat, card = event.seat, event.card
    task, player = state.todo[0], state.players[seat - 1]
    changes: dict[str, Any] = {}
    if card == "Boat" and boat_waits(rules, player):
        changes["boat_uses"] = player.boat_uses - 1
    else:
        player = parted_with(state, player, card, played=True)
        state = discarded(state, [card])
        if card == "Boat":
            changes["boat_uses"] = player.boat_uses + rules.boat_uses - 1
    if card in MOVE:
        changes["boost"] = player.boost + adds(rules, MOVE, card)
    if card in _HEALING:
        changes["clock"] = clock_after(rules, player.clock, card)

    todo = state.todo
    match card:
        case "Luck":
            todo = then(state, replace(task, count=task.count + rules.luck_bonus))
        case "Pistol" | "Shotgun":
            todo = then(state, replace(task, count=task.count + adds(rules, FIGHT, card)))
        case "Bait":
            todo = then(state)
        case "Full Cure":
            changes.update(infected=False, ticking=False)
        case "Anti-Virus":
            changes["shield"] = max(player.shield, rules.anti_virus_turns + (state.turn == seat))
        case "Bicycle":
            changes["bicycles"] = player.bicycles + 1
        case "Tank":
            changes["tank"] = True
        case "Grappling Hook":
            todo = (Task("move", seat, rules.hook_steps, cause=card), *todo)
        case "Sniper Rifle":
            todo = (Task("shoot", seat, rules.sniper_range, cause=card), *todo)
        case "RPG":
            todo = (Task("shoot", seat, cause=card), Task("raze", seat), *todo)
        case "Trap":
            state = replace(state, traps=(*state.traps, player.tile))
    return replace(state, todo=todo, players=seated(state, seat, replace(player, **changes)))


def in_sights(state: State, tile: Tile, reach: int) -> list[Tile]:
    """The zombies within a radius of `tile`, as the crow flies."""
    row, column = tile
    return [at for at in state.zombies if (at[0] - row) ** 2 + (at[1] - column) ** 2 <= reach**2]


def _standing(rules: SurvivalistRules, state: State) -> list[Tile]:
    return [tile for tile in board_of(rules.board).infections if tile not in state.razed]


def nearest_first(rules: SurvivalistRules, state: State, seat: int, tiles: set[Tile]) -> list[Tile]:
    steps = board_of(rules.board).steps_to(state.players[seat - 1].tile)
    return sorted(tiles, key=lambda tile: (steps[tile], tile))


def one_of(seat: int, moves: list[Event], question: str) -> Prompt:
    """A decision among moves that everybody can see, which makes itself if there is only one."""
    return Choose(seat, moves, question) if len(moves) > 1 else Happen(moves[0])


def _ask_shoot(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    here = state.players[task.seat - 1].tile
    tiles = state.zombies if task.cause == "RPG" else in_sights(state, here, task.count)
    targets = nearest_first(rules, state, task.seat, set(tiles))
    return one_of(task.seat, [Shoot(task.seat, tile) for tile in targets], "Kill which zombie?")


def _shoot(rules: SurvivalistRules, state: State, event: Shoot) -> State:
    piece = max(pieces_on(state, event.tile), key=state.viruses.__getitem__)
    return replace(killed(state, [piece], event.seat), todo=then(state))


def _ask_raze(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    targets = nearest_first(rules, state, task.seat, set(_standing(rules, state)))
    moves: list[Event] = [Raze(task.seat, tile) for tile in targets]
    return one_of(task.seat, moves, "Destroy which Infection tile?")


def _raze(rules: SurvivalistRules, state: State, event: Raze) -> State:
    pile = board_of(rules.board).pile_of[event.tile]
    return replace(
        state,
        todo=then(state),
        razed=(*state.razed, event.tile),
        piles=put(state.piles, pile, 0),
        buried=state.buried + state.piles[pile],
    )


def _ask_discard(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    hand = state.players[task.seat - 1].hand
    moves = [_discard_of(task.seat, card) for card in dict.fromkeys(reversed(hand))]
    return Choose(task.seat, moves, "Discard which card?") if len(hand) > 1 else Happen(moves[0])


def _discard(rules: SurvivalistRules, state: State, event: Discard) -> State:
    player = parted_with(state, state.players[event.seat - 1], event.card)
    todo = state.todo if state.todo[0].kind == "limit" else then(state)
    players = seated(state, event.seat, player)
    return replace(discarded(state, [event.card]), todo=todo, players=players)


ASK: dict[str, Ask] = {
    "shoot": _ask_shoot,
    "raze": _ask_raze,
    "limit": _ask_discard,
    "fumble": _ask_discard,
}
DUE: dict[str, Due] = {
    "shoot": lambda rules, state, task: state.zombies,
    "raze": lambda rules, state, task: _standing(rules, state),
    "limit": lambda rules, state, task: len(state.players[task.seat - 1].hand) > rules.hand_limit,
    "fumble": lambda rules, state, task: state.players[task.seat - 1].hand,
}
APPLY: dict[type[Event], Apply] = {Play: _play, Shoot: _shoot, Raze: _raze, Discard: _discard}
