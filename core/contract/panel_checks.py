"""Refusing panels that cannot be drawn."""

from collections.abc import Iterable, Sequence
from typing import get_args

from takeback.core.contract.errors import GameError
from takeback.core.contract.panels import Cards, Cell, Gauge, Gauges, Grid, Panel, Span, Table, Text

TONES = {"", "good", "bad", "warn", "info", "cold", "warm", "dim", "strong"} | {
    f"seat{n}" for n in range(1, 9)
}
_TONED, _LISTS = (Span, Gauge), (list, tuple)


class PanelError(GameError):
    """A game's `panels` returned something that cannot be drawn as it was meant."""


def check_panels(panels: Iterable[Panel]) -> None:
    for panel in panels:
        if not isinstance(panel, get_args(Panel)):
            raise PanelError(f"panels() returned {panel!r:.60}, which is not a panel.")
        for piece in _pieces(panel):
            if isinstance(piece, str):
                continue
            if not isinstance(piece, _TONED):
                raise PanelError(f"'{panel.title}' holds {piece!r:.60}; make it text.")
            if piece.tone not in TONES:
                raise PanelError(f"'{panel.title}' uses the unknown tone '{piece.tone}'.")


def _pieces(panel: Panel) -> Iterable[object]:
    lines: Sequence[object]
    match panel:
        case Text():
            lines = panel.lines
        case Gauges():
            lines = panel.gauges
        case Cards():
            lines = [Span(card.name, card.tone) for card in panel.cards]
        case Table() | Grid():
            if len({len(row) for row in panel.rows}) > 1:
                raise PanelError(f"The rows of '{panel.title}' differ in length.")
            lines = [c.text if isinstance(c, Cell) else c for row in panel.rows for c in row]
    # Most squares of a board share one object.
    distinct = {id(line): line for line in lines}.values()
    return [p for line in distinct for p in (line if isinstance(line, _LISTS) else (line,))]
