"""Step 4 of a turn: buying buildings, one at a time."""

from functools import lru_cache

from takeback.core import Choose, Happen, Prompt, offer, put, replace

from .events import BuyFactory, BuyNuclear, EndTurn
from .options import MadRules
from .state import BUYING_MORE, DRAW, GROWTH, State, gaining, noting_arms, prices
from .trade import TRADING


def ask_purchase(rules: MadRules, state: State) -> Prompt:
    seat = state.to_play[0]
    gold = state.nations[seat - 1].gold
    factory, nuclear = prices(rules, state)
    # A nation that can buy nothing is still asked once, or it might never get to trade.
    if state.step == BUYING_MORE and gold < factory and gold < nuclear:
        return Happen(EndTurn(seat))
    return _purchase_choice(seat, min(gold, max(factory, nuclear)), factory, nuclear)


@lru_cache(maxsize=4096)
def _purchase_choice(seat: int, gold: int, factory: int, nuclear: int) -> Choose:
    def objection(move: BuyFactory | BuyNuclear | EndTurn) -> str | None:
        if isinstance(move, EndTurn) or move.gold <= gold:
            return None
        return f"it costs {move.gold} gold and you have {gold}"

    moves = (BuyFactory(seat, factory), BuyNuclear(seat, nuclear), EndTurn(seat))
    return offer(seat, moves, objection, "Buy a building?", TRADING)


def buy_factory(rules: MadRules, state: State, event: BuyFactory) -> State:
    nations = gaining(state, event.seat, factories=1, gold=-event.gold)
    return replace(state, nations=nations, step=BUYING_MORE)


def buy_nuclear(rules: MadRules, state: State, event: BuyNuclear) -> State:
    nations = gaining(state, event.seat, nuclears=1, gold=-event.gold)
    buyer = nations[event.seat - 1]
    paid = tuple(sorted((*buyer.paid, event.gold), reverse=True))
    nations = put(nations, event.seat - 1, replace(buyer, paid=paid))
    return noting_arms(replace(state, nations=nations, step=BUYING_MORE), event.seat)


def end_turn(rules: MadRules, state: State, event: EndTurn) -> State:
    return next_turn(state)


def next_turn(state: State) -> State:
    to_play = state.to_play[1:]
    return replace(state, to_play=to_play, step=GROWTH if to_play else DRAW, exchange=None)
