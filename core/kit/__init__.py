"""The kit: cards from a spreadsheet, zones, steps and maps, on top of the plain contract.

`docs/kit.md` describes it. The names below are public; its modules are private.
"""

from takeback.core.kit.building import build
from takeback.core.kit.fields import Marks, Pawn, Sheet, Tokens, Track, Value, option
from takeback.core.kit.maps import Hexes, Places, Squares, Terrain, distances
from takeback.core.kit.moves import bot, effect, move
from takeback.core.kit.tabletop import Player, Tabletop
from takeback.core.kit.zones import Deck, Hand, Pile, Row
from takeback.core.sheets.cards import Card, CardSet, read_cards
from takeback.core.sheets.costs import Cost
from takeback.core.sheets.effects import Effects

__all__ = [
    "Card",
    "CardSet",
    "Cost",
    "Deck",
    "Effects",
    "Hand",
    "Hexes",
    "Marks",
    "Pawn",
    "Pile",
    "Places",
    "Player",
    "Row",
    "Sheet",
    "Squares",
    "Tabletop",
    "Terrain",
    "Tokens",
    "Track",
    "Value",
    "bot",
    "build",
    "distances",
    "effect",
    "move",
    "option",
    "read_cards",
]
