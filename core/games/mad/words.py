"""The log's sentences, the moves' labels and the closing story."""

from fractions import Fraction

from takeback.core import Event, Label, Names, join_with_and, plural

from . import events as e
from .attack import answer_odds
from .deck import anyone_armed
from .options import MadRules
from .state import (
    BOOM,
    CRISIS,
    FACTORY,
    FOR,
    HIDDEN,
    NUCLEAR,
    POPULATION,
    TREATY,
    UPKEEP,
    WINTER,
    Nation,
    State,
    power,
    refund,
    spare_staff,
)
from .trade import Bundle, after_trade, asked, given
from .treaty import votes_needed

_PLURALS = {POPULATION: POPULATION, FACTORY: "Factories", "gold": "gold"}


def count(number: int, thing: str) -> str:
    return plural(number, thing, _PLURALS.get(thing, ""))


def goods(bundle: Bundle) -> str:
    things = zip(bundle, ("gold", POPULATION, FACTORY, NUCLEAR), strict=True)
    return join_with_and((count(number, thing) for number, thing in things if number), "nothing")


def odds(ways: int, out_of: int) -> str:
    """A chance, with its fraction if that is readable. Only a certainty is 0% or 100%."""
    chance = Fraction(ways, out_of)
    if chance.denominator == 1:
        return f"{100 * chance.numerator}%"
    if chance.denominator < 10_000:
        return f"{chance} ({_percent(chance)})"
    return _percent(chance)


def _percent(chance: Fraction) -> str:
    if chance > Fraction(999, 1000):
        return ">99.9%"
    return "<0.1%" if chance < Fraction(1, 1000) else f"{float(100 * chance):.3g}%"


def crisis_effect(rules: MadRules) -> str:
    growth = f"growth {rules.crisis_growth}" if rules.crisis_growth else "no growth"
    return f"prices ×{rules.crisis_price_factor}, {growth}"


def describe(rules: MadRules, view: State, event: Event, names: Names) -> str | None:
    who = names[getattr(event, "seat", 0)]
    return (
        _describe_turn(rules, view, event, who, names)
        or _describe_trade(view, event, who, names)
        or _describe_card(rules, view, event, who, names)
    )


def _describe_turn(rules: MadRules, view: State, event: Event, who: str, names: Names) -> str:
    match event:
        case e.Grow(population=0):
            return f"{who} begins a turn with no growth"
        case e.Grow():
            return f"{who} gains {event.population} Population"
        case e.GiveUp():
            want = "unpaid" if view.step == UPKEEP else "unstaffed"
            return f"{who} gives up an {want} {event.card}"
        case e.Collect():
            return f"{_carrying_on(view, who)} collects {event.gold} gold"
        case e.PayUpkeep():
            return f"{_carrying_on(view, who)} pays {event.gold} gold in upkeep"
        case e.HoldFire():
            return f"{who} holds fire"
        case e.Strike():
            return f"{who} strikes {names[event.target]} with power {event.power}"
        case e.Lose():
            return f"; −{count(event.count, event.card)}"
        case e.StrikeBack():
            return f"{who} strikes back at {names[event.target]} with power {event.power}"
        case e.StandDown():
            return f"{who} does not strike back"
        case e.BuyFactory():
            return f"{who} buys a Factory for {event.gold} gold"
        case e.BuyNuclear():
            return f"{who} buys a Nuclear for {event.gold} gold"
        case e.EndTurn():
            return f"{who} ends the turn with {view.nations[event.seat - 1].gold} gold"
        case e.Eliminated():
            return f"{who} has no field card left and is out"
    return ""


def _carrying_on(view: State, who: str) -> str:
    """Maintenance shares a line, unless a trade may have put another nation's name before it."""
    return who if view.offered else ";"


def _describe_trade(view: State, event: Event, who: str, names: Names) -> str:
    match event:
        case e.Offer() if not any(asked(event)):
            return f"{who} offers {names[event.partner]} a gift of {goods(given(event))}"
        case e.Offer() if not any(given(event)):
            return f"{who} asks {names[event.partner]} for a gift of {goods(asked(event))}"
        case e.Offer():
            terms = f"{goods(given(event))} for {goods(asked(event))}"
            return f"{who} offers {names[event.partner]} {terms}"
        case e.Accept() if not any(asked(view.offers[-1])):
            return f"{who} accepts {goods(given(view.offers[-1]))} from {names[event.partner]}"
        case e.Accept() if not any(given(view.offers[-1])):
            return f"{who} agrees, and gives {names[event.partner]} {goods(asked(view.offers[-1]))}"
        case e.Accept():
            got, paid = goods(given(view.offers[-1])), goods(asked(view.offers[-1]))
            return f"{who} accepts, and gets {got} from {names[event.partner]} for {paid}"
        case e.Refuse():
            return f"{who} refuses the offer from {names[event.partner]}"
        case e.Lapse():
            return f"The offer from {who} to {names[event.partner]} cannot be honoured and lapses"
    return ""


def _describe_card(rules: MadRules, view: State, event: Event, who: str, names: Names) -> str:
    match event:
        case e.Reshuffle():
            return "The discards are shuffled into a new event deck"
        case e.DrawEvent():
            return f"The event is {event.card}: {_card_effect(rules, view, event.card)}"
        case e.WinterFalls() if event.winters >= rules.winters_to_end:
            return f"Winter {event.winters} of {rules.winters_to_end} falls, and the world ends"
        case e.WinterFalls():
            return f"Winter {event.winters} of {rules.winters_to_end} falls"
        case e.Vote() if event.ballot == HIDDEN:
            return f"{who} votes in secret"
        case e.Vote():
            return f"{who} votes {event.ballot} the treaty"
        case e.CountVotes():
            ayes = join_with_and((names[seat] for seat in event.in_favour), "nobody")
            noes = join_with_and((names[seat] for seat in event.against), "nobody")
            result = "passes" if event.passed else "fails"
            return f"The treaty {result}: {ayes} voted for it, and {noes} voted against"
        case e.Disarm():
            return f"{who} hands in {count(event.nuclears, NUCLEAR)} for {event.gold} gold"
        case e.Bid():
            return f"{who} bids {event.gold} gold"
        case e.Pass():
            return f"{who} passes"
        case e.WinAuction():
            return f"{who} wins {event.population} Population for {event.gold} gold"
        case e.NoSale():
            return "There is no bid, and the Population is discarded"
        case e.EndRound():
            return f"Round {view.round} ends"
    return ""


def _card_effect(rules: MadRules, view: State, card: str) -> str:
    if card == WINTER:
        return "there was a strike, so it stays" if view.struck else "nobody struck, so it passes"
    if card == TREATY:
        return "all vote on disarming" if anyone_armed(view) else "nobody has a Nuclear to give up"
    if card == CRISIS:
        return f"{crisis_effect(rules)} for {count(rules.crisis_rounds, 'round')}"
    if card == BOOM:
        return f"{rules.boom_population} Population is auctioned from {rules.opening_bid} gold"
    return "turn order is reversed from the next round on"


def label(rules: MadRules, view: State, move: Event, names: Names) -> Label | None:
    nation = view.nations[getattr(move, "seat", 1) - 1]
    match move:
        case e.GiveUp() if move.card == FACTORY:
            return Label("Give up a Factory", f"earn {rules.factory_income} gold less a turn")
        case e.GiveUp():
            saved = f"lose {rules.nuclear_power} power and save {rules.nuclear_upkeep} gold a turn"
            return Label("Give up a Nuclear", saved)
        case e.HoldFire():
            return Label("Hold fire", "go on to buy" if view.struck else "peace risks no winter")
        case e.Strike():
            target = view.nations[move.target - 1]
            detail = f"{_damage(target, move.power)}; {risk(rules, target, move.power)}"
            return Label(f"Strike {names[move.target]}", detail)
        case e.StrikeBack():
            damage = _damage(view.nations[move.target - 1], move.power)
            return Label("Strike back", f"{damage}; they cannot answer it")
        case e.StandDown():
            return Label("Stand down", "leave the strike unanswered")
        case e.BuyFactory():
            effect = f"earns {rules.factory_income} a turn"
            return Label("Buy a Factory", f"{move.gold} gold: {effect}{_unstaffed(rules, nation)}")
        case e.BuyNuclear():
            effect = f"+{rules.nuclear_power} power, costs {rules.nuclear_upkeep} a turn"
            return Label("Buy a Nuclear", f"{move.gold} gold: {effect}{_unstaffed(rules, nation)}")
        case e.EndTurn():
            return Label("End turn", f"keep {nation.gold} gold")
        case e.Offer():
            terms = f"{goods(given(move))} for {goods(asked(move))}"
            return Label(f"Trade with {names[move.partner]}", terms)
        case e.Refuse():
            return Label("Refuse", "nothing changes hands")
        case e.Accept():
            offer = view.offers[-1]
            fatal = not after_trade(view, offer)[move.seat - 1].cards
            return Label(
                "Accept",
                f"get {goods(given(offer))}; give {goods(asked(offer))}",
                confirm="Give away your last field card, and be out of the game?" if fatal else "",
            )
        case e.Vote() if move.ballot == FOR:
            cost = f"hand in {count(nation.nuclears, NUCLEAR)} for {refund(rules, nation)} gold"
            effect = f"you {cost}" if nation.nuclears else "you have no Nuclear to lose"
            needed = count(votes_needed(rules, view), "vote")
            return Label("Vote for", f"it takes {needed} to disarm everyone; {effect}")
        case e.Vote():
            return Label("Vote against", "if it fails, everyone keeps their Nuclears")
        case e.Bid():
            return Label(f"Bid {move.gold}", f"would leave you {nation.gold - move.gold} gold")
        case e.Pass():
            return Label("Pass", "you cannot bid again in this auction")
    return None


def _damage(target: Nation, hit: int) -> str:
    if hit >= target.cards:
        return "destroys their last card" + "s" * (target.cards > 1)
    return f"destroys {hit} of {target.cards} cards"


def risk(rules: MadRules, target: Nation, hit: int) -> str:
    ways, out_of = answer_odds(target, hit)
    if not ways:
        return "they cannot strike back"
    return (
        f"the chance that they can strike back for {power(rules, target)} is {odds(ways, out_of)}"
    )


def _unstaffed(rules: MadRules, nation: Nation) -> str:
    """A warning if the coming growth would not staff one more building."""
    return (
        ""
        if spare_staff(rules, nation) + rules.growth * rules.staffing > 0
        else "; it would be unstaffed"
    )


def story(rules: MadRules, state: State, names: Names) -> list[str]:
    living = join_with_and((names[seat] for seat in state.living), "nothing")
    if not state.living:
        lines = ["The treaty took every nation's last cards. Nobody wins."]
    elif len(state.living) == 1:
        lines = [f"{living} is the last nation standing."]
    elif state.winters >= rules.winters_to_end:
        lines = [f"Nuclear winter closed over {living}. Nobody wins."]
    else:
        lines = [f"{living} still face each other."]

    records = list(enumerate(state.records, 1))
    if first := min((record.armed_round for _, record in records if record.armed_round), default=0):
        armed = join_with_and(
            names[seat] for seat, record in records if record.armed_round == first
        )
        lines.append(f"The arms race began in round {first}, with {armed}.")
    strikes = count(sum(record.strikes for _, record in records), "strike")
    answers = count(sum(record.counter_strikes for _, record in records), "counter-strike")
    trades = count(sum(record.trades for _, record in records) // 2, "trade")
    lines.append(f"The world saw {strikes}, {answers} and {trades}.")
    if state.history.votes:
        votes = count(state.history.votes, "vote")
        lines.append(f"Of {votes} on disarming, {state.history.treaties or 'none'} passed.")
    fallen = sorted((record.out_round, seat) for seat, record in records if record.out_round)
    return lines + [f"{names[seat]} fell in round {when}." for when, seat in fallen]
