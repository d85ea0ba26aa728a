"""The glyphs, and the board as a grid. Panels and the previews of moves share them."""

from takeback.core import Cell, Grid, Names, Span, Square
from takeback.core import Edge as GridEdge

from .board import COLUMNS, Board, Edge, name_of
from .state import COLD, LAKE, MOUNTAIN, RAIN, SEATS, SNOW, THUNDERSTORM, WARM, Mass, State

PAWNS = {1: Span("●", "seat1"), 2: Span("◆", "seat2")}
GOALS = {1: Span("○", "seat1"), 2: Span("◇", "seat2")}
BOTH_PAWNS = Span("&", "strong")
GLYPHS = {
    COLD: Span("C", "cold"),
    WARM: Span("W", "warm"),
    LAKE: Span("≈", "info"),
    MOUNTAIN: Span("▲", "strong"),
    SNOW: Span("*", "good"),
    RAIN: Span("/", "warn"),
    THUNDERSTORM: Span("!", "bad"),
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

    if mass:
        spans = _with_mass(mass, pawns, lake)
    else:
        spans = [GLYPHS[LAKE]] if lake else []
        spans += [PAWNS[seat] for seat in pawns] + [GOALS[seat] for seat in goals]
        spans = spans or _spot_number(board, square)
        spans = [BLANK, *spans, BLANK] if len(spans) == 1 else [*spans, BLANK][:CELL_WIDTH]
    return Cell(spans, "info" if lake else "" if board.is_inner(square) else "dim", note)


def _with_mass(mass: Mass, pawns: list[int], lake: bool) -> list[Span]:
    letter, owner = GLYPHS[mass.kind], Span(str(mass.owner), f"seat{mass.owner}")
    if not pawns:
        return [GLYPHS[LAKE] if lake else BLANK, letter, owner]
    # A pawn takes the lake's place, so a small letter has to show that the lake is there.
    letter = Span(letter.text.lower(), letter.tone) if lake else letter
    return [PAWNS[pawns[0]] if len(pawns) == 1 else BOTH_PAWNS, letter, owner]


def _spot_number(board: Board, square: int) -> list[Span]:
    for spots in (board.west, board.east):
        if square in spots and not board.goals_anywhere:
            return [Span(str(spots.index(square) + 1), "dim")]
    return [BLANK]
