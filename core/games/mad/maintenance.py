"""Steps 1 and 2 of a turn: growth, then staffing, income and upkeep."""

from takeback.core import Choose, Happen, Prompt, offer, plural, replace

from .attack import attack_or_purchase
from .events import Collect, GiveUp, Grow, PayUpkeep
from .options import MadRules
from .state import (
    FACTORY,
    NUCLEAR,
    PURCHASE,
    STAFFING,
    UPKEEP,
    State,
    gaining,
    losing,
    spare_staff,
)
from .trade import TRADING


def ask_growth(rules: MadRules, state: State) -> Prompt:
    return Happen(Grow(state.to_play[0], rules.crisis_growth if state.crisis else rules.growth))


def grow(rules: MadRules, state: State, event: Grow) -> State:
    nations = gaining(state, event.seat, population=event.population)
    return replace(state, nations=nations, step=STAFFING, attacks=0)


def ask_staffing(rules: MadRules, state: State) -> Prompt:
    seat = state.to_play[0]
    nation = state.nations[seat - 1]
    spare = spare_staff(rules, nation)
    if spare >= 0:
        return Happen(Collect(seat, nation.factories * rules.factory_income))
    # Asked even with one kind of building, since a trade can take the place of giving up.
    held = nation.field()
    return offer(
        seat,
        (GiveUp(seat, FACTORY), GiveUp(seat, NUCLEAR)),
        lambda move: None if held[move.card] else f"you have no {move.card}",
        f"You cannot staff {plural(-spare, 'building')}. Give one up, or trade",
        TRADING,
    )


def give_up(rules: MadRules, state: State, event: GiveUp) -> State:
    return replace(state, nations=losing(state, event.seat, event.card, 1))


def collect(rules: MadRules, state: State, event: Collect) -> State:
    step = UPKEEP if state.nations[event.seat - 1].nuclears else PURCHASE
    return replace(state, nations=gaining(state, event.seat, gold=event.gold), step=step)


def ask_upkeep(rules: MadRules, state: State) -> Prompt:
    seat = state.to_play[0]
    nation = state.nations[seat - 1]
    due = nation.nuclears * rules.nuclear_upkeep
    if due <= nation.gold:
        return Happen(PayUpkeep(seat, due))
    question = f"You are {due - nation.gold} gold short of upkeep. Give up a Nuclear, or trade"
    return Choose(seat, (GiveUp(seat, NUCLEAR),), question, forms=TRADING)


def pay_upkeep(rules: MadRules, state: State, event: PayUpkeep) -> State:
    nations = gaining(state, event.seat, gold=-event.gold)
    return replace(state, nations=nations, step=attack_or_purchase(rules, state))
