"""The map, the players, the viewer's hand, and reference cards for a large screen."""

from collections import Counter
from functools import lru_cache

from takeback.core import (
    Card,
    Cards,
    Cell,
    Grid,
    Line,
    Names,
    Panel,
    Piece,
    Span,
    Table,
    Text,
    join_with_and,
    plural,
    replace,
)

from .board import GROUND, HOMES, INFECTION, NO_WAY, Tile, at, board_of, column_name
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
from .hand import boat_waits
from .options import SurvivalistRules
from .state import SAFE, SURVIVOR, UNDEAD, Player, State, closed_until, survivors, viruses_on
from .turn import move_bonus
from .words import zombie_text

_YOU = "█"


def _ground(text: str, tone: str, name: str = "", icon: str = "") -> Piece:
    return Piece(text, tone, name, icon, ground=True)


_STREET = Cell(_ground("· ", "dim"), "dim")
_PLAIN = {
    **dict.fromkeys(HOMES, Cell(_ground("○ ", "", "home"), "dim")),
    "B": Cell(_ground("+ ", "cold", "bridge tile", "arrow"), "cold"),
    "=": Cell(_ground("= ", "cold", "bridge"), "cold"),
    "*": Cell(_ground("**", "good", "Safe Zone", "flag"), "good"),
}
_WALL = Cell("  ")
_HINTS = {"B": ", where you take the bridge or keep to the ring", "*": ", where you win"}


def panels(rules: SurvivalistRules, view: State, seat: int, names: Names) -> list[Panel]:
    shown: list[Panel] = [city(rules, view, seat, names), _players(view, seat, names)]
    if seat:
        shown += _hand(rules, view.players[seat - 1], seat)
    return [
        *shown,
        *_effects(rules, view, names),
        *_open_hands(view, seat, names),
        _race(rules, view, names),
        _fights(rules),
        _supply(rules, view),
        _zombie_cards(rules),
    ]


@lru_cache(maxsize=16)
def _bare(text: str) -> Grid:
    """The map with nothing on it, and the names of its rows and columns."""
    lines = text.splitlines()
    rows = [
        [_bare_cell(mark, (row, column)) for column, mark in enumerate(line, 1)]
        for row, line in enumerate(lines, 1)
    ]
    letters = [column_name(column) for column in range(1, len(lines[0]) + 1)]
    numbers = [f"{row:>2}" for row in range(1, len(lines) + 1)]
    return Grid("City", rows, column_names=letters, row_names=numbers)


def _bare_cell(mark: str, tile: Tile) -> Cell:
    if mark == NO_WAY:
        return _WALL
    note = f"{at(tile)}: {GROUND[mark]}{_HINTS.get(mark, '')}"
    return replace(_PLAIN.get(mark, _STREET), note=note)


def city(rules: SurvivalistRules, view: State, viewer: int, names: Names) -> Grid:
    bare = _bare(rules.board)
    rows = [list(row) for row in bare.rows]
    busy = {*board_of(rules.board).pile_of, *view.zombies, *view.traps}
    busy.update(drop.tile for drop in view.dropped)
    busy.update(player.tile for player in view.players if player.status != SAFE)
    for tile in busy:
        rows[tile[0] - 1][tile[1] - 1] = _cell(rules, view, viewer, tile, names)
    return replace(bare, rows=rows)


def _cell(rules: SurvivalistRules, view: State, viewer: int, tile: Tile, names: Names) -> Cell:
    """A terminal has room for the text of only two things on a tile. Its note lists them all."""
    floor = _floor(rules, view, tile)
    ground, fill = floor.text, floor.fill
    assert isinstance(ground, Piece)
    seats = [s for s, p in enumerate(view.players, 1) if p.tile == tile and p.status != SAFE]
    seats.sort(key=lambda seat: seat != viewer)
    notes, things = [floor.note], list[Piece]()
    for seat in seats:
        is_undead, sign = view.players[seat - 1].status == UNDEAD, _piece(view, seat, viewer)
        notes.append(names[seat] + " (a zombie)" * is_undead)
        things.append(Piece(sign.text, sign.tone, notes[-1], "pawn", seat))

    if zombies := view.zombies.count(tile):
        least, viruses = to_beat(rules, zombies), viruses_on(view, tile)
        virus = f" with {plural(viruses, 'Virus card')}" if viruses else ""
        chance = f"{least} or more wins, {odds(rules, least):.0%}"
        notes.append(f"{plural(zombies, 'zombie')}{virus} ({chance})")
        text = ("V" if viruses else "Z") + (str(zombies) if zombies > 1 else " ")
        name, tone = ("Virus zombie", "warm") if viruses else ("zombie", "bad")
        things.append(Piece(text, tone, name, "zombie", count=zombies))
    drops = [f"{d.card}, left by {names[d.seat]}" for d in view.dropped if d.tile == tile]
    notes += ["a Trap"] * view.traps.count(tile) + drops
    things += [Piece("^ ", "strong", "Trap")] * (tile in view.traps)
    things += [Piece("◆ ", "good", "left card")] * bool(drops)

    if things[1:]:
        signs = [_YOU if p.seat == viewer > 0 else str(p.seat or p.text[0]) for p in things]
        signs[1:] = ["+" if len(seats) > 2 else signs[1], *[""] * len(signs[2:])]
        things = [replace(piece, text=sign) for piece, sign in zip(things, signs, strict=True)]
    if things:
        ground = replace(ground, text="")
    return Cell([ground, *things], fill, "; ".join(notes))


def _floor(rules: SurvivalistRules, view: State, tile: Tile) -> Cell:
    """A tile without the pieces and cards that have been put on it."""
    board = board_of(rules.board)
    mark = board.marks[tile]
    if tile not in board.pile_of or tile in view.razed:
        return _bare_cell("." if tile in view.razed else mark, tile)
    cards, last = view.piles[board.pile_of[tile]], closed_until(view, tile)
    closed = f", closed until round {last} ends" if last else ""
    note = f"{at(tile)}: {GROUND[mark]} with {plural(cards, 'card')}{closed}"
    if mark == INFECTION:
        return replace(
            Cell(_ground("! ", "warn", "Infection tile"), "warn") if cards else _STREET, note=note
        )
    name = GROUND[mark].split()[-1]
    if cards and not last:
        return Cell(_ground(f"{mark} ", "info", name), "info", note)
    return Cell(_ground(f"{mark}×", "dim", f"closed or empty {name}"), "info", note)


def _piece(view: State, seat: int, viewer: int) -> Span:
    undead = view.players[seat - 1].status == UNDEAD
    if seat == viewer:
        return Span(_YOU + ("†" if undead else _YOU), f"seat{seat}")
    return Span(f"{'†' if undead else '@'}{seat}", f"seat{seat}")


def _players(view: State, viewer: int, names: Names) -> Table:
    rows: list[list[Line]] = []
    for seat in view.order:
        player, piece = view.players[seat - 1], _piece(view, seat, viewer)
        name = [
            Piece(f"{piece.text} ", piece.tone, icon="pawn"),
            Span(names[seat][:10], piece.tone),
        ]
        if player.status == SAFE:
            rows.append([name, "", Span("safe", "good"), ""])
        elif player.status == UNDEAD:
            rows.append([name, at(player.tile), Span("zombie", "bad"), ""])
        else:
            clock = Span(f"{player.clock} ill", "bad") if player.infected else str(player.clock)
            rows.append([name, at(player.tile), clock, str(len(player.hand))])
    virus = f" · Virus to round {view.virus_until}" if view.virus_until else ""
    return Table(f"Players{virus}", ("", "at", "clock", "cards"), rows)


def _effects(rules: SurvivalistRules, view: State, names: Names) -> list[Panel]:
    """What lasts for a while, in words. The panel is left out when there is nothing."""
    lines: list[str] = []
    for seat in survivors(view):
        player = view.players[seat - 1]
        bonus = move_bonus(rules, player)
        effects = (
            (bonus, f"moves +{bonus}"),
            (player.shield or player.tank, "cannot be bitten"),
            (player.lost_turns, f"will lose {plural(player.lost_turns, 'turn')}"),
        )
        if told := [words for applies, words in effects if applies]:
            lines.append(f"{names[seat][:12]} {join_with_and(told)}")
    return [Text("In effect", [". ".join(lines)])] if lines else []


def _hand(rules: SurvivalistRules, player: Player, seat: int) -> list[Panel]:
    if player.status != SURVIVOR:
        return []
    cards = [
        Card(card, card_text(rules, card), _tone(card), count)
        for card, count in Counter(player.hand).items()
    ]
    title = f"Your hand, {len(player.hand)} of {rules.hand_limit}"
    if boat_waits(rules, player):
        title += f" · Boat: {plural(player.boat_uses, 'use')}"
    return [Cards(title, cards, seat=seat)]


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


def _race(rules: SurvivalistRules, view: State, names: Names) -> Table:
    to_safety = board_of(rules.board).to_safety
    rows: list[list[Line]] = []
    for seat in view.order:
        player = view.players[seat - 1]
        steps = str(to_safety[player.tile]) if player.status == SURVIVOR else "–"
        counts = player.tally.fights, player.tally.bites, len(player.looted)
        rows.append([Span(names[seat][:12], f"seat{seat}"), steps, *map(str, counts)])
    return Table("The race", ("", "steps left", "fights", "bites", "loots"), rows, extra=True)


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
