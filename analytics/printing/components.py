"""What is in a game's box: its decks, boards, tokens and the sheets to write on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random

from msgspec import Struct, field
from msgspec.structs import replace

from takeback.core.bots.names import plain_bots
from takeback.core.contract.errors import GameError
from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules, sheets_of
from takeback.core.contract.panel_checks import check_panels
from takeback.core.contract.panels import (
    Cards,
    Cell,
    Face,
    Grid,
    Panel,
    Piece,
    Span,
    Table,
    parts_of,
)
from takeback.core.contract.prompts import TABLE, Choose, Over
from takeback.core.engine.position import Position
from takeback.core.engine.stepping import Stepper
from takeback.core.free.options import TableRules, decks_named
from takeback.core.sheets.cards import CardSet
from takeback.core.sheets.faces import faces_of
from takeback.core.text.grammar import words

SAMPLE_GAMES = 6
MOST_STEPS = 400
SCORE_ROWS = 20


class Printed(Struct, frozen=True):
    deck: str
    name: str
    """It tells two cards apart that have one name on their faces."""
    face: Face
    copies: int
    cells: dict[str, str] = {}
    """For a template."""
    tab: str = ""


class Box(Struct):
    cards: list[Printed] = field(default_factory=list)
    panels: list[Panel] = field(default_factory=list)
    tokens: list[Piece] = field(default_factory=list)


def box_of(game: Game, rules: Rules, players: int) -> Box:
    if not game.has_rules:
        return Box(list(_of_sheets(game, rules, players, Counter())))
    if game.components:
        with game.errors_located():
            given = list(game.components(rules, players))
            panels = [each for each in given if not isinstance(each, Piece)]
            check_panels(panels)
        decks = [panel for panel in panels if isinstance(panel, Cards)]
        others: list[Panel] = [panel for panel in panels if not isinstance(panel, Cards)]
        box = Box(list(_of_panels(decks)), others, [p for p in given if isinstance(p, Piece)])
        if not decks:
            box.cards += _of_sheets(game, rules, players, Counter())
        return box
    games = [list(_played(game, rules, players, seed)) for seed in range(SAMPLE_GAMES)]
    dealt: Counter[str] = Counter()
    for start in (start for positions in games for start in positions[:1] if game.cards_in_play):
        assert game.cards_in_play
        dealt |= Counter(game.cards_in_play(rules, start.state))
    box = Box(list(_of_sheets(game, rules, players, dealt)))
    _add_boards(box, [[_boards_at(position) for position in positions] for positions in games])
    box.panels.append(
        _score_pad(game, players, [end for positions in games for end in positions[-1:]])
    )
    return box


def _of_sheets(game: Game, rules: Rules, players: int, dealt: Counter[str]) -> Iterator[Printed]:
    """Where set-up makes more copies than the sheet has, as of a deck for each player, it decides."""
    for option, sheet in sheets_of(rules).items():
        assert isinstance(sheet, CardSet)
        cards = sheet.for_players(players).kinds
        own: Sequence[str] = ()
        if isinstance(rules, TableRules):
            own = decks_named(rules.own_decks, [card.deck for card in cards])
        for card, (name, row) in zip(cards, sheet.rows.items(), strict=True):
            deck = words(option).capitalize() if game.has_rules else card.deck
            copies = max(card.copies * (players if deck in own else 1), dealt[str(card)])
            cells = {column: str(cell) for column, cell in row.items()} | sheet.reader.looks.get(
                name, {}
            )
            tab = sheet.reader.tabs.get(deck, sheet.reader.tab)
            yield Printed(deck, str(card), sheet.faces[str(card)], copies, cells, tab)


def _of_panels(decks: Sequence[Cards]) -> Iterator[Printed]:
    cards = [(deck.title, card) for deck in decks for card in deck.cards]
    faces = faces_of([(card.name, {"type": title, "text": card.text}) for title, card in cards])
    for (title, card), face in zip(cards, faces, strict=True):
        yield Printed(title, card.name, card.face or face, card.count)


def _played(game: Game, rules: Rules, players: int, seed: int) -> Iterator[Position]:
    """The decisions of a game of random moves, once it is set up, and its end."""
    rng, bot = Random(seed), plain_bots(game)["random"]
    with suppress(GameError):  # A game that cannot be played yet can still be printed.
        stepper = Stepper(Position.start(game, rules, players, seed))
        for _ in range(MOST_STEPS * 10):
            position = stepper.position
            if isinstance(position.prompt, Choose | Over) and position.round:
                yield position
            if isinstance(position.prompt, Over) or position.progress.moves > MOST_STEPS:
                return
            stepper.take(stepper.next(bot, rng, "random"))


def _boards_at(position: Position) -> list[Grid]:
    game = position.game
    names = ["The table", *map(game.seat_name, range(1, position.players + 1))]
    with game.errors_located():
        panels = game.panels(position.rules, position.view(TABLE), TABLE, names)
    return [panel for panel in panels if isinstance(panel, Grid)]


def _add_boards(box: Box, games: list[list[list[Grid]]]) -> None:
    """A board is printed without its pieces. Of each there are as many tokens as stood on it at once."""
    most: Counter[Piece] = Counter()
    for boards in (boards for moments in games for boards in moments):
        lines = [c.text for b in boards for row in b.rows for c in row if isinstance(c, Cell)]
        now: Counter[Piece] = Counter()
        for part in (part for line in lines for part in parts_of(line)):
            if piece := _as_piece(part):
                now[replace(piece, count=1, id="", text=piece.text * (not piece.name))] += (
                    piece.count
                )
        most |= now
    for piece, count in sorted(most.items(), key=lambda each: each[0].tone):
        of_seats = (
            n for other, n in most.items() if piece.seat and other.seat and other.icon == piece.icon
        )
        box.tokens.append(replace(piece, count=max([count, *of_seats])))
    for board in islice((b for moments in games[:1] for boards in moments[:1] for b in boards), 4):
        rows = [[_cleared(cell) for cell in row] for row in board.rows]
        box.panels.append(replace(board, rows=rows))


def _as_piece(part: object) -> Piece | None:
    """In a game that draws with letters alone, a short sign in a seat's colour is a piece."""
    if isinstance(part, Piece):
        return None if part.ground else part
    is_sign = isinstance(part, Span) and part.tone.startswith("seat") and len(part.text.strip()) < 3
    return Piece(part.text.strip(), part.tone) if is_sign and isinstance(part, Span) else None


def _cleared(cell: Cell | str) -> Cell | str:
    if isinstance(cell, str):
        return cell
    return replace(cell, text=[part for part in parts_of(cell.text) if not _as_piece(part)])


def _score_pad(game: Game, players: int, ends: Sequence[Position]) -> Table:
    parts: dict[str, object] = {}
    for end in ends if game.score_parts else ():
        with suppress(GameError), game.errors_located():
            parts |= {name: 0 for seat in game.score_parts(end.rules, end.state) for name in seat}
    rounds = [f"{game.round_name} {n}" for n in range(1, SCORE_ROWS + 1)]
    rows = [words(name).capitalize() for name in parts] if len(parts) > 1 else rounds
    columns = ["", *map(game.seat_name, range(1, players + 1))]
    return Table("Score pad", columns, [[row, *[""] * players] for row in (*rows, "Total")])
