"""The signs, and the board as a grid. The panels and the previews of moves share them."""

from takeback.core import Cell, Edge, Grid, Piece, Span, Square

from .board import COLD, LAKE, MOUNTAIN, NOUNS, RAIN, SNOW, SUN, THUNDERSTORM, WARM, Board, name_of

SIGNS = {
    WARM: Piece("W", "warm", "warm", "cloud"),
    COLD: Piece("C", "cold", "cold", "cloud"),
    LAKE: Piece("≈", "info", "lake"),
    MOUNTAIN: Piece("▲", "strong", "mountain"),
    SUN: Piece("o", "warn", "sun"),
    RAIN: Piece("/", "info", "rain"),
    THUNDERSTORM: Piece("!", "bad", "thunderstorm"),
    SNOW: Piece("*", "good", "snow"),
}
COIN = Span("?", "strong")
TINTED_REGIONS = ("NE", "SW")


def grid(board: Board) -> Grid:
    """Weather covers the double lines between regions, so the headings name the halves too."""
    layout = board.layout
    lines, region = range(layout.size), layout.region
    edges: dict[Edge, Span] = {
        (a, b): Span("║" if a[0] == b[0] else "═", "dim")
        for a, b in layout.edges
        if region[a] != region[b]
    }
    edges |= {edge: SIGNS[board.on(edge)] for edge in layout.edges if board.on(edge)}
    edges |= dict.fromkeys(board.undecided(), COIN)
    return Grid(
        "Board",
        [[_cell(board, (row, column)) for column in lines] for row in lines],
        edges,
        column_names=[f"{region[0, c][1]}:{name_of((0, c))[0]}" for c in lines],
        row_names=[f"{region[row, 0][0]}:{row + 1}" for row in lines],
        legend=list(SIGNS.values()),
    )


def _cell(board: Board, square: Square) -> Cell:
    region = board.layout.region[square]
    things = list(filter(None, (board.mass(square), board.landmark(square))))
    holds = " with ".join(f"a {NOUNS[thing]}" for thing in things) or "empty"
    return Cell(
        [SIGNS[thing] for thing in things] or "  ",
        "dim" if region in TINTED_REGIONS else "",
        f"{name_of(square)}, in {region}: {holds}",
    )
