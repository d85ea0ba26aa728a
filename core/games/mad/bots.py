"""`sensible`, and three bots of one idea each: `dove`, `hawk` and `sleeper`."""

from collections.abc import Callable
from random import Random

from takeback.core import Choose, Event, replace

from . import diplomacy
from .attack import answer_odds
from .deck import winter_odds
from .events import (
    Accept,
    Bid,
    BuyFactory,
    BuyNuclear,
    EndTurn,
    GiveUp,
    HoldFire,
    Pass,
    Refuse,
    StandDown,
    Strike,
    StrikeBack,
    Vote,
)
from .measures import strength
from .options import MadRules
from .state import (
    AGAINST,
    ANSWER,
    ATTACK,
    AUCTION,
    BUYING_MORE,
    FACTORY,
    FOR,
    NUCLEAR,
    PURCHASE,
    STAFFING,
    UPKEEP,
    VOTE,
    Nation,
    State,
    net_income,
    power,
    prices,
    spare_staff,
)
from .trade import TRADE

Bot = Callable[[MadRules, State, Choose, Random], Event]

DETERRENT = 0.75
"""The chance of keeping a Nuclear through a hit with which `sensible` feels safe."""
PEACETIME_SHARE = 0.5
"""The share of its buildings that `sensible` makes Nuclears, when it has gold to spare."""
SAFE_LOSS = 0.99
"""`sensible` strikes if it expects to lose no more than this for each card that it destroys."""
KEPT_SHARE = 0.75
"""If it can keep less than this share of its Nuclears, `sensible` takes an even exchange too."""
BRINK_ODDS = 0.25
"""The chance of ending the world that `sensible` accepts for a strike that finishes nobody."""
SLEEPER_WAKES = 6


def _prefer(choice: Choose, *kinds: type[Event]) -> Event:
    """The first move of the first of these kinds that is open, else any."""
    for kind in kinds:
        for move in choice.moves:
            if type(move) is kind:
                return move
    return choice.moves[0]


def _exactly(choice: Choose, move: Event) -> Event:
    return move if move in choice.moves else choice.moves[0]


def _answer_chance(target: Nation, hit: int) -> float:
    ways, out_of = answer_odds(target, hit)
    return ways / out_of


def _room(rules: MadRules, me: Nation) -> int:
    """How many more buildings the next turn's Population will staff."""
    return spare_staff(rules, me) + rules.growth * rules.staffing


def _can_keep_another(rules: MadRules, me: Nation) -> bool:
    return net_income(rules, me) >= rules.nuclear_upkeep


def _after_maintenance(rules: MadRules, me: Nation) -> Nation:
    """The nation at its next attack, if it buys nothing and keeps every Nuclear that it can."""
    population = me.population + rules.growth
    places = population * rules.staffing
    for nuclears in range(min(me.nuclears, places), -1, -1):
        factories = min(me.factories, places - nuclears)
        gold = me.gold + factories * rules.factory_income - nuclears * rules.nuclear_upkeep
        if gold >= 0:
            break
    return Nation(population, factories, nuclears, gold)


def _rivals(view: State, seat: int) -> list[Nation]:
    return [view.nations[other - 1] for other in view.living if other != seat]


def _build(rules: MadRules, me: Nation, choice: Choose) -> Event:
    if _room(rules, me) > 0:
        return _prefer(choice, BuyFactory, EndTurn)
    return _prefer(choice, EndTurn)


def _bid(rules: MadRules, view: State, choice: Choose, rng: Random) -> Event:
    """Pay for Population with the gold that has no building to go into."""
    me = view.nations[choice.seat - 1]
    idle = me.gold + net_income(rules, me) - max(0, _room(rules, me)) * rules.factory_price
    limit = min(idle // 2, 2 * rules.boom_population * diplomacy.population_worth(rules, me))
    bids = [move for move in choice.moves if isinstance(move, Bid) and move.gold <= limit]
    return bids[int(rng.random() ** 2 * len(bids))] if bids else _prefer(choice, Pass)


def _best_strike(
    rules: MadRules, view: State, choice: Choose, rng: Random, cautious: bool
) -> Event:
    """Finish a nation if possible; else do the most harm for the least in return."""
    me = view.nations[choice.seat - 1]
    last_winter = view.winters + 1 >= rules.winters_to_end and not view.struck
    on_the_brink = cautious and last_winter and winter_odds(rules, view) > BRINK_ODDS
    later = _after_maintenance(rules, me)
    # An arsenal that cannot be kept deters nobody, so holding fire is no longer the safe choice.
    last_chance = later.nuclears < KEPT_SHARE * me.nuclears
    best, best_worth = _prefer(choice, HoldFire), -float("inf")
    for move in choice.moves:
        if not isinstance(move, Strike):
            continue
        target = view.nations[move.target - 1]
        finishes = move.power >= target.cards
        harm = min(move.power, target.cards)
        loss = _answer_chance(target, move.power) * power(rules, target)
        if cautious and not finishes:
            fatal = loss and power(rules, target) >= me.cards
            doomed = last_chance and power(rules, target) >= later.cards
            bearable = harm if last_chance else SAFE_LOSS * harm
            if not doomed and (on_the_brink or fatal or loss > bearable):
                continue
        # The dice break ties, or the lowest seat would always be picked on.
        worth = harm * (1 + finishes) - loss + strength(rules, target) / 10 + rng.random() / 100
        if worth > best_worth:
            best, best_worth = move, worth
    return best


def _can_field(rules: MadRules, me: Nation, nuclears: int, price: int) -> bool:
    """Whether so many Nuclears could be bought now, and staffed and paid for next turn."""
    armed = replace(me, nuclears=nuclears, gold=me.gold - (nuclears - me.nuclears) * price)
    return armed.gold >= 0 and _after_maintenance(rules, armed).nuclears == nuclears


def _knockout(rules: MadRules, rival: Nation, price: int) -> int:
    """The Nuclears that would finish a rival who has first had a turn to grow and to buy cards."""
    then = _after_maintenance(rules, rival)
    return -(-(then.cards + then.gold // price) // rules.nuclear_power)


def _sensible_purchase(rules: MadRules, view: State, choice: Choose) -> Event:
    """Deter first, then build, then save up for a blow that nobody is left to answer."""
    me, rivals = view.nations[choice.seat - 1], _rivals(view, choice.seat)
    factory, nuclear = prices(rules, view)
    threat = max(power(rules, _after_maintenance(rules, rival)) for rival in rivals)
    if _can_field(rules, me, me.nuclears + 1, nuclear):
        exposed = threat and _answer_chance(me, threat) < DETERRENT
        idle_gold = me.gold - nuclear >= (_room(rules, me) - 1) * factory
        wanted = me.nuclears < PEACETIME_SHARE * me.buildings
        spare_arms = wanted and idle_gold and _room(rules, me) > 0
        if (exposed or spare_arms) and _can_keep_another(rules, me):
            return _prefer(choice, BuyNuclear, BuyFactory, EndTurn)
        knockout = min(_knockout(rules, rival, min(factory, nuclear)) for rival in rivals)
        if knockout > me.nuclears and _can_field(rules, me, knockout, nuclear):
            return _prefer(choice, BuyNuclear, BuyFactory, EndTurn)
        # Facing such a blow, a Nuclear is both one more card and a reason not to try.
        if threat >= me.cards:
            return _prefer(choice, BuyNuclear, BuyFactory, EndTurn)
    if me.cards <= threat < me.cards + me.gold // factory:
        # Even an unstaffed Factory is one more card to destroy, and surviving comes first.
        return _prefer(choice, BuyFactory, EndTurn)
    built = replace(me, factories=me.factories + 1, gold=me.gold - factory)
    if built.gold < 0 or (
        _after_maintenance(rules, built).nuclears < _after_maintenance(rules, me).nuclears
    ):
        return _prefer(choice, EndTurn)
    return _build(rules, me, choice)


def _surplus_building(rules: MadRules, me: Nation) -> str:
    """A Factory, as long as the Nuclears can be paid for without it."""
    solvent = me.gold + net_income(rules, me) >= rules.factory_income
    return FACTORY if solvent and me.factories else NUCLEAR


def sensible(rules: MadRules, view: State, choice: Choose, rng: Random) -> Event:
    """Builds, deters, strikes when it is safe, and trades with the others against a leader."""
    seat, step = choice.seat, view.step
    if view.offers:
        return _prefer(choice, Accept if diplomacy.welcome(rules, view) else Refuse)
    me = view.nations[seat - 1]
    if step in (PURCHASE, STAFFING, UPKEEP) and seat not in view.offered and TRADE in choice.forms:
        if step == PURCHASE:
            offer = diplomacy.against_leader(rules, view, seat, rng)
        else:
            card = NUCLEAR if step == UPKEEP else _surplus_building(rules, me)
            offer = diplomacy.sale(rules, view, seat, card, rng)
        if offer:
            return offer
    if step in (PURCHASE, BUYING_MORE):
        return _sensible_purchase(rules, view, choice)
    if step == ATTACK:
        return _best_strike(rules, view, choice, rng, cautious=True)
    if step == ANSWER:
        return _prefer(choice, StrikeBack)
    if step == AUCTION:
        return _bid(rules, view, choice, rng)
    if step == VOTE:
        outgunned = any(rival.nuclears > me.nuclears for rival in _rivals(view, seat))
        survives = me.cards > me.nuclears
        return _exactly(choice, Vote(seat, FOR if outgunned and survives else AGAINST))
    return _exactly(choice, GiveUp(seat, _surplus_building(rules, me)))


def dove(rules: MadRules, view: State, choice: Choose, rng: Random) -> Event:
    """Never buys, accepts or fires a Nuclear."""
    if view.offers:
        welcome = not view.offers[-1].give_nuclears and diplomacy.welcome(rules, view)
        return _prefer(choice, Accept if welcome else Refuse)
    if view.step in (PURCHASE, BUYING_MORE):
        return _build(rules, view.nations[choice.seat - 1], choice)
    if view.step == AUCTION:
        return _bid(rules, view, choice, rng)
    if view.step == VOTE:
        return _exactly(choice, Vote(choice.seat, FOR))
    if view.step in (ATTACK, ANSWER):
        return _prefer(choice, HoldFire, StandDown)
    return _exactly(choice, GiveUp(choice.seat, NUCLEAR))


def hawk(rules: MadRules, view: State, choice: Choose, rng: Random) -> Event:
    """Arms as early as it can and strikes whenever it can."""
    seat = choice.seat
    me = view.nations[seat - 1]
    if view.offers:
        welcome = not view.offers[-1].ask_nuclears and diplomacy.welcome(rules, view)
        return _prefer(choice, Accept if welcome else Refuse)
    if view.step in (PURCHASE, BUYING_MORE):
        # It saves up for a first Nuclear, and buys more while half its income is left over.
        upkeep = (me.nuclears + 1) * rules.nuclear_upkeep
        if _room(rules, me) > 0 and 2 * upkeep <= me.factories * rules.factory_income:
            return _prefer(choice, BuyNuclear, EndTurn)
        return _build(rules, me, choice)
    if view.step == ATTACK:
        return _best_strike(rules, view, choice, rng, cautious=False)
    if view.step == ANSWER:
        return _prefer(choice, StrikeBack)
    if view.step == AUCTION:
        return _bid(rules, view, choice, rng)
    if view.step == VOTE:
        return _exactly(choice, Vote(seat, AGAINST))
    return _exactly(choice, GiveUp(seat, _surplus_building(rules, me)))


def sleeper(rules: MadRules, view: State, choice: Choose, rng: Random) -> Event:
    """A dove while its economy grows, and a hawk from then on."""
    return (hawk if view.round >= SLEEPER_WAKES else dove)(rules, view, choice, rng)


bots: dict[str, Bot] = {"sensible": sensible, "dove": dove, "hawk": hawk, "sleeper": sleeper}
