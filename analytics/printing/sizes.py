"""Sizes of cards and paper, in millimetres, and where the cards lie on a page."""

import re
from typing import NamedTuple

from takeback.core.text.spelling import find
from takeback.events.errors import Refused, shorten

CARD_SIZES = {
    "poker": (63.5, 88.9),
    "bridge": (57.2, 88.9),
    "mini": (44.5, 63.5),
    "square": (63.5, 63.5),
    "tarot": (69.9, 120.7),
}
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
BLEED = 3.0
MARGIN = 5.0
"""Few printers reach nearer to the edge."""
SMALLEST = 20

_NUMBER = r"(\d{1,4}(?:[.,]\d{1,3})?)"
_UNITS = {"mm": 1.0, "cm": 10.0, "in": 25.4, "inch": 25.4, "inches": 25.4, '"': 25.4}


def card_size(typed: str) -> tuple[float, float]:
    if name := find(typed, CARD_SIZES):
        return CARD_SIZES[name]
    unit = '(mm|cm|inches|inch|in|")?'
    found = re.fullmatch(
        rf"{_NUMBER}\s*{unit}\s*(?:[x×*]|by)\s*{_NUMBER}\s*{unit}", typed.strip().lower()
    )
    if found:
        scale = _UNITS[found[4] or found[2] or "mm"]
        width, height = (float(found[n].replace(",", ".")) * scale for n in (1, 3))
        if min(width, height) >= SMALLEST:
            return width, height
    raise Refused(
        f"A card's size is {', '.join(CARD_SIZES)}, or a width and a height of at least {SMALLEST} mm, "
        f"as in 59x91 or 2.5x3.5in. It cannot be '{shorten(typed)}'."
    )


class Imposition(NamedTuple):
    """The grid is in the middle of the page, so that its mirror image lies exactly behind it."""

    columns: int
    rows: int
    turned: bool
    """The cards lie on their sides, since more fit so."""


def imposition(card: tuple[float, float], paper: tuple[float, float], bleed: float) -> Imposition:
    width, height = (side + 2 * bleed for side in card)
    across, down = (side - 2 * MARGIN + 1e-6 for side in paper)
    ways = [
        Imposition(int(across // width), int(down // height), False),
        Imposition(int(across // height), int(down // width), True),
    ]
    best = max(ways, key=lambda way: way.columns * way.rows)
    if not best.columns * best.rows:
        raise Refused(f"A card of {card[0]:g} by {card[1]:g} mm does not fit on the paper.")
    return best
