"""Set-up: hands, zombies, face-down piles and the turn order."""

from functools import partial

from takeback.core import Chance, Event, Happen, Prompt, replace, roll

from .board import board_of
from .cards import ACTION, SCRAP, ZOMBIE, full_pile, no_cards
from .events import ContestRolled, OrderSet, ZombiePlaced
from .options import SurvivalistRules
from .state import Apply, Ask, Due, Player, State, Task, edited, then
from .turn import new_round


def setup(rules: SurvivalistRules, players: int) -> State:
    board, seats = board_of(rules.board), tuple(range(1, players + 1))
    actions, zombie_cards = full_pile(rules, ACTION), full_pile(rules, ZOMBIE)
    on_buildings = _dealt(sum(actions), len(board.buildings), rules.building_cards)
    on_infections = _dealt(sum(zombie_cards), len(board.infections), rules.infection_cards)
    scrap = full_pile(rules, SCRAP)
    deal = [Task("scrap", seat) for _ in range(rules.starting_hand) for seat in seats]
    zombies = min(
        rules.zombies_per_player * players,
        rules.zombie_pieces,
        len(board.lairs) * rules.stack_limit,
    )
    return State(
        todo=(
            *deal[: sum(scrap)],
            *[Task("place")] * zombies,
            *contest(seats, "order"),
            Task("order"),
        ),
        players=tuple(Player(home, rules.clock_start) for home in board.homes[:players]),
        order=seats,
        piles=on_buildings + on_infections,
        spare=rules.zombie_pieces,
        scrap_deck=scrap,
        scrap_discards=no_cards(SCRAP),
        action_deck=actions,
        action_discards=no_cards(ACTION),
        zombie_deck=zombie_cards,
        first_pile=sum(zombie_cards) - sum(on_infections),
        zombie_remade=no_cards(ZOMBIE),
        zombie_discards=no_cards(ZOMBIE),
    )


def _dealt(cards: int, piles: int, each: int) -> tuple[int, ...]:
    """Piles dealt one card at a time, so that a short deck is spread evenly."""
    return tuple(min(each, (cards + piles - 1 - pile) // piles) for pile in range(piles))


def _ask_place(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    board, zombies = board_of(rules.board), state.zombies
    lairs = board.lairs
    if len(zombies) - len(set(zombies)) + 1 >= rules.stack_limit:
        full = {tile for tile in zombies if zombies.count(tile) >= rules.stack_limit}
        if full:
            # A house rule may just have lowered the limit, leaving no tile with room.
            lairs = tuple(name for name in lairs if board.named[name] not in full) or lairs
    return Chance(
        "first zombies",
        lairs,
        question="Where does a zombie start?",
        make=lambda name: ZombiePlaced(board.named[name]),
    )


def _placed(rules: SurvivalistRules, state: State, event: ZombiePlaced) -> State:
    return replace(
        state,
        todo=state.todo[1:],
        zombies=(*state.zombies, event.tile),
        viruses=(*state.viruses, 0),
        spare=state.spare - 1,
    )


def contest(seats: tuple[int, ...], cause: str) -> tuple[Task, ...]:
    """A roll each, unless there is nobody to roll against."""
    return tuple(Task("contest", seat, cause=cause) for seat in seats) if len(seats) > 1 else ()


def _ask_contest(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    question = "Roll for turn order" if task.cause == "order" else "Roll: highest loses a turn"
    make = partial(ContestRolled, task.seat)
    return roll(f"{task.cause} {task.seat}", make, rules.sides, rules.dice, question, task.seat)


def _contest_rolled(rules: SurvivalistRules, state: State, event: ContestRolled) -> State:
    cause = state.todo[0].cause
    players = edited(state, event.seat, rolls=(*state.players[event.seat - 1].rolls, event.total))
    tied: tuple[int, ...] = ()
    if state.todo[1].kind != "contest":
        rolls = [player.rolls for player in players]
        tied = tuple(
            seat
            for seat in state.order
            if rolls.count(own := rolls[seat - 1]) > 1 and (cause == "order" or own == max(rolls))
        )
    return replace(state, players=players, todo=then(state, *contest(tied, cause)))


def contest_over(state: State) -> State:
    return replace(state, players=tuple(replace(player, rolls=()) for player in state.players))


def _ask_order(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    seats = sorted(state.order, key=lambda seat: state.players[seat - 1].rolls, reverse=True)
    return Happen(OrderSet(tuple(seats)))


def _order_set(rules: SurvivalistRules, state: State, event: OrderSet) -> State:
    return new_round(replace(contest_over(state), order=event.seats))


ASK: dict[str, Ask] = {"place": _ask_place, "contest": _ask_contest, "order": _ask_order}
DUE: dict[str, Due] = {}
APPLY: dict[type[Event], Apply] = {
    ZombiePlaced: _placed,
    ContestRolled: _contest_rolled,
    OrderSet: _order_set,
}
