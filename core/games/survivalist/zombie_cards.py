"""Zombie cards, drawn by a player or at the end of a round."""

from functools import lru_cache, partial

from takeback.core import TABLE, Chance, Choose, Event, Happen, Prompt, put, replace

from .board import Tile, at, board_of
from .cards import ZOMBIE, added
from .events import (
    Contaminate,
    DrewZombie,
    HordeAimed,
    PlaceHorde,
    PlaceVirus,
    Reshuffled,
    Spored,
    VirusFaded,
)
from .hand import nearest_first, one_of
from .opening import contest, contest_over
from .options import SurvivalistRules
from .state import Apply, Ask, Due, State, Task, edited, pieces_on, survivors, then


def _ask_infection(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    seat, question = task.seat, "Turn over the Infection tile's top card"
    make = partial(DrewZombie, seat)
    return Chance(f"infection {seat}", ZOMBIE, state.zombie_deck, question, seat, make)


def _ask_card(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    pile = state.zombie_deck if state.first_pile else state.zombie_remade
    if not any(pile):
        return Happen(Reshuffled("Zombie"))
    stream = f"alarm {task.seat}" if task.seat else f"zombie card {state.round}"
    make = partial(DrewZombie, task.seat)
    return Chance(stream, ZOMBIE, pile, "Draw a Zombie card", task.seat, make)


def _card_due(rules: SurvivalistRules, state: State, task: Task) -> bool:
    if not task.seat and task.count >= rules.round_cards:
        return False
    return bool(state.first_pile) or any(state.zombie_remade) or any(state.zombie_discards)


def _infection_due(rules: SurvivalistRules, state: State, task: Task) -> int:
    assert task.tile
    return state.piles[board_of(rules.board).pile_of[task.tile]]


def _drew(rules: SurvivalistRules, state: State, event: DrewZombie) -> State:
    task, card = state.todo[0], event.card
    if task.tile:
        pile = board_of(rules.board).pile_of[task.tile]
        piles = put(state.piles, pile, state.piles[pile] - 1)
        state = replace(state, piles=piles, zombie_deck=added(state.zombie_deck, card, -1))
    elif state.first_pile:
        deck = added(state.zombie_deck, card, -1)
        state = replace(state, first_pile=state.first_pile - 1, zombie_deck=deck)
    else:
        state = replace(state, zombie_remade=added(state.zombie_remade, card, -1))
    # A Virus that stays in play is taken back out of the discards.
    state = replace(state, zombie_discards=added(state.zombie_discards, card))
    if event.seat:
        return replace(state, todo=then(state, *_for_player(rules, event.seat, card)))
    state, tasks = _for_all(rules, state, card)
    return replace(state, todo=then(state, *tasks, replace(task, count=task.count + 1)))


def _for_player(rules: SurvivalistRules, seat: int, card: str) -> list[Task]:
    if card.endswith("March"):
        return [Task("march", count=march_steps(rules, card))]
    kinds = {"Virus": "virus", "Horde": "horde", "Contaminate": "contaminate"}
    return [Task(kinds.get(card, "spore"), seat)]


def _for_all(rules: SurvivalistRules, state: State, card: str) -> tuple[State, list[Task]]:
    match card:
        case "Virus":
            discards = added(state.zombie_discards, card, 0 if state.virus_until else -1)
            until = state.round + rules.virus_rounds
            return replace(state, virus_until=until, zombie_discards=discards), []
        case "Horde":
            board, sizes = (
                board_of(rules.board),
                {"A": rules.horde_armory, "S": rules.horde_supplies},
            )
            return state, [
                Task("aim", count=size, cause=mark)
                for mark, size in sizes.items()
                if size and board.marked(mark)
            ]
        case "Contaminate":
            return _closing(state, board_of(rules.board).marked("H"), rules.hospital_rounds), []
        case "Fungus Spore":
            return state, [*contest(tuple(survivors(state)), "spore"), Task("spore")]
    return state, _for_player(rules, TABLE, card)


def march_steps(rules: SurvivalistRules, card: str) -> int:
    return rules.sound_steps if card == "Sound March" else rules.mindless_steps


def virus_takes(rules: SurvivalistRules, state: State) -> bool:
    """Whether a Virus that a player draws now would go under a zombie."""
    return bool(state.zombies) and sum(state.viruses) < rules.virus_limit


def _ask_virus(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    tiles = reversed(nearest_first(rules, state, task.seat, set(state.zombies)))
    moves: list[Event] = [PlaceVirus(task.seat, tile) for tile in tiles]
    return one_of(task.seat, moves, "Put the Virus where?")


def _place_virus(rules: SurvivalistRules, state: State, event: PlaceVirus) -> State:
    piece = max(pieces_on(state, event.tile), key=state.viruses.__getitem__)
    return replace(
        state,
        todo=then(state),
        viruses=put(state.viruses, piece, state.viruses[piece] + 1),
        zombie_discards=added(state.zombie_discards, "Virus", -1),
    )


def _faded(rules: SurvivalistRules, state: State, event: VirusFaded) -> State:
    discards = added(state.zombie_discards, "Virus")
    return replace(state, todo=then(state), virus_until=0, zombie_discards=discards)


def _ask_horde(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    moves = _horde_moves(rules.board, task.seat, state.players[task.seat - 1].tile)
    return Choose(task.seat, moves, "Send the Horde where?")


@lru_cache(maxsize=1024)
def _horde_moves(text: str, seat: int, here: Tile) -> tuple[Event, ...]:
    moves = _hordes(text, seat)
    tiles = sorted(moves, key=board_of(text).steps_to(here).__getitem__, reverse=True)
    return tuple(map(moves.__getitem__, tiles))


@lru_cache(maxsize=16)
def _hordes(text: str, seat: int) -> dict[Tile, Event]:
    return {tile: PlaceHorde(seat, tile) for tile in board_of(text).zombie_exits}


def _place_horde(rules: SurvivalistRules, state: State, event: PlaceHorde) -> State:
    return replace(state, todo=then(state, *[Task("summon", tile=event.tile)] * rules.horde_size))


def _ask_aim(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    board, what = board_of(rules.board), "armory" if task.cause == "A" else "supplies tile"
    return Chance(
        f"horde {what}",
        tuple(map(at, board.marked(task.cause))),
        question=f"Which {what} does the Horde go to?",
        make=lambda name: HordeAimed(board.named[name]),
    )


def _aimed(rules: SurvivalistRules, state: State, event: HordeAimed) -> State:
    summons = [Task("summon", tile=event.tile)] * state.todo[0].count
    return replace(state, todo=then(state, *summons))


def _ask_contaminate(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    tiles = reversed(nearest_first(rules, state, task.seat, set(board_of(rules.board).buildings)))
    moves: list[Event] = [Contaminate(task.seat, tile) for tile in tiles]
    return one_of(task.seat, moves, "Close which building?")


def _contaminate(rules: SurvivalistRules, state: State, event: Contaminate) -> State:
    return replace(_closing(state, (event.tile,), rules.contaminate_rounds), todo=then(state))


def _closing(state: State, buildings: tuple[Tile, ...], rounds: int) -> State:
    still = (entry for entry in state.closed if entry[1] >= state.round)
    return replace(state, closed=(*still, *((tile, state.round + rounds) for tile in buildings)))


def _ask_spore(rules: SurvivalistRules, state: State, task: Task) -> Prompt:
    seat = task.seat or max(survivors(state), key=lambda seat: state.players[seat - 1].rolls)
    return Happen(Spored(seat))


def _spored(rules: SurvivalistRules, state: State, event: Spored) -> State:
    state = contest_over(state)
    lost = state.players[event.seat - 1].lost_turns + rules.spore_turns
    return replace(state, todo=then(state), players=edited(state, event.seat, lost_turns=lost))


ASK: dict[str, Ask] = {
    "infection": _ask_infection,
    "zombie-card": _ask_card,
    "round-card": _ask_card,
    "virus": _ask_virus,
    "fade": lambda rules, state, task: Happen(VirusFaded()),
    "horde": _ask_horde,
    "aim": _ask_aim,
    "contaminate": _ask_contaminate,
    "spore": _ask_spore,
}
DUE: dict[str, Due] = {
    "infection": _infection_due,
    "zombie-card": _card_due,
    "round-card": _card_due,
    "virus": lambda rules, state, task: virus_takes(rules, state),
    "fade": lambda rules, state, task: 0 < state.virus_until <= state.round,
    "horde": lambda rules, state, task: state.spare,
    "aim": lambda rules, state, task: state.spare,
    "contaminate": lambda rules, state, task: board_of(rules.board).buildings,
}
APPLY: dict[type[Event], Apply] = {
    DrewZombie: _drew,
    PlaceVirus: _place_virus,
    VirusFaded: _faded,
    PlaceHorde: _place_horde,
    HordeAimed: _aimed,
    Contaminate: _contaminate,
    Spored: _spored,
}
