"""A move: walking, what the tiles do, looting, and cards left for others."""

from functools import cache, partial

from takeback.core import Chance, Choose, Event, Happen, Prompt, put, replace

from .board import Tile, board_of
from .cards import ACTION, DANGERS, added, with_card
from .events import Arrived, Carry, DrewAction, Go, Ignore, Leave, Loot, PutDown, Route, Take
from .hand import with_cards
from .options import SurvivalistRules
from .routes import carries, first_leg, may_loot_here, may_step, routes
from .state import (
    SAFE,
    UNDEAD,
    Apply,
    Ask,
    Dropped,
    Due,
    State,
    Task,
    counted,
    discarded,
    done,
    edited,
    parted_with,
    retired,
    seated,
    then,
)

_leave_of, _put_down_of = cache(Leave), cache(PutDown)
_ONE_CARD = "you may leave only one card in a move"


def _ask_move(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    seat, moves = task.seat, routes(rules, state, task)
    if not may_step(rules, state, task):
        return Choose(seat, moves, "Loot the building?")
    if state.players[seat - 1].hand:
        question, leave = _where_to(task.count), _leave_of(seat)
        if task.gave:
            return with_cards(rules, state, task, question, [*moves], [(leave, _ONE_CARD)])
        return with_cards(rules, state, task, question, [*moves], last=leave)
    return Choose(seat, moves, _where_to(task.count)) if len(moves) > 1 else Happen(moves[0])


@cache
def _where_to(steps: int) -> str:
    return f"Where to? {steps} step{'s' * (steps != 1)}"


def _walk(rules: SurvivalistRules, state: State, route: Route) -> State:
    """Walk as far as the first pause, and let that tile act."""
    move, seat = state.todo[0], route.seat
    leg = first_leg(rules, state, seat, route.path)
    there = len(leg) == len(route.path)
    looting, carrying = there and type(route) is Loot, type(route) is Carry
    if not leg:
        if looting:
            return _start_looting(state, seat)
        rest = (Task("put-down", seat), replace(move, kind="move")) if carrying else ()
        return replace(state, todo=then(state, *rest))

    board, player, tile = board_of(rules.board), state.players[seat - 1], leg[-1]
    players, later = seated(state, seat, replace(player, tile=tile)), state.todo[1:]
    if player.status == UNDEAD:
        return replace(state, players=players, todo=(Task("pounce", seat), *later))

    tasks = [Task("crush", seat, tile=at) for at in leg] if player.tank else []
    if tile in board.safe:
        return replace(state, players=players, todo=(*tasks, Task("arrive", seat), *later))
    left = 0 if looting or len(board.exits[tile]) == 1 else move.count - len(leg)
    if carrying:
        tasks.append(Task("put-down", seat))
    if state.dropped:
        tasks.append(Task("find", seat))
    guarded = tile in state.zombies
    if rules.hazards == "stepping" or not left:
        if tile in board.infections:
            tasks.append(Task("infection", seat, tile=tile))
        if guarded:
            tasks.append(Task("fight", seat))
    if looting and not guarded:
        return _start_looting(replace(state, players=players), seat, *tasks)
    # A move that is over stays on the list, so that a fight here ends it and not a later move.
    kind = "moved" if there and type(route) is Go and not guarded else "move"
    back = leg[-2] if len(leg) > 1 else player.tile
    goal = move.goal if carrying else route.tile
    rest_of_move = Task(kind, seat, left, back, move.cause, goal=goal, gave=move.gave)
    return replace(state, players=players, todo=(*tasks, rest_of_move, *later))


def _start_looting(state: State, seat: int, *first: Task) -> State:
    """Looting ends the turn, even if a Grappling Hook led there before the roll."""
    rest = (task for task in state.todo if task.kind not in ("move", "moved", "roll"))
    return replace(state, todo=(*first, Task("loot", seat), *rest))


def _ask_loot(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    seat = task.seat
    make = partial(DrewAction, seat)
    return Chance(f"action {seat}", ACTION, state.action_deck, "Draw an Action card", seat, make)


def _drew_action(rules: SurvivalistRules, state: State, event: DrewAction) -> State:
    seat, card = event.seat, event.card
    player = state.players[seat - 1]
    pile = board_of(rules.board).pile_of[player.tile]
    state = replace(
        state,
        players=edited(state, seat, looted=(*player.looted, player.tile)),
        piles=put(state.piles, pile, state.piles[pile] - 1),
        action_deck=added(state.action_deck, card, -1),
    )
    if card not in DANGERS:
        players = edited(state, seat, hand=with_card(player.hand, card))
        return replace(state, players=players, todo=then(state, Task("limit", seat)))
    state = discarded(state, [card])
    if card == "Delay":
        players = edited(state, seat, lost_turns=player.lost_turns + rules.danger_turns)
        return replace(state, players=players, todo=then(state))
    kind = {"Lurker": "bite", "Fumble": "fumble", "Alarm": "zombie-card"}[card]
    return replace(state, todo=then(state, Task(kind, seat, cause=card)))


def _leave(rules: SurvivalistRules, state: State, event: Leave) -> State:
    return replace(state, todo=then(state, replace(state.todo[0], kind="carry", gave=True)))


def _ask_carry(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    return Choose(task.seat, carries(rules, state, task), "Leave it where?")


def _ask_put_down(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    hand = state.players[task.seat - 1].hand
    moves = [_put_down_of(task.seat, card) for card in dict.fromkeys(reversed(hand))]
    return Choose(task.seat, moves, "Leave which card?") if len(hand) > 1 else Happen(moves[0])


def _put_down(rules: SurvivalistRules, state: State, event: PutDown) -> State:
    player = parted_with(state, state.players[event.seat - 1], event.card)
    return replace(
        state,
        todo=then(state),
        players=seated(state, event.seat, replace(player, tally=counted(player, "cards_left"))),
        dropped=(*state.dropped, Dropped(player.tile, event.card, event.seat, state.round)),
    )


def finds(state: State, seat: int, tile: Tile) -> list[Dropped]:
    """The cards that others have left on a tile."""
    return [drop for drop in state.dropped if drop.tile == tile and drop.seat != seat]


def _finds_here(rules: SurvivalistRules, state: State, task: Task) -> list[Dropped]:
    return finds(state, task.seat, state.players[task.seat - 1].tile)


def _ask_find(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    cards = dict.fromkeys(drop.card for drop in _finds_here(rules, state, task))
    moves = [*(Take(task.seat, card) for card in cards), Ignore(task.seat)]
    return Choose(task.seat, moves, "Take what was left here?")


def _take(rules: SurvivalistRules, state: State, event: Take) -> State:
    task, player = state.todo[0], state.players[event.seat - 1]
    dropped = list(state.dropped)
    drop = next(d for d in _finds_here(rules, state, task) if d.card == event.card)
    dropped.remove(drop)
    hand, tally = with_card(player.hand, event.card), counted(player, "cards_taken")
    return replace(
        state,
        todo=then(state, Task("limit", event.seat), task),
        players=edited(state, event.seat, hand=hand, found=(*player.found, drop), tally=tally),
        dropped=tuple(dropped),
    )


def _arrived(rules: SurvivalistRules, state: State, event: Arrived) -> State:
    seat = event.seat
    parting = sum(drop.seat == seat and drop.round == state.round for drop in state.dropped)
    tally = counted(state.players[seat - 1], "parting_cards", parting)
    return retired(state, seat, status=SAFE, tally=tally)


def _move_due(rules: SurvivalistRules, state: State, task: Task) -> bool:
    return may_step(rules, state, task) or may_loot_here(rules, state, task)


ASK: dict[str, Ask] = {
    "move": _ask_move,
    "carry": _ask_carry,
    "put-down": _ask_put_down,
    "find": _ask_find,
    "loot": _ask_loot,
    "arrive": lambda rules, state, task: Happen(Arrived(task.seat)),
}
DUE: dict[str, Due] = {
    "move": _move_due,
    "moved": lambda rules, state, task: False,
    "find": _finds_here,
}
APPLY: dict[type[Event], Apply] = {
    Go: _walk,
    Loot: _walk,
    Carry: _walk,
    Leave: _leave,
    PutDown: _put_down,
    Take: _take,
    Ignore: done,
    DrewAction: _drew_action,
    Arrived: _arrived,
}
