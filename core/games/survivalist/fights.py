"""Fights, bites, and turning into a zombie."""

from collections.abc import Collection
from functools import cache, partial

from takeback.core import Event, Happen, Prompt, put, replace, roll

from .board import Tile
from .cards import ACTION_BACK, BACK
from .events import Accept, Bitten, Crushed, FightRolled, FightWon, Pounce, Roll, Spared, Turned
from .hand import one_of, with_cards
from .options import SurvivalistRules
from .state import (
    UNDEAD,
    Apply,
    Ask,
    Due,
    State,
    Task,
    counted,
    discarded,
    done,
    edited,
    killed,
    pieces_on,
    retired,
    survivors,
    survivors_on,
    then,
    viruses_on,
)


def to_beat(rules: SurvivalistRules, zombies: int) -> int:
    if zombies < 3:
        return rules.beat_one if zombies < 2 else rules.beat_two
    return rules.beat_three + zombies - 3


def needed(rules: SurvivalistRules, state: State, seat: int) -> int:
    """The total that beats the zombies on a seat's tile."""
    return to_beat(rules, state.zombies.count(state.players[seat - 1].tile))


def odds(rules: SurvivalistRules, least: int) -> float:
    """The chance of rolling `least` or more."""
    return _at_least(rules.dice, rules.sides, least)


@cache
def _at_least(dice: int, sides: int, least: int) -> float:
    if not dice:
        return float(least <= 0)
    return sum(_at_least(dice - 1, sides, least - face) for face in range(1, sides + 1)) / sides


def bite_cost(rules: SurvivalistRules, state: State, seat: int, pieces_at: Tile | None) -> int:
    """What a bite takes off the clock, from the pieces on a tile or from anything else."""
    viruses = bool(state.virus_until) + (viruses_on(state, pieces_at) if pieces_at else 0)
    return state.players[seat - 1].infected * rules.bite_cost + viruses * rules.virus_cost


def coming_bite(rules: SurvivalistRules, state: State, task: Task) -> int:
    """The same for the bite that `task` threatens."""
    tile = state.players[task.seat - 1].tile if task.kind in ("fight", "verdict") else None
    return bite_cost(rules, state, task.seat, tile)


def ambushes(state: State, tiles: Collection[Tile]) -> list[Task]:
    """A fight for each survivor whom zombies have just reached, unless one is already coming."""
    reached = [seat for seat in survivors(state) if state.players[seat - 1].tile in tiles]
    coming = [task.seat for task in state.todo if task.kind == "fight"] if reached else []
    return [Task("fight", seat, cause="ambush") for seat in reached if seat not in coming]


def _ask_fight(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    seat = task.seat
    player = state.players[seat - 1]
    zombies = state.zombies.count(player.tile)
    if player.tank:
        return Happen(Crushed(seat, player.tile, zombies))
    least = to_beat(rules, zombies) - task.count
    question = f"Fight {zombies} zombie{'s' * (zombies > 1)}: {least} or more wins"
    if not task.asked and player.hand and BACK[player.hand[0]] == ACTION_BACK:
        return with_cards(rules, state, task, question, [Roll(seat)])
    make = partial(FightRolled, seat)
    return roll(f"fight {seat}", make, rules.sides, rules.dice, question, seat)


def _fight_rolled(rules: SurvivalistRules, state: State, event: FightRolled) -> State:
    fight, seat = state.todo[0], event.seat
    tally = counted(state.players[seat - 1], "fights")
    if fight.cause == "ambush":
        tally = replace(tally, ambushes=tally.ambushes + 1)
    todo = then(state, Task("verdict", seat, fight.count + event.total))
    for index, task in enumerate(todo):
        if task.seat == seat and task.kind in ("move", "moved"):
            todo = put(todo, index, replace(task, count=0))
            break
    return replace(state, todo=todo, players=edited(state, seat, tally=tally))


def _ask_verdict(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    player = state.players[task.seat - 1]
    short = needed(rules, state, task.seat) - task.count
    if short <= 0:
        return Happen(FightWon(task.seat, state.zombies.count(player.tile)))
    if player.hand and not task.asked:
        winnable = short <= player.hand.count("Luck") * rules.luck_bonus
        return _last_chance(rules, state, task, f"The roll is {short} too low", winnable)
    return _bite(rules, state, task, "zombies")


def _won(rules: SurvivalistRules, state: State, event: FightWon) -> State:
    pieces = pieces_on(state, state.players[event.seat - 1].tile)
    return replace(killed(state, pieces, event.seat), todo=then(state))


def _ask_crush(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    assert task.tile
    return Happen(Crushed(task.seat, task.tile, state.zombies.count(task.tile)))


def _crushed(rules: SurvivalistRules, state: State, event: Crushed) -> State:
    return replace(killed(state, pieces_on(state, event.tile), event.seat), todo=then(state))


def _prey(rules: SurvivalistRules, state: State, task: Task) -> list[int]:
    return survivors_on(state, state.players[task.seat - 1].tile)


def _ask_pounce(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    moves: list[Event] = [Pounce(task.seat, victim) for victim in _prey(rules, state, task)]
    return one_of(task.seat, moves, "Bite whom?")


def _pounce(rules: SurvivalistRules, state: State, event: Pounce) -> State:
    return replace(state, todo=then(state, Task("bite", event.victim, cause="player")))


def _ask_bite(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    player = state.players[task.seat - 1]
    if player.hand and not (task.asked or player.shield or player.tank):
        return _last_chance(rules, state, task, "A bite is coming")
    return _bite(rules, state, task, task.cause)


def _last_chance(
    rules: SurvivalistRules, state: State, task: Task, question: str, winnable: bool = False
) -> Prompt:
    """Giving in is listed first, unless that would throw away the fight or the game."""
    if winnable or coming_bite(rules, state, task) >= state.players[task.seat - 1].clock:
        return with_cards(rules, state, task, question, [], last=Accept(task.seat))
    return with_cards(rules, state, task, question, [Accept(task.seat)])


def _bite(rules: SurvivalistRules, state: State, task: Task, by: str) -> Prompt:
    player = state.players[task.seat - 1]
    if player.shield or player.tank:
        return Happen(Spared(task.seat, "Tank" if player.tank else "Anti-Virus"))
    return Happen(Bitten(task.seat, by, coming_bite(rules, state, task)))


def _bitten(rules: SurvivalistRules, state: State, event: Bitten) -> State:
    player = state.players[event.seat - 1]
    clock = max(0, player.clock - event.cost)
    turning = () if clock else (Task("turning", event.seat),)
    players = edited(state, event.seat, clock=clock, infected=True, tally=counted(player, "bites"))
    return replace(state, players=players, todo=then(state, *turning))


def _turned(rules: SurvivalistRules, state: State, event: Turned) -> State:
    return retired(
        discarded(state, state.players[event.seat - 1].hand),
        event.seat,
        status=UNDEAD,
        hand=(),
        found=(),
        ticking=False,
        shield=0,
        lost_turns=0,
        boost=0,
        bicycles=0,
        boat_uses=0,
    )


ASK: dict[str, Ask] = {
    "fight": _ask_fight,
    "verdict": _ask_verdict,
    "crush": _ask_crush,
    "pounce": _ask_pounce,
    "bite": _ask_bite,
    "turning": lambda rules, state, task: Happen(Turned(task.seat)),
}
DUE: dict[str, Due] = {
    "fight": lambda rules, state, task: state.players[task.seat - 1].tile in state.zombies,
    "crush": lambda rules, state, task: task.tile in state.zombies,
    "pounce": _prey,
}
APPLY: dict[type[Event], Apply] = {
    FightRolled: _fight_rolled,
    FightWon: _won,
    Crushed: _crushed,
    Pounce: _pounce,
    Bitten: _bitten,
    Spared: done,
    Turned: _turned,
}
