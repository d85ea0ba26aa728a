"""How a bot decides which card to leave, and where: only where somebody can use it."""

from collections.abc import Iterable
from math import ceil

from takeback.core import Frozen

from .board import Tile, board_of
from .cards import CLOCK, FIGHT, MOVE, adds
from .measures import clock_in_reach, pace, turns_needed
from .options import SurvivalistRules
from .state import SURVIVOR, Player, State

_FOR_THE_CLOCK = frozenset((*CLOCK, *MOVE, "Full Cure", "Bicycle", "Grappling Hook"))
_FOR_A_FIGHT = frozenset((*FIGHT, "Luck", "Bait", "Anti-Virus", "Tank", "Sniper Rifle", "RPG"))


class Gift(Frozen, frozen=True):
    tile: Tile
    card: str


def on_the_way(rules: SurvivalistRules, start: Tile, tile: Tile) -> bool:
    """Whether a tile lies on one of the shortest ways from `start` to safety."""
    board = board_of(rules.board)
    return board.steps_to(start)[tile] + board.to_safety[tile] == board.to_safety[start]


def in_need(rules: SurvivalistRules, player: Player) -> bool:
    """Whether the clock is likely to run out before the player arrives."""
    lasts = clock_in_reach(rules, player)
    return player.infected and lasts < turns_needed(rules, player) * rules.clock_drop


def best_gift(
    rules: SurvivalistRules, view: State, seat: int, tiles: Iterable[Tile], arriving: bool
) -> Gift | None:
    """The most useful card that `seat` can spare, on the first of `tiles` where it is of use."""
    me = view.players[seat - 1]
    others = [p for p in view.players if p.status == SURVIVOR and p is not me]
    cards = [card for card in dict.fromkeys(me.hand) if arriving or _can_spare(me, card)]
    best, most = None, 0
    for tile in tiles if cards else ():
        for other in others:
            if _comes_by(rules, other, tile):
                for card in cards:
                    if (worth := _worth(rules, view, other, tile, card)) > most:
                        best, most = Gift(tile, card), worth
    return best


def _can_spare(me: Player, card: str) -> bool:
    """An infected player may need every card, and a healthy one needs those that move or fight."""
    return not me.infected and card in CLOCK


def _turns_for(rules: SurvivalistRules, steps: int) -> int:
    return ceil(steps / pace(rules))


def _comes_by(rules: SurvivalistRules, player: Player, tile: Tile) -> bool:
    """Whether the player is likely to step on a tile while they are still a survivor."""
    if tile == player.tile or not on_the_way(rules, player.tile, tile):
        return False
    steps = board_of(rules.board).steps_to(player.tile)[tile]
    turns_before = player.lost_turns + _turns_for(rules, steps) - 1
    return not player.infected or turns_before * rules.clock_drop < player.clock


def _worth(rules: SurvivalistRules, view: State, finder: Player, tile: Tile, card: str) -> int:
    """0 if the finder would have no use for the card. Beating the clock comes before a fight."""
    board = board_of(rules.board)
    if card in _FOR_THE_CLOCK and in_need(rules, finder):
        # A card that is found during the move into the Safe Zone comes too late to matter.
        found_in = _turns_for(rules, board.steps_to(finder.tile)[tile])
        if found_in < _turns_for(rules, board.to_safety[finder.tile]):
            turns = rules.clock_max if card == "Full Cure" else adds(rules, CLOCK, card)
            return 2 + round(turns * pace(rules)) + adds(rules, MOVE, card)
    if card in _FOR_A_FIGHT and rules.hazards == "stepping":
        return int(any(on_the_way(rules, tile, zombie) for zombie in view.zombies))
    return 0
