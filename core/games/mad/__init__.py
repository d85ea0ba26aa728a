"""A Cold War arms race: be the last nation standing, unless nuclear winter ends the world."""

from .bots import bots
from .components import components
from .flow import phase, prompt, reduce, round_of, setup
from .measures import figures, measure_help, measures, questions, standings
from .options import MadRules, presets
from .panels import panels
from .secrets import imagine, seen, view
from .words import describe, label, story

title = "M.A.D."
content_note = "Nuclear war, in which people are counted as cards."
players = range(2, 7)
default_players = 4
version = 2
endings = {
    "conquest": "Only one nation is left.",
    "nuclear-winter": "The strikes have brought a nuclear winter, so everybody has lost.",
    "all-out": "A treaty has taken the last cards of all who were left.",
}
played_for = "rivals"
no_winner = 0  # In a nuclear winter everybody has lost.
max_rounds = 60
search_rounds = 4
prices = {"buy-factory": "factory_price", "buy-nuclear": "nuclear_price"}

__all__ = [
    "MadRules",
    "bots",
    "components",
    "content_note",
    "default_players",
    "describe",
    "endings",
    "figures",
    "imagine",
    "label",
    "max_rounds",
    "measure_help",
    "measures",
    "no_winner",
    "panels",
    "phase",
    "players",
    "presets",
    "prices",
    "prompt",
    "questions",
    "reduce",
    "round_of",
    "search_rounds",
    "seen",
    "setup",
    "standings",
    "story",
    "title",
    "version",
    "view",
]
