"""What a game may leave unsaid in its panels, worked out once for every kind of screen."""

from msgspec.structs import replace

from takeback.core.contract.icons import icon_for
from takeback.core.contract.panels import (
    Card,
    Cards,
    Face,
    Grid,
    Line,
    Panel,
    Piece,
    Run,
    Table,
    parts_of,
)
from takeback.core.versions.gallery import Gallery


def completed(panel: Panel, gallery: Gallery) -> Panel:
    if isinstance(panel, Cards):
        return replace(panel, cards=[_card(card, gallery) for card in panel.cards])
    if isinstance(panel, Grid) and not panel.legend:
        return replace(panel, legend=_legend(panel))
    if isinstance(panel, Table) and panel.columns and not panel.seats:
        seats = [_seat_in(row[0]) if row else 0 for row in panel.rows]
        named = [*filter(None, seats)]
        return replace(panel, seats=seats) if 0 < len(named) == len({*named}) else panel
    return panel


def _legend(grid: Grid) -> list[Piece]:
    """The terrain comes first. Of like pieces, the one with the plainest text stands for all."""
    lines = {id(cell): getattr(cell, "text", "") for row in grid.rows for cell in row}.values()
    found = {
        p
        for line in (*lines, *(grid.edges or {}).values())
        for p in parts_of(line)
        if type(p) is Piece
    }
    ranked = sorted(
        found, key=lambda p: (not p.ground, p.seat, p.name, not p.text.strip(), p.count, p.text)
    )
    plainest: dict[tuple[str, int], Piece] = {}
    for piece in ranked:
        plainest.setdefault((piece.name, piece.seat), piece)
    return [piece for piece in plainest.values() if piece.name]


def _card(card: Card, gallery: Gallery) -> Card:
    if card.hidden:
        return card
    emblem = icon_for(card.name) or icon_for(card.text)
    face = card.face or Face(card.name, emblem=emblem, text=[Run(card.text)] * bool(card.text))
    return replace(card, text="", face=gallery.with_art(face), id=card.id or card.name)


def _seat_in(cell: Line) -> int:
    tones = (getattr(part, "tone", "") for part in parts_of(cell))
    return next((int(tone[4:]) for tone in tones if tone.startswith("seat")), 0)
