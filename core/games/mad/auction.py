"""Baby Boom: rising bids in seat order."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from takeback.core import Choose, Field, Form, Happen, Names, Prompt, replace

from .events import Bid, NoSale, Pass, WinAuction
from .options import MadRules
from .state import ROUND_END, Auction, State, counting, gaining, without
from .trade import TRADE, TRADING, whole_number

LISTED_BIDS = 5
"""Only the lowest bids are listed, since a nation may hold hundreds of gold. The rest are typed."""


def allowed_bids(rules: MadRules, state: State, seat: int) -> range:
    assert state.auction
    lowest = state.auction.bid + 1 if state.auction.leader else rules.opening_bid
    return range(lowest, state.nations[seat - 1].gold + 1)


def _fields(rules: MadRules, view: State, seat: int, names: Names) -> Sequence[Field]:
    bids = allowed_bids(rules, view, seat)
    return [Field("gold", "Gold", bids[0], low=bids[0], high=bids[-1])]


def _build(rules: MadRules, view: State, seat: int, answers: Mapping[str, Any]) -> Bid:
    return Bid(seat, whole_number(answers, "gold"))


def _objection(rules: MadRules, state: State, seat: int, move: Bid) -> str | None:
    bids = allowed_bids(rules, state, seat)
    if move.seat != seat:
        return "you cannot bid for another nation"
    if move.gold < bids[0]:
        return f"the lowest bid is {bids[0]} gold"
    return f"you have only {bids[-1]} gold" if move.gold > bids[-1] else None


def _sample(rules: MadRules, view: State, seat: int, rng: Random) -> Bid:
    bids = allowed_bids(rules, view, seat)
    return Bid(seat, bids[int(rng.random() * len(bids))])


_ANY_BID = Form(Bid, "Bid another amount", _fields, _build, _objection, _sample)


def ask_bid(rules: MadRules, state: State) -> Prompt:
    auction = state.auction
    assert auction
    if not auction.bidders:
        return Happen(NoSale())
    seat = auction.bidders[0]
    # A bidder goes to the back of the queue, so comes round still leading only if all passed.
    if seat == auction.leader:
        return Happen(WinAuction(seat, rules.boom_population, auction.bid))
    bids = allowed_bids(rules, state, seat)
    if not bids:
        return Happen(Pass(seat))
    moves = (*(Bid(seat, gold) for gold in bids[:LISTED_BIDS]), Pass(seat))
    forms = (TRADE, _ANY_BID) if len(bids) > LISTED_BIDS else TRADING
    return Choose(seat, moves, f"Bid for {rules.boom_population} Population?", forms=forms)


def bid(rules: MadRules, state: State, event: Bid) -> State:
    assert state.auction
    bidders = (*without(state.auction.bidders, event.seat), event.seat)
    return replace(state, auction=Auction(bidders, event.seat, event.gold))


def leaving(auction: Auction, seat: int) -> Auction:
    """The auction without `seat`. A leader leaves only by being eliminated, and the bid is void."""
    bidders = without(auction.bidders, seat)
    return Auction(bidders) if seat == auction.leader else replace(auction, bidders=bidders)


def pass_bid(rules: MadRules, state: State, event: Pass) -> State:
    assert state.auction
    return replace(state, auction=leaving(state.auction, event.seat))


def win_auction(rules: MadRules, state: State, event: WinAuction) -> State:
    return replace(
        state,
        nations=gaining(state, event.seat, population=event.population, gold=-event.gold),
        records=counting(state.records, event.seat, "booms_won"),
        auction=None,
        step=ROUND_END,
    )


def no_sale(rules: MadRules, state: State, event: NoSale) -> State:
    return replace(state, auction=None, step=ROUND_END)
