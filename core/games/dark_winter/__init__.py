"""Four survivors share a house after a pandemic and try to last as many days as they can."""

from .bots import bots
from .components import components
from .flow import phase, prompt, reduce, round_of, setup
from .measures import figures, measure_help, measures, questions, standings
from .options import WinterRules, presets
from .panels import panels
from .words import describe, label, story

title = "Dark Winter"
designer = "Yexiang Zhou"
content_note = "Suicide, murder and cannibalism."
version = 1
endings = {"all-dead": "The last of you has died."}
players = range(1, 5)
default_players = 4
seat_names = ("Ada", "Boris", "Chen", "Dara")
round_name = "Day"
score_unit = "days"
played_for = "together"
max_rounds = 200
search_rounds = 1

__all__ = [
    "WinterRules",
    "bots",
    "components",
    "content_note",
    "default_players",
    "describe",
    "designer",
    "endings",
    "figures",
    "label",
    "max_rounds",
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
    "search_rounds",
    "seat_names",
    "setup",
    "standings",
    "story",
    "title",
    "version",
]
