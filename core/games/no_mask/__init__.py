"""Roll through two weeks as an unmasked carrier, and see what a 1% death rate adds up to."""

from .bots import bots
from .components import components
from .flow import phase, prompt, reduce, round_of, setup
from .measures import figures, measure_help, measures, questions, standings
from .options import NoMaskRules, presets
from .panels import panels
from .secrets import imagine, seen, view
from .words import describe, label, story

title = "No Mask"
content_note = "About illness and death in the COVID-19 pandemic. A game, and no medical model."
players = range(2, 9)
default_players = 3
seat_names = ("Control", *(f"Carrier {n}" for n in range(1, max(players))))
version = 1
endings = {
    "symptoms": "The last day is over, and the symptoms show.",
    "all-dead": "Every carrier has died.",
    "first-death": "A carrier has died.",
}
round_name = "Day"
score_unit = "net lives"
played_for = "rivals"

__all__ = [
    "NoMaskRules",
    "bots",
    "components",
    "content_note",
    "default_players",
    "describe",
    "endings",
    "figures",
    "imagine",
    "label",
    "measure_help",
    "measures",
    "panels",
    "phase",
    "players",
    "presets",
    "prompt",
    "questions",
    "reduce",
    "round_name",
    "round_of",
    "score_unit",
    "seat_names",
    "seen",
    "setup",
    "standings",
    "story",
    "title",
    "version",
    "view",
]
