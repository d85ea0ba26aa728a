"""The table between two events, and the small changes that several phases make to it."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from takeback.core import TABLE, Frozen, Prompt, replace

from .board import Tile
from .cards import BACK, SCRAP_BACK, Pile, added, without
from .options import SurvivalistRules

SURVIVOR, SAFE, UNDEAD = "survivor", "safe", "zombie"


class Task(Frozen, frozen=True, gc=False):
    """Something still to be done. One card can set off a march, three fights and a bite."""

    kind: str
    seat: int = TABLE
    count: int = 0
    """Steps left, a fight's bonus or total, or zombies to come."""
    tile: Tile | None = None
    """Where it happens; for a move, the tile just left, once it is under way."""
    cause: str = ""
    asked: bool = False
    """The seat has had its chance to play cards."""
    goal: Tile | None = None
    """Where a paused move was heading."""
    gave: bool = False
    """A card has been left during this move, so no other may be."""
    veers: tuple[tuple[Tile, Tile], ...] = ()
    """The ties that chance has settled for a march's next step: from and to."""


class Tally(Frozen, frozen=True, gc=False):
    fights: int = 0
    ambushes: int = 0
    kills: int = 0
    bites: int = 0
    cards_left: int = 0
    parting_cards: int = 0
    cards_taken: int = 0
    cards_used: int = 0
    gifts_used: int = 0


class Dropped(Frozen, frozen=True, gc=False):
    """A card that `seat` left on a tile."""

    tile: Tile
    card: str
    seat: int
    round: int = 0


class Player(Frozen, frozen=True, gc=False):
    tile: Tile
    clock: int
    status: str = SURVIVOR
    hand: tuple[str, ...] = ()
    infected: bool = False
    ticking: bool = False
    """They were infected when this turn began, so the clock drops at its end."""
    shield: int = 0
    """Ends of own turns until Anti-Virus wears off."""
    tank: bool = False
    lost_turns: int = 0
    boost: int = 0
    """Added to the next movement roll."""
    bicycles: int = 0
    boat_uses: int = 0
    """How many more times the Boats already played will add to a roll."""
    found: tuple[Dropped, ...] = ()
    """The cards that they picked up and still hold."""
    looted: tuple[Tile, ...] = ()
    rolls: tuple[int, ...] = ()
    """In the contest that is going on."""
    out_in: int = 0
    """The round in which they arrived or turned."""
    tally: Tally = Tally()


class State(Frozen, frozen=True, gc=False):
    """In a view, `scrap_deck` and `action_deck` also count the cards in hidden hands."""

    todo: tuple[Task, ...]
    players: tuple[Player, ...]
    order: tuple[int, ...]
    piles: tuple[int, ...]
    """Face-down cards on each building and Infection tile: see `Board.pile_of`."""
    spare: int
    """Zombie pieces off the board."""
    scrap_deck: Pile
    scrap_discards: Pile
    action_deck: Pile
    """Every Action card not yet drawn, wherever it lies."""
    action_discards: Pile
    zombie_deck: Pile
    """Every Zombie card never yet shown: on tiles, in the first draw pile, or `buried`."""
    first_pile: int
    """How many of those are in the draw pile."""
    zombie_remade: Pile
    """The draw pile once it has been remade from the discards."""
    zombie_discards: Pile
    buried: int = 0
    """Zombie cards that left the game with a razed tile."""
    round: int = 0
    turn: int = TABLE
    zombies: tuple[Tile, ...] = ()
    """The tile of each piece on the board."""
    viruses: tuple[int, ...] = ()
    """The Virus cards under each of those pieces."""
    virus_until: int = 0
    """The last round of the Virus on all zombies, or 0."""
    closed: tuple[tuple[Tile, int], ...] = ()
    """Contaminated buildings, each with its last round."""
    razed: tuple[Tile, ...] = ()
    traps: tuple[Tile, ...] = ()
    dropped: tuple[Dropped, ...] = ()


Ask: TypeAlias = Callable[[SurvivalistRules, State, Task], Prompt]
"""What a task calls for."""
Due: TypeAlias = Callable[[SurvivalistRules, State, Task], object]
"""Whether there is still any point in a task. It reads nothing secret."""
Apply: TypeAlias = Callable[[SurvivalistRules, State, Any], State]
"""What an event does. The task that it answers is `state.todo[0]`."""


def then(state: State, *tasks: Task) -> tuple[Task, ...]:
    """The things to do, with `tasks` in place of the present one."""
    return tasks + state.todo[1:]


def done(rules: SurvivalistRules, state: State, event: object) -> State:
    return replace(state, todo=state.todo[1:])


def asked(rules: SurvivalistRules, state: State, event: object) -> State:
    return replace(state, todo=then(state, replace(state.todo[0], asked=True)))


def edited(state: State, seat: int, **fields: Any) -> tuple[Player, ...]:
    """The players, with these fields of one of them changed."""
    players = list(state.players)
    players[seat - 1] = replace(players[seat - 1], **fields)
    return tuple(players)


def seated(state: State, seat: int, player: Player) -> tuple[Player, ...]:
    """The players, with this one in a seat. It is quicker than `edited`, for every turn's events."""
    players = list(state.players)
    players[seat - 1] = player
    return tuple(players)


def counted(player: Player, what: str, more: int = 1) -> Tally:
    return replace(player.tally, **{what: getattr(player.tally, what) + more})


def parted_with(state: State, player: Player, card: str, played: bool = False) -> Player:
    """The player once a card has left their hand.

    Of two like cards, the one that was picked up goes first. Everybody saw it picked up, so the
    tally then tells nothing about the rest of the hand.
    """
    hand = without(player.hand, card)
    for index, drop in enumerate(player.found):
        if drop.card == card:
            giver, tally = state.players[drop.seat - 1], player.tally
            if played:
                parting = giver.status == SAFE and giver.out_in == drop.round
                gifts = tally.gifts_used + (not parting)
                tally = replace(tally, cards_used=tally.cards_used + 1, gifts_used=gifts)
            found = player.found[:index] + player.found[index + 1 :]
            return replace(player, hand=hand, found=found, tally=tally)
    return replace(player, hand=hand)


def survivors(state: State) -> list[int]:
    """The seats still racing, in turn order."""
    return [seat for seat in state.order if state.players[seat - 1].status == SURVIVOR]


def survivors_on(state: State, tile: Tile) -> list[int]:
    return [
        seat
        for seat in state.order
        if (player := state.players[seat - 1]).tile == tile and player.status == SURVIVOR
    ]


def pieces_on(state: State, tile: Tile) -> list[int]:
    return [piece for piece, at in enumerate(state.zombies) if at == tile]


def viruses_on(state: State, tile: Tile) -> int:
    return sum(state.viruses[piece] for piece in pieces_on(state, tile))


def closed_until(state: State, tile: Tile) -> int:
    """The last round of a building's contamination, or 0 if it is open."""
    until = 0
    for at, last in state.closed:
        if at == tile and last >= state.round and last > until:
            until = last
    return until


def discarded(state: State, cards: Iterable[str]) -> State:
    scrap, action = state.scrap_discards, state.action_discards
    for card in cards:
        if BACK[card] == SCRAP_BACK:
            scrap = added(scrap, card)
        else:
            action = added(action, card)
    return replace(state, scrap_discards=scrap, action_discards=action)


def killed(state: State, pieces: list[int], by: int = TABLE) -> State:
    """These pieces go back to the supply, and the Virus cards under them to the discards."""
    zombies, viruses, freed = list(state.zombies), list(state.viruses), 0
    for piece in sorted(pieces, reverse=True):
        del zombies[piece]
        freed += viruses.pop(piece)
    players = state.players
    if by:
        players = edited(state, by, tally=counted(players[by - 1], "kills", len(pieces)))
    return replace(
        state,
        players=players,
        zombies=tuple(zombies),
        viruses=tuple(viruses),
        spare=state.spare + len(pieces),
        zombie_discards=added(state.zombie_discards, "Virus", freed),
    )


def retired(state: State, seat: int, **fields: Any) -> State:
    """A survivor is one no more. Nothing is left to do once the last has gone."""
    state = replace(state, players=edited(state, seat, out_in=state.round, **fields))
    kept = (task for task in state.todo if task.seat != seat or task.kind in ("turn", "end-turn"))
    return replace(state, todo=tuple(kept) if survivors(state) else ())
