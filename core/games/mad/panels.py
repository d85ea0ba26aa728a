"""The nations, the world, and whatever is being settled."""

from takeback.core import Gauge, Line, Names, Panel, Span, Table, Text, join_with_and

from .attack import answer_odds
from .auction import allowed_bids
from .deck import full_deck, next_draw, winter_odds
from .options import MadRules
from .state import (
    BOOM,
    CRISIS,
    EVENT_CARDS,
    FACTORY,
    HIT,
    NUCLEAR,
    POPULATION,
    REVERSAL,
    TREATY,
    WINTER,
    State,
    net_income,
    power,
    prices,
    spare_staff,
)
from .trade import asked, given
from .treaty import votes_needed, yet_to_vote
from .words import count, crisis_effect, goods, odds

_NAME_WIDTH = 12
_LONGEST_ROW = 10
"""More cards of a kind than this are drawn as one glyph and a number."""


def panels(rules: MadRules, view: State, seat: int, names: Names) -> list[Panel]:
    names = [_clipped(name) for name in names]
    shown: list[Panel] = [_nations(rules, view, names), _world(rules, view)]
    if view.offers:
        shown.append(_offer(view, names))
    if affair := _affair(rules, view, names):
        # Beneath an offer, a small screen has room for the first line only.
        shown.append(Text(affair.title, affair.lines[:1]) if view.offers else affair)
    shown.append(_fields(view, names))
    if view.to_play and view.nations[view.to_play[0] - 1].nuclears and len(view.living) > 1:
        shown.append(_targets(rules, view, names))
    return [*shown, _deck(rules, view), _reference(rules, view), _record(view, names)]


def _clipped(name: str) -> str:
    """Keeps the end of a long name, which is often all that tells two bots apart."""
    return name if len(name) <= _NAME_WIDTH else f"{name[: _NAME_WIDTH - 3]}…{name[-2:]}"


def _name(view: State, seat: int, names: Names) -> Span:
    return Span(names[seat], f"seat{seat}" if seat in view.living else "dim")


def _nations(rules: MadRules, view: State, names: Names) -> Table:
    rows: list[list[Line]] = []
    for seat, nation in enumerate(view.nations, 1):
        name = _name(view, seat, names)
        if seat not in view.living:
            rows.append([[Span("† ", "dim"), name], Span("out", "dim"), *[""] * 6])
            continue
        spare, net = spare_staff(rules, nation), net_income(rules, nation)
        rows.append(
            [
                ["> " if view.to_play[:1] == (seat,) else "  ", name],
                str(nation.population),
                str(nation.factories),
                str(nation.nuclears),
                Span(str(spare), "warn" if spare < 0 else ""),
                str(nation.gold),
                Span(f"{net:+}", "bad" if net < 0 else ""),
                Span(str(power(rules, nation)), "strong" if nation.nuclears else "dim"),
            ]
        )
    return Table("Nations", ("", "Pop", "Fact", "Nuc", "Room", "Gold", "Net", "Power"), rows)


def _world(rules: MadRules, view: State) -> Text:
    factory, nuclear = prices(rules, view)
    tone = "bad" if view.winters + 1 >= rules.winters_to_end else "cold"
    winters = Gauge("Winters", view.winters, rules.winters_to_end, tone)
    if view.winters >= rules.winters_to_end:
        return Text("World", [winters, Span("Nuclear winter", "bad")])
    if len(view.living) < 2:
        return Text("World", [winters, "The war is over"])
    lines: list[Line] = [
        winters,
        Span("A strike this round", "bad") if view.struck else Span("No strike this round", "dim"),
        f"Winter card next: {winter_odds(rules, view):.0%}",
        f"Factory {factory} gold, Nuclear {nuclear}",
    ]
    if view.crisis:
        lines.append(Span(f"Crisis: prices ×{rules.crisis_price_factor}", "warn"))
    if view.backwards:
        lines.append(Span("Turn order reversed", "info"))
    return Text("World", lines)


def _offer(view: State, names: Names) -> Text:
    offer, waiting = view.offers[-1], len(view.offers) - 1
    return Text(
        f"Offer ({waiting} more waiting)" if waiting else "Offer",
        [
            [_name(view, offer.seat, names), f" gives {goods(given(offer))}"],
            [_name(view, offer.partner, names), f" gives {goods(asked(offer))}"],
        ],
    )


def _affair(rules: MadRules, view: State, names: Names) -> Text | None:
    """The vote, auction or strike in progress."""
    if view.ballots:
        waiting = yet_to_vote(view)
        voters = len(view.living)
        needed = votes_needed(rules, view)
        lines = [
            f"{voters - len(waiting)} of {voters} have voted. It takes {count(needed, 'vote')} to disarm.",
            f"To vote: {join_with_and((names[seat] for seat in waiting), 'nobody')}",
        ]
        return Text(f"Vote: {TREATY}", lines)
    if auction := view.auction:
        lowest = allowed_bids(rules, view, view.living[0]).start
        leads = f"{names[auction.leader]} leads with {auction.bid} gold"
        lines = [
            f"{leads if auction.leader else 'No bid yet'}; the next bid is at least {lowest}",
            f"Still in: {join_with_and((names[seat] for seat in auction.bidders), 'nobody')}",
        ]
        return Text(f"Auction: {rules.boom_population} Population", lines)
    if exchange := view.exchange:
        attacker, target = names[exchange.attacker], names[exchange.target]
        if view.step == HIT:
            news = f"{names[exchange.victim]} has {count(exchange.to_lose, 'card')} still to lose"
        else:
            news = f"{target} may strike back with power {exchange.answer_power}"
        return Text("Strike", [f"{attacker} struck {target}. {news}"])
    return None


def _row(glyph: str, number: int, tone: str) -> Span:
    return Span(glyph * number if number <= _LONGEST_ROW else f"{glyph} ×{number}", tone)


def _fields(view: State, names: Names) -> Table:
    rows = [
        [
            _name(view, seat, names),
            _row("●", nation.population, "good"),
            _row("■", nation.factories, "info"),
            _row("▲", nation.nuclears, "bad"),
        ]
        for seat, nation in enumerate(view.nations, 1)
        if seat in view.living
    ]
    return Table("Field cards", ("", "Population", "Factories", "Nuclears"), rows, extra=True)


def _targets(rules: MadRules, view: State, names: Names) -> Table:
    seat = view.to_play[0]
    hit = power(rules, view.nations[seat - 1])
    rows: list[list[Line]] = [
        [
            _name(view, other, names),
            f"{min(hit, target.cards)} of {target.cards}",
            odds(*answer_odds(target, hit)),
            str(power(rules, target)),
        ]
        for other, target in enumerate(view.nations, 1)
        if other != seat and other in view.living
    ]
    columns = ("", "Loses", "Can answer", "With")
    return Table(f"If {names[seat]} strikes", columns, rows, extra=True)


def _deck(rules: MadRules, view: State) -> Table:
    effects = {
        WINTER: "stays if anybody struck this round",
        TREATY: "a vote to disarm everyone",
        CRISIS: crisis_effect(rules),
        BOOM: f"{rules.boom_population} Population is auctioned",
        REVERSAL: "turn order is reversed",
    }
    left, full = next_draw(rules, view), full_deck(rules)
    rows: list[list[Line]] = [
        [card, f"{left.get(card, 0)}/{full[card]}", Span(effects[card], "dim")]
        for card in EVENT_CARDS
        if full[card]
    ]
    return Table("Event deck", (), rows or [["No cards"]], extra=True)


def _reference(rules: MadRules, view: State) -> Table:
    factory, nuclear = prices(rules, view)
    arms = f"{rules.nuclear_power} power, costs {rules.nuclear_upkeep} a turn"
    rows: list[list[Line]] = [
        [Span(f"● {POPULATION}", "good"), "", f"staffs {count(rules.staffing, 'building')}"],
        [Span(f"■ {FACTORY}", "info"), f"{factory} gold", f"earns {rules.factory_income} a turn"],
        [Span(f"▲ {NUCLEAR}", "bad"), f"{nuclear} gold", arms],
    ]
    return Table("Cards", (), rows, extra=True)


def _record(view: State, names: Names) -> Table:
    rows: list[list[Line]] = [
        [
            _name(view, seat, names),
            *map(str, (record.strikes, record.counter_strikes, record.times_struck, record.trades)),
        ]
        for seat, record in enumerate(view.records, 1)
    ]
    return Table("So far", ("", "Strikes", "Answers", "Struck", "Trades"), rows, extra=True)
