"""The game contract: everything that a game, ours or a designer's, imports.

A game is a module with its events and three functions:

    setup(rules, players)        -> the first state
    prompt(rules, state)         -> Choose, Chance, Happen or Over
    reduce(rules, state, event)  -> the next state

`docs/contract.md` lists what else it may define. The names below are the public Python
surface; every other module of Takeback is private.
"""

from msgspec.structs import replace

from takeback.core.contract.hooks import Bot, Hooks
from takeback.core.contract.options import Option, Rules
from takeback.core.contract.panels import (
    Card,
    Cards,
    Cell,
    Die,
    Edge,
    Face,
    Figure,
    Gauge,
    Gauges,
    Grid,
    Line,
    Panel,
    Piece,
    Run,
    Span,
    Square,
    Table,
    Text,
)
from takeback.core.contract.prompts import (
    TABLE,
    About,
    Chance,
    Choose,
    Clock,
    Event,
    Field,
    Form,
    Frozen,
    Happen,
    Label,
    Names,
    Over,
    Prompt,
    draw,
    lazy,
    offer,
    put,
    roll,
)
from takeback.core.text.grammar import join_with_and, plural
from takeback.events.errors import Refused

__all__ = [
    "TABLE",
    "About",
    "Bot",
    "Card",
    "Cards",
    "Cell",
    "Chance",
    "Choose",
    "Clock",
    "Die",
    "Edge",
    "Event",
    "Face",
    "Field",
    "Figure",
    "Form",
    "Frozen",
    "Gauge",
    "Gauges",
    "Grid",
    "Happen",
    "Hooks",
    "Label",
    "Line",
    "Names",
    "Option",
    "Over",
    "Panel",
    "Piece",
    "Prompt",
    "Refused",
    "Rules",
    "Run",
    "Span",
    "Square",
    "Table",
    "Text",
    "draw",
    "join_with_and",
    "lazy",
    "offer",
    "plural",
    "put",
    "replace",
    "roll",
]
