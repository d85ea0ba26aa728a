"""The kit: cards from a spreadsheet, zones, steps and maps, on top of the plain contract.

`docs/kit.md` describes it. The names below are public; its modules are private.
"""

from takeback.core.kit.building import build
from takeback.core.kit.components import Dice, Marks, Spaces, Stacks
from takeback.core.kit.decks import Deck
from takeback.core.kit.fields import Brings, Pawn, Sheet, Tokens, Track, Value, option
from takeback.core.kit.maps import Hexes, Places, Squares, Terrain, distances
from takeback.core.kit.moves import bot, effect, move, on
from takeback.core.kit.pieces import Card
from takeback.core.kit.player import Player
from takeback.core.kit.tabletop import Tabletop
from takeback.core.kit.zones import Hand, Pile, Row
from takeback.core.sheets.cards import CardSet, read_cards
from takeback.core.sheets.costs import Cost
from takeback.core.sheets.effects import Effects

__all__ = [
    "Brings",
    "Card",
    "CardSet",
    "Cost",
    "Deck",
    "Dice",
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
    "Spaces",
    "Squares",
    "Stacks",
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
    "on",
    "option",
    "read_cards",
]
