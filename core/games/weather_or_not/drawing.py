"""The glyphs, and the board as a grid. Panels and the previews of moves share them."""

from takeback.core import Cell, Grid, Names, Piece, Span, Square, replace
from takeback.core import Edge as GridEdge

from .board import COLUMNS, Board, Edge, name_of
from .state import COLD, LAKE, MOUNTAIN, RAIN, SEATS, SNOW, THUNDERSTORM, WARM, Mass, State

PAWNS = {s: Piece(sign, f"seat{s}", f"pawn {s}", "pawn", s) for s, sign in enumerate("●◆", 1)}
GOALS = {s: Piece(sign, f"seat{s}", f"goal {s}", "flag", s) for s, sign in enumerate("○◇", 1)}
GLYPHS = {
    COLD: Piece("C", "cold", "cold mass", "cloud"),
    WARM: Piece("W", "warm", "warm mass", "cloud"),
    LAKE: Piece("≈", "info", "lake", ground=True),
    MOUNTAIN: Piece("▲", "strong", "mountain"),
    SNOW: Piece("*", "good", "snow"),
    RAIN: Piece("/", "warn", "rain"),
    THUNDERSTORM: Piece("!", "bad", "thunderstorm"),
}
BLANK = Span(" ")
CELL_WIDTH = 3


def cell_of(board: Board, square: int) -> Square:
    """The grid's row and column. Row 1 is at the bottom, as in chess."""
    return board.size - square % 10, square // 10 - 1


def line_of(board: Board, edge: Edge) -> GridEdge:
    return cell_of(board, edge[0]), cell_of(board, edge[1])


def grid(board: Board, view: State, names: Names) -> Grid:
    lines = range(1, board.size + 1)
    return Grid(
        "Board",
        [[_cell(board, view, 10 * col + row, names) for col in lines] for row in reversed(lines)],
        edges={line_of(board, marker.edge): GLYPHS[marker.kind] for marker in view.weather},
        column_names=tuple(COLUMNS[: board.size]),
        row_names=[str(row) for row in reversed(lines)],
    )


def _cell(board: Board, view: State, square: int, names: Names) -> Cell:
    pawns = [seat for seat in SEATS if view.players[seat - 1].pawn == square]
    goals = [seat for seat in SEATS if view.players[seat - 1].goal == square]
    mass, lake = view.mass_on(square), square in view.lakes

    notes = [f"{names[seat]}'s pawn" for seat in pawns]
    notes += [f"{names[seat]}'s goal" for seat in goals]
    notes += [f"{names[mass.owner]}'s {mass.kind} mass"] if mass else []
    notes += ["a lake"] if lake else []
    note = f"{name_of(square)}: {', '.join(notes)}" if notes else name_of(square)

    spans: list[Span]
    if mass:
        spans = _with_mass(mass, pawns, lake)
    else:
        spans = [GLYPHS[LAKE]] if lake else []
        spans += [PAWNS[seat] for seat in pawns] + [GOALS[seat] for seat in goals]
        spans = spans or _spot_number(board, square)
        spans = [BLANK, *spans, BLANK] if len(spans) == 1 else [*spans, BLANK][:CELL_WIDTH]
    return Cell(spans, "info" if lake else "" if board.is_inner(square) else "dim", note)


def _with_mass(mass: Mass, pawns: list[int], lake: bool) -> list[Span]:
    """A pawn takes the lake's place in a terminal, so a small letter has to show that the lake is there."""
    glyph = GLYPHS[mass.kind]
    letter = glyph.text.lower() if lake and pawns else glyph.text
    air = replace(
        glyph, text=f"{letter}{mass.owner}", name=f"{glyph.name} {mass.owner}", seat=mass.owner
    )
    under = (
        [replace(GLYPHS[LAKE], text="") if pawns else GLYPHS[LAKE]]
        if lake
        else [BLANK] * (not pawns)
    )
    both = [replace(PAWNS[1], text="&"), replace(PAWNS[2], text="")]
    return [*under, *(both if pawns[1:] else [PAWNS[seat] for seat in pawns]), air]


def _spot_number(board: Board, square: int) -> list[Span]:
    for spots in (board.west, board.east):
        if square in spots and not board.goals_anywhere:
            return [Span(str(spots.index(square) + 1), "dim")]
    return [BLANK]
