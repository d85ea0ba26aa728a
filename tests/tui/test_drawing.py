from itertools import islice

import pytest

from playing import start, walk
from sitting import ALL
from takeback.core import Cell, Gauge, Grid, Span, Table
from takeback.core.contract import defaults
from takeback.core.loading import library
from takeback.tui.drawing.colours import colours_for
from takeback.tui.drawing.curves import plot
from takeback.tui.drawing.grid import Board
from takeback.tui.drawing.packing import pack
from takeback.tui.table import geometry

NAMES = ["The table", "Annabel", "Bob", "Christopher", "Di", "Eve", "Fay", "Gus", "Hal"]


def rows_over(position, seat):
    """By how many rows the panels overflow their place on an 80x24 screen."""
    names = NAMES[: position.players + 1]
    panels = list(position.game.panels(position.rules, position.view(seat), seat, names))
    grid = next((panel for panel in panels if isinstance(panel, Grid)), None)
    board = grid and Board(grid, None, colours_for(), geometry.board_room(80, 22))
    drawn = []

    def measure(width, most):
        drawn[:] = pack(
            [panel for panel in panels if panel is not grid],
            [],
            colours_for(),
            width,
            most,
            False,
            seat,
        )
        assert all(line.cell_len == width for line in drawn)
        return len(drawn)

    regions = geometry.arrange(80, 22, board and (board.width, board.height), measure)
    assert not board or board.width <= regions["board"].width
    return len(drawn) - regions["panels"].height


@pytest.mark.parametrize("game_id", ALL)
def test_a_games_panels_fit_80x24_from_start_to_end(game_id):
    game = library.load(game_id)
    for players in {game.default_players, max(game.players)}:
        for seed, bot in enumerate(["random", game.default_bot]):
            positions = list(islice(walk(start(game_id, players, seed=seed), bot), 3000))
            for position in [*positions[:: len(positions) // 25 + 1], positions[-1]]:
                assert rows_over(position, 1) <= 0, (players, bot, position.round)


def test_a_table_too_wide_for_whole_words_is_turned_on_its_side():
    table = Table("T", ["", "faction", "timber", "granite"], [["Annabel", "Gamblers", "1", "2"]])

    def rows(width):
        return [
            line.plain.split() for line in pack([table], [], colours_for(), width, 9, False)[1:]
        ]

    assert rows(31) == [["faction", "timber", "granite"], ["Annabel", "Gamblers", "1", "2"]]
    assert rows(30) == [["Annabel"], ["faction", "Gamblers"], ["timber", "1"], ["granite", "2"]]


def marked(lines, style):
    return [
        line.plain[span.start : span.end]
        for line in lines
        for span in line.spans
        if span.style == style
    ]


def test_only_what_changed_stands_out():
    before, after = (
        Table("T", ["a", "b"], [["same", Gauge("", n, 5)], [word, "same"]])
        for n, word in ((1, "old"), (2, "new"))
    )
    lines = pack([after], [before], colours_for(), 30, 10, False)
    assert marked(lines, colours_for().changed) == ["2", "new"]
    assert "■■□□□ 2" in lines[2].plain


def test_weather_lies_on_its_edge_and_every_point_maps_back_to_its_square():
    grid = Grid(
        "B",
        [[Cell("a"), "b"], ["c", "d"]],
        {((0, 1), (0, 0)): Span("!"), ((0, 1), (1, 1)): Span("*")},
    )
    board = Board(grid, None, colours_for())
    lines = [line.plain for line in board.lines()]
    assert lines == [" a ! b ", "───┼***", " c │ d "]
    for name, square in {"a": (0, 0), "b": (0, 1), "c": (1, 0), "d": (1, 1)}.items():
        y = next(n for n, line in enumerate(lines) if name in line)
        assert board.square_at(lines[y].index(name), y) == square


@pytest.mark.parametrize(
    ("room", "size"),
    [((40, 15), (31, 15)), ((50, 15), (47, 15)), ((50, 26), (47, 23)), ((70, 35), (63, 31))],
)
def test_a_board_grows_into_its_room_and_a_click_still_finds_its_square(room, size):
    """Eight squares and the seven lines between them, each way."""
    squares = [["X" if (r, c) == (5, 2) else "" for c in range(8)] for r in range(8)]
    board = Board(Grid("B", squares, {}), None, colours_for(), room)
    lines = [line.plain for line in board.lines()]
    assert (len(lines[0]), len(lines)) == size
    (y,) = [n for n, line in enumerate(lines) if "X" in line]
    assert board.square_at(lines[y].index("X"), y) == (5, 2)


@pytest.mark.parametrize(
    ("state", "shown"),
    [
        (7, "state 7"),
        ({"coins": (3, 4), "open": True}, "Annabel 3"),
        ({"board": "XO X     "}, " X │ O "),
        ({"hands": ({"gold": 1}, {"gold": 2}), "deep": {"er": [(1, 2), None]}}, "er ((1, 2), –)"),
    ],
)
def test_the_default_panels_show_any_state(state, shown):
    lines = pack(defaults.panels(None, state, 1, NAMES[:3]), [], colours_for(), 78, 20, False)
    assert any(shown in line.plain for line in lines)


def test_a_curve_is_a_line_and_not_a_block():
    rows = ["".join(stroke for stroke, _ in row) for row in plot({1: [0, 0, 1, 0.5, None]}, 3)]
    assert rows == ["  ╭╮ ", "  │╰ ", "──╯  "]
