"""Trades, which any nation may offer whenever the game waits for a decision."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, TypeAlias

from takeback.core import Choose, Field, Form, Happen, Names, Prompt, Refused, replace

from .events import Accept, Lapse, Offer, Refuse
from .options import MadRules
from .state import Nation, State, counting, gaining, noting_arms, without

Bundle: TypeAlias = tuple[int, int, int, int]
"""Amounts of the `GOODS`."""

GOODS = ("gold", "population", "factories", "nuclears")
GOODS_NAMES = ("gold", "Population", "Factories", "Nuclears")


def given(offer: Offer) -> Bundle:
    return offer.give_gold, offer.give_population, offer.give_factories, offer.give_nuclears


def asked(offer: Offer) -> Bundle:
    return offer.ask_gold, offer.ask_population, offer.ask_factories, offer.ask_nuclears


def pledged(state: State, seat: int) -> int:
    """The gold of a standing bid, which cannot be traded away."""
    return state.auction.bid if state.auction and state.auction.leader == seat else 0


def tradable(state: State, seat: int) -> Bundle:
    nation = state.nations[seat - 1]
    return nation.gold - pledged(state, seat), nation.population, nation.factories, nation.nuclears


def after_trade(state: State, offer: Offer) -> tuple[Nation, ...]:
    # Both sides give before they get, so a Nuclear's price never passes to one got in exchange.
    for seat, sign, bundle in (
        (offer.seat, -1, given(offer)),
        (offer.partner, -1, asked(offer)),
        (offer.seat, 1, asked(offer)),
        (offer.partner, 1, given(offer)),
    ):
        gold, population, factories, nuclears = (sign * amount for amount in bundle)
        state = replace(state, nations=gaining(state, seat, population, factories, nuclears, gold))
    return state.nations


def objection(rules: MadRules, state: State, seat: int, offer: Offer) -> str | None:
    if offer.seat != seat:
        return "you cannot make an offer for another nation"
    if offer.partner == seat:
        return "you cannot trade with yourself"
    if seat not in state.living or offer.partner not in state.living:
        return "both nations must be in the game"
    amounts = given(offer) + asked(offer)
    if min(amounts) < 0:
        return "no amount can be negative"
    if not any(amounts):
        return "the offer is empty"
    return _shortage(state, seat, given(offer), "you") or _shortage(
        state, offer.partner, asked(offer), "they"
    )


def _shortage(state: State, seat: int, bundle: Bundle, who: str) -> str | None:
    for name, amount, held in zip(GOODS_NAMES, bundle, tradable(state, seat), strict=True):
        if amount <= held:
            continue
        if name == "gold" and pledged(state, seat):
            return f"a bid cannot be traded away, so {who} can spare only {held} gold"
        return f"{who} lack the {name}: {who} have {held}, not {amount}"
    return None


def _fields(rules: MadRules, view: State, seat: int, names: Names) -> Sequence[Field]:
    partners = without(view.living, seat)
    fields = [Field("partner", "Trade with", partners[0], [(names[p], p) for p in partners])]
    for good, name, held in zip(GOODS, GOODS_NAMES, tradable(view, seat), strict=True):
        fields.append(Field(f"give_{good}", f"Give {name}", 0, high=held, help=f"up to {held}"))
    for index, (good, name) in enumerate(zip(GOODS, GOODS_NAMES, strict=True)):
        # On a small screen the form hides the table of nations.
        theirs = {partner: tradable(view, partner)[index] for partner in partners}
        holdings = ", ".join(f"{names[partner]} has {held}" for partner, held in theirs.items())
        most = max(theirs.values())
        fields.append(Field(f"ask_{good}", f"Ask for {name}", 0, high=most, help=holdings))
    return fields


def whole_number(answers: Mapping[str, Any], name: str) -> int:
    """An entry of a form. A blank one is 0."""
    try:
        return int(str(answers.get(name, "")).strip() or 0)
    except ValueError:
        raise Refused(f"{name.replace('_', ' ').capitalize()} takes a whole number.") from None


def _build(rules: MadRules, view: State, seat: int, answers: Mapping[str, Any]) -> Offer:
    amounts = (whole_number(answers, f"{way}_{good}") for way in ("give", "ask") for good in GOODS)
    return Offer(seat, whole_number(answers, "partner"), *amounts)


def _sample(rules: MadRules, view: State, seat: int, rng: Random) -> Offer | None:
    if seat in view.offered:
        return None
    partners = without(view.living, seat)
    partner = partners[int(rng.random() * len(partners))]
    return Offer(seat, partner, *_trifle(view, seat, rng), *_trifle(view, partner, rng))


def _trifle(view: State, seat: int, rng: Random) -> list[int]:
    """One card, or up to 4 gold, of what `seat` has."""
    held = tradable(view, seat)
    kinds = [index for index, amount in enumerate(held) if amount]
    kind = kinds[int(rng.random() * len(kinds))]
    bundle = [0] * len(GOODS)
    bundle[kind] = 1 + int(rng.random() * min(4, held[kind])) if GOODS[kind] == "gold" else 1
    return bundle


TRADE = Form(
    Offer, "Offer a trade", _fields, _build, objection, _sample, lambda rules, state: state.living
)
TRADING = (TRADE,)


def make_offer(rules: MadRules, state: State, event: Offer) -> State:
    return replace(
        state,
        offers=(*state.offers, event),
        offered=(*without(state.offered, event.seat), event.seat),
        history=replace(state.history, offers=state.history.offers + 1),
    )


def ask_partner(rules: MadRules, state: State) -> Prompt:
    offer = state.offers[-1]
    if objection(rules, state, offer.seat, offer):
        return Happen(Lapse(offer.seat, offer.partner))
    moves = (Refuse(offer.partner, offer.seat), Accept(offer.partner, offer.seat))
    return Choose(offer.partner, moves, "Accept the trade?", forms=TRADING)


def accept(rules: MadRules, state: State, event: Accept) -> State:
    records = counting(state.records, event.seat, "trades")
    state = replace(
        state,
        nations=after_trade(state, state.offers[-1]),
        offers=state.offers[:-1],
        records=counting(records, event.partner, "trades"),
    )
    return noting_arms(noting_arms(state, event.seat), event.partner)


def drop_offer(rules: MadRules, state: State, event: Refuse | Lapse) -> State:
    return replace(state, offers=state.offers[:-1])
