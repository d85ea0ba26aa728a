"""Four temperaments, which play their cards alike and differ in looting and in kindness."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from takeback.core import Choose, Event, Frozen

from .board import board_of
from .cards import CLOCK, FIGHT, MOVE, SCRAP
from .events import Accept, Contaminate, Go, Leave, Loot, PlaceHorde, PlaceVirus, Play, Roll, Route
from .fights import bite_cost, coming_bite, needed, odds, to_beat
from .hand import in_sights
from .helping import Gift, best_gift, in_need, on_the_way
from .measures import clock_in_reach, pace
from .options import SurvivalistRules
from .routes import first_leg, pauses, routes
from .state import SURVIVOR, UNDEAD, Player, State

# What things are worth, in steps toward the Safe Zone.
_ACTION_CARD, _ACTION_CARD_IN_NEED = 2.5, 7.0
_FOUND_CARD, _ZOMBIE_CARD = 1.5, 1.0
_BITE, _DEATH, _VICTORY = 4.0, 15.0, 100.0

_AT_ONCE = frozenset((*MOVE, "Bicycle", "RPG", "Trap", "Grappling Hook"))


class Bot(Frozen, frozen=True):
    greed: float = 1
    """How many times its worth it gives for an Action card; at 0 it never loots."""
    helps: bool = False
    cruel: bool = False

    def __call__(self, rules: SurvivalistRules, view: State, choice: Choose, rng: Random) -> Event:
        moves = choice.moves
        if len(moves) == 1:
            return moves[0]
        task = view.todo[0]
        decide = _DECISIONS.get(task.kind)
        move = decide(self, rules, view, view.players[task.seat - 1], moves) if decide else None
        return move or moves[0]


def _plays(moves: Sequence[Event]) -> dict[str, Event]:
    return {move.card: move for move in moves if type(move) is Play}


def _first(moves: Sequence[Event], kind: type[Event]) -> Event | None:
    return next((move for move in moves if type(move) is kind), None)


def _before_roll(
    bot: Bot, rules: SurvivalistRules, view: State, me: Player, moves: Sequence[Event]
) -> Event | None:
    loot = _first(moves, Loot)
    if loot and _card_worth(bot, rules, me) >= pace(rules):
        return loot
    for card, play in _plays(moves).items():
        if card in _AT_ONCE or (card == "Sniper Rifle" and _shot_pays(rules, view, me)):
            return play
        if card == "Full Cure" and me.clock < rules.cure_clock:
            return play
    return _first(moves, Roll)


def _shot_pays(rules: SurvivalistRules, view: State, me: Player) -> bool:
    targets = in_sights(view, me.tile, rules.sniper_range)
    return any(tile != me.tile and on_the_way(rules, me.tile, tile) for tile in targets)


def _card_worth(bot: Bot, rules: SurvivalistRules, me: Player) -> float:
    return bot.greed * (_ACTION_CARD_IN_NEED if in_need(rules, me) else _ACTION_CARD)


def _best_route(
    bot: Bot, rules: SurvivalistRules, view: State, me: Player, moves: Sequence[Event]
) -> Route | None:
    board = board_of(rules.board)
    listed = [move for move in moves if type(move) is Go or (bot.greed and type(move) is Loot)]
    if len(listed) < 2:
        return listed[0] if listed else None
    if me.status == UNDEAD:
        scents = [board.steps_to(p.tile) for p in view.players if p.status == SURVIVOR]
        return min(listed, key=lambda route: min(steps[route.tile] for steps in scents))
    if not bot.greed:
        return min(listed, key=lambda route: board.to_safety[route.tile])
    seat = listed[0].seat
    waits, luck = pauses(rules, view, seat), me.hand.count("Luck") * rules.luck_bonus

    def worth(route: Route) -> float:
        tile = route.tile
        total = -board.to_safety[tile] or _VICTORY
        if type(route) is Loot:
            total += _card_worth(bot, rules, me)
        for step in waits.keys() & route.path:
            total += _FOUND_CARD if waits[step] == "card" else -_ZOMBIE_CARD
        if tile in view.zombies and not (me.tank or me.shield):
            risk = 1 - odds(rules, to_beat(rules, view.zombies.count(tile)) - luck)
            fatal = bite_cost(rules, view, seat, tile) + me.ticking >= clock_in_reach(rules, me)
            total -= risk * (_DEATH if fatal else _BITE)
        return total

    return max(listed, key=worth)


def _move(
    bot: Bot, rules: SurvivalistRules, view: State, me: Player, moves: Sequence[Event]
) -> Event | None:
    route = _best_route(bot, rules, view, me, moves)
    if route is None or not me.hand:
        return route
    board, luck = board_of(rules.board), _plays(moves).get("Luck")
    short = board.to_safety[route.tile]
    if luck and 0 < short <= me.hand.count("Luck") * rules.luck_bonus:
        unhindered = len(route.path) == view.todo[0].count and route.tile not in view.zombies
        if unhindered:
            return luck
    if bot.helps and not view.todo[0].gave and _gift(rules, view, me, route):
        return _first(moves, Leave) or route
    return route


def _gift(rules: SurvivalistRules, view: State, me: Player, route: Route) -> Gift | None:
    """The card to leave along a route, before anything can interrupt it."""
    leg = first_leg(rules, view, route.seat, route.path)
    arriving = _arrives(rules, view, route)
    return best_gift(rules, view, route.seat, (me.tile, *leg[:-1]), arriving)


def _arrives(rules: SurvivalistRules, view: State, route: Route) -> bool:
    """Whether nothing can keep this route from ending in the Safe Zone."""
    if route.tile not in board_of(rules.board).safe:
        return False
    return first_leg(rules, view, route.seat, route.path) == route.path


def _carry(
    bot: Bot, rules: SurvivalistRules, view: State, me: Player, moves: Sequence[Any]
) -> Event | None:
    route = _best_route(bot, rules, view, me, routes(rules, view, view.todo[0]))
    gift = route and _gift(rules, view, me, route)
    return next((move for move in moves if gift and move.tile == gift.tile), None)


def _put_down(
    bot: Bot, rules: SurvivalistRules, view: State, me: Player, moves: Sequence[Any]
) -> Event | None:
    rest = next(task for task in view.todo if task.kind == "move")
    arriving = any(_arrives(rules, view, route) for route in routes(rules, view, rest))
    gift = best_gift(rules, view, rest.seat, [me.tile], arriving)
    return next((move for move in moves if gift and move.card == gift.card), None)


def _arm(
    bot: Bot, rules: SurvivalistRules, view: State, me: Player, moves: Sequence[Event]
) -> Event | None:
    task, plays = view.todo[0], _plays(moves)
    luck = me.hand.count("Luck") * rules.luck_bonus
    if not me.shield and odds(rules, needed(rules, view, task.seat) - task.count - luck) < 0.85:
        for card in ("Bait", *reversed(FIGHT)):
            if card in plays:
                return plays[card]
    return _first(moves, Roll)


def _defend(
    bot: Bot, rules: SurvivalistRules, view: State, me: Player, moves: Sequence[Event]
) -> Event | None:
    task, plays = view.todo[0], _plays(moves)
    if "Luck" in plays:
        short = needed(rules, view, task.seat) - task.count
        if short <= me.hand.count("Luck") * rules.luck_bonus and not me.shield:
            return plays["Luck"]
    if task.kind == "tick":
        cost = rules.clock_drop
    elif me.shield:
        cost = 0
    elif "Anti-Virus" in plays:
        return plays["Anti-Virus"]
    else:
        cost = coming_bite(rules, view, task)
    if cost >= me.clock:
        for card, play in plays.items():
            if card in CLOCK or card == "Full Cure":
                return play
    return _first(moves, Accept)


def _discard(
    bot: Bot, rules: SurvivalistRules, view: State, me: Player, moves: Sequence[Any]
) -> Event | None:
    move: Event = min(moves, key=lambda move: (move.card not in SCRAP, -me.hand.count(move.card)))
    return move


def _clear_the_way(
    bot: Bot, rules: SurvivalistRules, view: State, me: Player, moves: Sequence[Any]
) -> Event | None:
    ahead = (m for m in moves if m.tile != me.tile and on_the_way(rules, me.tile, m.tile))
    return next(ahead, None)


def _place_trouble(
    bot: Bot, rules: SurvivalistRules, view: State, me: Player, moves: Sequence[Any]
) -> Event | None:
    """Far from every survivor; or, if cruel, close to another and far from oneself."""
    board = board_of(rules.board)
    mine = board.steps_to(me.tile)
    others = [board.steps_to(p.tile) for p in view.players if p.status == SURVIVOR and p is not me]
    if not others:
        return None
    options: Sequence[PlaceVirus | PlaceHorde | Contaminate] = moves
    if bot.cruel:
        return min(options, key=lambda m: (min([steps[m.tile] for steps in others]), -mine[m.tile]))
    # A Horde can go anywhere, and a sample of the tiles is enough to find a quiet one.
    sample = options[:: 1 + len(options) // 24]
    return max(sample, key=lambda m: min([steps[m.tile] for steps in (mine, *others)]))


_DECISIONS: dict[
    str, Callable[[Bot, SurvivalistRules, State, Player, Sequence[Event]], Event | None]
] = {
    "roll": _before_roll,
    "move": _move,
    "carry": _carry,
    "put-down": _put_down,
    "fight": _arm,
    **dict.fromkeys(("verdict", "bite", "tick"), _defend),
    **dict.fromkeys(("limit", "fumble"), _discard),
    **dict.fromkeys(("shoot", "raze"), _clear_the_way),
    **dict.fromkeys(("virus", "horde", "contaminate"), _place_trouble),
}

bots = {
    "sensible": Bot(helps=True),
    "sprinter": Bot(greed=0),
    "looter": Bot(greed=4, helps=True),
    "ruthless": Bot(cruel=True),
}
