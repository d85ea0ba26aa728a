"""Where each part of the table goes, for a screen's size and what the game draws."""

from collections.abc import Callable

from textual.geometry import Region

from takeback.tui.widgets.base import WIDE

TALL = 34
FEWEST_MOVE_ROWS = 6
FEWEST_LOG_ROWS = 4

Measure = Callable[[int, int], int]
"""The rows that the panels take, given a width and the most that they should."""


def is_roomy(width: int, height: int) -> bool:
    return width >= WIDE and height >= TALL


def side_width(width: int) -> int:
    return min(60, width * 3 // 10) if width >= WIDE else 0


def board_room(width: int, height: int) -> tuple[int, int]:
    """How large a board may grow, leaving room for the panels beside it and the moves."""
    if width >= WIDE:
        return width - side_width(width) - 46, height - 14
    return width - 44, height - 7


def arrange(
    width: int, height: int, board: tuple[int, int] | None, measure: Measure
) -> dict[str, Region]:
    """Regions for `panels`, `moves` and `log`; and for `board` and `lines` where there are such."""
    if width >= WIDE and height >= (board[1] if board else 0) + FEWEST_MOVE_ROWS + 3:
        return _wide(width, height, board, measure)
    if board:
        return _beside_board(width, height, board, measure)
    top = min(measure(width, height - 9), height - 8)
    left = width * 11 // 20
    return {
        "panels": Region(0, 0, width, top),
        "moves": Region(0, top, left, height - top),
        "log": Region(left + 2, top, width - left - 2, height - top),
    }


def _wide(
    width: int, height: int, board: tuple[int, int] | None, measure: Measure
) -> dict[str, Region]:
    side = side_width(width)
    main, lines = width - side - 2, min(10, height // 4)
    regions = {
        "log": Region(main + 2, 0, side, height - lines),
        "lines": Region(main + 2, height - lines, side, lines),
    }
    most = height - max(FEWEST_MOVE_ROWS + 2, height * 3 // 10)
    beside = min(board[0], main - 30) + 1 if board else 0
    top = max(min(measure(main - beside, most), most), board[1] if board else 0)
    if board:
        regions["board"] = Region(0, 0, beside - 1, top)
    regions["panels"] = Region(beside, 0, main - beside, top)
    return regions | {"moves": Region(0, top, main, height - top)}


def _beside_board(
    width: int, height: int, board: tuple[int, int], measure: Measure
) -> dict[str, Region]:
    log_below = height - board[1] > FEWEST_LOG_ROWS
    left = min(max(board[0], width * 9 // 20 if log_below else 0), width - 30)
    x, right = left + 1, width - left - 1
    most = height - FEWEST_MOVE_ROWS - (0 if log_below else FEWEST_LOG_ROWS)
    top = min(measure(right, most), most)
    moves = height - top if log_below else max(FEWEST_MOVE_ROWS, (height - top) * 11 // 20)
    log = Region(x, top + moves, right, height - top - moves)
    return {
        "board": Region(0, 0, left, min(board[1], height)),
        "panels": Region(x, 0, right, top),
        "moves": Region(x, top, right, moves),
        "log": Region(0, board[1], left, height - board[1]) if log_below else log,
    }
