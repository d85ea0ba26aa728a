"""Connect Four, off the kit. With best play the first seat wins."""

from takeback.core import Choose, Event, Frozen, Over

title = "Connect Four"
COLUMNS, ROWS = 7, 6


class Drop(Event, frozen=True, tag="drop"):
    column: int


class State(Frozen, frozen=True):
    columns: tuple[str, ...] = ("",) * COLUMNS
    seat: int = 1
    won: bool = False


def setup(rules, players):
    return State()


def prompt(rules, state):
    if state.won:
        return Over("four-in-a-row", winners=(3 - state.seat,))
    moves = tuple(Drop(n) for n, discs in enumerate(state.columns) if len(discs) < ROWS)
    return Choose(state.seat, moves) if moves else Over("draw")


def reduce(rules, state, event):
    columns, disc, x = list(state.columns), "XO"[state.seat - 1], event.column
    y = len(columns[x])
    columns[x] += disc

    def run(across, up):
        length, i, j = 0, x + across, y + up
        while 0 <= i < COLUMNS and 0 <= j < len(columns[i]) and columns[i][j] == disc:
            length, i, j = length + 1, i + across, j + up
        return length

    won = any(run(a, b) + run(-a, -b) >= 3 for a, b in ((1, 0), (0, 1), (1, 1), (1, -1)))
    return State(tuple(columns), 3 - state.seat, won)
