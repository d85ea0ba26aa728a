"""Refusing panels that cannot be drawn."""

from collections.abc import Iterable, Sequence
from typing import get_args

from takeback.core.contract.errors import GameError
from takeback.core.contract.panels import (
    Cards,
    Cell,
    Gauge,
    Gauges,
    Grid,
    Line,
    Panel,
    Span,
    Table,
    Text,
    parts_of,
    text_of,
)
from takeback.events.errors import shorten

TONES = {"", "good", "bad", "warn", "info", "cold", "warm", "dim", "strong"} | {
    f"seat{n}" for n in range(1, 9)
}
WIDEST_CELL = 12
_TONED = Span, Gauge


class PanelError(GameError):
    """A game's `panels` returned something that cannot be drawn as it was meant."""


def check_panels(panels: Iterable[Panel], strict: bool = False) -> None:
    """`strict` also refuses what can be drawn, but would lose something on the way."""
    for panel in panels:
        if not isinstance(panel, get_args(Panel)):
            raise PanelError(f"panels() returned {panel!r:.60}, which is not a panel.")
        if strict and isinstance(panel, Grid):
            _check_grid(panel)
        for piece in _pieces(panel):
            if isinstance(piece, str):
                continue
            if not isinstance(piece, _TONED):
                raise PanelError(f"'{panel.title}' holds {piece!r:.60}; make it text.")
            if piece.tone not in TONES:
                raise PanelError(f"'{panel.title}' uses the unknown tone '{piece.tone}'.")


def _check_grid(grid: Grid) -> None:
    cells = {id(cell): cell for row in grid.rows for cell in row}.values()
    edges = grid.edges or {}
    for tone in {
        *(c.fill for c in cells if isinstance(c, Cell)),
        *(getattr(m, "tone", "") for m in edges.values()),
    } - TONES:
        raise PanelError(f"'{grid.title}' uses the unknown tone '{tone}'.")
    for cell in cells:
        text = text_of(cell.text if isinstance(cell, Cell) else cell)
        if len(text) > WIDEST_CELL:
            raise PanelError(
                f"A square of '{grid.title}' holds '{shorten(text)}', but only {WIDEST_CELL} characters "
                "are shown. Put the rest in its Cell's note."
            )
    for (a, b), marker in edges.items():
        inside = all(
            0 <= row < len(grid.rows) and 0 <= column < len(grid.rows[row])
            for row, column in (a, b)
        )
        if not inside or abs(a[0] - b[0]) + abs(a[1] - b[1]) != 1:
            raise PanelError(
                f"'{grid.title}' has an edge between {a} and {b}, which are not neighbouring squares of it."
            )
        if not isinstance(marker, Span) or len(marker.text) > 1:
            raise PanelError(
                f"An edge of '{grid.title}' holds {marker!r:.60}; it takes a Span of one character."
            )


def _pieces(panel: Panel) -> Iterable[object]:
    lines: Sequence[Line]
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
    return [p for line in distinct for p in parts_of(line)]
