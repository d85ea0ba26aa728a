"""Race across the board, and push air masses together for snow on your way and storms on theirs."""

from .bots import bots
from .components import components
from .flow import phase, prompt, reduce, round_of, setup
from .measures import figures, measure_help, measures, questions, standings
from .options import WeatherRules, presets
from .panels import panels
from .words import describe, label, story

title = "Weather or Not?!"
designer = "Cynthia, Rachel and Vicky"
players = 2
version = 1
endings = {
    "target-reached": "Somebody has reached the target.",
    "out-of-time": "A clock has run out.",
}
max_rounds = 200
search_rounds = 12

__all__ = [
    "WeatherRules",
    "bots",
    "components",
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
    "round_of",
    "search_rounds",
    "setup",
    "standings",
    "story",
    "title",
    "version",
]
