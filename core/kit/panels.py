"""A kit game's panels, from what it declares."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from takeback.core.contract import panels as drawn
from takeback.core.contract.defaults import value_text, with_names
from takeback.core.contract.panels import Cards, Gauge, Line, Panel, Span, Table, Text
from takeback.core.contract.prompts import Names
from takeback.core.kit import scoring
from takeback.core.kit.blueprint import Declared
from takeback.core.kit.components import Dice, Marks, Spaces, Stacks
from takeback.core.kit.decks import Deck
from takeback.core.kit.fields import Pawn, Tokens, Track
from takeback.core.kit.maps import Map, Squares
from takeback.core.kit.parts import Secret
from takeback.core.kit.pieces import Unseen
from takeback.core.kit.player import Player
from takeback.core.kit.questions import state_in_words
from takeback.core.kit.words import counted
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
    yield from (board.grid(_on_board(world, board)) for board in blueprint.maps.values())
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
                yield _cards(f"{names[seat]}'s {words(each.name)}", zone, names)
    for each in own:
        yield from _before_each(world, each, seat, names)
    legends = (board.legend() for board in blueprint.maps.values() if isinstance(board, Squares))
    yield from (Text("Terrain", legend) for legend in legends if legend)


def _is_counted(each: Declared) -> bool:
    is_drawn = isinstance(each.thing, Row | Marks | Spaces)
    return not is_drawn and not getattr(each.thing, "_quiet", False)


def _cards(title: str, zone: Zone[Any], names: Names) -> Cards:
    """Like cards share a place. A hand is shown in the order of the sheet."""
    cards, kinds = list(zone), list(zone._world.kinds)
    if zone._is_sorted:
        cards.sort(key=lambda card: kinds.index(card._key) if card._key in kinds else len(kinds))
    faces = Counter(_face(card, names) for card in cards)
    if zone._slots and not zone._is_sorted:  # Such cards are chosen by their positions.
        return Cards(title, [drawn.Card(*_face(card, names)) for card in cards])
    return Cards(title, [drawn.Card(*face, count=count) for face, count in faces.items()])


def _face(card: Any, names: Names) -> tuple[str, str]:
    if isinstance(card, Unseen):
        return UNKNOWN, with_names(state_in_words(card), names)
    down = "face down" * (card._slot is not None and card._zone._is_open)
    state = state_in_words(card) if card._zone is not None else ""
    return str(card), with_names(" · ".join(filter(None, [card.face(), state, down])), names)


def _spaces(title: str, spaces: Spaces, names: Names) -> Table:
    def row(space: Any) -> list[Line]:
        workers = [Span(f"{names[p.seat]} ", _sign(p.seat).tone) for p in spaces.workers(space)]
        free = Span("○" * min(6, spaces.room(space) - len(workers)), "dim")
        return (
            [str(space), (*workers, free), *[space.face()] * hasattr(space, "face")]
            if hasattr(space, "face")
            else [str(space), (*workers, free)]
        )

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
    return Table("Players", ["", *["score"] * bool(scores), *(words(f.name) for f in own)], rows)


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
            face if viewer is None or seen >> viewer & 1 else UNKNOWN
            for face, seen, _ in value._items
        )
        return " ".join(map(str, faces)) or "–"
    if not isinstance(thing, Zone):
        return with_names(value_text(value), names)
    if isinstance(thing, Deck) and (top := [card for card in value.top if card != UNKNOWN]):
        return f"{len(value)}, on top: {', '.join(top)}"
    if isinstance(thing, Pile) and value and not each.per_seat:
        return f"{len(value)}, on top: {value[-1]}"
    return str(len(value))


def _before_each(world: World, zone: Declared, seat: int, names: Names) -> Iterator[Panel]:
    """What lies before each player, or what is known of the others' hands."""
    is_row, title, spread = isinstance(zone.thing, Row), words(zone.name), []
    if not (is_row or (isinstance(zone.thing, Hand) and not zone.thing._quiet)):
        return
    for player in world.players:
        held = getattr(player, zone.name)
        cards = [card for card in held if is_row or card != UNKNOWN]
        if not (cards and (is_row or player.seat != seat)):
            continue
        if held._slots or (is_row and any(card._state for card in cards)):
            yield _cards(f"{names[player.seat]}'s {title}", held, names)
        else:
            spread.append((Span(names[player.seat], _sign(player.seat).tone), counted(cards)))
    if spread and is_row:
        yield Table(title.capitalize(), (), spread)
    elif spread:
        running = [piece for who, cards in spread for piece in (who, f": {cards}.  ")]
        yield Text(f"{title.capitalize()}, as far as known", [running], extra=True)


def _on_board(world: World, board: Map[Any]) -> dict[Any, list[Span]]:
    found: defaultdict[Any, list[Span]] = defaultdict(list)
    for about in world.seating.owned:
        thing, holder = about.thing, world.holders[about.seat]
        own = _sign(about.seat) if about.seat else Span(about.name[0].upper(), "strong")
        if isinstance(thing, Row) and world.has_stateful_cards:
            for card in getattr(holder, about.name):
                for name, pawn in card._state.items():
                    if getattr(pawn, "on", None) is board and getattr(card, name) is not None:
                        found[getattr(card, name)].append(Span(pawn.sign or card[:1], own.tone))
        if getattr(thing, "on", None) is not board:
            continue
        value = getattr(holder, about.name)
        if isinstance(thing, Marks):
            for place, mark in value.items():
                text = (
                    f"{'■' if about.seat else own.text}{mark}"
                    if isinstance(thing, Stacks)
                    else str(mark)
                )
                tone = own.tone if about.seat else "warn"
                found[place].append(
                    _sign(mark.seat) if isinstance(mark, Player) else Span(text, tone)
                )
        elif value is not None:
            found[value].append(Span(thing.sign or own.text, own.tone))
    return {place: _crowded(signs) for place, signs in found.items()}


def _crowded(signs: list[Span]) -> list[Span]:
    """Where they would not fit, like signs are counted, and then the last are left out."""
    if sum(len(sign.text) for sign in signs) <= SIGNS:
        return signs
    kept = [Span(f"{s.text}×{n}" if n > 1 else s.text, s.tone) for s, n in Counter(signs).items()]
    while sum(len(sign.text) for sign in kept) > SIGNS:
        kept[-2:] = [Span("…")]
    return kept
