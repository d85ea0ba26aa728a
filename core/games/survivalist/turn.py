"""A round and a turn: the Scrap card, the roll, and the clock at the end."""

from collections.abc import Callable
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
from .hand import boat_waits, with_cards
from .options import SurvivalistRules
from .routes import loot_objection
from .state import SAFE, UNDEAD, Apply, Ask, Due, Player, State, Task, asked, edited, seated, then

_roll_of = cache(Roll)


def new_round(state: State) -> State:
    return replace(state, round=state.round + 1, todo=_round(state.order))


@cache
def _round(order: tuple[int, ...]) -> tuple[Task, ...]:
    turns = (Task("turn", seat) for seat in order)
    return (*turns, Task("round-card"), Task("fade"), Task("end-round"))


def _ask_turn(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    return _turn(task.seat, state.players[task.seat - 1].lost_turns > 0)


@cache
def _turn(seat: int, lost: bool) -> Happen:
    return Happen(TurnLost(seat) if lost else TurnBegan(seat))


def _began(rules: SurvivalistRules, state: State, event: TurnBegan) -> State:
    seat = event.seat
    player = state.players[seat - 1]
    if player.status == UNDEAD:
        return replace(state, turn=seat, todo=_zombie_turn(seat) + state.todo[1:])
    players = (
        seated(state, seat, replace(player, ticking=True)) if player.infected else state.players
    )
    todo = _survivor_turn(seat, rules.turn_draw) + state.todo[1:]
    return replace(state, turn=seat, players=players, todo=todo)


@cache
def _zombie_turn(seat: int) -> tuple[Task, ...]:
    return Task("roll", seat), Task("end-turn", seat)


@cache
def _survivor_turn(seat: int, draws: int) -> tuple[Task, ...]:
    scrap = [Task("scrap", seat)] * draws
    return (*scrap, Task("roll", seat), Task("tick", seat), Task("end-turn", seat))


def _lost(rules: SurvivalistRules, state: State, event: TurnLost) -> State:
    seat = event.seat
    player = state.players[seat - 1]
    ticking = player.ticking or player.infected
    players = edited(state, seat, lost_turns=player.lost_turns - 1, ticking=ticking)
    todo = then(state, Task("tick", seat), Task("end-turn", seat))
    return replace(state, turn=seat, players=players, todo=todo)


def end_turn(state: State, seat: int) -> State:
    """What wears off at the end of a turn. It is too slight to have an event of its own."""
    player, players = state.players[seat - 1], state.players
    if player.shield or player.tank:
        players = edited(state, seat, shield=max(0, player.shield - 1), tank=False)
    return replace(state, turn=TABLE, players=players, todo=state.todo[1:])


def _ask_scrap(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    if not any(state.scrap_deck):
        return Happen(Reshuffled("Scrap"))
    stream, make = _scrap_draw(task.seat)
    return Chance(stream, SCRAP, state.scrap_deck, "Draw a Scrap card", task.seat, make)


@cache
def _scrap_draw(seat: int) -> tuple[str, Callable[[str], Event]]:
    return f"scrap {seat}", cache(partial(DrewScrap, seat))


def _drew_scrap(rules: SurvivalistRules, state: State, event: DrewScrap) -> State:
    seat, todo = event.seat, state.todo[1:]
    player = state.players[seat - 1]
    hand = with_card(player.hand, event.card)
    return replace(
        state,
        todo=(Task("limit", seat), *todo) if len(hand) > rules.hand_limit else todo,
        players=seated(state, seat, replace(player, hand=hand)),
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
        moves: list[Event] = [_roll_of(seat)]
        barred: list[tuple[Event, str]] = []
        if player.tile in board_of(rules.board).buildings:
            loot = Loot(seat, player.tile, ())
            if reason := loot_objection(rules, state, seat, player.tile, here=True):
                barred.append((loot, reason))
            else:
                moves.append(loot)
        if len(moves) > 1 or player.hand or boat_waits(rules, player):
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
    players = state.players
    if player.boat_uses and rules.boat_timing == "consecutive":
        players = edited(state, event.seat, boost=rules.boat_move, boat_uses=player.boat_uses - 1)
    elif player.boost:
        players = seated(state, event.seat, replace(player, boost=0))
    return replace(state, players=players, todo=(move, *state.todo[1:]))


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
