"""Step 3 of a turn: a strike, the cards it destroys, and the counter-strike."""

from functools import lru_cache, partial
from math import comb

from takeback.core import Choose, Happen, Prompt, draw, replace

from .events import HoldFire, Lose, StandDown, Strike, StrikeBack
from .options import MadRules
from .state import (
    ANSWER,
    ATTACK,
    HIT,
    PURCHASE,
    Exchange,
    History,
    Nation,
    State,
    counting,
    losing,
    power,
)
from .trade import TRADING


def attack_or_purchase(rules: MadRules, state: State) -> str:
    """The next step for the nation in play."""
    armed = state.nations[state.to_play[0] - 1].nuclears
    return ATTACK if armed and state.attacks < rules.strikes_per_turn else PURCHASE


def answer_odds(target: Nation, hit: int) -> tuple[int, int]:
    """Of all the ways for `hit` cards to be lost: how many leave a Nuclear, and out of how many.

    It is easier to place the Nuclears among the cards: all are lost if all lie in the hit.
    """
    ways = comb(target.cards, target.nuclears)
    return ways - comb(min(hit, target.cards), target.nuclears), ways


def ask_attack(rules: MadRules, state: State) -> Prompt:
    seat = state.to_play[0]
    if attack_or_purchase(rules, state) != ATTACK:
        # The last Nuclear was traded away while the decision waited, or a house rule forbids it.
        return Happen(HoldFire(seat))
    return _attack_choice(seat, state.living, power(rules, state.nations[seat - 1]))


@lru_cache(maxsize=4096)
def _attack_choice(seat: int, living: tuple[int, ...], hit: int) -> Choose:
    strikes = (Strike(seat, target, hit) for target in living if target != seat)
    return Choose(seat, (HoldFire(seat), *strikes), "Attack?", forms=TRADING)


def hold_fire(rules: MadRules, state: State, event: HoldFire) -> State:
    if attack_or_purchase(rules, state) != ATTACK:
        return replace(state, step=PURCHASE)
    return replace(state, step=PURCHASE, history=_counting_targets(state, event.seat, False))


def strike(rules: MadRules, state: State, event: Strike) -> State:
    seat, target = event.seat, state.nations[event.target - 1]
    to_lose = min(event.power, target.cards)
    records = counting(state.records, seat, "strikes")
    return replace(
        state,
        step=HIT,
        exchange=Exchange(seat, event.target, power(rules, target), event.target, to_lose),
        attacks=state.attacks + 1,
        struck=True,
        records=counting(records, event.target, "times_struck"),
        history=_counting_targets(state, seat, target.nuclears > 0),
    )


def _counting_targets(state: State, seat: int, struck_armed: bool) -> History:
    armed = sum(1 for other in state.living if other != seat and state.nations[other - 1].nuclears)
    history = state.history
    return replace(
        history,
        armed_targets=history.armed_targets + armed,
        unarmed_targets=history.unarmed_targets + len(state.living) - 1 - armed,
        strikes_on_armed=history.strikes_on_armed + struck_armed,
    )


def ask_hit(rules: MadRules, state: State) -> Prompt:
    assert state.exchange
    seat, to_lose = state.exchange.victim, state.exchange.to_lose
    nation = state.nations[seat - 1]
    field = nation.field()
    if to_lose == nation.cards or nation.cards in field.values():
        card = next(card for card, count in field.items() if count)
        return Happen(Lose(seat, card, min(to_lose, field[card])))
    return draw(
        f"hit on seat {seat} in round {state.round}",
        partial(Lose, seat),
        field,
        f"Draw a field card to destroy ({to_lose} to go)",
        seat,
    )


def lose(rules: MadRules, state: State, event: Lose) -> State:
    exchange = state.exchange
    assert exchange
    exchange = replace(exchange, to_lose=exchange.to_lose - event.count)
    state = replace(state, nations=losing(state, event.seat, event.card, event.count))
    if exchange.to_lose:
        return replace(state, exchange=exchange)
    if event.seat == exchange.target and state.nations[event.seat - 1].nuclears:
        return replace(state, exchange=exchange, step=ANSWER)
    return _end_exchange(rules, state)


def ask_answer(rules: MadRules, state: State) -> Prompt:
    exchange = state.exchange
    assert exchange
    seat = exchange.target
    if not state.nations[seat - 1].nuclears:
        # The last Nuclear was traded away while the decision waited.
        return Happen(StandDown(seat))
    moves = (StrikeBack(seat, exchange.attacker, exchange.answer_power), StandDown(seat))
    return Choose(seat, moves, "Strike back?", forms=TRADING)


def strike_back(rules: MadRules, state: State, event: StrikeBack) -> State:
    assert state.exchange
    to_lose = min(event.power, state.nations[event.target - 1].cards)
    return replace(
        state,
        step=HIT,
        exchange=replace(state.exchange, victim=event.target, to_lose=to_lose),
        records=counting(state.records, event.seat, "counter_strikes"),
    )


def stand_down(rules: MadRules, state: State, event: StandDown) -> State:
    return _end_exchange(rules, state)


def _end_exchange(rules: MadRules, state: State) -> State:
    return replace(state, exchange=None, step=attack_or_purchase(rules, state))
