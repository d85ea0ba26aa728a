"""A kit game's panels, from what it declares."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from msgspec.structs import replace

from takeback.core.contract import panels as drawn
from takeback.core.contract.defaults import value_text, with_names
from takeback.core.contract.icons import icon_for
from takeback.core.contract.panels import Cards, Die, Gauge, Line, Panel, Piece, Span, Table
from takeback.core.contract.prompts import Names
from takeback.core.kit import scoring
from takeback.core.kit.blueprint import Declared
from takeback.core.kit.choices import has_position
from takeback.core.kit.components import Dice, Marks, Spaces, Stacks
from takeback.core.kit.decks import Deck
from takeback.core.kit.fields import Pawn, Tokens, Track
from takeback.core.kit.maps import Map
from takeback.core.kit.parts import Secret
from takeback.core.kit.pieces import Unseen
from takeback.core.kit.player import Player
from takeback.core.kit.questions import id_of, state_in_words
from takeback.core.kit.world import World
from takeback.core.kit.zones import Hand, Pile, Row, Zone
from takeback.core.sheets.tabs import UNKNOWN
from takeback.core.text.grammar import words

SIGNS = 8
"""So many characters fit on a place, beside the start of its name."""


def panels(world: World, viewer: int, seat: int, names: Names) -> list[Panel]:
    """`viewer` says what may be shown, and `seat` whose hand is laid out."""
    hidden = world.hide_from(viewer) if viewer >= 0 else []
    world.is_drawing = viewer >= 0
    try:
        return list(_panels(world, seat, names))
    finally:
        world.is_drawing = False
        world.show_all(hidden)


def _panels(world: World, seat: int, names: Names) -> Iterator[Panel]:
    blueprint, table = world.blueprint, world.table
    shared = [each for each in blueprint.fields if not each.per_seat]
    own = [each for each in blueprint.fields if each.per_seat]
    yield from (board.grid(_on_board(world, board, names)) for board in blueprint.maps.values())
    for each in shared:
        if isinstance(each.thing, Row):
            yield _cards(words(each.name).capitalize(), getattr(table, each.name), names)
        elif isinstance(each.thing, Spaces):
            yield _spaces(words(each.name).capitalize(), getattr(table, each.name), names)
    if facts := [
        [words(each.name), _cell(table, each, names)] for each in shared if _is_counted(each)
    ]:
        yield Table("Table", (), facts)
    yield _players(world, own, names)
    for each in own:
        if seat and isinstance(each.thing, Hand):
            zone = getattr(world.holders[seat], each.name)
            if not (zone._quiet and world.viewer not in (None, seat)):
                yield _cards(f"{names[seat]}'s {words(each.name)}", zone, names, seat)
    for each in own:
        yield from _before_each(world, each, seat, names)


def _is_counted(each: Declared) -> bool:
    is_drawn = isinstance(each.thing, Row | Marks | Spaces)
    return not is_drawn and not getattr(each.thing, "_quiet", False)


def _cards(title: str, zone: Zone[Any], names: Names, seat: int = 0) -> Cards:
    """Like cards share a place. A hand is shown in the order of the sheet."""
    cards, world = list(zone), zone._world
    if zone._is_sorted:
        order = {name: n for n, name in enumerate(world.kinds)}
        cards.sort(key=lambda card: order.get(card._key, len(order)))
    shown = [_card(card, zone, n, names) for n, card in enumerate(cards)]
    first, counts = {each.id: each for each in shown}, Counter(each.id for each in shown)
    return Cards(title, [replace(first[id], count=n) for id, n in counts.items()], seat=seat)


def _card(card: Any, zone: Zone[Any], position: int, names: Names) -> drawn.Card:
    is_hidden, real = isinstance(card, Unseen), zone._cards[position]
    state = state_in_words(card) if is_hidden or card._zone is not None else ""
    down = "face down" * (not is_hidden and card._slot is not None and card._zone._is_open)
    state = with_names(", ".join(filter(None, [state, down])), names)
    id = id_of(zone, real if has_position(real) else card)
    if is_hidden:
        return drawn.Card(UNKNOWN, state=state, id=id, hidden=True)
    sheets = (getattr(zone._world.table, name) for name in zone._world.blueprint.sheets)
    face = next(sheet.faces[card._key] for sheet in sheets if card._key in sheet.faces)
    return drawn.Card(str(card), face=face, state=state, id=id)


def _spaces(title: str, spaces: Spaces, names: Names) -> Table:
    def row(space: Any) -> list[Line]:
        workers = [
            Piece(f"{names[p.seat]} ", _sign(p.seat).tone, names[p.seat], "worker", p.seat)
            for p in spaces.workers(space)
        ]
        free = Span("○" * min(6, spaces.room(space) - len(workers)), "dim")
        name = Piece(str(space), name=str(space), id=id_of(spaces, space), ground=True)
        return [name, (*workers, free), *([space.face()] if hasattr(space, "face") else [])]

    return Table(title, (), list(map(row, spaces.names)))


def _sign(seat: int) -> Span:
    return Span(str(seat), f"seat{(seat - 1) % 8 + 1}")


def _players(world: World, fields: list[Declared], names: Names) -> Table:
    own, scores = list(filter(_is_counted, fields)), _scores(world)
    rows: list[list[Line]] = []
    for player in world.players:
        sign, mates = _sign(player.seat), [str(p.seat) for p in player.team if p is not player]
        note = " (out)" * player.is_out + f" (with {', '.join(mates)})" * bool(mates)
        who = (sign, " ", Span(names[player.seat], "dim" if player.is_out else sign.tone), note)
        score = scores[player.seat - 1 : player.seat]
        rows.append([who, *score, *(_cell(player, each, names) for each in own)])
    columns = ["", *["score"] * bool(scores), *(words(f.name) for f in own)]
    return Table("Players", columns, rows, seats=[player.seat for player in world.players])


def _scores(world: World) -> list[str]:
    """As far as the viewer can tell. There are none if the score is just one of the counts."""
    reads = type(world.table).score.__code__.co_names
    is_count = len(reads) == 1 and isinstance(
        getattr(world.blueprint.player, reads[0], None), Tokens
    )
    if is_count or not world.blueprint.is_scored:
        return []
    found = []
    for player in world.players:
        world.guessed = False
        try:
            points = scoring.score_of(world, player).points
            found.append(f"{round(points, 1) + 0:g}".replace("-", "−") + "+?" * world.guessed)
        except Exception:  # It needs something that is hidden.
            found.append(UNKNOWN)
    return found


def _cell(holder: Any, each: Declared, names: Names) -> Line:
    thing = each.thing
    try:
        value = getattr(holder, each.name)
    except Secret:
        return UNKNOWN
    if isinstance(thing, Track):
        return Gauge("", value, int(thing.high))
    if isinstance(thing, Pawn):
        return "–" if value is None else thing.on.name(value)
    if isinstance(thing, Dice):
        viewer = holder._world.viewer
        faces = (
            f if viewer is None or seen >> viewer & 1 else UNKNOWN for f, seen, _ in value._items
        )
        dice = (Die(str(f), id=id_of(value, f), numerals=len(thing.faces) > 6) for f in faces)
        return [part for die in dice for part in (" ", die)][1:] or "–"
    if not isinstance(thing, Zone):
        return with_names(value_text(value), names)
    if isinstance(thing, Deck) and (top := [card for card in value.top if card != UNKNOWN]):
        return f"{len(value)}, on top: {', '.join(top)}"
    if isinstance(thing, Pile) and value and not each.per_seat:
        return f"{len(value)}, on top: {value[-1]}"
    return str(len(value))


def _before_each(world: World, zone: Declared, seat: int, names: Names) -> Iterator[Panel]:
    """What lies before each player, or what is known of the others' hands."""
    is_row, title = isinstance(zone.thing, Row), words(zone.name)
    if not (is_row or (isinstance(zone.thing, Hand) and not zone.thing._quiet)):
        return
    for player in world.players:
        held = getattr(player, zone.name)
        if any(is_row or (card != UNKNOWN and player.seat != seat) for card in held):
            panel = _cards(f"{names[player.seat]}'s {title}", held, names)
            yield replace(panel, extra=not (is_row or held._slots))


def _on_board(world: World, board: Map[Any], names: Names) -> dict[Any, list[Span]]:
    found: defaultdict[Any, list[Span]] = defaultdict(list)
    for about in world.seating.owned:
        thing, holder, seat = about.thing, world.holders[about.seat], about.seat
        sign = _sign(seat) if seat else Span(about.name[0].upper(), "strong")
        whose, icon = f"{names[seat]}'s " * bool(seat), icon_for(about.name)
        own = Piece(sign.text, sign.tone, whose + words(about.name), icon, seat)
        if isinstance(thing, Row) and world.has_stateful_cards:
            for card in getattr(holder, about.name):
                for name, pawn in card._state.items():
                    if getattr(pawn, "on", None) is board and getattr(card, name) is not None:
                        piece = replace(own, text=pawn.sign or card[:1], name=whose + card, icon="")
                        found[getattr(card, name)].append(piece)
        if getattr(thing, "on", None) is not board:
            continue
        value = getattr(holder, about.name)
        if not isinstance(thing, Marks):
            pawn = replace(
                own, text=thing.sign or own.text, icon="pawn" if seat else icon or "pawn"
            )
            found[value] += [pawn] * (value is not None)
            continue
        for place, mark in value.items():
            if isinstance(mark, Player):
                sign = _sign(mark.seat)
                piece = Piece(sign.text, sign.tone, names[mark.seat], icon or "disc", mark.seat)
            elif isinstance(thing, Stacks):
                text = f"{'■' if seat else own.text}{mark}"
                piece = replace(own, text=text, icon=icon or "cube", count=mark)
            else:
                piece = Piece(str(mark), own.tone, f"{own.name} {mark}", "", seat)
            found[place].append(piece if piece.seat else replace(piece, tone="warn"))
    return {place: _crowded(signs) for place, signs in found.items() if signs}


def _crowded(signs: list[Any]) -> list[Span]:
    """Where they would not fit in a terminal, like signs are counted, and then the last have no text."""
    if sum(len(sign.text) for sign in signs) <= SIGNS:
        return signs
    kept = [
        replace(s, text=f"{s.text}×{n}", count=s.count * n) if n > 1 else s
        for s, n in Counter(signs).items()
    ]
    lengths = list(accumulate(len(sign.text) for sign in kept))
    if lengths[-1] <= SIGNS:
        return kept
    shown = (
        s if end < SIGNS else replace(s, text="") for s, end in zip(kept, lengths, strict=True)
    )
    return [*shown, Span("…", "dim")]
