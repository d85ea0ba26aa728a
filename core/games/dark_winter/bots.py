"""The bots. None keeps a plan: each decision is worked out afresh from the table."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeAlias

from takeback.core import Choose, Event

from .daytime import EXPLORE, STAY
from .events import Defend, HeadHome, Kill, Rest, Swap
from .goals import open_task
from .house import COOK, DISINFECT, FIRE, HEAL, REPAIR, SACRIFICE, prices_for
from .missions import HAND_IN
from .morning import DOSE
from .needs import WORTH, WORTH_HEALING, famine, margin, meals_in_store, mission_pays, shortage
from .night import plunder
from .options import WinterRules
from .sites import LOOT, harm, sites
from .skills import extra_food, ignores_cold, repair_amount
from .state import HOUSE, RESOURCES, Character, State

Moves: TypeAlias = Sequence[Event]

MEALS_WORTH_A_DAY = 2
COLD_WORTH_A_FIRE = 3
FRAIL = 2
"""The margin at which even one meal is worth staying in for."""
EXPECTED_HAUL = 0.75
"""Explorers often stop early, so not all of their stamina turns into loot."""
PLENTY = -2
SWAP_GAIN = 1.5
LOSS_WORTH_A_FIGHT = 9
LEANING = 0.5
"""How much a skill or a goal adds to the appeal of a site: enough to settle a close choice."""


def idle(rules: WinterRules, view: State, choice: Choose, rng: Random) -> Event:
    """Stays in, does nothing, refuses the neighbour and missions, and gives way."""
    if view.step in ("house", "illness"):
        harmless = [move for move in choice.moves if move != SACRIFICE]
        return (harmless or choice.moves)[-1]
    return choice.moves[0]


def sensible(rules: WinterRules, view: State, choice: Choose, rng: Random) -> Event:
    """Plays to survive: loots what is short, and stays in when there are meals for all."""
    return _HABITS[view.step](rules, view, choice.moves)


def watchful(rules: WinterRules, view: State, choice: Choose, rng: Random) -> Event:
    """As `sensible`, but keeps defenders fresh, and fights every riot that it can."""
    moves = choice.moves
    if view.step == "rioters":
        return _fittest(view, moves, Defend) or moves[0]
    if view.step in ("house", "site"):
        me, home = view.actor, view.step == "house"
        cost = rules.activity_stamina if home else rules.loot_stamina
        guards = sorted(view.living, key=lambda c: -c.woke_with)[: rules.riot_defenders]
        if me in guards and me.stamina - cost < rules.riot_stamina:
            return _wish(moves, Rest(me.seat) if home else HeadHome(me.seat))
    return sensible(rules, view, choice, rng)


def ruthless(rules: WinterRules, view: State, choice: Choose, rng: Random) -> Event:
    """As `sensible`, but in a famine the weakest dies for the others, without being doomed."""
    if view.step in ("plan", "house") and len(view.living) > 1 and famine(rules, view):
        weakest = min(view.living, key=lambda c: margin(rules, view, c))
        wish = STAY if view.step == "plan" else SACRIFICE
        if weakest.seat == choice.seat and wish in choice.moves:
            return wish
    return sensible(rules, view, choice, rng)


def _wish(moves: Moves, move: Event) -> Event:
    return move if move in moves else moves[0]


def _when_ill(rules: WinterRules, view: State, moves: Moves) -> Event:
    return _wish(moves, DOSE)


def _plan(rules: WinterRules, view: State, moves: Moves) -> Event:
    me = view.actor
    if STAY in moves and _needed_at_home(rules, view, me):
        return STAY
    short, where = shortage(rules, view), sites(rules)
    for other in view.characters[: me.seat - 1]:
        if other.alive and other.place != HOUSE:
            yields = where[other.place].yields
            for _ in range(other.stamina // rules.loot_stamina):
                found = max(yields, key=short.__getitem__)
                short[found] -= yields[found] * WORTH[found] * EXPECTED_HAUL

    def appeal(name: str) -> float:
        site = where[name]
        less, more = sorted([max(0, short[resource]) for resource in site.yields])
        risk: int = getattr(me, site.ailment)
        return more + less / 2 - risk + (_leaning(rules, me, name) if me.skill or me.goal else 0)

    return _wish(moves, EXPLORE[max(where, key=appeal)])


def _leaning(rules: WinterRules, me: Character, site: str) -> float:
    yields = sites(rules)[site].yields
    skilled = (
        ignores_cold(rules, me)
        if site == "factory"
        else "food" in yields and extra_food(rules, me) > 0
    )
    tasks = (f"visit the {site}", *(f"bring home {resource}" for resource in yields))
    return LEANING * (skilled + (open_task(rules, me) in tasks))


def _needed_at_home(rules: WinterRules, view: State, me: Character) -> bool:
    living, store, grave = view.living, view.store, rules.ailment_limit - 1
    # A meal takes the same fuel for one as for four, so everybody eats on the same day.
    hunger = max([c.hunger for c in living])
    meals = meals_in_store(rules, view, len(living), -(-hunger // rules.cook_amount))
    if meals >= MEALS_WORTH_A_DAY or margin(rules, view, me) <= 0:
        return True
    if meals and (hunger >= grave or min([margin(rules, view, c) for c in living]) <= FRAIL):
        return True
    price = prices_for(rules, me, 1)
    chilled = me.cold > rules.fire_cold and me.cold + view.damage > COLD_WORTH_A_FIRE
    if chilled and not store.lacks(price[FIRE]):
        return True
    if me.injury >= max(1, grave) and not store.lacks(price[HEAL]):
        return True
    if view.damage and not store.lacks(price[REPAIR]):
        # One repairer will do.
        mine = _claim_to_repair(rules, view, me)
        return all(
            c.place != HOUSE if c.seat < me.seat else _claim_to_repair(rules, view, c) <= mine
            for c in living
        )
    return False


def _claim_to_repair(rules: WinterRules, view: State, character: Character) -> tuple[int, int]:
    """The best worker comes first, and then the most tired, who is missed the least outside."""
    return min(view.damage, repair_amount(rules, character)), -character.stamina


def _at_home(rules: WinterRules, view: State, moves: Moves) -> Event:
    me, home, grave = view.actor, view.at_home, rules.ailment_limit - 1
    can_cook = COOK in moves
    can_heal = me.injury >= min(WORTH_HEALING, rules.heal_amount) and HEAL in moves
    if can_heal:
        # Healing takes the day, so somebody else must be left to cook.
        help_left = sum([c.stamina for c in home if c.seat > me.seat and c.injury <= me.injury])
        if help_left >= MEALS_WORTH_A_DAY or not can_cook or me.injury >= grave:
            return HEAL
    hunger = max([c.hunger for c in home])
    cold = sum([c.cold for c in home]) if FIRE in moves else 0
    if cold > len(home):
        return FIRE
    if can_cook and hunger >= grave:
        return COOK
    if view.damage and REPAIR in moves:
        return REPAIR
    living = view.living
    if can_cook and 2 * sum([c.hunger > 0 for c in home]) > len(living):
        return COOK
    if cold >= COLD_WORTH_A_FIRE:
        return FIRE
    if can_cook and 2 * hunger > rules.ailment_limit:
        return COOK
    if can_heal:
        return HEAL
    spreading = 0 < sum([c.illness > 0 for c in living]) < len(living)
    spare = view.store.alcohol - rules.disinfect_alcohol >= MEALS_WORTH_A_DAY * rules.cook_alcohol
    if spreading and spare and DISINFECT in moves:
        return DISINFECT
    # Whoever cannot see the morning anyway may as well feed those who have yet to cook today.
    doomed = margin(rules, view, me) <= 0 and home[-1].seat != me.seat
    if doomed and view.store.food < rules.cook_food * (len(home) - 1) and SACRIFICE in moves:
        return SACRIFICE
    return _wish(moves, Rest(me.seat))


def _at_site(rules: WinterRules, view: State, moves: Moves) -> Event:
    me = view.actor
    site, short = sites(rules)[me.place], shortage(rules, view)
    best = max(site.yields, key=short.__getitem__)
    rise = harm(rules, me.place, me)
    deadly = getattr(me, site.ailment) + rise > rules.ailment_limit
    if short[best] <= PLENTY or deadly or 0 < margin(rules, view, me) <= rise:
        return _wish(moves, HeadHome(me.seat))
    return _wish(moves, LOOT[best])


def _fittest(view: State, moves: Moves, kind: type[Kill | Defend]) -> Event | None:
    def frailty(fight: Kill | Defend) -> int:
        fighters = [view.characters[seat - 1] for seat in fight.seats]
        return sum([c.ailments + c.injury for c in fighters])

    return min([move for move in moves if isinstance(move, kind)], key=frailty, default=None)


def _trade(rules: WinterRules, view: State, moves: Moves) -> Event:
    if type(moves[-1]) is Kill and famine(rules, view):
        return _fittest(view, moves, Kill) or moves[0]
    short = shortage(rules, view)
    best, gain = moves[0], SWAP_GAIN * rules.swap_price
    for move in moves:
        if type(move) is Swap and short[move.take] - short[move.give] > gain:
            best, gain = move, short[move.take] - short[move.give]
    return best


def _mission(rules: WinterRules, view: State, moves: Moves) -> Event:
    return _wish(moves, HAND_IN) if mission_pays(rules, view) else moves[0]


def _riot(rules: WinterRules, view: State, moves: Moves) -> Event:
    loss = plunder(rules, view.store)
    if sum([loss[resource] for resource in RESOURCES]) >= LOSS_WORTH_A_FIGHT:
        return _fittest(view, moves, Defend) or moves[0]
    return moves[0]


_HABITS: dict[str, Callable[[WinterRules, State, Moves], Event]] = {
    "illness": _when_ill,
    "plan": _plan,
    "house": _at_home,
    "site": _at_site,
    "trade": _trade,
    "mission": _mission,
    "rioters": _riot,
}

bots = {"sensible": sensible, "idle": idle, "watchful": watchful, "ruthless": ruthless}
