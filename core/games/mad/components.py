"""What it takes to play on paper."""

from takeback.core import Card, Cards, Panel, Piece, Text

from .deck import full_deck
from .options import MadRules
from .state import BOOM, CRISIS, REVERSAL, TREATY, WINTER

_SPARE = {"Population": 8, "Factory": 6, "Nuclear": 5}
"""For each player. The rules set no limit."""


def components(rules: MadRules, players: int) -> list[Panel | Piece]:
    nation = {
        "Population": (f"Staffs {rules.staffing} buildings.", rules.start_population),
        "Factory": (
            f"**Price:** {rules.factory_price} {{gold}}\nEarns {rules.factory_income} {{gold}} a turn.",
            rules.start_factories,
        ),
        "Nuclear": (
            f"**Price:** {rules.nuclear_price} {{gold}}\nAdds {rules.nuclear_power} to your power, "
            f"and costs {rules.nuclear_upkeep} {{gold}} a turn.",
            0,
        ),
    }
    events = {
        WINTER: "After a round with a strike, this stays on the table. With "
        f"{rules.winters_to_end} there, everybody has lost.",
        TREATY: f"All vote in secret. If {rules.treaty_percent}% say yes, every Nuclear is handed "
        "in for what was paid for it.",
        CRISIS: f"In the next round, buildings cost {rules.crisis_price_factor} times as much, and "
        f"growth is {rules.crisis_growth}.",
        BOOM: f"Auction {rules.boom_population} Population. Bids open at {rules.opening_bid} {{gold}}.",
        REVERSAL: "From the next round, turns go the other way.",
    }
    cards = [
        Card(n, text, count=players * (start + _SPARE[n])) for n, (text, start) in nation.items()
    ]
    on_paper = [
        "Shuffle the Event cards, and shuffle their discards when they run out. Put the Nation cards "
        "in three piles. If a pile runs out, any counter can stand for a card.",
        "To strike, shuffle the target's cards and draw. To vote, hide a coin in your fist for yes.",
    ]
    return [
        Cards("Nation", cards),
        Cards("Event", [Card(name, events[name], count=n) for name, n in full_deck(rules).items()]),
        Text("Setting up", on_paper),
        *(
            Piece(str(worth), "warn", f"{worth} gold", "coin", count=n * players)
            for worth, n in ((1, 8), (5, 4), (20, 2))
        ),
    ]
