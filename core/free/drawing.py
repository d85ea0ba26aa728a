"""A free table's panels."""

from collections import Counter
from collections.abc import Iterable, Iterator

from takeback.core.contract.panels import Card, Cards, Die, Line, Panel, Piece, Span, Table, Text
from takeback.core.contract.prompts import TABLE, Names
from takeback.core.free.options import TableRules
from takeback.core.free.state import Copy, Place, State
from takeback.core.free.wording import piece_of, place_called
from takeback.core.sheets.tabs import UNKNOWN
from takeback.core.text.grammar import plural


def panels(rules: TableRules, view: State, seat: int, names: Names) -> list[Panel]:
    return list(_panels(rules, view, seat, names))


def _panels(rules: TableRules, view: State, seat: int, names: Names) -> Iterator[Panel]:
    def title(place: Place) -> str:
        said = place_called(place, names, seat).removeprefix("the ")
        return said[:1].upper() + said[1:]

    if view.searching and view.searching[0] == seat:
        deck = view[view.searching[1]]
        yield Cards(title(deck), _stacked(rules, deck.shuffled, "found: "))
    yield Table(
        "Players",
        ["", "hand", *dict(view.counts)],
        [_row(view, s, seat, names) for s in view.seats],
    )
    if view.faces:
        dice = [
            Die(str(face), numerals=sides != 6)
            for face, sides in zip(view.faces, view.dice, strict=False)
        ]
        yield Text(f"{names[view.roller]}'s roll", [[part for die in dice for part in (die, " ")]])
    owners = dict.fromkeys([TABLE, seat, *view.seats])
    decks = view.of_kind("deck", *owners)
    yield Cards(
        "Decks", [card for deck in decks for card in _piles(rules, view, deck, title(deck))]
    )
    for zone in view.of_kind("zone", *owners):
        if zone.cards:
            yield Cards(
                title(zone),
                [_card(rules, copy, piece_of(zone, "", copy.number)) for copy in zone.cards],
            )
    for deck in decks:
        if any(copy.card != UNKNOWN for copy in deck.cards):
            yield Cards(
                f"{title(deck)}, from the top", [_card(rules, c) for c in reversed(deck.cards)]
            )
    for hand in view.of_kind("hand", *owners):
        if hand.owner == seat:
            yield Cards("Your hand", _stacked(rules, hand.cards, "hand: "), seat=seat)
        elif hand.cards and hand.cards[0].card != UNKNOWN:
            yield Cards(title(hand), _stacked(rules, hand.cards, f"{hand.name}: "), extra=True)
    for pile in view.of_kind("discards", *owners):
        if pile.cards[1:]:
            yield Cards(title(pile), _stacked(rules, pile.cards, f"{pile.name}: "), extra=True)


def _row(view: State, seat: int, me: int, names: Names) -> list[Line]:
    counts = (
        Piece(str(ns[seat - 1]), id=f"count: {name}" * (seat == me)) for name, ns in view.counts
    )
    return [Span(names[seat], f"seat{(seat - 1) % 8 + 1}"), str(view.hand(seat).size), *counts]


def _piles(rules: TableRules, view: State, deck: Place, title: str) -> Iterator[Card]:
    yield Card(title, count=deck.size, id=piece_of(deck), hidden=True)
    discards = view.discards_of(deck)
    for top in discards.cards[-1:]:
        face, state = rules.cards.faces.get(top.card), plural(discards.size, "discard")
        yield Card(top.card, face=face, state=state, id=piece_of(discards))


def _card(rules: TableRules, copy: Copy, piece: str = "") -> Card:
    marks = ["face down"] * copy.face_down + ["turned"] * copy.turned
    state = ", ".join(marks + [plural(copy.counters, "counter")] * bool(copy.counters))
    if copy.card == UNKNOWN:
        return Card(UNKNOWN, state=state, id=piece, hidden=True)
    return Card(copy.card, face=rules.cards.faces.get(copy.card), state=state, id=piece)


def _stacked(rules: TableRules, copies: Iterable[Copy], prefix: str) -> list[Card]:
    counts = Counter(copy.card for copy in sorted(copies))
    return [
        Card(c, count=n, face=rules.cards.faces.get(c), id=prefix + c) for c, n in counts.items()
    ]
