"""Race from your home through a zombie city to the Safe Zone, where all may win, or none."""

from .bots import bots
from .components import components
from .flow import phase, prompt, reduce, round_of, setup
from .labels import label
from .measures import figures, measure_help, measures, questions, standings
from .options import SurvivalistRules, presets
from .panels import panels
from .secrets import imagine, seen, view
from .words import describe, story

title = "Survivalist"
designer = "Kiyeon"
content_note = "Zombies, infection and guns, without gore."
players = range(1, 5)
default_players = 4
version = 2
endings = {
    "all-safe": "Everybody has reached the Safe Zone.",
    "some-safe": "Whoever is not in the Safe Zone has become a zombie.",
    "none-safe": "Everybody has become a zombie.",
}
max_rounds = 200
search_rounds = 6
played_for = "rivals"
shared_win = 1  # Whoever arrives has won, however many others do.

__all__ = [
    "SurvivalistRules",
    "bots",
    "components",
    "content_note",
    "default_players",
    "describe",
    "designer",
    "endings",
    "figures",
    "imagine",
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
    "round_of",
    "search_rounds",
    "seen",
    "setup",
    "shared_win",
    "standings",
    "story",
    "title",
    "version",
    "view",
]
