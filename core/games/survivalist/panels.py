"""The map, the players, the viewer's hand, and reference cards for a large screen."""

from collections import Counter
from functools import lru_cache

from takeback.core import (
    Card,
    Cards,
    Cell,
    Gauge,
    Grid,
    Line,
    Names,
    Panel,
    Span,
    Table,
    Text,
    plural,
)

from .board import BUILDINGS, HOMES, INFECTION, Tile, board_of
from .cards import (
    ACTION_BACK,
    CLOCK,
    MEDICINE,
    MOVE,
    SCRAP_BACK,
    WEAPONS,
    ZOMBIE,
    card_text,
)
from .fights import odds, to_beat
from .options import SurvivalistRules
from .state import SAFE, SURVIVOR, UNDEAD, Player, State, closed_until, viruses_on
from .turn import move_bonus
from .words import ground, zombie_text

_STREET = Cell("· ", "dim")
_PLAIN = {
    **dict.fromkeys(HOMES, Cell("○ ", "dim", "home")),
    "B": Cell(Span("+ ", "cold"), "cold", "bridge tile: take the bridge, or keep to the ring"),
    "=": Cell(Span("= ", "cold"), "cold"),
    "*": Cell(Span("**", "good"), "good", "Safe Zone: step in to win"),
}
_WALL = Cell("  ")

_LEGEND: tuple[tuple[Span, str], ...] = (
    (Span("@1", "seat1"), "survivor"),
    (Span("†1", "seat1"), "zombie player"),
    (Span("Z2", "bad"), "2 zombies"),
    (Span("V2", "bad"), "with a Virus"),
    (Span("H3", "info"), "hospital, 3 cards"),
    (Span("S3", "info"), "supplies"),
    (Span("A3", "info"), "armory"),
    (Span("H×", "dim"), "contaminated"),
    (Span("!3", "warn"), "Infection tile"),
    (Span("**", "good"), "Safe Zone"),
    (Span("·"), "street"),
    (Span("=", "cold"), "bridge"),
    (Span("◆", "good"), "card"),
    (Span("^", "strong"), "trap"),
    (Span("◇", "good"), "no bites"),
    (Span("z", "warn"), "loses a turn"),
)


def panels(rules: SurvivalistRules, view: State, seat: int, names: Names) -> list[Panel]:
    shown: list[Panel] = [_map(rules, view, names), _players(rules, view, names)]
    if seat:
        shown += _hand(rules, view.players[seat - 1])
    return [
        *shown,
        *_open_hands(view, seat, names),
        _legend(),
        _race(rules, view, names),
        _fights(rules),
        _supply(rules, view),
        _zombie_cards(rules),
    ]


@lru_cache(maxsize=16)
def _bare(text: str) -> tuple[tuple[Cell, ...], ...]:
    return tuple(
        tuple(_WALL if mark == "#" else _PLAIN.get(mark, _STREET) for mark in line)
        for line in text.splitlines()
    )


def _map(rules: SurvivalistRules, view: State, names: Names) -> Grid:
    rows = [list(row) for row in _bare(rules.board)]
    busy = {*board_of(rules.board).pile_of, *view.zombies, *view.traps}
    busy.update(drop.tile for drop in view.dropped)
    busy.update(player.tile for player in view.players if player.status != SAFE)
    for tile in busy:
        row = rows[tile[0] - 1]
        row[tile[1] - 1] = _cell(rules, view, tile, row[tile[1] - 1], names)
    return Grid("City", rows)


def _cell(rules: SurvivalistRules, view: State, tile: Tile, bare: Cell, names: Names) -> Cell:
    """Two characters cannot show all that may share a tile, so the note does."""
    board = board_of(rules.board)
    mark, notes = board.marks[tile], []
    seats = [s for s, p in enumerate(view.players, 1) if p.tile == tile and p.status != SAFE]
    notes += [names[s] + " (zombie)" * (view.players[s - 1].status == UNDEAD) for s in seats]
    text, fill, under = bare.text, bare.fill, Span(" ")

    zombies, viruses = view.zombies.count(tile), viruses_on(view, tile)
    if zombies:
        least, virus = to_beat(rules, zombies), f", {viruses} Virus" if viruses else ""
        notes.append(f"{plural(zombies, 'zombie')}{virus}: {least}+ wins, {odds(rules, least):.0%}")
    if tile in board.pile_of and tile not in view.razed:
        cards, last = view.piles[board.pile_of[tile]], closed_until(view, tile)
        tone = "dim" if last or not cards else "warn" if mark == INFECTION else "info"
        text, under = Span(mark + ("×" if last else str(cards)), tone), Span(mark, tone)
        fill = "info" if mark in BUILDINGS else "warn" if cards else fill
        closed = f", contaminated through round {last}" if last else ""
        notes.append(f"{ground(rules, view, tile)}, {plural(cards, 'card')}{closed}")
    elif bare.note:
        notes.append(bare.note)

    drops = [
        f"{drop.card}, left by {names[drop.seat]}" for drop in view.dropped if drop.tile == tile
    ]
    traps = ["a Trap"] * view.traps.count(tile)
    notes += traps + drops
    things = [Span("^", "strong")] * bool(traps) + [Span("◆", "good")] * bool(drops)
    if things:
        text = [*things, under][:2] if under.text == " " else [under, things[-1]]
    if zombies:
        kind, fill = Span("V" if viruses else "Z", "bad"), "bad"
        text = [kind, things[-1] if things and zombies == 1 else Span(str(zombies), "bad")]
    if seats:
        first, *others = (Span(str(seat), f"seat{seat}") for seat in seats)
        fill = first.tone
        if others:
            text = [first, others[0] if len(others) == 1 else Span("+", "strong")]
        elif zombies and view.players[seats[0] - 1].status == SURVIVOR:
            text = [first, Span("V" if viruses else "Z", "bad")]
        else:
            undead = view.players[seats[0] - 1].status == UNDEAD
            text = Span(("†" if undead else "@") + first.text, first.tone)
    return Cell(text, fill, "; ".join(notes))


def _players(rules: SurvivalistRules, view: State, names: Names) -> Table:
    rows: list[list[Line]] = []
    for seat in view.order:
        player = view.players[seat - 1]
        name = Span(f"{seat} {names[seat][:8]}", f"seat{seat}")
        if player.status != SURVIVOR:
            fate = Span("safe: won", "good") if player.status == SAFE else Span("† zombie", "bad")
            rows.append([name, fate, "", ""])
            continue
        most = max(rules.clock_max, player.clock)
        clock = Gauge("", player.clock, most, "bad" if player.infected else "good")
        rows.append([name, clock, f"◆{len(player.hand)}", _marks(rules, player)])
    title = "Immunity clock, ◆ cards held"
    if view.virus_until:
        title = f"Clock · Virus through round {view.virus_until}"
    return Table(title, (), rows)


def _marks(rules: SurvivalistRules, player: Player) -> Line:
    bonus = move_bonus(rules, player)
    marks = (
        (player.infected, Span("ill", "bad")),
        (player.shield or player.tank, Span("◇", "good")),
        (bonus, Span(f"+{bonus}", "info")),
        (player.lost_turns, Span("z", "warn")),
    )
    return [mark for applies, mark in marks if applies] or ""


def _hand(rules: SurvivalistRules, player: Player) -> list[Panel]:
    if player.status != SURVIVOR:
        return []
    cards = [
        Card(card, card_text(rules, card), _tone(card), count)
        for card, count in Counter(player.hand).items()
    ]
    title = f"Your hand, {len(player.hand)} of {rules.hand_limit}"
    if player.boat_uses:
        title += f" · Boat: {plural(player.boat_uses, 'use')}"
    return [Cards(title, cards) if cards else Text(title, [Span("no cards", "dim")])]


def _tone(card: str) -> str:
    if card in CLOCK or card in MEDICINE:
        return "good"
    return "warm" if card in WEAPONS else "cold" if card in MOVE else ""


def _open_hands(view: State, viewer: int, names: Names) -> list[Panel]:
    """The other survivors' hands, when the designer has revealed all."""
    lines = [
        f"{names[seat]}: {', '.join(player.hand)}"
        for seat, player in enumerate(view.players, 1)
        if seat != viewer and player.status == SURVIVOR
        if player.hand and player.hand[0] not in (ACTION_BACK, SCRAP_BACK)
    ]
    return [Text("Open hands", lines, extra=bool(viewer))] if lines else []


def _legend() -> Table:
    pairs = zip(_LEGEND[::2], _LEGEND[1::2], strict=True)
    return Table("Legend", (), [[*left, *right] for left, right in pairs], extra=True)


def _race(rules: SurvivalistRules, view: State, names: Names) -> Table:
    to_safety = board_of(rules.board).to_safety
    rows: list[list[Line]] = []
    for seat in view.order:
        player = view.players[seat - 1]
        steps = str(to_safety[player.tile]) if player.status == SURVIVOR else "–"
        counts = player.tally.fights, player.tally.bites, len(player.looted)
        rows.append([Span(names[seat][:12], f"seat{seat}"), steps, *map(str, counts)])
    return Table("The race", ("", "to go", "fights", "bites", "loots"), rows, extra=True)


def _fights(rules: SurvivalistRules) -> Table:
    rows = []
    for zombies in range(1, min(rules.stack_limit, 4) + 1):
        least = to_beat(rules, zombies)
        chances = (f"{odds(rules, least - bonus):.0%}" for bonus in range(4))
        rows.append([str(zombies), f"{least}+", *chances])
    return Table("Fight odds", ("zombies", "roll", "bare", "+1", "+2", "+3"), rows, extra=True)


def _supply(rules: SurvivalistRules, view: State) -> Table:
    hidden = sum(player.hand.count(SCRAP_BACK) for player in view.players)
    draw_pile = view.first_pile + sum(view.zombie_remade)
    rows = [
        ("Scrap cards", f"{sum(view.scrap_deck) - hidden} to draw"),
        ("Action cards", f"{sum(view.piles[: len(board_of(rules.board).buildings)])} to loot"),
        ("Zombie cards", f"{draw_pile} to draw"),
        ("Zombie pieces", f"{len(view.zombies)} out, {view.spare} spare"),
    ]
    return Table("Supply", (), rows, extra=True)


def _zombie_cards(rules: SurvivalistRules) -> Table:
    rows = [(card, zombie_text(rules, card, by_player=False)) for card in ZOMBIE]
    return Table("At the end of a round", (), rows, extra=True)
