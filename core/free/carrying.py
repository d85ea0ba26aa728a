"""What a free table takes from one sheet or one evening to the next."""

import json
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from takeback.core.contract.options import Rules, changed, settings
from takeback.core.contract.rule_changes import sheet_values
from takeback.core.free.events import Restock
from takeback.core.free.options import TableRules, opening_stock, stock_in_sheet
from takeback.core.free.state import State


def set_up_of(values: Mapping[str, Any]) -> dict[str, Any]:
    """Of a session's rules, those that the set-up form asks for."""
    asked = TableRules.__struct_fields__
    return {n: values[n] for n in asked if n in values and n not in ("cards", "started_with")}


def afresh(rules: Rules) -> Rules:
    """For another game, which starts with the decks as the sheet has them now."""
    return replace(rules, started_with="") if isinstance(rules, TableRules) else rules


def in_mid_game(old: TableRules, today: TableRules, players: int) -> Rules:
    """Today's cards, but the old decks, so that all that was played stays as it was. A card that has
    left the sheet keeps its face, for the copies that are in play."""
    kept = today.cards.reader.columns
    gone = {
        name: {c: cell for c, cell in row.items() if c in kept or c == "name"} | {"copies": 0}
        for name, row in old.cards.rows.items()
        if name not in today.cards.rows
    }
    values = set_up_of({name: getattr(old, name) for name in settings(type(old))})
    if (stock := opening_stock(old, players)) != stock_in_sheet(today, players):
        values["started_with"] = json.dumps(stock, indent=0)
    return changed(today, values | sheet_values({**today.cards.rows, **gone}, "cards"))


def restocking(rules: TableRules, state: State, seat: int) -> Restock | None:
    """The move that brings the decks into line with the sheet, if they are not."""
    had = {(card, deck): n for card, deck, n in state.stock}
    wanted = {(card, deck): n for card, deck, n in stock_in_sheet(rules, state.players)}
    gaps = ((*key, wanted.get(key, 0) - had.get(key, 0)) for key in had | wanted)
    changes = tuple(gap for gap in gaps if gap[2])
    return Restock(seat, changes) if changes else None
