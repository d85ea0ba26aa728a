"""A round and a turn: the Scrap card, the roll, and the clock at the end."""

from functools import cache, partial

from takeback.core import TABLE, Chance, Event, Happen, Prompt, replace, roll

from .board import board_of
from .cards import SCRAP, ZOMBIE, added, no_cards, with_card
from .events import (
    Accept,
    ClockDropped,
    DrewScrap,
    Loot,
    MoveRolled,
    Reshuffled,
    Roll,
    RoundEnded,
    TurnBegan,
    TurnLost,
)
from .hand import with_cards
from .options import SurvivalistRules
from .routes import loot_objection
from .state import SAFE, UNDEAD, Apply, Ask, Due, Player, State, Task, asked, edited, then


def new_round(state: State) -> State:
    turns = (Task("turn", seat) for seat in state.order)
    todo = (*turns, Task("round-card"), Task("fade"), Task("end-round"))
    return replace(state, round=state.round + 1, todo=todo)


def _ask_turn(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    return _turn(task.seat, state.players[task.seat - 1].lost_turns > 0)


@cache
def _turn(seat: int, lost: bool) -> Happen:
    return Happen(TurnLost(seat) if lost else TurnBegan(seat))


def _began(rules: SurvivalistRules, state: State, event: TurnBegan) -> State:
    seat = event.seat
    if state.players[seat - 1].status == UNDEAD:
        return replace(
            state, turn=seat, todo=then(state, Task("roll", seat), Task("end-turn", seat))
        )
    draws = (Task("scrap", seat),) * rules.turn_draw
    return _open_turn(state, seat, state.players, *draws, Task("roll", seat))


def _lost(rules: SurvivalistRules, state: State, event: TurnLost) -> State:
    left = state.players[event.seat - 1].lost_turns - 1
    return _open_turn(state, event.seat, edited(state, event.seat, lost_turns=left))


def _open_turn(state: State, seat: int, players: tuple[Player, ...], *tasks: Task) -> State:
    todo = then(state, *tasks, Task("tick", seat), Task("end-turn", seat))
    state = replace(state, turn=seat, players=players, todo=todo)
    if players[seat - 1].infected:
        return replace(state, players=edited(state, seat, ticking=True))
    return state


def end_turn(state: State, seat: int) -> State:
    """What wears off at the end of a turn. It is too slight to have an event of its own."""
    player, players = state.players[seat - 1], state.players
    if player.shield or player.tank:
        players = edited(state, seat, shield=max(0, player.shield - 1), tank=False)
    return replace(state, turn=TABLE, players=players, todo=state.todo[1:])


def _ask_scrap(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    if not any(state.scrap_deck):
        return Happen(Reshuffled("Scrap"))
    seat = task.seat
    make = partial(DrewScrap, seat)
    return Chance(f"scrap {seat}", SCRAP, state.scrap_deck, "Draw a Scrap card", seat, make)


def _drew_scrap(rules: SurvivalistRules, state: State, event: DrewScrap) -> State:
    hand = with_card(state.players[event.seat - 1].hand, event.card)
    over = (Task("limit", event.seat),) if len(hand) > rules.hand_limit else ()
    return replace(
        state,
        todo=then(state, *over),
        players=edited(state, event.seat, hand=hand),
        scrap_deck=added(state.scrap_deck, event.card, -1),
    )


def _reshuffled(rules: SurvivalistRules, state: State, event: Reshuffled) -> State:
    if event.deck == "Scrap":
        return replace(state, scrap_deck=state.scrap_discards, scrap_discards=no_cards(SCRAP))
    return replace(state, zombie_remade=state.zombie_discards, zombie_discards=no_cards(ZOMBIE))


def _ask_roll(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    seat = task.seat
    player = state.players[seat - 1]
    if not task.asked and player.status != UNDEAD:
        moves: list[Event] = [Roll(seat)]
        barred: list[tuple[Event, str]] = []
        if player.tile in board_of(rules.board).buildings:
            loot = Loot(seat, player.tile, ())
            if reason := loot_objection(rules, state, seat, player.tile, here=True):
                barred.append((loot, reason))
            else:
                moves.append(loot)
        if len(moves) > 1 or player.hand or player.boat_uses:
            return with_cards(rules, state, task, "Ready to roll?", moves, barred)
    return _move_roll(seat, rules.sides, rules.dice)


@cache
def _move_roll(seat: int, sides: int, dice: int) -> Prompt:
    return roll(f"move {seat}", cache(partial(MoveRolled, seat)), sides, dice, "Roll to move", seat)


def move_bonus(rules: SurvivalistRules, player: Player) -> int:
    return player.boost + player.bicycles * rules.bicycle_move


def _move_rolled(rules: SurvivalistRules, state: State, event: MoveRolled) -> State:
    player = state.players[event.seat - 1]
    move = Task("move", event.seat, event.total + move_bonus(rules, player))
    players = edited(state, event.seat, boost=0) if player.boost else state.players
    return replace(state, players=players, todo=then(state, move))


def _ask_tick(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    player = state.players[task.seat - 1]
    clock = max(0, player.clock - rules.clock_drop)
    if not clock and player.hand and not task.asked:
        question = "The clock is running out"
        return with_cards(rules, state, task, question, [], last=Accept(task.seat))
    return Happen(ClockDropped(task.seat, clock))


def _clock_dropped(rules: SurvivalistRules, state: State, event: ClockDropped) -> State:
    turning = () if event.clock else (Task("turning", event.seat),)
    players = edited(state, event.seat, clock=event.clock, ticking=False)
    return replace(state, players=players, todo=then(state, *turning))


ASK: dict[str, Ask] = {
    "turn": _ask_turn,
    "scrap": _ask_scrap,
    "roll": _ask_roll,
    "tick": _ask_tick,
    "end-round": lambda rules, state, task: Happen(RoundEnded(state.round)),
}
DUE: dict[str, Due] = {
    "turn": lambda rules, state, task: state.players[task.seat - 1].status != SAFE,
    "scrap": lambda rules, state, task: any(state.scrap_deck) or any(state.scrap_discards),
    "tick": lambda rules, state, task: state.players[task.seat - 1].ticking,
}
APPLY: dict[type[Event], Apply] = {
    TurnBegan: _began,
    TurnLost: _lost,
    DrewScrap: _drew_scrap,
    Reshuffled: _reshuffled,
    Roll: asked,
    Accept: asked,
    MoveRolled: _move_rolled,
    ClockDropped: _clock_dropped,
    RoundEnded: lambda rules, state, event: new_round(state),
}
