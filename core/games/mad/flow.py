"""The set-up, the order of play and the ends of the game."""

from collections.abc import Callable
from typing import Any

from takeback.core import Event, Happen, Over, Prompt, put, replace

from . import attack, auction, deck, events, maintenance, purchase, trade, treaty
from .options import MadRules
from .state import (
    ANSWER,
    ATTACK,
    AUCTION,
    BUYING_MORE,
    DISARMING,
    DRAW,
    FALLOUT,
    GROWTH,
    HIT,
    PURCHASE,
    ROUND_END,
    STAFFING,
    UPKEEP,
    VOTE,
    Nation,
    Record,
    State,
    without,
)

_STEPS: dict[str, tuple[str, Callable[[MadRules, State], Prompt]]] = {
    GROWTH: ("Growth", maintenance.ask_growth),
    STAFFING: ("Maintenance", maintenance.ask_staffing),
    UPKEEP: ("Maintenance", maintenance.ask_upkeep),
    ATTACK: ("Attack", attack.ask_attack),
    HIT: ("Attack", attack.ask_hit),
    ANSWER: ("Counter-strike", attack.ask_answer),
    PURCHASE: ("Purchase", purchase.ask_purchase),
    BUYING_MORE: ("Purchase", purchase.ask_purchase),
    DRAW: ("Event", deck.ask_draw),
    FALLOUT: ("Event", deck.ask_fallout),
    VOTE: ("Vote", treaty.ask_vote),
    DISARMING: ("Treaty", treaty.ask_disarming),
    AUCTION: ("Auction", auction.ask_bid),
    ROUND_END: ("Event", deck.ask_round_end),
}
"""For each step: its phase, and what it asks."""


def setup(rules: MadRules, players: int) -> State:
    nation = Nation(
        rules.start_population, rules.start_factories, rules.start_nuclears, rules.start_gold
    )
    record = Record(armed_round=1 if nation.nuclears else 0)
    seats = tuple(range(1, players + 1))
    return State((nation,) * players, living=seats, to_play=seats, records=(record,) * players)


def prompt(rules: MadRules, state: State) -> Prompt:
    # A treaty disarms everybody at once, so nobody wins by being the last to hand in.
    if state.step != DISARMING:
        for seat in state.living:
            nation = state.nations[seat - 1]
            if not (nation.population or nation.factories or nation.nuclears):
                return Happen(events.Eliminated(seat))
    if len(state.living) < 2:
        return Over("conquest" if state.living else "all-out", state.living)
    if state.winters >= rules.winters_to_end:
        return Over("nuclear-winter")
    if state.offers:
        return trade.ask_partner(rules, state)
    return _STEPS[state.step][1](rules, state)


def _eliminate(rules: MadRules, state: State, event: events.Eliminated) -> State:
    """A trade can take a nation's last card, so this may come in the middle of anything."""
    seat = event.seat
    if state.to_play and state.to_play[0] == seat:
        state = purchase.next_turn(state)
    record = replace(state.records[seat - 1], out_round=state.round)
    return replace(
        state,
        nations=put(state.nations, seat - 1, Nation()),
        living=without(state.living, seat),
        to_play=without(state.to_play, seat),
        records=put(state.records, seat - 1, record),
        auction=state.auction and auction.leaving(state.auction, seat),
    )


_REDUCERS: dict[type[Event], Callable[[MadRules, State, Any], State]] = {
    events.Grow: maintenance.grow,
    events.GiveUp: maintenance.give_up,
    events.Collect: maintenance.collect,
    events.PayUpkeep: maintenance.pay_upkeep,
    events.HoldFire: attack.hold_fire,
    events.Strike: attack.strike,
    events.Lose: attack.lose,
    events.StrikeBack: attack.strike_back,
    events.StandDown: attack.stand_down,
    events.BuyFactory: purchase.buy_factory,
    events.BuyNuclear: purchase.buy_nuclear,
    events.EndTurn: purchase.end_turn,
    events.Offer: trade.make_offer,
    events.Accept: trade.accept,
    events.Refuse: trade.drop_offer,
    events.Lapse: trade.drop_offer,
    events.Eliminated: _eliminate,
    events.Reshuffle: deck.reshuffle,
    events.DrawEvent: deck.draw_event,
    events.WinterFalls: deck.winter_falls,
    events.Vote: treaty.vote,
    events.CountVotes: treaty.count_votes,
    events.Disarm: treaty.disarm,
    events.Bid: auction.bid,
    events.Pass: auction.pass_bid,
    events.WinAuction: auction.win_auction,
    events.NoSale: auction.no_sale,
    events.EndRound: deck.end_round,
}


def reduce(rules: MadRules, state: State, event: Event) -> State:
    return _REDUCERS[type(event)](rules, state, event)


def round_of(rules: MadRules, state: State) -> int:
    return state.round


def phase(rules: MadRules, view: State) -> str:
    if len(view.living) < 2:
        return ""
    return "Trade" if view.offers else _STEPS[view.step][0]
