"""Which cards to print, and which to take out, to turn one version's cards into another's."""

from collections.abc import Sequence

from msgspec.structs import replace

from takeback.analytics.printing.artwork import Artwork
from takeback.analytics.printing.components import Printed
from takeback.core.sheets.faces import PALETTE


def reprint(
    old: Sequence[Printed], old_art: Artwork, new: Sequence[Printed], new_art: Artwork
) -> tuple[list[Printed], dict[str, int]]:
    had = {_looks(card, old_art): card for card in old}
    has = {_looks(card, new_art): card for card in new}

    def beyond(cards: dict[object, Printed], others: dict[object, Printed]) -> list[Printed]:
        gaps = ((c, c.copies - (others[k].copies if k in others else 0)) for k, c in cards.items())
        return [replace(card, copies=gap) for card, gap in gaps if gap > 0]

    return beyond(has, had), {card.name: card.copies for card in beyond(had, has)}


def _looks(card: Printed, art: Artwork) -> object:
    """A colour that only follows from the order of the types is no reason to print a card again."""
    face = card.face
    pictures = art.fingerprint(art.front(face)), art.fingerprint(art.back(face))
    plain = replace(
        face, art="", back="", ink="", colour=face.colour * (face.colour not in PALETTE)
    )
    return card.deck, card.name, repr(plain), pictures
