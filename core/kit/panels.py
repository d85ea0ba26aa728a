"""A kit game's panels, from what it declares."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from takeback.core.contract import panels as drawn
from takeback.core.contract.defaults import value_text, with_names
from takeback.core.contract.panels import Cards, Gauge, Line, Panel, Span, Table, Text
from takeback.core.contract.prompts import Names
from takeback.core.kit.blueprint import Blueprint, Declared, Reading
from takeback.core.kit.draft import Draft
from takeback.core.kit.fields import Marks, Pawn, Tokens, Track
from takeback.core.kit.maps import Map, Squares
from takeback.core.kit.tabletop import Player, Tabletop
from takeback.core.kit.words import counted
from takeback.core.kit.zones import Deck, Hand, Pile, Row, Zone
from takeback.core.sheets.cards import Card
from takeback.core.sheets.tabs import UNKNOWN
from takeback.core.text.grammar import words


def panels(blueprint: Blueprint, rules: Any, view: Any, seat: int, names: Names) -> list[Panel]:
    with Reading(blueprint, rules, view) as draft:
        table, shared = draft.table, [each for each in blueprint.fields if not each.per_seat]
        maps = blueprint.maps.values()
        found: list[Panel] = [board.grid(_pieces(blueprint, draft, board)) for board in maps]
        rows = (each.name for each in shared if isinstance(each.thing, Row))
        found += [_cards(words(name).capitalize(), getattr(table, name)) for name in rows]
        facts = [
            [words(each.name), _cell(table, each, names)] for each in shared if _is_counted(each)
        ]
        found += [Table("Table", (), facts)] * bool(facts)
        found.append(_players(blueprint, draft, names))
        for each in blueprint.zones:
            if seat and each.per_seat and isinstance(each.thing, Hand):
                zone = getattr(draft.players[seat - 1], each.name)
                found.append(_cards(f"{names[seat]}'s {words(each.name)}", zone))
        for each in blueprint.zones:
            spread, title = list(_spread(draft, each, seat, names)), words(each.name).capitalize()
            if spread and isinstance(each.thing, Hand):
                running = [piece for who, cards in spread for piece in (who, f": {cards}.  ")]
                found.append(Text(f"{title}, as far as known", [running]))
            elif spread:
                found.append(Table(title, (), spread))
        legends = (board.legend() for board in maps if isinstance(board, Squares))
        return found + [Text("Terrain", legend) for legend in legends if legend]


def _is_counted(each: Declared) -> bool:
    return not isinstance(each.thing, Row | Marks) and not getattr(each.thing, "_quiet", False)


def _cards(title: str, zone: Zone[Card]) -> Cards:
    """A hand is shown in the order of the sheet."""
    held = Counter(zone)
    order = held if zone._is_open else [card for card in zone._draft.cards.values() if card in held]
    return Cards(title, [drawn.Card(str(card), card.face(), count=held[card]) for card in order])


def _sign(seat: int) -> Span:
    return Span(str(seat), f"seat{(seat - 1) % 8 + 1}")


def _players(blueprint: Blueprint, draft: Draft, names: Names) -> Table:
    own = [f for f in blueprint.fields if f.per_seat and _is_counted(f)]
    scores = _scores(blueprint, draft)
    rows: list[list[Line]] = []
    for player in draft.players:
        sign, mates = _sign(player.seat), [str(p.seat) for p in player.team if p is not player]
        note = " (out)" * player.is_out + f" (with {', '.join(mates)})" * bool(mates)
        who = (sign, " ", Span(names[player.seat], "dim" if player.is_out else sign.tone), note)
        score = scores[player.seat - 1 : player.seat]
        rows.append([who, *score, *(_cell(player, each, names) for each in own)])
    return Table("Players", ["", *["score"] * bool(scores), *(words(f.name) for f in own)], rows)


def _scores(blueprint: Blueprint, draft: Draft) -> list[str]:
    """As far as the viewer can tell. There are none if the score is just one of the tokens."""
    score = blueprint.table.score
    reads = score.__code__.co_names
    is_token = len(reads) == 1 and isinstance(getattr(blueprint.player, reads[0], None), Tokens)
    if score is Tabletop.score or is_token:
        return []
    try:
        return [f"{round(score(draft.table, p), 1) + 0:g}".replace("-", "−") for p in draft.players]
    except Exception:  # It needs cards that are hidden.
        return []


def _cell(holder: Any, each: Declared, names: Names) -> Line:
    thing, value = each.thing, getattr(holder, each.name)
    if isinstance(thing, Track):
        return Gauge("", value, int(thing.high))
    if isinstance(thing, Pawn):
        return "–" if value is None else thing.on.name(value)
    if not isinstance(thing, Zone):
        return with_names(value_text(value), names)
    if isinstance(thing, Deck) and (top := [card for card in value.top if card != UNKNOWN]):
        return f"{len(value)}, on top: {', '.join(top)}"
    return (
        f"{len(value)}, on top: {value[-1]}"
        if isinstance(thing, Pile) and value and not each.per_seat
        else str(len(value))
    )


def _spread(draft: Draft, zone: Declared, seat: int, names: Names) -> Iterator[tuple[Span, str]]:
    """What lies before each player, or what is known of the others' hands."""
    for player in draft.players if zone.per_seat and isinstance(zone.thing, Row | Hand) else ():
        cards = [card for card in getattr(player, zone.name) if card != UNKNOWN]
        if cards and (isinstance(zone.thing, Row) or player.seat != seat):
            yield Span(names[player.seat], _sign(player.seat).tone), counted(cards)


def _pieces(blueprint: Blueprint, draft: Draft, board: Map[Any]) -> dict[Any, list[Span]]:
    found: defaultdict[Any, list[Span]] = defaultdict(list)
    for each in blueprint.fields:
        if getattr(each.thing, "on", None) is not board:
            continue
        for holder in draft.players if each.per_seat else [draft.table]:
            value, own = (
                getattr(holder, each.name),
                _sign(holder.seat) if holder.seat else Span(each.name[0].upper(), "strong"),
            )
            if isinstance(each.thing, Marks):
                for place, mark in value.items():
                    tone = own.tone if holder.seat else "warn"
                    found[place].append(
                        _sign(mark.seat) if isinstance(mark, Player) else Span(str(mark), tone)
                    )
            elif value is not None:
                found[value].append(Span(each.thing.sign or own.text, own.tone))
    return found
