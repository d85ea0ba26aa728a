"""What it takes to play on paper."""

from takeback.core import Gauge, Gauges, Panel, Piece, Text, replace

from .board import board_of
from .drawing import GLYPHS, GOALS, PAWNS, grid
from .options import WeatherRules
from .state import COLD, MOUNTAIN, SEATS, WARM, State

_OF_EACH = 8
"""The rules set no limit."""


def components(rules: WeatherRules, players: int) -> list[Panel | Piece]:
    setting_up = [
        "You need a four-sided die"
        + ", and a chess clock" * bool(rules.clock_seconds)
        + ". Player 1 "
        "starts on the west side and player 2 on the east. The die gives the number of each start and goal.",
        "Lay weather on the line between two squares.",
    ]
    setting_up += [
        f"Put {rules.start_masses} masses of each player and {rules.start_lakes} lakes on inner squares, at random."
    ] * bool(rules.start_masses or rules.start_lakes)
    masses = [
        replace(
            GLYPHS[kind],
            tone=f"seat{seat}",
            icon="snow" if kind == COLD else "fire",
            count=_OF_EACH,
        )
        for seat in SEATS
        for kind in (COLD, WARM)
    ]
    others = [k for k in GLYPHS if k not in (COLD, WARM) and (k != MOUNTAIN or rules.mountains)]
    return [
        grid(board_of(rules), State(), ()),
        Text("Setting up", setting_up),
        Gauges("Points", [Gauge(f"Player {seat}", 0, rules.target or 29) for seat in SEATS]),
        *(replace(PAWNS[seat], count=2) for seat in SEATS),
        *GOALS.values(),
        *masses,
        *(replace(GLYPHS[kind], count=_OF_EACH) for kind in others),
    ]
