"""Take turns marking a square. Three of your marks in a row, column or diagonal win."""

from takeback.core import Cell, Choose, Event, Frozen, Grid, Label, Names, Over, Prompt, Rules

title = "Tic-tac-toe"
seat_names = ("X", "O")


class Mark(Event, frozen=True, tag="mark"):
    square: int  # 0 to 8, row by row


class State(Frozen, frozen=True):
    board: str = " " * 9
    free: tuple[Mark, ...] = tuple(Mark(square) for square in range(9))
    seat: int = 1
    won: bool = False


def setup(rules: Rules, players: int) -> State:
    return State()


def prompt(rules: Rules, state: State) -> Prompt:
    if state.won:
        return Over("three-in-a-row", winners=(3 - state.seat,))
    return Choose(state.seat, state.free) if state.free else Over("draw")


def reduce(rules: Rules, state: State, event: Mark) -> State:
    square, sign, taken = event.square, seat_names[state.seat - 1], state.free.index(event)
    board = state.board[:square] + sign + state.board[square + 1 :]
    row, column = divmod(square, 3)
    lines = board[3 * row : 3 * row + 3], board[column::3], board[::4], board[2:7:2]
    free = state.free[:taken] + state.free[taken + 1 :]
    return State(board, free, 3 - state.seat, won=sign * 3 in lines)


def label(rules: Rules, view: State, move: Mark, names: Names) -> Label:
    row, column = divmod(move.square, 3)
    return Label(f"Mark {'abc'[column]}{row + 1}", cell=(row, column))


def panels(rules: Rules, view: State, seat: int, names: Names) -> list[Grid]:
    rows = [[Cell(sign) for sign in view.board[start : start + 3]] for start in (0, 3, 6)]
    return [Grid("Board", rows, edges={}, column_names="abc", row_names="123")]
