"""How the bots value a trade, and the trades that `sensible` proposes."""

from random import Random

from .events import Offer
from .measures import strength
from .options import MadRules
from .state import NUCLEAR, Nation, State, net_income, spare_staff
from .trade import after_trade, asked, given

CLEAR_LEAD = 1.1
"""A nation leads when it is this many times as strong as the next."""


def leader(rules: MadRules, view: State) -> int:
    """The nation that is clearly ahead, or 0."""
    *_, (second, _), (first, seat) = sorted(
        (strength(rules, view.nations[seat - 1]), seat) for seat in view.living
    )
    return seat if first >= CLEAR_LEAD * second else 0


def population_worth(rules: MadRules, nation: Nation) -> int:
    """In gold. It is worth double to a nation that has run out of staff."""
    return rules.staffing * rules.factory_price * (2 if spare_staff(rules, nation) <= 0 else 1)


def welcome(rules: MadRules, view: State) -> bool:
    """Whether the latest offer is good for the nation that must answer it."""
    offer = view.offers[-1]
    me, then = view.nations[offer.partner - 1], after_trade(view, offer)[offer.partner - 1]
    disarmed = me.nuclears and not then.nuclears
    unstaffed = spare_staff(rules, then) < min(0, spare_staff(rules, me))
    if not any(asked(offer)):
        return True
    # Gold is no use to the dead, so no price buys more than a third of a nation.
    if disarmed or 3 * then.cards < 2 * me.cards or (unstaffed and offer.ask_population):
        return False
    if then.buildings > me.buildings and not _can_house(rules, me, then.buildings - me.buildings):
        return False
    worths = (1, population_worth(rules, me), rules.factory_price, rules.nuclear_price)
    gain = sum(worth * amount for worth, amount in zip(worths, given(offer), strict=True))
    cost = sum(worth * amount for worth, amount in zip(worths, asked(offer), strict=True))
    rival = len(view.living) == 2 or offer.seat == leader(rules, view)
    return gain >= 1.5 * cost if rival else gain > cost


def _can_house(rules: MadRules, nation: Nation, buildings: int = 1) -> bool:
    return spare_staff(rules, nation) + rules.growth * rules.staffing >= buildings


def _allies(view: State, seat: int, ahead: int) -> list[int]:
    if len(view.living) == 2:
        return []
    return [other for other in view.living if other not in (seat, ahead)]


def _one_of(seats: list[int], rng: Random) -> int:
    return seats[int(rng.random() * len(seats))]


def sale(rules: MadRules, view: State, seat: int, card: str, rng: Random) -> Offer | None:
    """Sell cheaply, to anybody but the leader, a building that would have to be given up."""
    me = view.nations[seat - 1]
    if not me.field()[card] or me.cards == 1:
        return None
    price = (rules.nuclear_price if card == NUCLEAR else rules.factory_price) // 2
    buyers = [
        ally
        for ally in _allies(view, seat, leader(rules, view))
        if view.nations[ally - 1].gold >= price and _can_house(rules, view.nations[ally - 1])
    ]
    if not buyers:
        return None
    if card == NUCLEAR:
        return Offer(seat, _one_of(buyers, rng), give_nuclears=1, ask_gold=price)
    return Offer(seat, _one_of(buyers, rng), give_factories=1, ask_gold=price)


def against_leader(rules: MadRules, view: State, seat: int, rng: Random) -> Offer | None:
    """A trade that strengthens two of those who are behind: arms for one, or staff for gold."""
    ahead = leader(rules, view)
    if ahead in (0, seat):
        return None
    me = view.nations[seat - 1]
    allies = {ally: view.nations[ally - 1] for ally in _allies(view, seat, ahead)}
    if me.nuclears > 1 and view.nations[ahead - 1].nuclears:
        unarmed = [
            ally
            for ally, nation in allies.items()
            if not nation.nuclears
            and net_income(rules, nation) >= rules.nuclear_upkeep
            and _can_house(rules, nation)
        ]
        if unarmed:
            ally = _one_of(unarmed, rng)
            price = min(allies[ally].gold, rules.nuclear_price - 1)
            return Offer(seat, ally, give_nuclears=1, ask_gold=price)
    if spare_staff(rules, me) <= 0:
        idle = [ally for ally in allies if spare_staff(rules, allies[ally]) >= rules.staffing]
        if idle:
            ally = _one_of(idle, rng)
            price = population_worth(rules, allies[ally]) + 1
            if price <= me.gold:
                return Offer(seat, ally, give_gold=price, ask_population=1)
    return None
