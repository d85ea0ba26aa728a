"""The evening: the loot comes in, and the neighbour calls."""

from functools import cache, lru_cache

from takeback.core import TABLE, Chance, Choose, Event, Happen, Prompt, replace, roll

from .events import Dismiss, Dusk, Kill, Offer, Swap
from .options import WinterRules
from .state import HOUSE, NOTHING, RESOURCES, Goods, State, fight, parties, pay, too_few

DISMISS = Dismiss()
SWAPS = tuple(Swap(give, take) for take in RESOURCES for give in RESOURCES if give != take)


def ask_dusk(rules: WinterRules, state: State) -> Prompt:
    packs = state.packs
    return Happen(Dusk(packs.food, packs.wood, packs.alcohol, packs.medicine))


def haul(event: Dusk) -> Goods:
    return Goods(event.food, event.wood, event.alcohol, event.medicine)


def dusk(rules: WinterRules, state: State, event: Dusk) -> State:
    home = [
        replace(c, place=HOUSE, pack=NOTHING) if c.alive and c.place != HOUSE else c
        for c in state.characters
    ]
    state = replace(state, characters=tuple(home), store=state.store + haul(event))
    if state.neighbour_died_on:
        return replace(state, step=_after_neighbour(state))
    return replace(state, step="offer" if rules.offers_per_character else "trade")


def _after_neighbour(state: State) -> str:
    return "mission" if state.mission else "night"


def ask_offer(rules: WinterRules, state: State) -> Prompt:
    return _offer_roll(state.day)


@lru_cache(maxsize=256)
def _offer_roll(day: int) -> Chance:
    question = "The neighbour's offer: 1 food, 2 wood, 3 alcohol, 4 medicine"
    return roll(f"neighbour {day}", _offered, len(RESOURCES), question=question)


@cache
def _offered(face: int) -> Offer:
    return Offer(face, RESOURCES[face - 1])


def offer(rules: WinterRules, state: State, event: Offer) -> State:
    dice = (*state.dice, event.roll)
    more = len(dice) < len(state.living) * rules.offers_per_character
    return replace(
        state,
        offer=state.offer.plus(event.resource, 1),
        dice=dice if more else (),
        step="offer" if more else "trade",
    )


def ask_trade(rules: WinterRules, state: State) -> Prompt:
    store, price = state.store, rules.swap_price
    spare = tuple([getattr(store, resource) >= price for resource in RESOURCES])
    moves, barred = _swaps(state.offer, spare)
    if rules.can_kill:
        attackers: list[tuple[int, ...]] = [()]
        if state.acted:
            attackers, reason = [], "the table has already traded with him tonight"
        elif rules.kill_has_cost:
            attackers = parties(state, rules.kill_attackers, rules.kill_stamina)
            reason = too_few(rules.kill_attackers)
        if attackers:
            moves += tuple([Kill(seats) for seats in attackers])
        else:
            barred += ((Kill(()), reason),)
    if not moves:
        return Happen(DISMISS)
    return Choose(TABLE, (DISMISS, *moves), "Trade with the neighbour?", barred)


@lru_cache(maxsize=2048)
def _swaps(
    offered: Goods, spare: tuple[bool, ...]
) -> tuple[tuple[Event, ...], tuple[tuple[Event, str], ...]]:
    """The swaps for what is offered: those that the store can pay for, and the rest."""
    payable = dict(zip(RESOURCES, spare, strict=True))
    swaps = [swap for swap in SWAPS if offered[swap.take]]
    return (
        tuple(swap for swap in swaps if payable[swap.give]),
        tuple((s, f"the store has too little {s.give}") for s in swaps if not payable[s.give]),
    )


def swap(rules: WinterRules, state: State, event: Swap) -> State:
    state = pay(state, NOTHING.plus(event.give, rules.swap_price))
    store, left = state.store.plus(event.take, 1), state.offer.plus(event.take, -1)
    return replace(state, store=store, offer=left, acted=True)


def dismiss(rules: WinterRules, state: State, event: Dismiss) -> State:
    return replace(state, offer=NOTHING, acted=False, step=_after_neighbour(state))


def spoils(rules: WinterRules, state: State) -> Goods:
    return state.offer.plus("food", rules.neighbour_food)


def kill(rules: WinterRules, state: State, event: Kill) -> State:
    state = fight(rules, state, event.seats, rules.kill_stamina, rules.kill_injury)
    store = state.store + spoils(rules, state)
    return replace(
        state, store=store, offer=NOTHING, neighbour_died_on=state.day, step=_after_neighbour(state)
    )


STEPS = {"dusk": ask_dusk, "offer": ask_offer, "trade": ask_trade}
REDUCERS = {Dusk: dusk, Offer: offer, Swap: swap, Dismiss: dismiss, Kill: kill}
